// Builds the model of a function from the numbers that bridge/send.cpp wrote.

import type { EmbeddedFunction } from '../ir/function';
import type { Block, BlockAttributes, LiveIn } from '../machine/block';
import { MachineFunction } from '../machine/function';
import { type Annotation, Instr } from '../machine/instr';
import type { DeferredAccesses, MemoryOperand } from '../machine/memory-operand';
import {
  immediate,
  type Operand,
  type OperandValues,
  RegisterOperand,
  valueOperand,
  type Writable,
} from '../machine/operand';
import type { VirtualRegister } from '../machine/register';
import { RegisterMask } from '../machine/target/registers';
import type { Target } from '../machine/target/target';
import { quote } from '../mir/read/tokens';
import { BitSet } from '../support/bit-set';
import { getOrCreate, NONE } from '../support/collections';
import { type LiveFunction, LiveOrigin, type Visit } from './live-origin';
import type { MessageReader } from './message';
import type { Numbering } from './numbering';
import { ABSENT, BlockWord, IN_TEXT, INSTR_FLAGS, InstrWord, OPERAND_KINDS, OperandWord } from './protocol';

const SMALL_IMMEDIATES = Array.from({ length: 256 }, (_, value) => immediate(value));
const WITH_OFFSET = new Set([
  'global',
  'external-symbol',
  'mc-symbol',
  'constant-pool',
  'target-index',
  'block-address',
]);
const NAMED_FLAGS = (2 ** INSTR_FLAGS.length - 1) & ~(InstrWord.followsInBundle | InstrWord.leadsInBundle);
const flagLists = new Map<number, readonly string[]>();
/**
 * Each module's unnamed register masks, by the number of their shared text. They are cached because a mask on
 * AMDGPU lists thousands of registers.
 */
const customMasks = new WeakMap<string[], Map<number, RegisterMask>>();

/** A run of the function's memory operands, which stay in LLVM until a pass asks for one. */
export class SentAccesses implements DeferredAccesses {
  constructor(
    readonly origin: LiveOrigin,
    readonly first: number,
    readonly count: number,
    readonly isOrdered: boolean,
  ) {}

  read(): MemoryOperand[] {
    return this.origin.accesses.slice(this.first, this.first + this.count);
  }
}

export function readLiveFunction(
  message: MessageReader,
  visit: Visit,
  target: Target,
  ir: EmbeddedFunction,
): LiveFunction {
  const origin = new LiveOrigin(
    visit,
    JSON.parse(message.string()),
    message.string(),
    message.sharedString(),
    message.word(),
  );
  const fn = new MachineFunction(origin, target, ir);
  new FunctionReader(fn, message, visit.numbering).read();
  fn.markUnchanged();
  return fn;
}

class FunctionReader {
  /** All by LLVM's numbers. A register is declared when it is first named, as it is in text. */
  private readonly registers: (VirtualRegister | undefined)[];
  private readonly classes: number[] = [];
  private readonly generic = new Map<number, [bank: string, type: string]>();
  private readonly blocks: Block[] = [];
  /** The bits of the instruction last read. */
  private instrWord = 0;

  constructor(
    private readonly fn: LiveFunction,
    private readonly message: MessageReader,
    private readonly numbering: Numbering,
  ) {
    this.registers = new Array(fn.origin.registerBound).fill(undefined);
  }

  read(): void {
    const { fn, message } = this;
    const { origin } = fn;
    for (let index = 0; index < origin.registerBound; index++) {
      const word = message.word();
      this.classes.push((word >> 1) - 1);
      if (word & 1) this.generic.set(index, [message.sharedString(), message.sharedString()]);
    }
    for (let count = message.word(); count > 0; count--) {
      const block = fn.declareBlock(message.word());
      fn.placeBlock(block, fn.lastBlock);
      this.blocks[block.number] = block;
      (block as Writable<Block>).sourceStart = origin.blocks.push(block) - 1;
    }
    for (const block of origin.blocks) this.readBlock(block);
  }

  private readBlock(block: Block): void {
    const { message } = this;
    this.readLabel(block);
    for (let count = message.word(); count > 0; count--)
      block.link(this.blocks[message.word()], message.word() >>> 0);
    const liveIns: LiveIn[] = [];
    for (let count = message.word(); count > 0; count--) {
      const reg = this.numbering.register(message.word());
      const lanes = message.wide();
      liveIns.push({ reg, laneMask: lanes === -1 ? undefined : BigInt.asUintN(64, BigInt(lanes)) });
    }
    if (liveIns.length > 0) (block as Writable<Block>).liveIns = liveIns;
    block.listsSuccessors = true;
    block.headerEnd = 0;
    for (let count = message.word(); count > 0; count--) {
      const head = this.readInstr();
      if (this.instrWord & InstrWord.leadsInBundle) {
        const members = [];
        for (; this.instrWord & InstrWord.leadsInBundle; count--) members.push(this.readInstr());
        head.bundle(members);
      }
      block.appendAsRead(head);
    }
  }

  private readLabel(block: Writable<Block>): void {
    const { message } = this;
    const flags = message.word();
    const alignment = message.word();
    const callFrameSize = message.word();
    const slot = message.word();
    const name = slot === IN_TEXT ? message.sharedString() : undefined;
    const attributes: Writable<BlockAttributes> = {};
    if (name !== undefined && /^[\w.$-]+$/.test(name)) block.irName = name;
    else if (slot !== ABSENT) attributes.irBlock = name === undefined ? `${slot}` : quote(name);
    if (alignment > 1) attributes.alignment = alignment;
    if (callFrameSize > 0) attributes.callFrameSize = callFrameSize;
    block.attributes = attributes;
    if (flags === 0) return;
    for (const key of [
      'isLandingPad',
      'isFuncletEntry',
      'isScopeEntry',
      'isInlineAsmTarget',
      'isAddressTaken',
    ] as const)
      if (flags & BlockWord[key]) attributes[key] = true;
    if (flags & BlockWord.isIrAddressTaken)
      attributes.addressOf = `%ir-block.${block.irBlock ?? block.number}`;
    if (flags & BlockWord.hasSection) attributes.profileId = `${block.number}`;
  }

  private readInstr(): Instr {
    const { message } = this;
    const { origin } = this.fn;
    const opcode = this.numbering.opcode(message.word());
    const word = message.word();
    const location = message.word();
    const accessCount = message.word();
    const operands = new Array<Operand>(message.word());
    for (let index = 0; index < operands.length; index++) operands[index] = this.readOperand();
    const instr = new Instr(opcode, operands);
    const details = instr as Writable<Instr>;
    details.sourceStart = details.sourceEnd = origin.instrs.push(instr) - 1;
    if (word & NAMED_FLAGS) details.flags = getOrCreate(flagLists, word & NAMED_FLAGS, listFlags);
    if (location !== ABSENT) details.debugLocation = `!${location}`;
    if (accessCount > 0) {
      instr.accesses = new SentAccesses(
        origin,
        origin.accessCount,
        accessCount,
        (word & InstrWord.isOrdered) !== 0,
      );
      origin.accessCount += accessCount;
    }
    if (word & InstrWord.isAnnotated) {
      const lines = message.string().matchAll(/(\S+) (.*)/g);
      details.annotations = new Map(Array.from(lines, ([, key, value]) => [key as Annotation, value]));
      origin.annotations.set(instr, details.annotations);
    }
    this.instrWord = word;
    return instr;
  }

  private readOperand(): Operand {
    const { message } = this;
    const word = message.word();
    if (word === OperandWord.immediate) {
      const value = message.wide();
      return typeof value === 'number' && value >= 0 && value < 256
        ? SMALL_IMMEDIATES[value]
        : immediate(value);
    }
    if (word & OperandWord.kindBits) return this.readValueOperand(word);
    const number = message.word();
    const part = word >>> OperandWord.subRegisterShift;
    const operand = new RegisterOperand(
      number < 0 ? (this.registers[~number] ?? this.declare(~number)) : this.numbering.register(number),
      (word >> OperandWord.flagsShift) & OperandWord.flagBits,
      part === 0 ? undefined : this.fn.target.tables.subRegisterAt(part),
    );
    if (word & OperandWord.isTied) operand.explicitTie = message.word();
    return operand;
  }

  private declare(number: number): VirtualRegister {
    const reg = this.fn.declareRegister(number);
    const [bank, type] = this.generic.get(number) ?? NONE;
    if (this.classes[number] >= 0) reg.regClass = this.numbering.regClass(this.classes[number]);
    else reg.bank = bank;
    reg.type = type || undefined;
    this.registers[number] = reg;
    return reg;
  }

  private readValueOperand(word: number): Operand {
    const { message } = this;
    const code = word & OperandWord.kindBits;
    const targetFlags = word & OperandWord.hasTargetFlags ? message.sharedString() : undefined;
    const kind =
      code === OperandWord.subRegister
        ? 'sub-register'
        : code === OperandWord.fixedObject
          ? 'fixed-stack-object'
          : (OPERAND_KINDS[code] as keyof OperandValues);
    const value = this.readValue(kind);
    const operand = valueOperand(
      kind,
      value,
      WITH_OFFSET.has(kind) ? message.wide() : 0,
      undefined,
      targetFlags,
    ) as Operand;
    const isNumber =
      kind === 'block' || kind === 'sub-register' || kind === 'stack-object' || kind === 'fixed-stack-object';
    if (targetFlags !== undefined || !isNumber) this.fn.origin.operands.push(operand);
    return operand;
  }

  private readValue(kind: keyof OperandValues): OperandValues[keyof OperandValues] {
    const { message } = this;
    const { tables } = this.fn.target;
    switch (kind) {
      case 'block':
        return this.blocks[message.word()];
      case 'immediate':
        return message.wide();
      case 'sub-register':
        return tables.subRegisterAt(Number(message.wide()));
      case 'stack-object':
      case 'fixed-stack-object':
      case 'constant-pool':
      case 'jump-table':
        return message.word();
      case 'register-mask':
        return this.readMask();
      default:
        return message.sharedString();
    }
  }

  private readMask(): RegisterMask {
    const { message } = this;
    const { tables } = this.fn.target;
    const number = message.sharedNumber();
    const name = message.shared[number];
    const named = tables.findMask(name);
    if (named) return named;
    const known = getOrCreate(customMasks, message.shared, () => new Map<number, RegisterMask>());
    return getOrCreate(known, number, () => {
      const preserved = (name.match(/(?<=\$)\w+/g) ?? []).map((reg) => tables.register(reg).id);
      return new RegisterMask(name, new BitSet(tables.registerCount, preserved));
    });
  }
}

function listFlags(bits: number): readonly string[] {
  return INSTR_FLAGS.filter((_, bit) => bits & (1 << bit));
}
