// The instructions that only move values, or parts of them.

import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import type { SubRegisterIndex } from '../machine/target/registers';
import { insert, part, widen } from './parts';
import type { Registers } from './registers';
import { readsThroughUndef } from './roles';
import { Kind, Term, UNDEFINED } from './term';

/** What the instruction puts in its first operand, if it is such a one. */
export function movedValue(instr: Instr, registers: Registers): Term | undefined {
  const { operands } = instr;
  switch (instr.opcode.name) {
    case 'COPY':
      return copied(instr, registers);
    case 'KILL':
      return operands.length > 1 && instr.registerAt(0).isDef ? registers.valueOf(operands[1]) : undefined;
    case 'IMPLICIT_DEF':
      return UNDEFINED;
    case 'EXTRACT_SUBREG':
    case 'INSERT_SUBREG':
    case 'SUBREG_TO_REG':
    case 'REG_SEQUENCE':
      return reshaped(instr, registers);
    default:
      return movedByTarget(instr, registers);
  }
}

/** Whether a move leaves no code behind, and so changes no bit of any register. */
export function vanishes(move: Instr): boolean {
  const { reg } = move.registerAt(0);
  const source = move.operands[1];
  if (reg.isVirtual || source?.kind !== 'register') return false;
  return move.opcode.name === 'KILL' || (move.isCopy && source.reg === reg && !source.isUndef);
}

/** Whether a move leaves the rest of a wider register undefined. An implicit definition says that it does not. */
export function isLoose({ isCopy, opcode, operands }: Instr): boolean {
  if (!isCopy && opcode.name !== 'IMPLICIT_DEF') return false;
  return !operands.some((operand) => operand.kind === 'register' && operand.isDef && operand.isImplicit);
}

/**
 * Whether a real instruction writes what a `SUBREG_TO_REG` widens, and so clears the bits that it claims
 * are zero. A copy may come to nothing, and then clears none.
 */
export function isFounded(widening: Instr): boolean {
  const pending = [widening.registerAt(2)];
  const seen = new Set<Instr>();
  for (const { reg, subReg } of pending) {
    if (!reg.isVirtual) return true;
    if (subReg) return false;
    for (const instr of reg.definition ? [reg.definition] : []) {
      if (seen.size === seen.add(instr).size) continue;
      const isForwarded = instr.isPhi || instr.isCopy;
      if (
        instr.opcode.name === 'EXTRACT_SUBREG' ||
        (isForwarded && instr.uses.some((use) => !use.reg.isVirtual))
      )
        return false;
      if (isForwarded) pending.push(...instr.uses);
    }
  }
  return true;
}

/** A copy into a narrower class loses bits, which a copy back does not restore. */
function copied(copy: Instr, registers: Registers): Term {
  const destination = copy.registerAt(0);
  const source = copy.registerAt(1);
  const value = registers.valueOf(source);
  const bitsOf = ({ reg, subReg }: RegisterOperand) =>
    reg.isVirtual && reg.regClass && !subReg ? reg.regClass.bits : undefined;
  const bits = bitsOf(destination) ?? Infinity;
  return bits < (bitsOf(source) ?? 0) ? new Term(Kind.apply, `the low ${bits} bits`, [value], copy) : value;
}

function reshaped(instr: Instr, registers: Registers): Term | undefined {
  const { registerLayout, target } = registers.setting;
  const { operands } = instr;
  const valueAt = (at: number) => registers.valueOf(operands[at]);
  /** The index at `at`, and the shape of the register that it applies to. */
  const placeAt = (at: number, whole = 0) => {
    const operand = operands[at];
    const index: SubRegisterIndex =
      operand.kind === 'sub-register'
        ? operand.value
        : target.tables.subRegisterAt(instr.immediateAt(at) ?? 0);
    return [index, registerLayout.shapeOf(instr.registerAt(whole).reg, index)] as const;
  };
  switch (instr.opcode.name) {
    case 'EXTRACT_SUBREG':
      return part(valueAt(1), ...placeAt(2, 1));
    case 'INSERT_SUBREG':
      return insert(valueAt(2), valueAt(1), ...placeAt(3));
    case 'SUBREG_TO_REG':
      if (registers.setting.unfounded.has(instr)) return insert(valueAt(2), UNDEFINED, ...placeAt(3));
      return instr.immediateAt(1) === 0 ? widen(valueAt(2), ...placeAt(3)) : undefined;
    default: {
      let value = UNDEFINED;
      for (let at = 1; at + 1 < operands.length; at += 2)
        value = insert(valueAt(at), value, ...placeAt(at + 1));
      return value;
    }
  }
}

function movedByTarget(instr: Instr, registers: Registers): Term | undefined {
  const { target } = registers.setting;
  const { defCount, implicitDefs, implicitUses } = instr.opcode;
  const source =
    defCount === 1 && implicitDefs.length + implicitUses.length === 0 && target.checking.movedRegister(instr);
  if (!source || target.instrs.isPredicated(instr) || readsThroughUndef(instr)) return undefined;
  return registers.valueOf(source);
}
