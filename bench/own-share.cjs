// Loaded before the command line. Writes the share of the process's life in which it was not waiting,
// which for `compile` is everything but LLVM's tools.
process.on('exit', () => {
  const { idleTime } = performance.nodeTiming;
  require('node:fs').writeFileSync(process.env.MIRPIPE_SHARE, String(1 - idleTime / performance.now()));
});
