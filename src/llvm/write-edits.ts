// Writes what passes have changed in a function, for bridge/apply.cpp.

import type { IrModule } from '../ir/module';
import { gatherAdditions, mentionsOf, spellGlobal } from '../machine/additions';
import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { MemoryOperand } from '../machine/memory-operand';
import type { Operand } from '../machine/operand';
import { printMemoryOperand, printOperand } from '../machine/print/operand';
import { printFlow, type YamlValue } from '../mir/header';
import type { LiveFunction, LiveOrigin } from './live-origin';
import type { MessageWriter } from './message';
import { ABSENT, BlockWord, IN_TEXT, INSTR_FLAGS, InstrWord, OperandWord } from './protocol';
import { SentAccesses } from './read-function';

const DEBUG_NUMBER = 'debug-instr-number';

export function writeEdits(fn: LiveFunction, message: MessageWriter): void {
  const { origin, blocks } = fn;
  const registers = fn.virtualRegisters.filter(
    (reg) => reg.isReclassified || Number(reg.name) >= origin.registerBound,
  );
  message.put(registers.length);
  for (const { name, regClass, type = '', bank = '' } of registers) {
    message.put(Number(name), regClass?.id ?? ABSENT);
    if (!regClass) message.putString(type).putString(bank);
  }

  const isSameLayout =
    blocks.length === origin.blocks.length && blocks.every((block, index) => block === origin.blocks[index]);
  message.put(blocks.reduce((bound, { number }) => Math.max(bound, number + 1), 0));
  message.putList(isSameLayout ? [] : blocks.map(({ number }) => number));
  message.putString(JSON.stringify({ ...describeParts(fn), ir: printAdditions(fn) }));
  message.putList(origin.instrs.filter((instr) => !instr.isAttached).map(({ sourceStart }) => sourceStart));

  const edited = blocks.filter((block) => block.version > 0 || !block.isAsRead);
  const writer = new InstrWriter(origin, message);
  message.put(edited.length);
  for (const block of edited) {
    message.put(block.number, Number(!block.isAsRead));
    if (!block.isAsRead) writeEdges(block, origin, message);
    writer.writeBlock(block);
  }
}

/** What the functions of each module have added to it so far. */
const additions = new WeakMap<IrModule, Map<string, string>>();

/** IR that can be read alone. A placeholder stands for each global that LLVM has already. */
function printAdditions(fn: LiveFunction): string | undefined {
  const { ir, moduleEdits } = fn;
  if (!ir || !moduleEdits) return undefined;
  const all = additions.get(ir.module) ?? new Map<string, string>();
  additions.set(ir.module, all);
  const lines = gatherAdditions(all, moduleEdits.lines, (message) => fn.error(message));
  if (lines.length === 0) return undefined;
  const mentions = lines.map(mentionsOf);
  const known = new Set(mentions.flat());
  for (const [own] of mentions) known.delete(own);
  return [...lines, ...Array.from(known, (name) => `${spellGlobal(name)} = external global i8`)].join('\n');
}

/** For bridge/header.cpp. */
function describeParts({ origin, edits }: LiveFunction): object {
  const {
    properties,
    frame,
    objects,
    savePoints,
    restorePoints = [],
    jumpTables,
    constants,
    targetInfo,
  } = edits;
  const before = objects && origin.get('objects');
  return {
    ...properties,
    ...frame,
    objects: objects?.flatMap((object, index) => {
      const old = before?.[index];
      if (object === old) return [];
      const debugExpression =
        object.debugExpression === old?.debugExpression ? undefined : object.debugExpression;
      return {
        ...object,
        isNew: old === undefined,
        savedRegister: object.savedRegister?.id,
        debugExpression,
      };
    }),
    points: savePoints && [...savePoints, ...restorePoints],
    jumpTables: jumpTables && [...jumpTables.values()],
    constants: constants?.slice(origin.get('constants').length),
    targetInfo: targetInfo && printFlow(targetInfo as YamlValue),
  };
}

function writeEdges(
  { attributes, successors, weights, liveIns }: Block,
  { visit }: LiveOrigin,
  message: MessageWriter,
): void {
  const { isLandingPad, isAddressTaken, alignment, callFrameSize = 0 } = attributes;
  message.put((isLandingPad ? BlockWord.isLandingPad : 0) | (isAddressTaken ? BlockWord.isAddressTaken : 0));
  message.put(alignment || 1, callFrameSize, successors.length);
  for (const [index, { number }] of successors.entries()) message.put(number, weights[index]);
  message.put(liveIns.length);
  for (const { reg, laneMask = -1 } of liveIns)
    message.put(visit.numbering.register(reg.id).id).putWide(laneMask);
}

class InstrWriter {
  /** The place of each thing among those that LLVM sent. */
  private operands: Map<Operand, number> | undefined = undefined;
  private accesses: Map<MemoryOperand, number> | undefined = undefined;

  constructor(
    private readonly origin: LiveOrigin,
    private readonly message: MessageWriter,
  ) {}

  writeBlock(block: Block): void {
    const { message } = this;
    for (let instr = block.first; instr; ) {
      const start = instr.sourceStart;
      let end = start;
      for (; instr?.isAsRead && instr.sourceStart === end; instr = instr.next)
        end += 1 + instr.bundled.length;
      if (end > start) message.put(end - start, start);
      else if (instr) {
        message.put(-1 - instr.bundled.length);
        for (const member of [instr, ...instr.bundled]) this.writeInstr(member);
        instr = instr.next;
      }
    }
    message.put(0);
  }

  private writeInstr(instr: Instr): void {
    const { message, origin } = this;
    // A clone starts from LLVM's own copy, which has what the model does not: its records of a call, say.
    let model: Instr | undefined = instr;
    while (model && origin.instrs[model.sourceStart] !== model) model = model.original;
    const annotations = printAnnotations(instr.annotations);
    const isAnnotated = annotations !== printAnnotations(model && origin.annotations.get(model));
    let flags = isAnnotated ? InstrWord.isAnnotated : 0;
    for (const flag of instr.flags) if (INSTR_FLAGS.includes(flag)) flags |= 1 << INSTR_FLAGS.indexOf(flag);
    message.put(model === instr ? instr.sourceStart : ABSENT, model?.sourceStart ?? ABSENT);
    message.put(origin.visit.numbering.numberOf(instr.opcode), flags);

    const { debugLocation: location } = instr;
    if (location?.startsWith('!DI')) message.put(IN_TEXT).putString(location);
    else message.put(location === undefined ? ABSENT : Number(location.slice(1)));
    this.writeAccesses(instr);
    message.put(instr.operands.length);
    for (const operand of instr.operands) this.writeOperand(operand);
    message.put(Number(instr.annotations?.get(DEBUG_NUMBER) ?? 0));
    if (isAnnotated) message.putString(annotations);
  }

  private writeAccesses(instr: Instr): void {
    const { message, origin } = this;
    const { accesses } = instr;
    if (accesses instanceof SentAccesses && accesses.origin === origin) {
      message.putList(Array.from({ length: accesses.count }, (_, index) => accesses.first + index));
      return;
    }
    message.put(instr.memoryOperands.length);
    for (const access of instr.memoryOperands) {
      this.accesses ??= new Map(origin.knownAccesses?.map((sent, index) => [sent, index]));
      const index = this.accesses.get(access);
      // LLVM could not tell from the text which of these areas is meant, and an unknown address is always safe.
      const isOpaque = access.addressKind === 'custom' || access.addressKind === 'call-entry';
      const spelt = isOpaque ? new MemoryOperand({ ...access, address: undefined }) : access;
      if (index === undefined) message.put(IN_TEXT).putString(printMemoryOperand(spelt));
      else message.put(index);
    }
  }

  private writeOperand(operand: Operand): void {
    const { message, origin } = this;
    if (operand.kind === 'register') {
      const { reg, flags, subReg, explicitTie } = operand;
      const word =
        ((flags & OperandWord.flagBits) << OperandWord.flagsShift) |
        ((subReg?.id ?? 0) << OperandWord.subRegisterShift);
      const number = reg.isVirtual ? ~Number(reg.name) : origin.visit.numbering.register(reg.id).id;
      if (explicitTie < 0) message.put(word, number);
      else message.put(word | OperandWord.isTied, number, explicitTie);
      return;
    }
    const plain = operand.targetFlags === undefined ? operand : undefined;
    if (plain?.kind === 'immediate') message.put(OperandWord.immediate).putWide(plain.value);
    else if (plain?.kind === 'sub-register') message.put(OperandWord.immediate).putWide(plain.value.id);
    else if (plain?.kind === 'block') message.put(OperandWord.block, plain.value.number);
    else if (plain?.kind === 'stack-object') message.put(OperandWord.stackObject, plain.value);
    else if (plain?.kind === 'fixed-stack-object') message.put(OperandWord.fixedObject, plain.value);
    else {
      this.operands ??= new Map(origin.operands.map((sent, index) => [sent, index]));
      const index = this.operands.get(operand);
      if (index === undefined) message.put(OperandWord.text).putString(printOperand(operand));
      else message.put(OperandWord.sent, index);
    }
  }
}

function printAnnotations(annotations: Instr['annotations']): string {
  if (!annotations) return '';
  return Array.from(annotations)
    .flatMap(([key, value]) => (key === DEBUG_NUMBER ? [] : `${key} ${value}`))
    .join(', ');
}
