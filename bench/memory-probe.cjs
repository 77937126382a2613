// Loaded before `watch`. Answers a message with the memory that is still in use after a collection.
process.on('message', async () => {
  for (let round = 0; round < 3; round++) await globalThis.gc({ execution: 'async' });
  process.send(process.memoryUsage());
});
