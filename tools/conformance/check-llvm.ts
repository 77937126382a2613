// Checks every step of LLVM's own pipeline on the conformance programs.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { FunctionCheck } from '../../src/api';
import { getOrCreate } from '../../src/support/collections';
import { Build } from './build';
import { fail, list } from './command-line';
import { type CorpusFlags, corpusCommand, programsOf } from './corpus';
import { mirpipe } from './mirpipe';
import { canBuild, chosenPlatforms } from './platforms';
import { withTemporaryFolder } from './shell';

const LEAST_SAME = 0.9;
/** Instruction selection and frame lowering, which the model does not cover. */
const LEFT_OUT = /isel$|^prologepilog$/;

const flags = corpusCommand('conformance:check-llvm', { platforms: ['x86-64', 'aarch64', 'riscv64'] })
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--verbose', 'list the unchecked steps')
  .parse()
  .opts<CorpusFlags & { cflags: string[]; verbose?: boolean }>();

type Tally = Record<FunctionCheck['verdict'], number>;

interface Traced {
  readonly name: string;
  readonly passes: { pass: string; check?: Omit<FunctionCheck, 'name'> & { details?: string } }[];
}

function trace(build: Build): Promise<Traced[]> {
  return withTemporaryFolder(async (folder) => {
    const report = path.join(folder, 'report.json');
    const words = ['trace', await build.ir(), '--check', '--passes', 'none', '--reporter', 'json'];
    // A difference makes the status 1, and is in the report.
    await mirpipe(words, { set: [`json.file=${report}`] }).catch(
      (error) => error.code === 1 || Promise.reject(error),
    );
    return JSON.parse(readFileSync(report, 'utf8')).files[0].functions;
  });
}

async function main(): Promise<void> {
  for (const platform of chosenPlatforms(flags.platforms)) {
    const tallies = new Map<string, Tally>();
    for (const program of programsOf(flags).filter((each) => canBuild(platform, each))) {
      const build = new Build(program, platform, flags.cflags);
      for (const fn of await trace(build)) {
        for (const { pass: name, check } of fn.passes) {
          if (!check || LEFT_OUT.test(name)) continue;
          for (const title of ['all passes', name])
            getOrCreate(tallies, title, () => ({ same: 0, differs: 0, unchecked: 0 }))[check.verdict]++;
          const step = `${name} on ${fn.name} of ${build}: ${check.reason}`;
          if (check.verdict === 'differs') fail(`${step}\n${check.details}`);
          else if (check.verdict === 'unchecked' && flags.verbose) console.log(`unchecked: ${step}`);
        }
      }
    }
    if (tallies.size === 0) fail(`nothing was checked on ${platform.name}`);
    for (const [title, { same, differs, unchecked }] of tallies) {
      const share = same / (same + differs + unchecked);
      const isGoal = title === 'all passes' || title === 'peephole-opt';
      const counts = `${same} same (${(100 * share).toFixed(1)}%), ${differs} differ, ${unchecked} unchecked`;
      if (share < 1 || isGoal) console.log(`${platform.name} ${title}: ${counts}`);
      if (isGoal && share < LEAST_SAME) fail(`${platform.name} ${title}: too few are the same`);
    }
  }
}

main();
