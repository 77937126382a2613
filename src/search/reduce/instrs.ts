// The reductions that remove instructions, and their details.

import { exitOf } from '../../analysis/exits';
import { LiveUnits } from '../../analysis/live-units';
import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import { MemoryOperand } from '../../machine/memory-operand';
import type { RegisterOperand } from '../../machine/operand';
import { physicalRegisters } from '../../machine/physical-registers';
import { Trait } from '../../machine/target/opcode';
import { editing, type Reduction, simplifying } from './draft';
import { isArgument, isOptional, withRepairs } from './repair';

export const instructions = editing(
  'instructions',
  // From the end, since a value is easier to remove once its uses have gone.
  (fn) => fn.instrs.filter(isRemovable).reverse(),
  (fn, chosen) =>
    withRepairs(fn, () => {
      const isAllocated = !fn.virtualRegisters.some((reg) => reg.firstDef);
      const removed = new Set(chosen.flatMap((instr) => [instr, endOfCallFrame(instr) ?? []].flat()));
      for (const block of isAllocated ? [] : fn.blocks) keepNeeded(block, removed);
      for (const instr of removed) instr.erase();
    }),
);

/** Lets the users of a result take one of the instruction's operands instead, which shortens chains. */
export function bypassing(position: number): Reduction {
  const bypass = (instr: Instr) => {
    const [result, other] = instr.defs.filter(({ reg, isDead }) => reg.isVirtual || !isDead);
    const reg = result?.reg;
    if (other || !reg?.isVirtual || reg.definition !== instr || result.subReg) return undefined;
    const { regClass } = reg;
    const sources = instr.uses.flatMap(({ reg: source, subReg, isUndef }) => {
      const isWhole = source.isVirtual && source !== reg && !subReg && !isUndef;
      return isWhole && regClass && source.regClass?.intersect(regClass) ? source : [];
    });
    return regClass && sources[position] && { reg, regClass, source: sources[position] };
  };
  return editing(
    'instructions',
    (fn) => fn.instrs.filter(bypass),
    (fn, chosen) =>
      withRepairs(fn, () => {
        for (const instr of chosen) {
          const found = bypass(instr);
          if (!found?.source.constrain(found.regClass)) continue;
          instr.erase();
          found.reg.replaceWith(found.source);
          found.source.clearKillFlags();
        }
      }),
  );
}

export const debugInfo = simplifying('debug information', (fn) =>
  membersOf(fn).flatMap((instr) => {
    if (instr.isDebug) return instr.bundleHead ? [] : () => instr.erase();
    const { debugLocation, annotations } = instr;
    if (debugLocation === undefined && !annotations?.size) return [];
    return () => instr.update({ debugLocation: undefined, annotations: undefined });
  }),
);

/** While a function names any value or block of its IR, the whole of that must stay. */
export const namesFromIr = simplifying('names from the IR', (fn) => [
  ...fn.blocks
    .filter((block) => block.irBlock ?? block.attributes.addressOf)
    .map((block) => () => unname(block)),
  ...membersOf(fn)
    .filter((instr) => instr.memoryOperands.some(namesIr) || instr.operands.some(hasIrName))
    .map((instr) => () => {
      instr.update({ memoryOperands: instr.memoryOperands.map(withoutIr) });
      for (const [index, operand] of instr.operands.entries())
        if (operand.kind !== 'register' && hasIrName(operand))
          instr.setOperand(index, { ...operand, irName: undefined });
    }),
]);

export const details = simplifying('details', (fn) => [
  ...fn.blocks.flatMap(detailsOfBlock),
  ...membersOf(fn).flatMap(detailsOfInstr),
]);

export const operands = editing(
  'operands',
  (fn) => fn.instrs.flatMap((instr) => instr.registerOperands.filter(isOptional)),
  (fn, chosen) =>
    withRepairs(fn, () => {
      for (const operand of chosen) operand.instr.spliceOperands(operand.index, 1);
    }),
);

function membersOf(fn: MachineFunction): Instr[] {
  return fn.instrs.flatMap((instr) => [instr, ...instr.bundled]);
}

/** Branches go with their edges, and the end of a call frame with its start. A return stays, for the test's reader. */
function isRemovable(instr: Instr): boolean {
  const [, destroy] = instr.fn.target.tables.mode.callFrameOpcodes;
  return !instr.isBranch && !instr.isReturn && instr.opcode.name !== destroy && !isArgument(instr);
}

function endOfCallFrame(start: Instr): Instr | undefined {
  const [setup, destroy] = start.fn.target.tables.mode.callFrameOpcodes;
  if (start.opcode.name !== setup) return undefined;
  let end = start.next;
  while (end && end.opcode.name !== destroy) end = end.next;
  return end;
}

/** Before allocation, nothing can stand in for the comparison that a branch reads, so that stays with it. */
function keepNeeded(block: Block, removed: Set<Instr>): void {
  const physical = block.fn.get(physicalRegisters);
  const needed = new LiveUnits(block.fn);
  for (const successor of block.successors) needed.addLiveIns(successor);
  const isNeeded = ({ reg }: RegisterOperand) =>
    !reg.isVirtual && !physical.isReserved(reg) && needed.overlaps(reg);
  for (let instr = block.last; instr; instr = instr.previous) {
    if (instr.defs.some(isNeeded)) removed.delete(instr);
    if (removed.has(instr)) continue;
    needed.deleteWrites(instr);
    for (const use of instr.uses) if (!use.reg.isVirtual && !isOptional(use)) needed.add(use.reg);
  }
}

function unname(block: Block): void {
  const { irBlock: _, addressOf, ...attributes } = block.attributes;
  Object.assign(block, { irName: undefined, attributes });
  block.setAttributes(addressOf === undefined ? {} : { isAddressTaken: true });
}

const hasIrName = (operand: Instr['operands'][number]) => operand.kind !== 'register' && !!operand.irName;
const namesIr = ({ address = '', metadata }: MemoryOperand) =>
  metadata.length > 0 || /^(?:%ir\.|`|%stack\.\d+\.)/.test(address);

function withoutIr(access: MemoryOperand): MemoryOperand {
  const address =
    access.addressKind === 'ir'
      ? { addressKind: 'unknown' as const, address: undefined, offset: 0, baseAlignment: undefined }
      : { address: access.address?.replace(/^(%stack\.\d+)\..*/, '$1') };
  return new MemoryOperand({ ...access, ...address, metadata: [] });
}

function detailsOfBlock(block: Block): (() => void)[] {
  const edits = block.liveIns.map(
    (liveIn) => () => block.setLiveIns(block.liveIns.filter((other) => other !== liveIn)),
  );
  const jump = block.last;
  if (jump?.isBranch && jump.has(Trait.barrier) && exitOf(block)?.otherwise === block.next && block.next)
    edits.push(() => jump.erase());
  if (block.attributes.alignment) edits.push(() => block.setAttributes({ alignment: undefined }));
  if (block.weights.some(Boolean))
    edits.push(() => {
      for (const index of block.weights.keys()) block.setProbabilityAt(index, 0);
    });
  return edits;
}

function detailsOfInstr(instr: Instr): (() => void)[] {
  const edits: (() => void)[] = [];
  if (instr.flags.length > 0) edits.push(() => instr.update({ flags: [] }));
  if (instr.memoryOperands.length > 0) edits.push(() => instr.update({ memoryOperands: [] }));
  for (const flag of ['isKill', 'isRenamable'] as const)
    if (instr.registerOperands.some((operand) => operand[flag]))
      edits.push(() => {
        for (const operand of instr.registerOperands) operand[flag] = false;
      });
  return edits;
}
