import { LiveUnits } from '../analysis/live-units';
import { physicalRegisters } from '../analysis/physical-registers';
import type { Block, LiveIn } from '../mir/block';
import type { Instr } from '../mir/instr';
import type { PhysicalRegister } from '../target/registers';

/** Live units that remember their registers, since units cannot tell `$eax` from `$rax`. */
class NamedUnits extends LiveUnits {
  /** By unit, the widest register that it is live as a part of. */
  private readonly names: PhysicalRegister[] = new Array(this.units.bound);

  override add(reg: PhysicalRegister): void {
    for (const unit of reg.units)
      if (!this.units.has(unit) || reg.contains(this.names[unit])) this.names[unit] = reg;
    super.add(reg);
  }

  /** The live registers that are neither reserved nor part of another that is listed. */
  registers(): PhysicalRegister[] {
    const physical = this.fn.get(physicalRegisters);
    const named = new Set<PhysicalRegister>();
    for (const unit of this.units) named.add(this.names[unit]);
    const whole = new Set<PhysicalRegister>();
    for (const reg of named) {
      if (this.covers(reg)) whole.add(reg);
      else for (const part of reg.parts.values()) if (this.covers(part)) whole.add(part);
    }
    for (const reg of whole) {
      if (physical.isReserved(reg)) whole.delete(reg);
      else for (const part of reg.parts.values()) whole.delete(part);
    }
    return [...whole].sort((first, second) => first.id - second.id);
  }
}

function neededOnEntry(block: Block, live: NamedUnits): LiveIn[] {
  live.clear().addLiveOuts(block);
  for (let instr = block.last; instr; instr = instr.previous) live.stepBackward(instr);
  return live.registers().map((reg) => ({ reg, laneMask: undefined }));
}

function listsSame(first: readonly LiveIn[], second: readonly LiveIn[]): boolean {
  return (
    first.length === second.length &&
    first.every(({ reg, laneMask }) =>
      second.some((other) => other.reg === reg && other.laneMask === laneMask),
    )
  );
}

/**
 * Makes these blocks list exactly the registers that are live on entry to them. The lists of other
 * blocks are taken as right. Give the blocks in layout order, which needs the fewest rounds.
 */
export function recomputeLiveIns(blocks: readonly Block[]): void {
  if (blocks.length === 0) return;
  const live = new NamedUnits(blocks[0].fn);
  const previous = new Map(blocks.map((block) => [block, block.liveIns]));
  const pending = new Set(blocks.toReversed());
  // From nothing upward, or a register that is no longer needed would keep itself live round a loop.
  for (const block of blocks) block.setLiveIns([]);
  for (const block of pending) {
    pending.delete(block);
    const needed = neededOnEntry(block, live);
    if (listsSame(needed, block.liveIns)) continue;
    block.setLiveIns(needed);
    for (const predecessor of block.predecessors) if (previous.has(predecessor)) pending.add(predecessor);
  }
  for (const [block, liveIns] of previous) if (listsSame(liveIns, block.liveIns)) block.setLiveIns(liveIns);
}

/** Sets the block's kill and dead flags from its successors' live-ins. Reserved registers keep theirs. */
export function recomputeLivenessFlags(block: Block): void {
  const physical = block.fn.get(physicalRegisters);
  const live = new LiveUnits(block.fn).addLiveOuts(block);
  const mark = (instr: Instr, flag: 'isDead' | 'isKill') => {
    for (const operand of instr.operands) {
      if (operand.kind !== 'register' || operand.isDef !== (flag === 'isDead')) continue;
      const { reg } = operand;
      if (reg.isVirtual || reg.isNone || physical.isReserved(reg)) continue;
      operand[flag] = !live.overlaps(reg) && (operand.isDef || operand.readsRegister);
    }
    // Members of a bundle may read each other's results, so their flags are only ever taken away.
    for (const member of instr.bundled)
      for (const operand of member.registerOperands)
        if (!operand.reg.isVirtual && live.overlaps(operand.reg)) operand[flag] = false;
  };
  for (let instr = block.last; instr; instr = instr.previous) {
    if (instr.isDebug) continue;
    mark(instr, 'isDead');
    live.deleteWrites(instr);
    mark(instr, 'isKill');
    live.addReads(instr);
  }
}
