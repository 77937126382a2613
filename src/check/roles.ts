// What instructions and operands count as, going by the tables.

import type { Instr } from '../machine/instr';
import type { Operand, RegisterOperand } from '../machine/operand';
import { Trait } from '../machine/target/opcode';

/** The blocks that these name are places to go to, not addresses to compute with. */
export const JUMPS = Trait.branch | Trait.terminator | Trait.inlineAsm;

/** These keep their place among all other effects. */
const FIXED =
  Trait.call |
  Trait.terminator |
  Trait.return |
  Trait.sideEffects |
  Trait.position |
  Trait.inlineAsm |
  Trait.convergent;

/** Whether it is volatile or atomic. A load with no memory operand counts as an ordinary one from anywhere. */
export function isOrdered(instr: Instr): boolean {
  if (!instr.has(Trait.load | Trait.store)) return false;
  if (instr.bundled.length > 0)
    return membersOf(instr).some((member) => member !== instr && isOrdered(member));
  return instr.hasOrderedAccess && instr.memoryOperands.length > 0;
}

export function isLifetimeMarker({ opcode: { name } }: Instr): boolean {
  return name === 'LIFETIME_START' || name === 'LIFETIME_END';
}

/** Whether it runs code that the function does not hold, which may read and write global register variables. */
export function runsOtherCode(instr: Instr): boolean {
  return instr.isCall || (instr.has(Trait.inlineAsm) && instr.hasSideEffects);
}

export function isFixed(instr: Instr): boolean {
  if (instr.has(FIXED) || isOrdered(instr)) return true;
  const { tables, checking } = instr.fn.target;
  if (checking.isBranchTarget(instr)) return true;
  // The ends of a call sequence are orders to frame lowering, whatever becomes of their results.
  return tables.mode.callFrameOpcodes.includes(instr.opcode.name) || checking.hasHiddenState(instr);
}

/** Whether it does more than compute its results, so that it must run in both functions. */
export function isEffect(instr: Instr): boolean {
  return instr.mayStore || instr.mayRaiseFloatException || isFixed(instr) || instr.operands.some(isMask);
}

function isMask({ kind }: Operand): boolean {
  return kind === 'register-mask';
}

/** The instructions of a bundle, or the one instruction. A `BUNDLE` only sums up its members. */
export function membersOf(instr: Instr): readonly Instr[] {
  if (instr.bundled.length === 0) return [instr];
  return instr.opcode.name === 'BUNDLE' ? instr.bundled : [instr, ...instr.bundled];
}

function overlapsExplicit({ reg, instr }: RegisterOperand, isDefsOnly: boolean): boolean {
  return instr.operands.some((other) => {
    if (other.kind !== 'register' || other.isImplicit || (isDefsOnly && other.isUse)) return false;
    return other.reg.isVirtual || reg.isVirtual ? other.reg === reg : other.reg.overlaps(reg);
  });
}

/** Whether an implicit definition only tells liveness of a wider register, as in `$eax = ..., implicit-def $rax`. */
export function isAnnotation(def: RegisterOperand): boolean {
  return overlapsExplicit(def, true);
}

/** Whether it matters which register this is, and not only what it holds: a call's argument, say. */
export function isPinned(operand: RegisterOperand, index: number): boolean {
  const { instr } = operand;
  if (operand.reg.isVirtual) return false;
  if (instr.has(Trait.inlineAsm)) {
    // The flags before a group of operands name a class, a tie or a kind of address, unless the register was asked for.
    const flags = instr.operands.slice(0, index).findLast((other) => other.kind === 'immediate');
    return operand.isImplicit || Number(flags?.kind === 'immediate' ? flags.value : 0) >>> 16 === 0;
  }
  if (instr.has(Trait.call | Trait.return)) return index >= instr.opcode.operands.length;
  return (
    operand.isImplicit &&
    (instr.opcode.implicitUses.includes(operand.reg) || !overlapsExplicit(operand, false))
  );
}

/** Whether a use that shares its result's place in the encoding names another register, and so is not the one read. */
export function isUntied({ reg, instr }: RegisterOperand, index: number): boolean {
  const tiedTo = reg.isVirtual ? -1 : (instr.opcode.operands[index]?.tiedTo ?? -1);
  const result = tiedTo < 0 ? undefined : instr.operands[tiedTo];
  return result?.kind === 'register' && !result.reg.isVirtual && result.reg !== reg;
}

/** Whether an `undef` operand is read in part after all, as in `ORRXrs $xzr, undef $x1, 0, implicit $w1`. */
export function readsThroughUndef(instr: Instr): boolean {
  if (!instr.operands.some(isUndefUse)) return false;
  const { uses } = instr;
  const overlaps = ({ reg }: RegisterOperand, { reg: other }: RegisterOperand) =>
    !reg.isVirtual && !other.isVirtual && reg.overlaps(other);
  return uses.some((hole) => isUndefUse(hole) && uses.some((use) => use.isImplicit && overlaps(use, hole)));
}

function isUndefUse(operand: Operand): boolean {
  return operand.kind === 'register' && operand.isUse && operand.isUndef && !operand.isImplicit;
}

/** Whether an implicit use only keeps alive the wider register or tuple that an explicit operand is part of. */
export function onlyKeepsAlive({ reg, instr, isImplicit }: RegisterOperand): boolean {
  if (!isImplicit || reg.isVirtual || instr.has(Trait.call | Trait.return)) return false;
  // Targets with lanes index into tuples at run time.
  if (instr.opcode.implicitUses.includes(reg) || instr.fn.target.lanes.hasLaneMask) return false;
  const others = instr.registerOperands;
  return (
    others.some((other) => !other.isImplicit && !other.reg.isVirtual && reg.indexOf(other.reg)) &&
    !others.some((other) => other.isDef && other.reg === reg && other.isImplicit && !isAnnotation(other)) &&
    !readsThroughUndef(instr)
  );
}
