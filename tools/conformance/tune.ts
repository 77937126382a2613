// Tunes programs with the real llc, replays the tuning files, and runs what comes out.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunReport, TuneReport } from '../../src/api';
import { weighElf } from '../../src/search/tune/object-size';
import type { Build } from './build';
import { fail } from './command-line';
import { compileWords, wholeBuild } from './compile';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { mirpipe } from './mirpipe';
import { MIRPIPE, withTemporaryFolder } from './shell';

const flags = corpusCommand('tune', { platforms: ['riscv64'], programs: ['control-flow'] })
  .option('--preset <names>', 'where the search starts', 'size')
  .option('--trials <count>', 'for each program', '20')
  .parse()
  .opts<CorpusFlags & { preset: string; trials: string }>();

/** The bytes saved in all programs. */
let gain = 0;

async function tuneWords(build: Build, tuning: string): Promise<string[]> {
  const [, ...words] = compileWords(build, await build.ir(), tuning);
  return ['tune', ...words, '--preset', flags.preset, '--json', '--export', `${tuning}.jsonl`];
}

function countLines(file: string): number {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').length : 0;
}

/** Compiles with a tuning file, and checks that all its entries hold and that the program runs right. */
async function replay(build: Build, tuning: string, { files: [promised] }: TuneReport): Promise<Buffer> {
  const object = `${tuning}.o`;
  const words = [...compileWords(build, await build.ir(), object), '--tuning', tuning];
  const { files } = JSON.parse(
    await mirpipe([...words, '--reporter', 'json'], { set: ['json.file=-'] }),
  ) as RunReport;
  const count = (outcome: string) =>
    files[0].functions.filter((fn) => fn.passes.some((pass) => pass.tuning === outcome)).length;
  assert.deepEqual([count('replayed'), count('outdated')], [promised.tuned, 0], 'some were not replayed');
  const bytes = readFileSync(object);
  assert.equal(weighElf(bytes).total, promised.after, 'the object has another size than tune reported');
  await build.checkOutput(object);
  return bytes;
}

/** Sends Ctrl-C as a terminal does, to llc too, once the search has tried this many changes. */
async function interrupt(build: Build, tuning: string, lines: number): Promise<TuneReport> {
  const words = [...(await tuneWords(build, tuning)), '--no-config', '--trials', '1000000'];
  const child = spawn(process.execPath, [MIRPIPE, ...words], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [printed, exit] = [child.stdout.toArray(), once(child, 'exit')];
  while (child.exitCode === null && countLines(`${tuning}.jsonl`) < lines) await sleep(50);
  const isRunning = child.exitCode === null;
  if (isRunning) process.kill(-(child.pid as number), 'SIGINT');
  // A small program's search may run out of changes first.
  const report: TuneReport = JSON.parse((await printed).join(''));
  assert.equal((await exit)[0], isRunning ? 130 : 0);
  return report;
}

async function tryTune(plain: Build, withDebugInfo: Build, folder: string): Promise<string> {
  const [tuning, interrupted] = [path.join(folder, 'tuning.json'), path.join(folder, 'interrupted.json')];
  const report: TuneReport = JSON.parse(
    await mirpipe([...(await tuneWords(plain, tuning)), '--trials', flags.trials]),
  );
  const { before = 0, after = 0, failures, files } = report;
  assert.deepEqual(failures, []);
  assert.ok(after <= before, 'the code has grown');
  gain += before - after;
  assert.ok(
    (await replay(plain, tuning, report)).equals(await replay(plain, tuning, report)),
    'two replays differ',
  );
  await replay(withDebugInfo, tuning, report);

  const outcome = `${files[0].tuned} functions tuned, from ${before} to ${after} bytes`;
  if (after === before || report.endedBy !== 'trials') return outcome;
  const cutShort = await interrupt(withDebugInfo, interrupted, countLines(`${tuning}.jsonl`));
  assert.ok((cutShort.after ?? before) < before, 'the interrupted search kept nothing');
  await replay(withDebugInfo, interrupted, cutShort);
  return `${outcome}; ${cutShort.after} when interrupted`;
}

async function main(): Promise<void> {
  for (const [platform, programs] of corpusOf(flags)) {
    for (const program of programs) {
      const plain = wholeBuild(program, platform, ['-Os']);
      const withDebugInfo = wholeBuild(program, platform, ['-Os', '-g']);
      await withTemporaryFolder((folder) => tryTune(plain, withDebugInfo, folder)).then(
        (outcome) => console.log(`tune on ${plain}: ${outcome}`),
        (error) => fail(`tune on ${plain}`, error),
      );
    }
  }
  if (gain === 0) fail('tune', 'no search found anything');
}

main();
