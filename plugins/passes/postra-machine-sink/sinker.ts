import {
  aliasing,
  type Block,
  Effect,
  hasEffect,
  type Instr,
  LiveUnits,
  type MachineFunction,
  physicalRegisters,
  type RegisterOperand,
} from 'mirpipe';
import {
  conflictsWithPrologue,
  DebugValuesBelow,
  physicalOf,
  shapesFrame,
  sinkIntoSuccessors,
  Trait,
} from 'mirpipe/codegen';
import type { SinkContext } from './definition';
import { isLiveIn, type SinkPolicy } from './policies';

/** A load or store is compared with no more of those below it. */
const MOST_ACCESSES = 32;

/**
 * Walks up a block as far as its last call, moving copies into the successor that needs them. The
 * other paths no longer run the copy, and often need not save its destination either:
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
  private debugValues: DebugValuesBelow | undefined = undefined;

  constructor(
    fn: MachineFunction,
    private readonly context: SinkContext,
    private readonly policy: SinkPolicy,
  ) {
    this.written = new LiveUnits(fn);
    this.read = new LiveUnits(fn);
  }

  run(block: Block): void {
    if (!block.successors.some((successor) => canReceive(successor, block))) return;
    // Remarks tell why each instruction stays.
    if (!this.context.remark && this.policy.isHopeless(block)) return;
    const highest = highestCandidate(block, this.policy);
    if (!highest) return;
    this.written.clear();
    this.read.clear();
    this.kills = [];
    this.accesses = [];
    this.debugValues = undefined;
    const end = highest.previous;
    for (let instr = block.last, above: Instr | undefined; instr && instr !== end; instr = above) {
      above = instr.previous;
      if (instr.isDebug) {
        this.debugValues ??= new DebugValuesBelow();
        this.debugValues.add(instr);
      } else if (!this.policy.isCandidate(instr) || !this.trySinking(instr)) this.keep(instr);
    }
  }

  private keep(instr: Instr): void {
    for (const { operands } of [instr, ...instr.bundled]) {
      for (const operand of operands) {
        if (operand.kind !== 'register' || operand.isDef) continue;
        // As in llc, an undefined use counts too.
        this.read.add(physicalOf(operand));
        if (operand.isKill && !this.written.covers(physicalOf(operand))) this.kills.push(operand);
      }
    }
    this.written.addWrites(instr);
    if (instr.has(Trait.load | Trait.store | Trait.sideEffects)) this.accesses.push(instr);
  }

  private trySinking(instr: Instr): boolean {
    const { context, written, read, policy } = this;
    const from = instr.block;
    const isIncidental = (def: RegisterOperand) =>
      !instr.isCopy && (def.isDead || physicalOf(def).isConstant);
    const results = instr.defs.filter((def) => !isIncidental(def)).map(physicalOf);
    const clobbers = instr.defs.filter(isIncidental).map(physicalOf);
    const sources = instr.uses
      .filter((use) => instr.isCopy || use.readsRegister)
      .map(physicalOf)
      .filter((reg) => !reg.isNone);
    if (results.some((reg) => written.overlaps(reg) || read.overlaps(reg)))
      return this.refuse(instr, 'ResultUsed', 'its destination is used further down the block');
    if (sources.some((reg) => written.overlaps(reg)))
      return this.refuse(instr, 'SourceOverwritten', 'its source is overwritten further down the block');
    const destinations = policy.destinations(instr, results);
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
    const isApproved = context.decide('sink', true, { instr, from, to, destinations }, () => ({
      applied: 'Sunk',
      refused: 'Declined',
      message: `only ${destinations.join(' and ')} need${destinations.length > 1 ? '' : 's'} the ${policy.noun}`,
      instr,
      to,
    }));
    if (!isApproved) return false;
    sinkIntoSuccessors(instr, destinations, {
      results,
      sources: sources.filter((reg) => instr.isCopy || !from.fn.get(physicalRegisters).isReserved(reg)),
      kills: this.kills,
      debugValues: this.debugValues?.release(instr, results, written) ?? [],
    });
    context.count('NumPostRACopySink');
    return true;
  }

  private conflictsBelow(instr: Instr): boolean {
    const { accesses } = this;
    if (!instr.has(Trait.load | Trait.store) || accesses.length === 0) return false;
    const memory = instr.fn.get(aliasing);
    if (memory.isInvariantLoad(instr)) return false;
    return (
      accesses.length > MOST_ACCESSES ||
      accesses.some(
        (other) =>
          hasEffect(other, Effect.orderedAccess | Effect.unmodeled) || memory.mayConflict(instr, other),
      )
    );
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

function highestCandidate(block: Block, { isCandidate }: SinkPolicy): Instr | undefined {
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
