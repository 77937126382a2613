// Taps the decisions of LLVM's own passes. Passing every verdict on must change no byte, and any answers must run right.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../../src/support/collections';
import { Random } from '../../src/support/random';
import type { Build } from './build';
import { fail, list } from './command-line';
import { wholeBuild } from './compile';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { api } from './mirpipe';
import { withTemporaryFolder } from './shell';

const flags = corpusCommand('decisions', {
  platforms: ['x86-64', 'aarch64', 'riscv64', 'thumb2', 'hexagon'],
  programs: ['control-flow'],
})
  .option('--cflags <flags>', 'for clang', list, ['-O2'])
  .option('--answers <seed>', 'where the random answers start', Number, 1)
  .parse()
  .opts<CorpusFlags & { cflags: string[]; answers: number }>();

const random = new Random(flags.answers);

type Question = { fn: { name: string }; candidates: unknown[] };

const anyCandidate = ({ candidates }: Question) => random.pick(candidates);
const DECISIONS = [
  ['llvm', 'run', () => random.fraction() < 0.5],
  ['greedy', 'priority', () => (random.fraction() - 0.2) * 2 ** 33],
  ['greedy', 'evict', anyCandidate],
  ['machine-scheduler', 'pick', anyCandidate],
] as const;

/** Counts the questions in `asked`. For each function it overrules none of them, a few, or all. */
function tapAll(asked: Record<string, number>, shares: readonly number[]) {
  const shareOf = new Map<string, number>();
  return api.definePlugin({
    name: 'tap-all',
    apply(pipeline) {
      for (const [pass, decision, answer] of DECISIONS)
        pipeline.anyDecision(pass, decision).tap('tap-all', (verdict, context) => {
          const question = context as Question;
          asked[decision]++;
          const share = getOrCreate(shareOf, `${decision} ${question.fn.name}`, () => random.pick(shares));
          return random.fraction() < share ? answer(question) : verdict;
        });
    },
  });
}

/** Returns whether the program could be run. */
async function tryBuild(build: Build, asked: Record<string, number>, folder: string): Promise<boolean> {
  const output = path.join(folder, 'program.o');
  const llcFlags = build.platform.llcFlags ?? [];
  const make = async (shares: number[], ...more: string[]) => {
    const settings = { passes: [], plugins: [tapAll(asked, shares)], llcFlags: [...llcFlags, ...more] };
    const { files } = await api.compile({ input: await build.ir(), output, ...settings });
    if (files[0].error) throw new Error(files[0].error);
    return readFileSync(output);
  };
  assert.ok((await make([0])).equals(readFileSync(await build.object())), "the object is not llc's");
  // The verifier refuses some of llc's own code, such as that with global register variables.
  const verifying = ['-verify-machineinstrs'];
  const isSound = await build.llc(...verifying, await build.ir(), '-o', '/dev/null').then(
    () => true,
    () => false,
  );
  await make([0, 0.1, 1, 1], ...(isSound ? verifying : []));
  return build.checkOutput(output);
}

async function main(): Promise<void> {
  for (const [platform, programs] of corpusOf(flags)) {
    const asked = { run: 0, priority: 0, evict: 0, pick: 0 };
    let [same, runs] = [0, 0];
    for (const program of programs) {
      const build = wholeBuild(program, platform, flags.cflags);
      try {
        runs += Number(await withTemporaryFolder((folder) => tryBuild(build, asked, folder)));
        same++;
      } catch (error) {
        fail(`decisions on ${build}`, error);
      }
    }
    const counts = Object.entries(asked).map(([name, count]) => `${name} ${count}`);
    if (asked.run === 0 || asked.priority === 0) fail(`decisions on ${platform.name}`, 'nothing was asked');
    console.log(
      `${platform.name}: ${same} objects were llc's, and ${runs} programs ran right with random answers (${counts.join(', ')})`,
    );
  }
}

main();
