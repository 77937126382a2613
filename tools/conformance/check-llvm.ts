// Checks every step of LLVM's own pipeline on the conformance programs.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { FunctionReport } from 'mirpipe';
import { Build } from './build';
import { fail, list, percent } from './command-line';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { mirpipe } from './mirpipe';
import { withTemporaryFolder } from './shell';
import { Verdicts } from './verdicts';

const LEAST_SAME = 0.9;
/** Instruction selection and frame lowering, which the model does not cover. */
const LEFT_OUT = /isel$|^prologepilog$/;

const flags = corpusCommand('conformance:check-llvm', { platforms: ['x86-64', 'aarch64', 'riscv64'] })
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--verbose', 'list the unchecked steps')
  .parse()
  .opts<CorpusFlags & { cflags: string[]; verbose?: boolean }>();

function trace(build: Build): Promise<FunctionReport[]> {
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
  for (const [platform, programs] of corpusOf(flags)) {
    const verdicts = new Verdicts();
    for (const build of programs.map((program) => new Build(program, platform, flags.cflags))) {
      for (const fn of await trace(build)) {
        for (const { pass, check } of fn.passes) {
          if (!check || LEFT_OUT.test(pass)) continue;
          verdicts.add('all passes', check.verdict);
          verdicts.addCorrect(pass, `${fn.name} of ${build}`, check, flags.verbose);
        }
      }
    }
    if (verdicts.size === 0) fail(`nothing was checked on ${platform.name}`);
    for (const [title, { same, differs, unchecked, total }] of verdicts) {
      const isGoal = title === 'all passes' || title === 'peephole-opt';
      const counts = `${same} same (${percent(same, total)}), ${differs} differ, ${unchecked} unchecked`;
      if (same < total || isGoal) console.log(`${platform.name} ${title}: ${counts}`);
      if (isGoal && same < LEAST_SAME * total) fail(`${platform.name} ${title}: too few are the same`);
    }
  }
}

main();
