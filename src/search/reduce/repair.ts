// Makes a function well formed again after blocks or instructions have gone. A value that has lost its
// definition becomes an argument, and not IMPLICIT_DEF, with which a pass could rightly do anything.

import { dominators } from '../../analysis/dominators';
import { undefinedReads } from '../../analysis/undefined-reads';
import { updateLiveness } from '../../edit/liveness';
import { addIncoming, incomingOf, removeIncoming } from '../../edit/phis';
import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import { defOf, type RegisterOperand, useOf } from '../../machine/operand';
import { physicalRegisters } from '../../machine/physical-registers';
import type { VirtualRegister } from '../../machine/register';
import { isInSsaForm } from '../../machine/stage';

/** Runs the edit, and then repairs what it broke. */
export function withRepairs(fn: MachineFunction, edit: () => void): void {
  const isSsa = fn.properties.isSsa ?? fn.virtualRegisters.every(isInSsaForm);
  edit();
  eraseUnreachableBlocks(fn);
  for (const block of fn.blocks) repairPhis(block);
  repairVirtualRegisters(fn, isSsa);
  if (fn.tracksLiveness) repairPhysicalRegisters(fn);
}

/** Whether it is the kind of instruction that repairing makes, so that nothing is gained by removing it. */
export function isArgument(instr: Instr): boolean {
  const [result, source] = instr.registerOperands;
  if (instr.block !== instr.fn.entry || !result?.reg.isVirtual || !result.reg.firstUse) return false;
  if (instr.opcode.name.endsWith('IMPLICIT_DEF')) return true;
  return instr.isCopy && !source.reg.isVirtual && instr.block.hasLiveIn(source.reg);
}

/** Whether the instruction is whole without this operand, as a call is without one of its arguments. */
export function isOptional(operand: RegisterOperand): boolean {
  const { instr, reg } = operand;
  const { opcode } = instr;
  if (instr.bundled.length > 0 || operand.tiedOperand) return false;
  if (!operand.isImplicit) return instr.isReturn && operand.index >= opcode.operands.length;
  return reg.isVirtual || !(operand.isDef ? opcode.implicitDefs : opcode.implicitUses).includes(reg);
}

function eraseUnreachableBlocks(fn: MachineFunction): void {
  const tree = fn.get(dominators);
  const lost = fn.blocks.filter((block) => !tree.has(block));
  if ([...fn.frame.savePoints, ...fn.frame.restorePoints].some((point) => !tree.has(point)))
    fn.frame.clearPoints();
  // They may lead to one another, so all are emptied before any is erased.
  for (const block of lost) {
    for (const instr of block.instrs) instr.erase();
    for (const successor of [...block.successors]) block.removeSuccessor(successor);
  }
  for (const block of lost) fn.eraseBlock(block);
}

function repairPhis(block: Block): void {
  for (const phi of block.phis) {
    const sources = new Set(incomingOf(phi).map((incoming) => incoming.block));
    const { reg } = phi.registerAt(0);
    for (const predecessor of block.predecessors)
      if (!sources.delete(predecessor) && reg.isVirtual)
        addIncoming(phi, { value: useOf(createLike(block.fn, reg)), block: predecessor });
    removeIncoming(phi, sources);
  }
}

function repairVirtualRegisters(fn: MachineFunction, isSsa: boolean): void {
  const tree = fn.get(dominators);
  const places = new Map(fn.blocks.flatMap((block) => block.instrs.map((instr, at) => [instr, at] as const)));
  const placeOf = (instr: Instr) => places.get(instr.bundleHead ?? instr) ?? -1;
  const reaches = ({ instr: def }: RegisterOperand, use: RegisterOperand) => {
    const edge = use.instr.isPhi ? use.instr.operands[use.index + 1] : undefined;
    if (edge?.kind === 'block') return tree.dominates(def.block, edge.value);
    return def.block === use.instr.block
      ? placeOf(def) < placeOf(use.instr)
      : tree.dominates(def.block, use.instr.block);
  };
  for (const reg of [...fn.virtualRegisters]) {
    const { defs } = reg;
    if (defs.length === 0) for (const use of reg.debugUses) use.instr.erase();
    const unreached = [...defs, ...reg.uses].filter(
      (use) => use.readsRegister && !defs.some((def) => reaches(def, use)),
    );
    if (unreached.length === 0) continue;
    const argument = isSsa && defs.length > 0 ? createLike(fn, reg) : reg;
    for (const use of unreached) use.setRegister(argument, use.subReg);
    defineAsArgument(fn, argument);
  }
}

function createLike(fn: MachineFunction, { regClass, bank, type }: VirtualRegister): VirtualRegister {
  return Object.assign(fn.createRegister(regClass ?? { type: type ?? '' }), { bank, type });
}

/** Each argument gets a register of its own while there are any left, so that the check can tell them apart. */
function defineAsArgument(fn: MachineFunction, reg: VirtualRegister): void {
  const { entry } = fn;
  const usable = reg.regClass && !reg.type ? fn.get(physicalRegisters).allocatable(reg.regClass) : [];
  const source = usable.find((other) => !entry.hasLiveIn(other)) ?? usable[reg.id % usable.length];
  if (source && !entry.liveIns.some((liveIn) => liveIn.reg.contains(source)))
    entry.setLiveIns([...entry.liveIns, { reg: source, laneMask: undefined }]);
  reg.clearKillFlags();
  const instr = source
    ? fn.createInstr('COPY', [defOf(reg), useOf(source)])
    : fn.createInstr(reg.type ? 'G_IMPLICIT_DEF' : 'IMPLICIT_DEF', [defOf(reg)]);
  entry.insert(instr, entry.first);
}

function repairPhysicalRegisters(fn: MachineFunction): void {
  const operands = fn.blocks.flatMap((block) => block.instrs.flatMap((instr) => instr.registerOperands));
  const unflagged = operands.filter(({ reg, isKill, isDead }) => !reg.isVirtual && !isKill && !isDead);
  // Before allocation, an argument of a call is set in the call's own block, and must not become a live-in.
  if (fn.virtualRegisters.some((reg) => reg.firstDef)) dropUndefinedReads(fn);
  const pads = fn.blocks.filter((block) => block.isLandingPad);
  updateLiveness(
    fn.blocks.filter((block) => !block.isLandingPad),
    pads,
  );
  dropUndefinedReads(fn);
  // A fault may depend on a missing flag, so none is added.
  for (const operand of unflagged) operand[operand.isDef ? 'isDead' : 'isKill'] = false;
}

function dropUndefinedReads(fn: MachineFunction): void {
  for (const use of undefinedReads(fn)) if (isOptional(use)) use.instr.spliceOperands(use.index, 1);
}
