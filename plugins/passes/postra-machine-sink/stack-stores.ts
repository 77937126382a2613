import { aliasing, BitSet, type Block, type Instr, type MachineFunction, Trait } from 'mirpipe';
import { type Cargo, isMovable, isProperPart } from './cargo';

/** Stands for every object but the spill slots, since a pointer to one may have been made from another's. */
const LOCALS = 0;

/** Stores to the function's own stack objects. A successor needs one if some path from it may read the object. */
export function stackStores(fn: MachineFunction): Cargo {
  const places = new Places(fn);
  let liveIns: BitSet[] | undefined;
  return {
    noun: 'store',
    isCandidate: (instr) => places.storedBy(instr) !== undefined && isMovable(instr),
    destinations(instr) {
      // Sinking a store never makes a block need an object that it did not.
      liveIns ??= places.solve();
      const live = liveIns;
      const place = places.storedBy(instr) as number;
      const blocks = instr.block.successors.filter((successor) => live[successor.id].has(place));
      return isProperPart(blocks, instr.block) ? blocks : undefined;
    },
  };
}

/** Numbers the spill slots, and tells which places instructions read and write. */
class Places {
  constructor(private readonly fn: MachineFunction) {}

  /** The place that the instruction writes, if it does nothing else. */
  storedBy(instr: Instr): number | undefined {
    if (!instr.mayStore || instr.mayLoad || instr.defs.length > 0) return undefined;
    const ids = objectsOf(instr);
    return ids.length === 1 && instr.memoryOperands.length === 1 ? this.placeOf(ids[0]) : undefined;
  }

  /** By block id, the places whose contents may be read after the block's start. */
  solve(): BitSet[] {
    const { blocks, header } = this.fn;
    const bound = header.nextId('stack') + 1;
    const liveIns: BitSet[] = [];
    const overwritten: BitSet[] = [];
    for (const block of blocks) {
      const [live, lost] = [new BitSet(bound), new BitSet(bound)];
      for (let instr = block.last; instr; instr = instr.previous)
        if (!instr.isDebug) this.stepBack(instr, live, lost);
      [liveIns[block.id], overwritten[block.id]] = [live, lost];
    }
    const pending = new Set<Block>(blocks.toReversed());
    for (const block of pending) {
      pending.delete(block);
      const through = new BitSet(bound);
      for (const successor of block.successors) through.addAll(liveIns[successor.id]);
      through.deleteAll(overwritten[block.id]);
      if (liveIns[block.id].addAll(through)) for (const earlier of block.predecessors) pending.add(earlier);
    }
    return liveIns;
  }

  private stepBack(instr: Instr, live: BitSet, lost: BitSet): void {
    const stored = isMovable(instr) ? this.storedBy(instr) : undefined;
    if (stored === undefined) {
      for (const id of objectsOf(instr)) live.add(this.placeOf(id));
      if (this.mayReadLocal(instr)) live.add(LOCALS);
    } else if (stored !== LOCALS && this.fillsSlot(instr)) {
      live.delete(stored);
      lost.add(stored);
    }
  }

  /** An ordered access may let another thread read it. */
  private mayReadLocal(instr: Instr): boolean {
    if (instr.has(Trait.call | Trait.sideEffects | Trait.inlineAsm) || instr.hasOrderedAccess) return true;
    const isElsewhere = instr.memoryOperands.map(
      (access) =>
        (access.addressKind === 'stack-object' && this.placeOf(access.objectId) !== LOCALS) ||
        this.fn.get(aliasing).isOutsideFrame(access),
    );
    return instr.mayLoad && isElsewhere.includes(false);
  }

  private fillsSlot({ memoryOperands: [access] }: Instr): boolean {
    if (access.addressKind !== 'stack-object' || access.offset !== 0) return false;
    return (
      access.size(() => Number.NaN) ===
      Number(this.fn.frame.objectField('stack-object', access.objectId, 'size'))
    );
  }

  private placeOf(id: number): number {
    return this.fn.frame.objectField('stack-object', id, 'type') === 'spill-slot' ? id + 1 : LOCALS;
  }
}

function objectsOf(instr: Instr): number[] {
  return [instr, ...instr.bundled]
    .flatMap(({ operands }) => operands)
    .flatMap((operand) => (operand.kind === 'stack-object' ? operand.value : []));
}
