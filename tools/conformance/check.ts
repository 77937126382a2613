// Measures `check` on real programs: false alarms and unchecked functions on correct passes, and planted faults caught.

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { FunctionCheck } from '../../src/api';
import { getOrCreate } from '../../src/support/collections';
import { Build } from './build';
import { fail, list } from './command-line';
import { check } from './commands';
import { type CorpusFlags, corpusCommand, programsOf } from './corpus';
import { mirpipe } from './mirpipe';
import { mutate } from './mutate';
import { chosenPasses, nameOf, PASSES, type PassUnderTest } from './passes';
import { canBuild, chosenPlatforms } from './platforms';
import { withTemporaryFolder } from './shell';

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
  .opts<
    CorpusFlags & {
      passes?: string[];
      cflags: string[];
      rounds: number;
      seed: number;
      run: boolean;
      verbose?: boolean;
    }
  >();

type Tally = Record<FunctionCheck['verdict'], number>;
const emptyTally = (): Tally => ({ same: 0, differs: 0, unchecked: 0 });
const total = ({ same, differs, unchecked }: Tally) => same + differs + unchecked;

const correct = new Map<string, Tally>();
const planted = new Map<string, Tally>();
let survivorsRun = 0;

async function checkCorrect(title: string, build: Build, before: string, after: string): Promise<void> {
  for (const result of await check(before, after)) {
    getOrCreate(correct, title, emptyTally)[result.verdict]++;
    if (result.verdict === 'differs') fail(`false alarm for ${title} on ${build}: ${JSON.stringify(result)}`);
    else if (result.verdict === 'unchecked' && flags.verbose)
      console.log(`${title} on ${build}: ${JSON.stringify(result)}`);
  }
}

/** Plants faults in a pass's result. The mutants that are called the same must then run as the program does. */
async function checkMutants(
  build: Build,
  test: PassUnderTest,
  before: string,
  after: string,
  seed: number,
): Promise<void> {
  const { text, mutants } = await mutate(after, seed);
  const survivors = new Set<string>();
  for (const { name, verdict } of await check(before, text)) {
    const mutant = mutants.get(name);
    if (!mutant) continue;
    for (const title of [mutant.fault, 'all faults']) getOrCreate(planted, title, emptyTally)[verdict]++;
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
    const restart = `-start-${test.isAdded ? 'before' : 'after'}=${test.point ?? test.pass}`;
    // A mutant that llc refuses is no program.
    const refusal = await build
      .llc(...llcFlags, restart, '-filetype=obj', mir, '-o', object)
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
  const programs = programsOf(flags);
  for (const platform of chosenPlatforms(flags.platforms)) {
    const tests = chosenPasses(flags.passes).filter((test) => test.agreement(platform) !== undefined);
    for (const test of tests) {
      for (const program of programs.filter((candidate) => canBuild(platform, candidate))) {
        const build = new Build(program, platform, flags.cflags);
        await checkBuild(build, test).catch((error) => fail(`${test.pass} on ${build}`, error));
      }
    }
  }
  for (const [title, tally] of correct) {
    console.log(
      `${title}: ${tally.differs} false alarms and ${tally.unchecked} unchecked in ${total(tally)} functions`,
    );
    if (tally.unchecked > MOST_UNCHECKED * total(tally)) fail(`${title}: too many are unchecked`);
  }
  for (const [title, tally] of [...planted].sort()) {
    const share = ((100 * tally.differs) / total(tally)).toFixed(1);
    console.log(
      `${title}: ${tally.differs} of ${total(tally)} caught (${share}%), ${tally.same} same, ${tally.unchecked} unchecked`,
    );
  }
  const all = planted.get('all faults') ?? emptyTally();
  if (all.differs < LEAST_CAUGHT * (all.differs + all.unchecked)) fail('too few planted faults are caught');
  if (all.same > MOST_HARMLESS * total(all)) fail('too many planted faults are called the same');
  if (correct.size === 0) fail('nothing was checked');
  console.log(`${survivorsRun} mutants that were called the same were run`);
}

main();
