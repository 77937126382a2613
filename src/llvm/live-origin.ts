import type { Block } from '../machine/block';
import type { FrameFacts, FrameObject } from '../machine/frame';
import type { MachineFunction } from '../machine/function';
import { Instr } from '../machine/instr';
import type { MemoryOperand } from '../machine/memory-operand';
import type { Operand, Writable } from '../machine/operand';
import {
  type Constant,
  type FunctionProperties,
  Origin,
  type Parts,
  type TargetInfo,
} from '../machine/origin';
import { printBlockHeader } from '../machine/print/block-header';
import { printInstrLines } from '../machine/print/instr';
import type { Stage } from '../machine/stage';
import { parseYaml } from '../mir/header';
import { BitSet } from '../support/bit-set';
import { getOrCreate } from '../support/collections';
import { FunctionError } from '../support/errors';
import type { Channel } from './channel';
import type { Numbering } from './numbering';
import { Command } from './protocol';
import { readAccesses } from './read-accesses';

/** A function that is alive in a running LLVM, which waits for its edits. */
export type LiveFunction = MachineFunction<LiveOrigin>;

/** What comes with every function. Blocks and registers go by their numbers. */
type Facts = [
  FunctionProperties,
  FrameFacts,
  saves: number[],
  restores: number[],
  tables: number[][],
  calleeSaved: number[],
];

export interface Visit {
  readonly name: string;
  readonly path: string;
  readonly stage: Stage | undefined;
  readonly channel: Channel;
  readonly numbering: Numbering;
  readAgain(): LiveFunction;
}

export class LiveOrigin extends Origin {
  readonly name: string;
  readonly path: string;
  override readonly stage: Stage | undefined;
  override readonly readAgain: () => LiveFunction;
  /** As they were sent. An instruction's `sourceStart` is its place here. */
  readonly instrs: Instr[] = [];
  readonly blocks: Block[] = [];
  /** Those that cannot be made from a number alone. */
  readonly operands: Operand[] = [];
  readonly annotations = new Map<Instr, Instr['annotations']>();
  accessCount = 0;
  knownAccesses: MemoryOperand[] | undefined = undefined;

  constructor(
    readonly visit: Visit,
    readonly facts: Facts,
    /** As JSON, or empty if they must be asked for. */
    readonly objects: string,
    /** A bit for each register, as hexadecimal bytes. */
    readonly reserved: string,
    readonly registerBound: number,
  ) {
    super();
    this.name = visit.name;
    this.path = visit.path;
    this.stage = visit.stage;
    this.readAgain = visit.readAgain;
  }

  /** All of the function's are fetched together, when the first is asked for. */
  get accesses(): MemoryOperand[] {
    const { channel, numbering } = this.visit;
    this.knownAccesses ??= readAccesses(channel.ask(Command.accessesQuestion), this.accessCount, numbering);
    return this.knownAccesses;
  }

  /** A MIR file's two parts, as LLVM prints them: the module's IR, and the function before any edit. */
  printMir(part: 'module' | 'function'): string {
    return this.visit.channel.ask(Command.mirQuestion, Number(part === 'module')).string();
  }

  error(message: string, at: Instr | Block | undefined): FunctionError {
    const debugInfo = at instanceof Instr && at.isAttached ? at.fn.ir?.module.debugInfo : undefined;
    const source = debugInfo?.sourceOf((at as Instr).debugLocation);
    const place = source ? `${source.file}:${source.line}:${source.column}` : this.path;
    return new FunctionError(
      place,
      this.name,
      at && !message.includes(`${at}`) ? `${message}\n  ${at}` : message,
    );
  }

  lineOf(): undefined {
    return undefined;
  }

  print({ blocks }: MachineFunction): string {
    const printBlock = (block: Block) =>
      printBlockHeader(block) + block.instrs.map((instr) => printInstrLines(instr, '    ')).join('');
    return blocks.map(printBlock).join('  \n');
  }

  protected read<Name extends keyof Parts>(name: Name): Parts[Name] {
    return READERS[name](this);
  }
}

function ask<Answer>({ visit }: LiveOrigin, part: keyof Parts, sent = ''): Answer {
  return JSON.parse(sent || visit.channel.ask(Command.headerQuestion, part).string());
}

/** Most functions of a program reserve the same registers. */
const reservedSets = new Map<string, BitSet>();

function toBitSet(hexadecimal: string): BitSet {
  const bytes = Buffer.from(hexadecimal, 'hex');
  const bits = Array.from({ length: 8 * bytes.length }, (_, bit) => bit);
  return new BitSet(
    bits.length,
    bits.filter((bit) => bytes[bit >> 3] & (1 << (bit & 7))),
  );
}

const READERS: { [Name in keyof Parts]: (origin: LiveOrigin) => Parts[Name] } = {
  properties: ({ facts }) => facts[0],
  frame: ({ facts }) => facts[1],
  savePoints: ({ facts }) => facts[2],
  restorePoints: ({ facts }) => facts[3],
  jumpTables: ({ facts }) => new Map(facts[4].entries()),
  calleeSaved: ({ facts, visit }) => facts[5].map((id) => visit.numbering.register(id)),
  reserved: ({ reserved }) => getOrCreate(reservedSets, reserved, toBitSet),
  registerBound: ({ registerBound }) => registerBound,
  objects(origin) {
    const objects = ask<Writable<FrameObject>[]>(origin, 'objects', origin.objects);
    // LLVM gives the register's number.
    for (const object of objects)
      object.savedRegister &&= origin.visit.numbering.register(Number(object.savedRegister));
    return objects;
  },
  constants: (origin) => ask<Constant[]>(origin, 'constants').map((constant, id) => ({ ...constant, id })),
  targetInfo: (origin) =>
    (parseYaml(ask<string>(origin, 'targetInfo').replace(/^---|\.\.\.\n$/g, '')) ?? {}) as TargetInfo,
  registerFlags(origin) {
    const flags = new Map<number, string[]>();
    for (const [number, flag] of ask<[number, string][]>(origin, 'registerFlags'))
      getOrCreate(flags, number, () => []).push(flag);
    return flags;
  },
};
