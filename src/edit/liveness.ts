import { LiveUnits, liveParts } from '../analysis/live-units';
import type { Block, LiveIn } from '../machine/block';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';
import type { PhysicalRegister } from '../machine/target/registers';
import { NONE } from '../support/collections';

const byId = (first: PhysicalRegister, second: PhysicalRegister) => first.id - second.id;

/** Live units that remember their registers, since units cannot tell `$eax` from `$rax`. */
class NamedUnits extends LiveUnits {
  /** By unit, the widest register that it is live as a part of. */
  private readonly names: PhysicalRegister[] = new Array(this.units.bound);

  override add(reg: PhysicalRegister): void {
    const { names, units } = this;
    for (let index = 0; index < reg.units.length; index++) {
      const unit = reg.units[index];
      if (!units.has(unit) || reg.contains(names[unit])) names[unit] = reg;
      units.add(unit);
    }
  }

  /** The live registers among `defs` that the block already lists. Others may never have had a value. */
  listedAmong(defs: readonly RegisterOperand[], block: Block): PhysicalRegister[] {
    return defs.flatMap(({ reg }) =>
      !reg.isVirtual && this.overlaps(reg) && block.hasLiveIn(reg) ? reg : [],
    );
  }

  /** The live registers that are neither reserved nor part of another that is listed. */
  registers(): PhysicalRegister[] {
    const physical = this.fn.get(physicalRegisters);
    const units = this.units.toArray();
    const named: PhysicalRegister[] = [];
    let claimed = 0;
    for (let index = 0; index < units.length; index++) {
      const reg = this.names[units[index]];
      if (units[index] !== reg.units[0] && named.lastIndexOf(reg) >= 0) continue;
      named.push(reg);
      claimed += reg.units.length;
    }
    // Nearly always, each register is the name of all its units.
    if (claimed === units.length) return named.filter((reg) => !physical.isReserved(reg));
    const whole = new Set<PhysicalRegister>();
    for (const reg of named) {
      if (this.covers(reg)) whole.add(reg);
      else for (const part of reg.parts.values()) if (this.covers(part)) whole.add(part);
    }
    for (const reg of whole) {
      if (physical.isReserved(reg)) whole.delete(reg);
      else for (const part of reg.parts.values()) whole.delete(part);
    }
    return [...whole];
  }
}

/** A predicated instruction may leave its results as they were, so the values before it may still matter. */
function isPredicated(instr: Instr): boolean {
  return instr.fn.target.instrs.isPredicated(instr);
}

interface Need {
  readonly block: Block;
  regs: readonly PhysicalRegister[];
  isPending: boolean;
}

/** What each block needs, starting from nothing: otherwise a dead register would keep itself live round a loop. */
function solveLiveIns(blocks: readonly Block[]): Iterable<Need> {
  const live = new NamedUnits(blocks[0].fn);
  // Not an array by id: a pass may ask about a few blocks of a huge function, many times.
  const needs = new Map<Block, Need>();
  for (const block of blocks) needs.set(block, { block, regs: NONE, isPending: true });
  const queue = [...needs.values()].reverse();
  for (const need of queue) {
    const { block } = need;
    need.isPending = false;
    live.clear();
    for (const successor of block.successors) {
      const needed = needs.get(successor)?.regs;
      if (needed) for (let index = 0; index < needed.length; index++) live.add(needed[index]);
      else live.addLiveIns(successor);
    }
    if (block.lastReal?.isReturn) live.addRestored();
    for (let instr = block.last; instr; instr = instr.previous) {
      const survivors = isPredicated(instr) ? live.listedAmong(instr.defs, block) : NONE;
      live.stepBackward(instr);
      for (let index = 0; index < survivors.length; index++) live.add(survivors[index]);
    }
    const needed = live.registers();
    const known = need.regs;
    if (needed.length === known.length && needed.every((reg) => known.includes(reg))) continue;
    need.regs = needed;
    for (const predecessor of block.predecessors) {
      const earlier = needs.get(predecessor);
      if (!earlier || earlier.isPending) continue;
      earlier.isPending = true;
      queue.push(earlier);
    }
  }
  return needs.values();
}

function listsExactly(liveIns: readonly LiveIn[], regs: readonly PhysicalRegister[]): boolean {
  if (liveIns.length !== regs.length) return false;
  for (let index = 0; index < regs.length; index++) {
    let at = 0;
    while (at < liveIns.length && (liveIns[at].reg !== regs[index] || liveIns[at].laneMask !== undefined))
      at++;
    if (at === liveIns.length) return false;
  }
  return true;
}

/**
 * Makes these blocks list exactly the registers that are live on entry to them. The lists of other
 * blocks are taken as right. Give the blocks in layout order, which needs the fewest rounds.
 */
export function recomputeLiveIns(blocks: readonly Block[]): void {
  if (blocks.length === 0) return;
  const physical = blocks[0].fn.get(physicalRegisters);
  const contains = (outer: readonly PhysicalRegister[], inner: readonly PhysicalRegister[]) =>
    inner.every(
      (reg) => outer.includes(reg) || physical.isReserved(reg) || outer.some((other) => other.contains(reg)),
    );
  for (const { block, regs: needed } of solveLiveIns(blocks)) {
    const { liveIns } = block;
    if (listsExactly(liveIns, needed)) continue;
    const listed = liveIns.flatMap(liveParts);
    if (!contains(listed, needed) || !contains(needed, listed))
      block.setLiveIns(needed.toSorted(byId).map((reg) => ({ reg, laneMask: undefined })));
  }
}

/**
 * Sets the block's kill and dead flags from its successors' live-ins: those of all registers, or
 * only of those that overlap `chosen`. Reserved registers keep theirs.
 */
export function recomputeLivenessFlags(block: Block, chosen?: LiveUnits): void {
  const physical = block.fn.get(physicalRegisters);
  const live = new LiveUnits(block.fn).addLiveOuts(block).addPristines();
  const mark = ({ operands, bundled, bundleHead }: Instr, isDef: boolean) => {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'register' || operand.isDef !== isDef) continue;
      const { reg } = operand;
      if (reg.isVirtual || reg.isNone || chosen?.overlaps(reg) === false || physical.isReserved(reg))
        continue;
      // Members of a bundle may read each other's results, so their flags are only ever taken away.
      if (bundleHead && !live.overlaps(reg)) continue;
      if (isDef) operand.isDead = !live.overlaps(reg);
      else operand.isKill = !live.overlaps(reg) && operand.readsRegister;
    }
    for (let index = 0; index < bundled.length; index++) mark(bundled[index], isDef);
  };
  for (let instr = block.last; instr; instr = instr.previous) {
    if (instr.isDebug) continue;
    mark(instr, true);
    if (!isPredicated(instr)) live.deleteWrites(instr);
    mark(instr, false);
    live.addReads(instr);
  }
}

/**
 * Makes live-ins, kill flags and dead flags true after code has moved into or out of `blocks`.
 * `above` are blocks that have changed too, but need no other registers on entry than they did.
 */
export function updateLiveness(blocks: readonly Block[], above: readonly Block[] = NONE): void {
  recomputeLiveIns(blocks);
  for (const block of [...above, ...blocks]) recomputeLivenessFlags(block);
}
