// Compares mirpipe's passes with llc's on real programs, and runs the results.

import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Command } from 'commander';
import { Build } from './build';
import { tryCompile } from './compile';
import { bundledPrograms, chosenPrograms, csmithProgram } from './corpus';
import { nameOf, PASSES } from './passes';
import { canBuild, PLATFORMS } from './platforms';
import { inParallel, ROOT } from './shell';
import { type TrialOptions, tryPass } from './trial';

interface Flags extends TrialOptions {
  compile: boolean;
  preset?: string[];
  unguarded?: string;
  platforms?: string[];
  passes?: string[];
  programs?: string[];
  csmith: number;
  firstSeed: number;
  cflags: string[];
  jobs: number;
}

const list = (text: string) => text.split(',');
const flags = new Command('conformance')
  .option('--compile', "build whole programs with 'mirpipe compile', those of programs/hazards too", false)
  .option('--preset <names>', 'with --compile', list)
  .option('--unguarded <point>', 'with --compile: show what a plain llc restart there gets wrong')
  .option('--platforms <names>', 'by default, all', list)
  .option('--passes <names>', 'by default, all', list)
  .option(
    '--programs <names>',
    "files of programs/ or programs/libraries, 'development', 'held-out' or 'none'",
    list,
  )
  .option('--csmith <count>', 'how many Csmith programs to add', Number, 0)
  .option('--first-seed <seed>', 'of the Csmith programs', Number, 1)
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--answers <yes|no|seed>', 'overrule every decision')
  .option('--set <pass.option=value...>', 'set options')
  .option('--thorough', 'check -g and --reprint too', false)
  .option('--no-run', 'only compare with llc')
  .option('--jobs <count>', 'builds at a time', Number, availableParallelism())
  .parse()
  .opts<Flags>();

const DIFFERENCES = path.join(ROOT, '.cache/differences');
const isChosen = (names: string[] | undefined, name: string) => names?.includes(name) ?? true;

async function main(): Promise<void> {
  const programs = [
    ...chosenPrograms(flags.programs),
    ...Array.from({ length: flags.csmith }, (_, index) => csmithProgram(flags.firstSeed + index)),
  ];
  const tally = { passed: 0, failed: 0 };
  for (const platform of PLATFORMS.filter(({ name }) => isChosen(flags.platforms, name))) {
    if (flags.compile) {
      // Those programs need a stack, a C library or both.
      const hazards = platform.linkFlags ? bundledPrograms('hazards') : [];
      const all = [
        ...programs,
        ...hazards.filter(
          ({ name }) => isChosen(flags.programs, name) || flags.programs?.includes('hazards'),
        ),
      ];
      const { passed, failed } = await tryCompile(
        platform,
        all.filter((program) => canBuild(platform, program)),
        flags,
      );
      tally.passed += passed;
      tally.failed += failed;
      continue;
    }
    for (const test of PASSES.filter(({ pass }) => isChosen(flags.passes, pass))) {
      const required = test.agreement(platform);
      if (required === undefined) continue;
      const title = `${platform.name} ${nameOf(test)}`;
      let [touched, agreeing, runs] = [0, 0, 0];
      const total = { ours: 0, theirs: 0 };
      const buildable = programs.filter((program) => canBuild(platform, program));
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
          console.log(`FAILED ${test.pass} on ${build}: ${String(error).slice(0, 2000)}`);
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
