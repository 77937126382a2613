// Hands every function over at every point of llc's pipeline, and checks that this alone changes nothing.

import { readFileSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { globSync } from 'tinyglobby';
import { host } from '../../src/api/host';
import type { ModuleHandler } from '../../src/llvm/connection';
import { findLlvm } from '../../src/llvm/installation';
import type { LiveFunction } from '../../src/llvm/live-origin';
import { runLlc } from '../../src/llvm/llc';
import type { LlvmPipeline } from '../../src/llvm/pipeline';
import { spawnTool } from '../../src/llvm/spawn';
import { openSession } from '../../src/session/session';
import type { TargetSelector } from '../../src/session/targets';
import { formatError } from '../../src/support/errors';
import { Random } from '../../src/support/random';
import { Source } from '../../src/support/source';
import { Build } from './build';
import { fail } from './command-line';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { firstRunLine, LARGEST_TEST } from './mir-from-tests';
import { inParallel } from './shell';

/** What mirpipe chooses itself, and what makes llc print more than its object. */
const IGNORED_FLAG =
  /^--?(o$|filetype|stop-|start-|run-pass|passes|enable-new-pm|debug(-only|-pass|$)|print-|stats|verify-)|[%"'$]/;

/** For each of clang's levels, the other flags that go with it in turn. */
const VARIANTS = [
  ['-O0', '-g'],
  ['-O1', '-fPIC', '-fstack-protector-all', '-ftrivial-auto-var-init=zero'],
  ['-O2'],
  ['-O3', '-g', '-fPIC', '-fstack-protector-strong', '-fstack-clash-protection'],
];

const flags = corpusCommand('conformance:bridge')
  .option('--llvm-tests <pattern>', "LLVM's own tests in IR, each with the flags of its first RUN line")
  .option('--sample <count>', 'how many of those to take', Number, 2000)
  .option('--rewrite', 'also send every instruction and edge back at each point, and have llc verify that')
  .parse()
  .opts<CorpusFlags & { llvmTests?: string; sample: number; rewrite?: boolean }>();

interface Case {
  readonly name: string;
  readonly llcFlags: readonly string[];
  file(): Promise<string>;
}

function programCases(): Case[] {
  return corpusOf(flags).flatMap(([platform, programs]) =>
    programs.flatMap((program) =>
      VARIANTS.map((variant) => {
        const build = new Build(program, platform, variant);
        const relocation = variant.includes('-fPIC') ? ['-relocation-model=pic'] : [];
        const llcFlags = [variant[0], ...relocation, ...(platform.llcFlags ?? [])];
        return { name: `${build}`, llcFlags, file: () => build.ir() };
      }),
    ),
  );
}

function testCases(pattern: string): Case[] {
  const files = globSync(pattern, { absolute: true }).filter((file) => statSync(file).size <= LARGEST_TEST);
  const runLineOf = (file: string) => firstRunLine(readFileSync(file, 'utf8'));
  const served = new Random(1).shuffle(files.sort()).filter((file) => !runLineOf(file).includes('r600'));
  return served.slice(0, flags.sample).map((file) => {
    const [command] = runLineOf(file)
      .replace(/.*?\bllc\b/, '')
      .split('|');
    const words = command.replace(/(-m(?:triple|arch|cpu|attr)) +/g, '$1=').split(/\s+/);
    const llcFlags = words.filter((word) => /^--?\w/.test(word) && !IGNORED_FLAG.test(word));
    return { name: file, llcFlags, file: async () => file };
  });
}

/** Replaces each instruction's operands and each block's lists by what they are. */
function rewrite(fn: LiveFunction): void {
  for (const block of fn.blocks) {
    block.setLiveIns(block.liveIns);
    for (const instr of block.instrs) instr.update({ memoryOperands: [...instr.memoryOperands] });
  }
  fn.frame.updateObjects(() => ({}));
}

async function main(): Promise<void> {
  const { targets } = await openSession(host, { passes: [] });
  const llvm = await findLlvm({ version: '22' });
  const totals = { same: 0, refused: 0, visits: 0, rewrittenAlike: 0 };
  const handlerFor = (path: string, edits: boolean): ModuleHandler => {
    let pipeline: LlvmPipeline;
    let select: TargetSelector;
    let stops: number[];
    const visit = (fn: LiveFunction, position: number) => {
      totals.visits++;
      if (edits && pipeline.stageAt(position) && !pipeline.isAllocating(position)) rewrite(fn);
    };
    return {
      path,
      async plan(given) {
        pipeline = given;
        select = await targets.forMachine(given.machine);
        stops = given.passes
          .map((_, index) => index + 1)
          .filter((position) => position > given.machine.kinds.indexOf('machine'));
        stops = stops.filter(
          (position) => given.stageAt(position) || given.machine.kinds[position - 1] === 'machine',
        );
        return { stops, skips: [] };
      },
      start: (ir) => ({ target: select(ir), route: { stops, skips: [] }, visit }),
      finish() {},
    };
  };
  const cases = flags.llvmTests ? testCases(flags.llvmTests) : programCases();
  await inParallel(cases, availableParallelism(), async ({ name, llcFlags, file }) => {
    const source = new Source(name, readFileSync(await file()));
    const stock = (...more: string[]) =>
      spawnTool(llvm.llc, [...llcFlags, ...more, '-filetype=obj', '-o', '-'], {
        input: source.bytes,
        signal: AbortSignal.timeout(300_000),
      }).catch(() => undefined);
    const ours = (edits: boolean, ...more: string[]) =>
      runLlc({ llvm, source, flags: [...llcFlags, ...more], product: 'obj' }, handlerFor(name, edits));
    const expected = await stock();
    try {
      if (!expected && !flags.llvmTests) throw new Error('stock llc fails');
      if (!expected) return void totals.refused++;
      if (!(await ours(false)).bytes.equals(expected.stdout)) {
        // A few of llc's tables are in the order of addresses in memory.
        for (let run = 0; run < 10; run++)
          if (!(await stock())?.stdout.equals(expected.stdout)) return void totals.refused++;
        throw new Error("the object is not stock llc's");
      }
      totals.same++;
      if (!flags.rewrite) return;
      const verifying = (await stock('-verify-machineinstrs')) ? ['-verify-machineinstrs'] : [];
      if ((await ours(true, ...verifying)).bytes.equals(expected.stdout)) totals.rewrittenAlike++;
    } catch (error) {
      fail(`${name} (${llcFlags.join(' ')})`, formatError(error));
    }
  });
  console.log(
    `${totals.same} objects are byte for byte llc's, after ${totals.visits} visits; ${totals.refused} inputs are left out, as llc refuses them or varies on them`,
  );
  // After an edit, LLVM's analyses are computed afresh, which can change its later choices.
  if (flags.rewrite) console.log(`${totals.rewrittenAlike} are so even when everything is sent back`);
  if (totals.same === 0) fail('nothing was compared');
}

void main();
