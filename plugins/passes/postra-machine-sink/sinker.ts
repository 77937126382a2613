import {
  aliasing,
  allocated,
  type Block,
  conflictsWithPrologue,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterOperand,
  shapesFrame,
  sinkInstr,
  Trait,
} from 'mirpipe';
import type { Cargo } from './cargo';
import { DebugUsersBelow } from './debug-values';
import type { SinkContext } from './definition';
import { isLiveIn, updateLiveIns } from './live-ins';

/** A load or store is compared with no more of those below it. */
const MOST_ACCESSES = 32;

/**
 * Walks up a block as far as its last call, moving copies into the successor that needs them. The
 * other paths are spared the copy, and often the saving of its callee-saved destination too:
 *
 *     bb.0:  $rbx = COPY $rdi          ; sinks into bb.2
 *            JE bb.2
 *     bb.1:  RET
 *     bb.2:  liveins: $rbx
 */
export class Sinker {
  /** What the instructions that stay below the current one write and read. */
  private readonly written: LiveUnits;
  private readonly read: LiveUnits;
  /** Their last uses of values that a copy above could still be reading. */
  private kills: RegisterOperand[] = [];
  /** Those of them that may touch memory. */
  private accesses: Instr[] = [];
  private debugUsers: DebugUsersBelow | undefined = undefined;

  constructor(
    fn: MachineFunction,
    private readonly context: SinkContext,
    private readonly cargo: Cargo,
  ) {
    this.written = new LiveUnits(fn);
    this.read = new LiveUnits(fn);
  }

  run(block: Block): void {
    if (!block.successors.some((successor) => canReceive(successor, block))) return;
    const highest = highestCandidate(block, this.cargo);
    if (!highest) return;
    this.written.clear();
    this.read.clear();
    this.kills = [];
    this.accesses = [];
    this.debugUsers = undefined;
    const end = highest.previous;
    for (let instr = block.last, above: Instr | undefined; instr && instr !== end; instr = above) {
      above = instr.previous;
      if (instr.isDebug) {
        this.debugUsers ??= new DebugUsersBelow();
        this.debugUsers.add(instr);
      } else if (!this.cargo.isCandidate(instr) || !this.trySinking(instr)) this.keep(instr);
    }
  }

  private keep(instr: Instr): void {
    for (const { operands } of [instr, ...instr.bundled]) {
      for (const operand of operands) {
        if (operand.kind !== 'register' || operand.isDef) continue;
        // As in llc, an undefined use counts too.
        this.read.add(allocated(operand));
        if (operand.isKill && !this.written.covers(allocated(operand))) this.kills.push(operand);
      }
    }
    this.written.addWrites(instr);
    if (instr.has(Trait.load | Trait.store | Trait.sideEffects)) this.accesses.push(instr);
  }

  private trySinking(instr: Instr): boolean {
    const { context, written, read, cargo } = this;
    const from = instr.block;
    const isIncidental = (def: RegisterOperand) => !instr.isCopy && (def.isDead || allocated(def).isConstant);
    const results = instr.defs.filter((def) => !isIncidental(def)).map(allocated);
    const clobbers = instr.defs.filter(isIncidental).map(allocated);
    const sources = instr.uses
      .filter((use) => instr.isCopy || use.readsRegister)
      .map(allocated)
      .filter((reg) => !reg.isNone);
    if (results.some((reg) => written.overlaps(reg) || read.overlaps(reg)))
      return this.refuse(instr, 'ResultUsed', 'its destination is used further down the block');
    if (sources.some((reg) => written.overlaps(reg)))
      return this.refuse(instr, 'SourceOverwritten', 'its source is overwritten further down the block');
    const destinations = cargo.destinations(instr, results);
    if (!destinations?.length)
      return this.refuse(instr, 'NoSingleSuccessor', 'no one successor is alone in needing it');
    if (this.conflictsBelow(instr))
      return this.refuse(instr, 'MemoryInTheWay', 'its memory may be used further down the block');
    for (const to of destinations) {
      if (!canReceive(to, from))
        return this.refuse(instr, 'SharedSuccessor', `there are other ways into ${to}`);
      if (conflictsWithPrologue(instr, to))
        return this.refuse(instr, 'PrologueInterferes', `the code that must open ${to} uses its registers`);
      if (clobbers.some((reg) => isLiveIn(reg, to)))
        return this.refuse(instr, 'ClobbersLiveIn', `it would overwrite a register that ${to} needs`);
    }

    const [to] = destinations;
    const isApproved = context.decide('sink', true, { instr, from, to, destinations });
    context.remark?.({
      kind: isApproved ? 'applied' : 'refused',
      name: isApproved ? 'Sunk' : 'Declined',
      message: `only ${destinations.join(' and ')} need${destinations.length > 1 ? '' : 's'} the ${cargo.noun}`,
      instr,
      to,
      decision: 'sink',
    });
    if (isApproved) this.sink(instr, destinations, results, sources);
    return isApproved;
  }

  private conflictsBelow(instr: Instr): boolean {
    const { accesses } = this;
    if (!instr.has(Trait.load | Trait.store) || accesses.length === 0) return false;
    const memory = instr.fn.get(aliasing);
    if (memory.isInvariantLoad(instr)) return false;
    return (
      accesses.length > MOST_ACCESSES ||
      accesses.some(
        (other) => other.hasOrderedAccess || other.hasSideEffects || memory.mayConflict(instr, other),
      )
    );
  }

  private sink(
    instr: Instr,
    destinations: readonly Block[],
    results: PhysicalRegister[],
    sources: PhysicalRegister[],
  ): void {
    for (const use of instr.uses) this.takeOverKills(use);
    const debugValues = this.debugUsers?.release(instr, results, this.written) ?? [];
    const physical = instr.fn.get(physicalRegisters);
    const needed = sources.filter((reg) => instr.isCopy || !physical.isReserved(reg));
    for (const [at, to] of destinations.entries()) {
      const isLast = at === destinations.length - 1;
      const moved = isLast ? instr : instr.clone();
      // Another path may go on using what this one is done with.
      if (!instr.isCopy || destinations.length > 1) for (const use of moved.uses) use.isKill = false;
      const position = landingPlaceIn(to);
      sinkInstr(moved, to, position);
      for (const debugValue of debugValues) to.insert(isLast ? debugValue : debugValue.clone(), position);
      updateLiveIns(to, results, needed);
    }
    this.context.count('NumPostRACopySink');
  }

  /** The copy now comes after what was the last use of its source. */
  private takeOverKills(use: RegisterOperand): void {
    for (const kill of this.kills) {
      if (!kill.isKill || !allocated(kill).overlaps(allocated(use))) continue;
      kill.isKill = false;
      use.isKill ||= allocated(kill).contains(allocated(use));
    }
  }

  private refuse(instr: Instr, name: string, message: string): false {
    this.context.remark?.({ kind: 'refused', name, message, instr });
    return false;
  }
}

/** Unwind directives are none, since `-g` may add them. */
function isBarrier(instr: Instr, isFramed: boolean): boolean {
  return instr.isCall || (isFramed && !instr.has(Trait.position) && shapesFrame(instr));
}

function highestCandidate(block: Block, { isCandidate }: Cargo): Instr | undefined {
  const isFramed = block.fn.frame.isLaidOut === true;
  let highest: Instr | undefined;
  for (let instr = block.last; instr && !isBarrier(instr, isFramed); instr = instr.previous)
    if (isCandidate(instr)) highest = instr;
  return highest;
}

/** Whether `to` runs only after all of `from` has. A side entry is reached from the middle. */
function canReceive(to: Block, from: Block): boolean {
  let first = to.first;
  while (first?.has(Trait.debug | Trait.position)) first = first.next;
  // The prologue stays first in its block.
  if (first?.flags.includes('frame-setup')) return false;
  return to.predecessors.length === 1 && to !== from && to !== to.fn.entry && !to.isSideEntry;
}

/** An epilogue may open with a directive, which must stay with the rest of it. */
function landingPlaceIn(block: Block): Instr | undefined {
  const point = block.insertionPoint;
  for (let instr = block.first; instr && instr !== point; instr = instr.next)
    if (instr.flags.includes('frame-destroy')) return instr;
  return point;
}
