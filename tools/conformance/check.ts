// Measures `check` on real programs: false alarms and unchecked functions on correct passes, and planted faults caught.

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Build } from './build';
import { fail, list, percent } from './command-line';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { api, mirpipe } from './mirpipe';
import { mutate } from './mutate';
import { chosenPasses, nameOf, PASSES, type PassUnderTest, restartFlag } from './passes';
import { withTemporaryFolder } from './shell';
import { Verdicts } from './verdicts';

interface Flags extends CorpusFlags {
  passes?: string[];
  cflags: string[];
  rounds: number;
  seed: number;
  run: boolean;
  verbose?: boolean;
}

const MOST_UNCHECKED = 0.05;
const LEAST_CAUGHT = 0.95;
/** Some mutants change nothing, such as the scale of an absent index. They are run to show it. */
const MOST_HARMLESS = 0.08;

const flags = corpusCommand('conformance:check', { platforms: ['x86-64', 'aarch64', 'riscv64'] })
  .option('--passes <names>', 'by default, all', list)
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--rounds <count>', 'how many times to plant a fault in every function', Number, 1)
  .option('--seed <seed>', 'of the first round', Number, 1)
  .option('--no-run', 'do not run the mutants that are called the same')
  .option('--verbose', 'list unchecked functions and uncaught mutants')
  .parse()
  .opts<Flags>();

const [correct, planted] = [new Verdicts(), new Verdicts()];
let survivorsRun = 0;

async function checkCorrect(title: string, build: Build, before: string, after: string): Promise<void> {
  for (const result of await api.check(before, after))
    correct.addCorrect(title, build, result, flags.verbose);
}

/** Plants faults in a pass's result. The mutants that are called the same must then run as the program does. */
async function checkMutants(build: Build, test: PassUnderTest, before: string, after: string, seed: number) {
  const { text, mutants } = await mutate(after, seed);
  const survivors = new Set<string>();
  for (const { name, verdict } of await api.check(before, text)) {
    const mutant = mutants.get(name);
    if (!mutant) continue;
    for (const title of [mutant.fault, 'all faults']) planted.add(title, verdict);
    if (verdict === 'same') survivors.add(name);
    if (verdict !== 'differs' && flags.verbose)
      console.log(`${verdict}: ${mutant.fault} in ${name} of ${build} at ${mutant.site}`);
  }
  // llc's restart loses exception tables.
  const expected =
    flags.run && survivors.size > 0 && !before.includes('landing-pad') && (await build.expectedOutput());
  if (!expected) return;
  const printed = await withTemporaryFolder(async (folder) => {
    const [mir, object] = ['mutant.mir', 'mutant.o'].map((name) => path.join(folder, name));
    writeFileSync(mir, (await mutate(after, seed, { only: survivors })).text);
    const llcFlags = test.llcFlags?.(build.platform) ?? [];
    // A mutant that llc refuses is no program.
    const refusal = await build
      .llc(...llcFlags, restartFlag(test), '-filetype=obj', mir, '-o', object)
      .then(() => '', String);
    if (refusal)
      console.log(
        `llc refuses one of ${[...survivors]} in ${build}: ${/\*\*\*.*/.exec(refusal) ?? refusal.slice(0, 500)}`,
      );
    else survivorsRun += survivors.size;
    return refusal ? expected : build.linkAndRun(object).catch(String);
  });
  if (printed !== expected)
    fail(`one of ${[...survivors]} in ${build} is called the same, but is not (${test.pass}, seed ${seed})`);
}

async function checkBuild(build: Build, test: PassUnderTest): Promise<void> {
  const { pass, point = pass, variant } = test;
  const input = await build.mirBefore(point, test.llcFlags?.(build.platform));
  const before = readFileSync(input, 'utf8');
  const ours = await mirpipe(['run', input, '--passes', pass, '-o', '-'], { set: variant?.set });
  const title = `${build.platform.name} ${nameOf(test)}`;
  if (!test.isAdded && !test.tally) {
    const theirs = await build.llcResult(input, pass, variant?.llcFlags);
    await checkCorrect(`${title}, llc's`, build, before, readFileSync(theirs, 'utf8'));
  }
  await checkCorrect(`${title}, mirpipe's`, build, before, ours);
  // Each pass gets other faults.
  const first = flags.seed * 1000 + PASSES.indexOf(test) * flags.rounds;
  for (let round = 0; round < flags.rounds; round++)
    await checkMutants(build, test, before, ours, first + round);
}

async function main(): Promise<void> {
  for (const [platform, programs] of corpusOf(flags)) {
    for (const test of chosenPasses(flags.passes, platform)) {
      for (const build of programs.map((program) => new Build(program, platform, flags.cflags)))
        await checkBuild(build, test).catch((error) => fail(`${test.pass} on ${build}`, error));
    }
  }
  for (const [title, { differs, unchecked, total }] of correct) {
    console.log(`${title}: ${differs} false alarms and ${unchecked} unchecked in ${total} functions`);
    if (unchecked > MOST_UNCHECKED * total) fail(`${title}: too many are unchecked`);
  }
  for (const [title, { same, differs, unchecked, total }] of [...planted].sort()) {
    const caught = `${differs} of ${total} caught (${percent(differs, total)})`;
    console.log(`${title}: ${caught}, ${same} same, ${unchecked} unchecked`);
    if (title !== 'all faults') continue;
    if (differs < LEAST_CAUGHT * (differs + unchecked)) fail('too few planted faults are caught');
    if (same > MOST_HARMLESS * total) fail('too many planted faults are called the same');
  }
  if (correct.size === 0) fail('nothing was checked');
  console.log(`${survivorsRun} mutants that were called the same were run`);
}

main();
