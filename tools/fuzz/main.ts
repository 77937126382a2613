// Feeds mutated MIR to the reader, the passes and the writer, on a thread with caps on memory and time.

import { mkdirSync, writeFileSync } from 'node:fs';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { Command } from 'commander';
import { mutate } from './mutate';
import { prepareTrial, readSamples } from './trial';

const HEAP_MEGABYTES = 256;
const STALL_SECONDS = 10;
const FAILURES = '.cache/fuzz-failures';
const samples = readSamples('__tests__/fixtures/reader');

interface Work {
  count: number;
  firstSeed: number;
  /** The seed being tried, for the other thread to watch. */
  progress: Int32Array;
}

function keep(seed: number, what: unknown): void {
  mkdirSync(FAILURES, { recursive: true });
  writeFileSync(`${FAILURES}/${seed}.mir`, mutate(samples, seed));
  console.log(`${FAILURES}/${seed}.mir: ${what}`);
  process.exitCode = 1;
}

async function fuzz({ count, firstSeed, progress }: Work): Promise<void> {
  const attempt = await prepareTrial();
  const counts = { read: 0, refused: 0, failed: 0 };
  const kinds = new Set<string>();
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    Atomics.store(progress, 0, seed);
    try {
      counts[await attempt(mutate(samples, seed), seed)]++;
    } catch (error) {
      counts.failed++;
      if (kinds.size < kinds.add(String(error).replace(/\d+|'.*?'/g, '')).size) keep(seed, error);
    }
  }
  console.log(`${count} inputs: ${counts.read} read, ${counts.refused} refused, ${counts.failed} failed`);
}

function supervise(): void {
  const flags = new Command('fuzz')
    .option('--count <count>', 'how many inputs to try', Number, 100_000)
    .option('--first-seed <seed>', 'each input has a seed of its own', Number, 0)
    .parse()
    .opts<Omit<Work, 'progress'>>();
  const progress = new Int32Array(new SharedArrayBuffer(4));
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MEGABYTES };
  const worker = new Worker(__filename, { workerData: { ...flags, progress }, resourceLimits });
  let last = -1;
  setInterval(() => {
    const seed = Atomics.load(progress, 0);
    if (seed === last) {
      keep(seed, `no result within ${STALL_SECONDS} s`);
      worker.terminate();
    }
    last = seed;
  }, STALL_SECONDS * 1000).unref();
  worker.on('error', (error) => keep(Atomics.load(progress, 0), error));
  worker.on('exit', (status) => {
    process.exitCode ||= status;
  });
}

if (isMainThread) supervise();
else fuzz(workerData);
