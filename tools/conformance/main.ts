// Compares mirpipe's passes with llc's on real programs, and runs the results.

import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Build } from './build';
import { fail, list } from './command-line';
import { tryCompile } from './compile';
import { bundledPrograms, type CorpusFlags, corpusCommand, type Program, programsOf } from './corpus';
import { chosenPasses, nameOf } from './passes';
import { canBuild, chosenPlatforms } from './platforms';
import { inParallel, ROOT } from './shell';
import { type TrialOptions, tryPass } from './trial';

interface Flags extends TrialOptions, CorpusFlags {
  compile: boolean;
  preset?: string[];
  passes?: string[];
  cflags: string[];
  jobs: number;
}

const flags = corpusCommand('conformance')
  .option('--compile', "build whole programs with 'mirpipe compile', those of programs/hazards too", false)
  .option('--preset <names>', 'with --compile', list)
  .option('--passes <names>', 'by default, all', list)
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--answers <yes|no|seed>', 'overrule every decision')
  .option('--set <pass.option=value...>', 'set options')
  .option('--thorough', 'check -g and --reprint too', false)
  .option('--no-run', 'only compare with llc')
  .option('--jobs <count>', 'builds at a time', Number, availableParallelism())
  .parse()
  .opts<Flags>();

const DIFFERENCES = path.join(ROOT, '.cache/differences');

async function main(): Promise<void> {
  const programs = programsOf(flags);
  const hazards = bundledPrograms('hazards');
  if (flags.compile && !flags.programs) programs.push(...hazards);
  const isHazard = ({ name }: Program) => hazards.some((hazard) => hazard.name === name);
  const tally = { passed: 0, failed: 0 };
  for (const platform of chosenPlatforms(flags.platforms)) {
    // The hazards need a stack, a C library or both.
    const buildable = programs.filter(
      (program) => canBuild(platform, program) && (platform.linkFlags || !isHazard(program)),
    );
    if (flags.compile) {
      const { passed, failed } = await tryCompile(platform, buildable, flags);
      tally.passed += passed;
      tally.failed += failed;
      continue;
    }
    for (const test of chosenPasses(flags.passes)) {
      const required = test.agreement(platform);
      if (required === undefined) continue;
      const title = `${platform.name} ${nameOf(test)}`;
      let [touched, agreeing, runs] = [0, 0, 0];
      const total = { ours: 0, theirs: 0 };
      await inParallel(buildable, flags.jobs, async (program) => {
        const build = new Build(program, platform, flags.cflags);
        try {
          const {
            agreement = { touched: 0, differing: [] },
            hasRun,
            counts,
          } = await tryPass(build, test, flags);
          touched += agreement.touched;
          agreeing += agreement.touched - agreement.differing.length;
          runs += Number(hasRun);
          total.ours += counts?.ours ?? 0;
          total.theirs += counts?.theirs ?? 0;
          for (const difference of agreement.differing)
            saveDifference(`${title} ${program.name}`, difference);
          tally.passed++;
        } catch (error) {
          fail(`${test.pass} on ${build}`, error);
          tally.failed++;
        }
      });
      const limit = test.tally?.limit(platform);
      const isEnough =
        agreeing >= required * touched && (limit === undefined || total.ours <= limit * total.theirs);
      const counted =
        total.theirs === 0
          ? ''
          : `${total.ours} ${test.tally?.of} to llc's ${total.theirs} (${(100 * (total.ours / total.theirs - 1)).toFixed(2)}%); `;
      const share =
        touched === 0
          ? ''
          : `${agreeing} of ${touched} touched functions as llc's (${((100 * agreeing) / touched).toFixed(1)}%); `;
      console.log(`${isEnough ? '' : 'FAILED '}${title}: ${share}${counted}${runs} programs ran right`);
      if (!isEnough) tally.failed++;
    }
  }
  console.log(`conformance: ${tally.passed} passed, ${tally.failed} failed`);
  process.exitCode = tally.failed > 0 || tally.passed === 0 ? 1 : 0;
}

function saveDifference(
  title: string,
  { name, ours, theirs }: { name: string; ours: string; theirs: string },
): void {
  const stem = path.join(DIFFERENCES, title.replaceAll(' ', '/'), name.replace(/\W/g, '_').slice(0, 100));
  mkdirSync(path.dirname(stem), { recursive: true });
  writeFileSync(`${stem}.ours`, ours);
  writeFileSync(`${stem}.llc`, theirs);
}

main();
