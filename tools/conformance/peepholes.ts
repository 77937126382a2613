// Measures `check` on peepholes: seeded wrong ones and their right twins, and what llc's peephole-opt does to real programs.

import { readFileSync } from 'node:fs';
import { hashOf } from '../../src/check/arithmetic/expression';
import { Build } from './build';
import { fail } from './command-line';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { api } from './mirpipe';
import { AARCH64, RISCV, X86 } from './peephole-rules';
import { Verdicts } from './verdicts';

const flags = corpusCommand('conformance:peepholes', { platforms: ['x86-64', 'aarch64', 'riscv64'] })
  .option('--count <count>', 'how many wrong peepholes to plant', Number, 500)
  .option('--seed <seed>', 'of the first', Number, 1)
  .option('--pass <name>', "which of llc's passes", 'peephole-opt')
  .option('--verbose', 'list the functions that are unchecked')
  .parse()
  .opts<CorpusFlags & { count: number; seed: number; pass: string; verbose?: boolean }>();

const MACHINES = [
  {
    mtriple: 'x86_64',
    rules: X86,
    regClass: 'gr64_nosp',
    inputs: ['$rdi', '$rsi', '$rdx', '$rcx'],
    leave: '$rax = COPY %8; RET 0, $rax',
    store: 'MOV64mr %2, 1, $noreg, 1024, $noreg, %9',
    mix: '%8:gr64 = SUB64rr %9, %7, implicit-def dead $eflags',
    branch: (block: string, bound: number) =>
      `CMP64ri32 %7, ${bound}, implicit-def $eflags; JCC_1 ${block}, 5, implicit $eflags`,
  },
  {
    mtriple: 'aarch64',
    rules: AARCH64,
    regClass: 'gpr64common',
    inputs: ['$x0', '$x1', '$x2', '$x3'],
    leave: '$x0 = COPY %8; RET_ReallyLR implicit $x0',
    store: 'STRXui %9, %2, 128',
    mix: '%8:gpr64common = SUBXrr %9, %7',
    branch: (block: string, bound: number) =>
      `%20:gpr64 = SUBSXri %7, ${bound}, 0, implicit-def $nzcv; Bcc 1, ${block}, implicit $nzcv`,
  },
  {
    mtriple: 'riscv64',
    rules: RISCV,
    regClass: 'gpr',
    inputs: ['$x10', '$x11', '$x12', '$x13'],
    leave: '$x10 = COPY %8; PseudoRET implicit $x10',
    store: 'SD %9, %2, 1024',
    mix: '%8:gpr = SUB %9, %7',
    branch: (block: string, bound: number) => `%20:gpr = ADDI $x0, ${bound}; BNE %7, %20, ${block}`,
  },
];

/** A function in which the code's result can be seen: at once, in memory, behind a branch, or round a loop. */
function surround(
  { regClass, inputs, leave, store, mix, branch }: (typeof MACHINES)[number],
  code: string,
  place: number,
  bound: number,
): string {
  const copy = (to: string, from: string) => `${to}:${regClass} = COPY ${from}`;
  const entry = (first: string) =>
    `bb.0:; liveins: ${inputs.join(', ')}; ${[first, '%1', '%2', '%7'].map((to, at) => copy(to, inputs[at])).join('; ')}`;
  const body = [
    `${entry('%0')}; ${code}; ${mix}; ${leave}`,
    `${entry('%0')}; ${code}; ${store}; ${copy('%8', '%7')}; ${leave}`,
    `${entry('%0')}; ${branch('%bb.2', bound)}; bb.1:; ${code}; ${store}; bb.2:; ${copy('%8', '%7')}; ${leave}`,
    `${entry('%10')}; bb.1:; %0:${regClass} = PHI %10, %bb.0, %8, %bb.1; ${code}; ${mix}; ${branch('%bb.1', bound)}; bb.2:; ${leave}`,
  ][place];
  const lines = body.split('; ').map((line) => (line.startsWith('bb.') ? `  ${line}` : `    ${line}`));
  return `---\nname: f\ntracksRegLiveness: true\nbody: |\n${lines.join('\n')}\n...\n`;
}

async function plant(): Promise<void> {
  let [proved, refuted] = [0, 0];
  for (let seed = flags.seed; seed < flags.seed + flags.count; seed++) {
    let draws = 0;
    const pick = (least: number, most: number) => least + (hashOf(`${seed} ${draws++}`) % (most - least + 1));
    const among = <Item>(items: readonly Item[]) => items[pick(0, items.length - 1)];
    const machine = among(MACHINES);
    const [place, bound] = [pick(0, 3), pick(0, 2000)];
    const [before, right, wrong] = among(among(Object.values(machine.rules)))(pick);
    const fileOf = (code: string) => surround(machine, code, place, bound);
    const compare = async (after: string) =>
      (await api.check(fileOf(before), fileOf(after), { mtriple: machine.mtriple }))[0];
    const [good, bad] = [await compare(right), await compare(wrong)];
    if (good.verdict === 'differs') fail(`seed ${seed}: '${right}' is said to differ from '${before}'`);
    if (bad.verdict === 'same') fail(`seed ${seed}: '${wrong}' is called the same as '${before}'`);
    if (good.verdict === 'same') proved++;
    else if (flags.verbose) console.log(`seed ${seed}: not proved, ${right}: ${good.reason}`);
    if (bad.counterexample) refuted++;
    else if (flags.verbose)
      console.log(`seed ${seed}: no counterexample in place ${place}, ${wrong}: ${bad.verdict}`);
  }
  console.log(
    `of ${flags.count} peepholes, ${refuted} wrong ones get a counterexample, and ${proved} right ones are the same`,
  );
  if (Math.min(proved, refuted) < 0.95 * flags.count) fail('too few peepholes are decided');
}

async function checkLlc(): Promise<void> {
  const verdicts = new Verdicts();
  for (const [platform, programs] of corpusOf(flags)) {
    for (const build of programs.map((program) => new Build(program, platform))) {
      const input = await build.mirBefore(flags.pass);
      const output = await build.llcResult(input, flags.pass);
      for (const result of await api.check(readFileSync(input, 'utf8'), readFileSync(output, 'utf8')))
        verdicts.addCorrect(`${platform.name} ${flags.pass}`, build, result, flags.verbose);
    }
  }
  for (const [title, { same, total }] of verdicts) {
    console.log(`${title}: ${same} of ${total} functions are the same`);
    if (same < 0.9 * total) fail(`${title}: too many are unchecked`);
  }
}

plant().then(checkLlc);
