import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Build } from '../tools/conformance/build';
import { codeSize, wholeBuild } from '../tools/conformance/compile';
import { chosenPrograms } from '../tools/conformance/corpus';
import { X86_64 } from '../tools/conformance/platforms';
import { sh, withTemporaryFolder } from '../tools/conformance/shell';
import { quantile, table } from './measure';
import type { Selection } from './selection';
import { compileWithout } from './trials';

/** The parts of the `speed` preset, in the order in which they are added, with their passes. */
const PARTS = {
  '`jump-removal`': 'jump-removal',
  '`fast-path`': 'fast-path',
  '`rdf-copy`': 'rdf-copy',
  Sinking: 'stack-store-sink+postra-machine-sink',
};

/** Processor time is compared in this many pairs, each of so many runs of both builds. */
const [PAIRS, RUNS_IN_PAIR] = [21, 20];

const percent = (change: number) => `${change < 0 ? '−' : '+'}${Math.abs(100 * change).toFixed(2)}%`;

/**
 * Instructions, code size and processor time on x86-64, by stock llc's build and the `speed` preset's.
 * With `--full`, the instructions with more and more of the preset too.
 */
export async function benchInstructions({ programs = ['held-out'], cflags, full }: Selection): Promise<void> {
  const passes = Object.values(PARTS);
  const parts = full ? Object.keys(PARTS) : [];
  const columns = [...parts, '`speed`', 'Code size', 'Time', 'Lower quartile', 'Upper quartile'];
  const row = table('Instructions executed', ['Program', 'llc', ...columns]);
  const rows: number[][] = [];
  for (const program of chosenPrograms(programs)) {
    const build = wholeBuild(program, X86_64, cflags);
    await withTemporaryFolder(async (folder) => {
      const [stock, object] = [await build.object(), path.join(folder, 'program.o')];
      const [theirs, ours] = [path.join(folder, 'a'), path.join(folder, 'b')];
      const counts = [await countInstructions(build, stock, theirs)];
      for (let kept = full ? 1 : passes.length; kept <= passes.length; kept++) {
        await compileWithout(build, object, 'speed', passes.slice(kept));
        counts.push(await countInstructions(build, object, ours));
      }
      const times = await compareTimes(theirs, ours);
      const changes = [
        ...parts.map((_, at) => (counts[at + 1] - counts[at]) / counts[0]),
        counts[counts.length - 1] / counts[0] - 1,
        (await codeSize(object)) / (await codeSize(stock)) - 1,
        ...[0.5, 0.25, 0.75].map((share) => quantile(times, share)),
      ];
      rows.push(changes);
      row(program.name, counts[0].toLocaleString('en'), ...changes.map(percent));
    });
  }
  const means = rows[0].map((_, at) => rows.reduce((sum, changes) => sum + changes[at], 0) / rows.length);
  row('Mean', '', ...means.map(percent));
}

/** For each pair, the change in processor time. The two take turns to go first. */
async function compareTimes(theirs: string, ours: string): Promise<number[]> {
  const script = `TIMEFORMAT='%3U %3S'; { time for ((run = 0; run < ${RUNS_IN_PAIR}; run++)); do "$0" >/dev/null; done; } 2>&1`;
  const changes = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const seconds: Record<string, number> = {};
    for (const executable of pair % 2 ? [theirs, ours] : [ours, theirs]) {
      const [user, system] = (await sh`env LC_ALL=C bash -c ${script} ${executable}`).split(' ');
      seconds[executable] = Number(user) + Number(system);
    }
    changes.push(seconds[ours] / seconds[theirs] - 1);
  }
  return changes;
}

/**
 * Of the whole process, libraries and padding included. Every build gets the same clock, environment and
 * addresses for its data, so that the count depends on the code alone.
 */
async function countInstructions(build: Build, object: string, executable: string): Promise<number> {
  const profile = `${executable}.profile`;
  const layout = `-Wl,-T,${__dirname}/fixed-data.ld,-Tdata=0x1000000`;
  await build.link(object, executable, await build.runtimeObject('clock.c'), layout);
  const printed =
    await sh`env -i PATH=/usr/bin:/bin valgrind --tool=callgrind --callgrind-out-file=${profile} ${executable}`;
  if (printed !== (await build.expectedOutput())) throw new Error(`${build} prints something else`);
  return Number(/^summary: (\d+)/m.exec(readFileSync(profile, 'utf8'))?.[1]);
}
