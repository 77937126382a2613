import { type Instr, type MachineFunction, physicalRegisters } from 'mirpipe';

/** 1 for the instruction that opens a call sequence, -1 for the one that closes it, and otherwise 0. */
export function callFrameStep({ opcode, fn }: Instr): number {
  const position = fn.target.tables.mode.callFrameOpcodes.indexOf(opcode.name);
  return position < 0 ? 0 : position % 2 === 0 ? 1 : -1;
}

/**
 * Sinking the end of a block reorders nothing, so all that matters is where it is cut. PHIs become copies
 * there, which may clobber any register. So flags, arguments and call sequences must not cross the cut:
 *
 *     CMP %a, %b, implicit-def $flags       ; a cut above this is fine
 *     %c = SELECT %x, %y, implicit $flags   ; a cut above this is not
 */
export function watchCuts(fn: MachineFunction): (instr: Instr) => boolean {
  const liveUnits = new Set<number>();
  let callDepth = 0;
  return (instr) => {
    callDepth += callFrameStep(instr);
    for (const { reg } of instr.defs)
      if (!reg.isVirtual) for (const unit of reg.units) liveUnits.delete(unit);
    for (const { reg, isUndef } of instr.uses) {
      if (reg.isVirtual || reg.isNone || isUndef || fn.get(physicalRegisters).isReserved(reg)) continue;
      for (const unit of reg.units) liveUnits.add(unit);
    }
    return callDepth === 0 && liveUnits.size === 0;
  };
}
