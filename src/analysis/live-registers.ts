// Questions about physical registers at one point, answered by looking only as far ahead as they need.

import type { Block } from '../machine/block';
import { type Instr, overlap } from '../machine/instr';
import { physicalRegisters } from '../machine/physical-registers';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import { LiveUnits } from './live-units';

/** Whether some part of `reg` holds a value that is needed from `position` on, or else at the block's end. */
export function isLiveAt(reg: PhysicalRegister, block: Block, position: Instr | undefined): boolean {
  const { fn } = block;
  if (fn.get(physicalRegisters).isReserved(reg)) return true;
  const seen = new LiveUnits(fn);
  let { units } = reg;
  // Looking up as well keeps it quick to insert code again and again down a long block.
  let above = fn.tracksLiveness ? (position ? position.previous : block.last) : undefined;
  for (let instr = position; instr; instr = instr.next) {
    if (above && !above.isDebug && touches(above, reg)) {
      if (endsValue(above, reg)) return false;
      above = undefined;
    }
    above = above?.previous;
    if (instr.isDebug || !touches(instr, reg)) continue;
    seen.clear().addReads(instr);
    if (units.some((unit) => seen.units.has(unit))) return true;
    if (fn.target.instrs.isPredicated(instr)) continue;
    seen.clear().add(reg);
    seen.deleteWrites(instr);
    units = units.filter((unit) => seen.units.has(unit));
    if (units.length === 0) return false;
  }
  if (!fn.tracksLiveness) return true;
  seen.clear().addLiveOuts(block).addPristines();
  return units.some((unit) => seen.units.has(unit));
}

function touches(instr: Instr, reg: PhysicalRegister): boolean {
  return instr.bundled.length > 0 || instr.reads(reg) || instr.writes(reg);
}

/** Whether its flags say that no part of `reg` holds a value after it. */
function endsValue(instr: Instr, reg: PhysicalRegister): boolean {
  if (instr.bundled.length > 0 || instr.fn.target.instrs.isPredicated(instr)) return false;
  const operands = instr.registerOperands.filter((operand) => overlap(operand.reg, reg));
  return (
    operands.every((operand) => operand.isUse || operand.isDead) &&
    operands.some(({ reg: own, isKill, isDead }) => (isKill || isDead) && !own.isVirtual && own.contains(reg))
  );
}

/**
 * The members of a class that code at this point may overwrite. Those that the prologue would have to save come last,
 * and are left out once its place is chosen.
 */
export function* freeRegistersAt(
  regClass: RegisterClass,
  block: Block,
  position: Instr | undefined,
): Generator<PhysicalRegister> {
  const { fn } = block;
  const saved = new LiveUnits(fn).addCalleeSaved();
  const members = fn.get(physicalRegisters).allocatable(regClass);
  const mayUseSaved = fn.frame.savePoints.length === 0;
  for (const isSaved of mayUseSaved ? [false, true] : [false])
    for (const reg of members)
      if (saved.overlaps(reg) === isSaved && !isLiveAt(reg, block, position)) yield reg;
}
