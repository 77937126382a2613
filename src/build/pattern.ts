// Matches instructions against MIR with names in it.

import { Effect, hasEffect, onlyComputes } from '../analysis/effects';
import { isStableUse } from '../analysis/motion';
import type { Instr } from '../machine/instr';
import { isSameOperand, type Operand, type RegisterOperand, useOf } from '../machine/operand';
import type { VirtualRegister } from '../machine/register';
import {
  findWrongCount,
  isGenericType,
  mayBeRegister,
  OperandType,
  printSignature,
} from '../machine/signature';
import { type Opcode, Trait } from '../machine/target/opcode';
import type { Target } from '../machine/target/target';
import { isNeeded } from './replace';
import { type Line, readTemplate, type Slot, slotOf, templateError } from './template';

/** How far apart two instructions of a match may be, so that matching a block takes linear time. */
const REACH = 200;

export interface Match {
  /** Each comes before those that use its result. */
  readonly instrs: Instr[];
  readonly operands: Map<string, Operand>;
}

/** A pattern, read for one target. */
export class Pattern {
  readonly opcode: Opcode;
  private readonly root: Instr;
  private readonly slots = new Map<Operand, Slot | undefined>();
  /** The lines above the last, by the names of their results. */
  private readonly definitions = new Map<string, Instr>();

  constructor(text: string, target: Target, site?: Error) {
    const lines = readTemplate(text, target, site);
    const last = lines.at(-1);
    if (!last) throw templateError('a pattern needs an instruction', undefined, site);
    this.root = last.instr;
    this.opcode = last.instr.opcode;
    for (const line of lines) {
      const { instr } = line;
      for (const operand of instr.operands) this.slots.set(operand, slotOf(operand));
      const fault = this.findFault(line, lines);
      if (fault) throw templateError(fault, line.text, site);
      if (line !== last)
        for (const { reg } of instr.defs) if (reg.isVirtual) this.definitions.set(`${reg.name}`, instr);
    }
  }

  /** The names that stand for immediates give numbers. */
  capturesOf({ operands }: Match): Record<string, unknown> {
    const captures: Record<string, unknown> = Object.fromEntries(operands);
    for (const slot of this.slots.values())
      if (slot?.sigil === '#') captures[slot.name] = numberIn(operands.get(slot.name) as Operand);
    return captures;
  }

  match(instr: Instr): Match | undefined {
    if (instr.opcode !== this.opcode) return undefined;
    const match: Match = { instrs: [], operands: new Map() };
    if (!this.matchInstr(this.root, instr, match)) return undefined;
    return match.instrs.every((inner) => inner === instr || canJoin(inner, instr, match.instrs))
      ? match
      : undefined;
  }

  private findFault(line: Line, lines: readonly Line[]): string | undefined {
    const { opcode, operands, defs, memoryOperands } = line.instr;
    const expected = `; expected '${printSignature(opcode)}'`;
    const wrongCount = findWrongCount(opcode, operands);
    if (wrongCount) return wrongCount + expected;
    if (memoryOperands.length > 0) return 'a pattern cannot match memory operands';
    for (const [index, { regClass, type }] of opcode.operands.entries()) {
      const operand = operands[index];
      const sigil = this.slots.get(operand)?.sigil;
      const needsRegister =
        index < opcode.defCount || isGenericType(type) || (regClass && type === OperandType.register);
      if (sigil === '#' && needsRegister)
        return `operand ${index} is a register, so name it with '%'${expected}`;
      if (sigil === '%' && !mayBeRegister(opcode.operands[index]))
        return `operand ${index} is no register, so name it with '#' or '?'${expected}`;
    }
    const later = lines.slice(lines.indexOf(line) + 1).flatMap(({ instr }) => instr.uses);
    const feeds = later.some((use) => use.reg.isVirtual && defs.some((def) => def.reg === use.reg));
    return feeds || line === lines.at(-1)
      ? undefined
      : 'each line but the last must define a register that a later one uses';
  }

  private matchInstr(written: Instr, instr: Instr, match: Match): boolean {
    if (instr.opcode !== written.opcode || instr.bundleHead || instr.bundled.length > 0) return false;
    const explicit = instr.operands.filter((operand) => !isImplicit(operand));
    let index = 0;
    for (const wanted of written.operands) {
      const operand = isImplicit(wanted) ? findImplicit(instr, wanted) : explicit[index++];
      if (!operand || !this.matchOperand(wanted, operand, match)) return false;
    }
    if (index < explicit.length || !written.flags.every((flag) => instr.flags.includes(flag))) return false;
    // What the pattern does not mention, such as the flags, the code after it cannot be expected to give.
    const isUnmentioned = (def: RegisterOperand) => def.isImplicit && !findImplicit(written, def);
    if (!instr.isCall && instr.defs.some((def) => isUnmentioned(def) && isNeeded(def))) return false;
    match.instrs.push(instr);
    return true;
  }

  private matchOperand(wanted: Operand, operand: Operand, match: Match): boolean {
    const slot = this.slots.get(wanted);
    if (wanted.kind === 'register' && wanted.isDead && (operand.kind !== 'register' || isNeeded(operand)))
      return false;
    if (!slot) return isSameOperand(wanted, operand);
    if (slot.sigil === '#' && numberIn(operand) === undefined) return false;
    let value = operand;
    if (slot.sigil === '%') {
      if (operand.kind !== 'register' || !fits(wanted as RegisterOperand, operand)) return false;
      // `%x.sub_32bit` names the whole of the register.
      if ((wanted as RegisterOperand).subReg) value = useOf(operand.reg);
    }
    const known = match.operands.get(slot.name);
    if (known) return isSameValue(known, value);
    match.operands.set(slot.name, value);
    const written = this.definitions.get(slot.name);
    if (!written || (operand.kind === 'register' && operand.isDef)) return true;
    const definition = value.kind === 'register' && value.reg.isVirtual ? value.reg.definition : undefined;
    return definition !== undefined && this.matchInstr(written, definition, match);
  }
}

function isImplicit(operand: Operand): boolean {
  return operand.kind === 'register' && operand.isImplicit;
}

function findImplicit({ operands }: Instr, wanted: Operand): Operand | undefined {
  return operands.find((operand) => isImplicit(operand) && isSameOperand(operand, wanted));
}

/** GlobalISel's constants, such as `i32 8`, count too. */
function numberIn(operand: Operand): number | undefined {
  const isPlain = operand.kind === 'immediate' && operand.targetFlags === undefined;
  const value = isPlain
    ? operand.value
    : operand.kind === 'typed-integer'
      ? Number(operand.value.split(' ')[1])
      : undefined;
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

function fits(wanted: RegisterOperand, { reg, subReg, isDef }: RegisterOperand): boolean {
  const { regClass, type } = wanted.reg as VirtualRegister;
  if (isDef !== wanted.isDef || (wanted.subReg && wanted.subReg !== subReg)) return false;
  if (!reg.isVirtual) return !type && (regClass?.contains(reg) ?? true);
  if (regClass && !(reg.regClass && regClass.includes(reg.regClass) && subReg === wanted.subReg))
    return false;
  return !type || type === reg.type;
}

function isSameValue(first: Operand, second: Operand): boolean {
  return first.kind === 'register' && second.kind === 'register'
    ? first.reg === second.reg && first.subReg === second.subReg
    : isSameOperand(first, second);
}

/** Whether `inner` would give the same result at the place of `root`, and nothing but the match needs it. */
function canJoin(inner: Instr, root: Instr, matched: readonly Instr[]): boolean {
  if (!onlyComputes(inner) || inner.isLabelled || root.isPhi) return false;
  // GlobalISel makes each constant once, at the top of the function.
  if (inner.has(Trait.generic) && inner.uses.length === 0 && !inner.mayLoad) return true;
  const isPrivate = (def: RegisterOperand) => {
    if (!def.reg.isVirtual) return !isNeeded(def);
    for (let use = def.reg.firstUse; use; use = use.nextInChain)
      if (!matched.includes(use.instr)) return false;
    return true;
  };
  if (inner.block !== root.block || !inner.defs.every(isPrivate)) return false;
  const inputs = inner.uses.filter((use) => use.reg.isVirtual || !isStableUse(use));
  let distance = 0;
  for (let passed: Instr | undefined = inner; passed && distance < REACH; passed = passed.next) {
    const other = passed;
    if (other === root) return true;
    if (other.isDebug) continue;
    distance++;
    if (inputs.some(({ reg }) => other.writes(reg))) return false;
    if (inner.mayLoad && other !== inner && hasEffect(other, Effect.store | Effect.ordered | Effect.opaque))
      return false;
  }
  return false;
}
