// Tests each target's semantics against the real instructions: every opcode, on edge and random values.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import {
  definePass,
  defOf,
  immediate,
  type MachineFunction,
  type Operand,
  type PhysicalRegister,
  type Target,
  useOf,
} from 'mirpipe';
import type { Semantics } from 'mirpipe/target';
import { constant, type Expression, hashOf, undefinedBits } from '../../src/check/arithmetic/expression';
import { type Lifted, lift } from '../../src/check/arithmetic/lift';
import { sample } from '../../src/check/arithmetic/samples';
import { wholeOf } from '../../src/check/arithmetic/widths';
import { choose, fail, list } from './command-line';
import { api, running } from './mirpipe';
import { ROOT, sh, withTemporaryFolder } from './shell';

/** The registers are those that runtime/execute.c sets. A branch that is taken runs `mark`, which clears the last. */
const MACHINES = [
  {
    name: 'x86',
    triple: 'x86_64-linux-gnu',
    features: '+bmi,+bmi2,+lzcnt,+popcnt',
    registers: ['rax', 'rcx', 'rdx', 'rsi', 'rdi'],
    flags: { name: 'eflags', low: 0n, mask: 0x8d5n },
    mark: '$edi = MOV32ri 0',
    leave: 'RET64',
    emulator: [],
  },
  {
    name: 'aarch64',
    triple: 'aarch64-linux-gnu',
    features: '',
    registers: ['x0', 'x1', 'x2', 'x3', 'x4'],
    flags: { name: 'nzcv', low: 28n, mask: 15n },
    mark: '$x4 = MOVZXi 0, 0',
    leave: 'RET undef $lr',
    emulator: ['qemu-aarch64'],
  },
  {
    name: 'riscv',
    triple: 'riscv64-linux-gnu',
    features: '+m,+d,+zba,+zbb,+zbs,+zicond',
    registers: ['x10', 'x11', 'x12', 'x13', 'x14'],
    flags: { name: '', low: 0n, mask: 0n },
    mark: '$x14 = ADDI $x0, 0',
    leave: 'PseudoRET',
    emulator: ['qemu-riscv64', '-cpu', 'rv64,zba=true,zbb=true,zbs=true'],
  },
];
type Machine = (typeof MACHINES)[number];

const flags = new Command('conformance:semantics')
  .option('--targets <names>', 'by default, all', list)
  .option('--forms <count>', 'how many choices of operands to try for each opcode', Number, 6)
  .option('--values <count>', 'how many inputs to try for each of those', Number, 24)
  .parse()
  .opts<{ targets?: string[]; forms: number; values: number }>();

/** These move the stack pointer, take only symbols, or do not exist in 64-bit mode. */
const UNTESTED =
  /^(PUSH|POP64|ADRP|MOVaddr|PseudoMovAddr|PseudoLLA|LEA32r|(ADC|ADD|AND|CMP|OR|SBB|SUB|XOR)8[rm]i8)/;
const WINDOW = 0x2000_0000n;
const SIGILL = 4n;
const SIGFPE = 8n;

interface Case {
  readonly name: string;
  readonly text: string;
  readonly target: Target;
  readonly operands: readonly Operand[];
  readonly lifted: Lifted;
}

/** As `struct trial`: five registers, the flags, the function, the signal, and four words of memory. */
type Trial = bigint[];

/** An instruction with random operands, if its semantics accepts them. */
function invent(fn: MachineFunction, machine: Machine, name: string, seed: string): Case | undefined {
  const { tables, meaning } = fn.target;
  const opcode = tables.opcode(name);
  const pick = <Item>(items: readonly Item[], at: unknown) => items[hashOf(`${seed} ${at}`) % items.length];
  const wholes = machine.registers.map((each) => tables.register(each));
  const operands: Operand[] = [];
  const isBranch = /^(JCC|B(cc|EQ|NE|LT|GE)|[CT]BN?Z)/.test(name);
  const blockAt = name === 'JCC_1' ? 0 : opcode.operands.length - 1;
  for (const [at, { regClass, tiedTo, type }] of opcode.operands.entries()) {
    const tied = operands[tiedTo];
    // Memory operands of x86 name no class for their registers.
    const isAddress =
      machine.name === 'x86' && (type === 3 || name.startsWith('LEA')) && at >= opcode.defCount;
    const field = isAddress
      ? at - opcode.operands.findIndex((other, index) => other.type === type && index >= opcode.defCount)
      : -1;
    const addressField = name.startsWith('LEA') ? at - 1 : field;
    const pool = wholes
      .slice(0, isBranch ? 4 : 5)
      .flatMap((whole) => [whole, ...whole.parts.values()])
      .filter((reg) => regClass?.contains(reg) && !/^.h$/.test(reg.name));
    if (isBranch && at === blockAt)
      operands.push({ kind: 'block', value: fn.blocks[2], offset: 0 } as Operand);
    else if (tied?.kind === 'register') operands.push(useOf(tied.reg));
    else if (isAddress && addressField === 4) operands.push(useOf(tables.noRegister));
    else if (isAddress && addressField === 1) operands.push(immediate(pick([1, 2, 4, 8], at)));
    else if (isAddress && addressField !== 3)
      operands.push(useOf(pick(addressField === 2 ? [...wholes, tables.noRegister] : wholes, at)));
    else if (regClass && pool.length === 0) return undefined;
    else if (regClass) operands.push((at < opcode.defCount ? defOf : useOf)(pick(pool, at)));
    else {
      const random = sample(`${seed} ${at}`, 3 + (hashOf(seed) % 50), []);
      const fields = [15n, 63n, 255n, 8191n].map((mask) => random & mask);
      const value = pick([random, random, 0n, 1n, 12n, 16n * (random & 3n), ...fields], `kind ${at}`);
      operands.push(immediate(BigInt.asIntN(64, value)));
    }
  }
  const wholeIn = (each: Operand) =>
    each.kind === 'register' && wholeOf(each.reg as PhysicalRegister, fn.target);
  const defs = operands.slice(0, opcode.defCount).map(wholeIn);
  const instr = fn.createInstr(name, operands);
  // What it does is unpredictable if it writes a register twice, or stores the register that it writes back.
  const stored = instr.mayStore && machine.name === 'aarch64' ? operands.slice(1, -2).map(wholeIn) : [];
  if (new Set(defs).size < defs.length || stored.some((reg) => defs.includes(reg))) return undefined;
  const seen = name === 'JCC_1' ? operands.slice(1) : instr.operands;
  if (name === 'JCC_1' && (instr.immediateAt(1) ?? 0) > 15) return undefined;
  fn.entry.insert(instr, undefined);
  const lifted = lift(meaning.semantics(fn) as Semantics, instr, name, seen);
  const text = lifted && `${instr}`;
  instr.erase();
  return lifted && { name, text: `${text}`, target: fn.target, operands: seen, lifted };
}

/** The value of an expression of the case, on a trial's inputs. */
function evaluate(expression: Expression, test: Case, machine: Machine, trial: Trial): Expression {
  return expression.substitute(({ operator, name, width }) => {
    if (operator === 'undefined') return undefinedBits(name, width);
    const source = test.lifted.sources[Number(name)];
    if (source.kind === 'register') return constant(read(source.place, test, machine, trial), width);
    if (source.kind === 'symbol') throw new Error('no operand is a symbol');
    return constant(memoryAt(evaluate(source.address, test, machine, trial), trial), width);
  });
}

function indexOf(place: number | string, { target, operands }: Case, machine: Machine): number {
  const operand = typeof place === 'number' ? operands[place] : undefined;
  const reg = operand?.kind === 'register' ? operand.reg : target.tables.register(`${place}`);
  return machine.registers.indexOf(wholeOf(reg as PhysicalRegister, target).name);
}

function read(place: number | string, test: Case, machine: Machine, trial: Trial): bigint {
  return place === machine.flags.name
    ? (trial[5] >> machine.flags.low) & machine.flags.mask
    : trial[indexOf(place, test, machine)];
}

function memoryAt({ value }: Expression, trial: Trial): bigint {
  return (
    trial.slice(8).reduceRight((high, word) => (high << 64n) | word) >>
    (8n * BigInt.asUintN(5, (value as bigint) - WINDOW))
  );
}

/** Random inputs, with one register changed so that any access falls in the window. */
function trialFor(test: Case, machine: Machine, number: number, round: number): Trial | undefined {
  const { sources, stores } = test.lifted;
  const hints = test.operands.flatMap((operand) =>
    operand.kind === 'immediate' ? BigInt(operand.value) : [],
  );
  const trial = Array.from({ length: 12 }, (_, at) =>
    BigInt.asUintN(64, sample(`${number} ${at}`, round + 2, hints)),
  );
  const status = (BigInt(hashOf(`${number} ${round}`)) & machine.flags.mask) << machine.flags.low;
  trial.splice(5, 3, status, BigInt(number), 0n);
  trial[4] ||= 1n;
  const address =
    sources.flatMap((source) => (source.kind === 'load' ? source.address : []))[0] ?? stores[0]?.address;
  if (!address) return trial;
  const distance = (each: Trial) => WINDOW + 8n - (evaluate(address, test, machine, each).value as bigint);
  const moved = machine.registers.map((_, at) =>
    trial.with(at, BigInt.asUintN(64, trial[at] + distance(trial))),
  );
  return moved.find((each) => distance(each) === 0n);
}

/** What the model got wrong. Bits that it calls undefined may be anything. */
function mistakeIn(test: Case, machine: Machine, before: Trial, after: Trial): string | undefined {
  const { results, stores, condition } = test.lifted;
  const model = (expression: Expression) => evaluate(expression, test, machine, before);
  const observed: [title: string, expected: Expression, actual: bigint][] = [];
  for (const [place, value] of results)
    observed.push([`result ${place}`, model(value), read(place, test, machine, after)]);
  for (const { address, value } of stores)
    observed.push(['the store', model(value), memoryAt(model(address), after)]);
  if (condition) observed.push(['the branch', model(condition), BigInt(after[4] === 0n)]);
  for (const [title, expected, actual] of observed)
    for (let at = 0; at < expected.width; at++)
      if ((expected.bit(at).value ?? (actual >> BigInt(at)) & 1n) !== ((actual >> BigInt(at)) & 1n))
        return `bit ${at} of ${title}`;
  const written = [...results.keys()].map((place) =>
    place === machine.flags.name ? 5 : indexOf(place, test, machine),
  );
  const changed = [0, 1, 2, 3, 4].find(
    (at) => before[at] !== after[at] && !written.includes(at) && !(condition && at === 4),
  );
  if (changed !== undefined) return `$${machine.registers[changed]}, which changes`;
  const storedBytes = stores.reduce((sum, { value }) => sum + value.width / 8, 0);
  const beyond = constant(WINDOW + 8n + BigInt(storedBytes), 64);
  return memoryAt(beyond, before) === memoryAt(beyond, after) ? undefined : 'memory, of which more changes';
}

async function testMachine(machine: Machine, folder: string): Promise<void> {
  const cases: Case[] = [];
  const tables = readFileSync(path.join(ROOT, `plugins/targets/${machine.name}/tables.json`), 'utf8');
  const pass = definePass({
    name: 'invent',
    description: 'Makes instructions to test',
    stages: { ssa: '', allocated: '', framed: '' },
    changes: 'behaviour',
    run(fn) {
      const { families } = fn.target.meaning.semantics(fn) as Semantics;
      const names = Array.from(tables.matchAll(/^"o(\w+)"/gm), ([, name]) => name).filter((name) =>
        families.some(([opcodes]) => opcodes.test(name)),
      );
      for (const name of names.filter((each) => !UNTESTED.test(each))) {
        const start = cases.length;
        const end = start + flags.forms * (/CC|cc|CS|CMOV/.test(name) ? 8 : 1);
        for (let attempt = 0; attempt < 60 * flags.forms && cases.length < end; attempt++) {
          const test = invent(fn, machine, name, `${name} ${attempt}`);
          if (test) cases.push(test);
        }
        if (cases.length === start && !/^(F[LS]|(LD|ST)(U?R|P)[SD](ui|i|ro|p))/.test(name))
          fail(`no operands were found for ${name}`);
      }
    },
  });
  const mir = (name: string, body: string) =>
    `---\nname: ${name}\nbody: |\n  bb.0:\n    ${body}\n  bb.1:\n    ${machine.leave}\n  bb.2:\n    ${machine.mark}\n    ${machine.leave}\n...\n`;
  await api.transform(mir('empty', ''), { ...running(pass), mtriple: machine.triple });

  const [source, object, table, program] = ['cases.mir', 'cases.o', 'table.c', 'execute'].map((name) =>
    path.join(folder, name),
  );
  const names = cases.map((_, at) => `case${at}`);
  writeFileSync(source, cases.map(({ text }, at) => mir(names[at], text)).join(''));
  writeFileSync(
    table,
    `void ${names.join('(void), ')}(void);\nvoid (*const functions[])(void) = {${names}};\n`,
  );
  await sh`llc-22 -O0 -mtriple=${machine.triple} -mattr=${machine.features} -start-after=prologepilog
    -filetype=obj ${source} -o ${object}`;
  await sh`clang-22 --target=${machine.triple} -O1 -static -fuse-ld=lld ${__dirname}/runtime/execute.c
    ${table} ${object} -o ${program}`;

  const trials = cases
    .flatMap((test, number) =>
      Array.from({ length: flags.values }, (_, round) => trialFor(test, machine, number, round)),
    )
    .filter((trial) => trial !== undefined);
  const [command, ...args] = [...machine.emulator, program];
  const output = execFileSync(command, args, {
    input: BigUint64Array.from(trials.flat()),
    maxBuffer: 2 ** 30,
  });
  const [tested, missing, wrong] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const [at, before] of trials.entries()) {
    const after = before.map((_, word) => output.readBigUInt64LE(8 * (12 * at + word)));
    const test = cases[Number(before[6])];
    const { name } = test;
    if (after[7] === SIGILL) missing.add(name);
    if (after[7] === SIGILL || (after[7] === SIGFPE && name.includes('DIV')) || wrong.has(name)) continue;
    // The specification says 32 for a low word of zero. QEMU 7.2 goes on counting into the high word.
    if (name === 'CTZW' && BigInt.asUintN(32, read(1, test, machine, before)) === 0n) continue;
    tested.add(name);
    const mistake = after[7] ? `signal ${after[7]}` : mistakeIn(test, machine, before, after);
    const show = (trial: Trial) => trial.map((word) => word.toString(16)).join(' ');
    if (mistake && wrong.add(name))
      fail(`${test.text}: ${mistake}\n  before ${show(before)}\n  after  ${show(after)}`);
  }
  console.log(
    `${machine.name}: ${tested.size} opcodes, ${trials.length} trials, ${wrong.size} opcodes wrong`,
  );
  if (missing.size > 0) console.log(`  the processor lacks ${[...missing].join(', ')}`);
  if (tested.size === 0) fail(`nothing was tested on ${machine.name}`);
}

async function main(): Promise<void> {
  for (const machine of choose('target', MACHINES, flags.targets, ({ name }) => name))
    await withTemporaryFolder((folder) => testMachine(machine, folder)).catch((error) =>
      fail(machine.name, error),
    );
}

main();
