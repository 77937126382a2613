import {
  type Block,
  dominators,
  type Instr,
  type MachineFunction,
  onlyComputes,
  type VirtualRegister,
} from 'mirpipe';
import { conflictsWithPrologue, DebugValuesBelow, sinkInstr } from 'mirpipe/codegen';
import type { SinkContext } from './definition';
import { Destinations } from './destinations';
import { copyChain, EdgeSplits, isCopyLike } from './edge-splits';
import { fold } from './folding';
import {
  blocksLoads,
  clobbersLiveIn,
  isOnlyUsedOnEdge,
  isSharedEntry,
  movableResults,
  readsChangingMemory,
} from './legality';
import { Profitability } from './profitability';
import { StoresBetween } from './stores';

/**
 * Sinks in rounds until nothing moves. Each block is walked bottom-up, so that an instruction that
 * moves frees those that feed it. Every move is down the dominator tree, and a block made on an
 * edge has no edge to split, so the rounds end whatever plugins answer.
 */
export class Sinker {
  private readonly folds: boolean;
  private stores: StoresBetween;
  /** Registers that a moved instruction reads. A use that was their last may no longer be. */
  private readonly lengthened = new Set<VirtualRegister>();
  /** Blocks that another look would find nothing new in. */
  private readonly settled = new Set<Block>();
  // These last for a round.
  private destinations: Destinations;
  private splits: EdgeSplits;
  // These last for a block.
  private profitability = new Profitability();
  private debugValues: DebugValuesBelow | undefined = undefined;

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: SinkContext,
  ) {
    this.folds = context.options.fold && fn.target.folding.isEnabled;
    this.stores = new StoresBetween(context.options);
    this.destinations = new Destinations(context);
    this.splits = new EdgeSplits(context);
  }

  run(): void {
    const { fn, context } = this;
    for (let version = -1; version !== fn.version; ) {
      version = fn.version;
      for (const block of fn.blocks) {
        if (
          (this.folds || block.successors.length > 1) &&
          !this.settled.has(block) &&
          fn.get(dominators).has(block)
        )
          this.sinkFrom(block);
      }
      const splitCount = this.splits.apply();
      this.splits = new EdgeSplits(context);
      if (splitCount === 0) continue;
      context.count('NumSplit', splitCount);
      this.destinations = new Destinations(context);
    }
    for (const reg of this.lengthened) reg.clearKillFlags();
  }

  private sinkFrom(block: Block): void {
    this.settled.add(block);
    this.profitability = new Profitability();
    this.debugValues = undefined;
    const hasChoice = block.successors.length > 1;
    let isAboveStore = false;
    for (let instr = block.last, above: Instr | undefined; instr; instr = above) {
      above = instr.previous;
      if (instr.isDebug) {
        this.debugValues ??= new DebugValuesBelow();
        this.debugValues.add(instr);
        continue;
      }
      if ((this.folds && this.fold(instr)) || !hasChoice || this.coalesce(instr)) continue;
      const results = movableResults(instr);
      if (results) this.consider(instr, results, isAboveStore);
      else isAboveStore ||= blocksLoads(instr) && !MARKERS.has(instr.opcode.name);
    }
    // Pressure changes as other blocks lose instructions.
    if (this.profitability.hasMeasuredPressure) this.settled.delete(block);
  }

  private fold(instr: Instr): boolean {
    const { block } = instr;
    const replacements = fold(instr, this.context, this.profitability);
    if (!replacements) return false;
    this.stores = new StoresBetween(this.context.options);
    this.settled.delete(block);
    for (const replacement of replacements) this.settled.delete(replacement.block);
    for (const { reg } of instr.uses) if (reg.isVirtual) this.unsettle(reg);
    return true;
  }

  /** The register's uses have changed, so what computes it, or copies it, may now move, fold or go. */
  private unsettle(reg: VirtualRegister): void {
    if (reg.firstUse && reg.hasOneUse) this.settled.delete(reg.firstUse.instr.block);
    for (const source of copyChain(reg)) {
      const home = source.isVirtual ? source.definition?.block : undefined;
      if (home) this.settled.delete(home);
    }
  }

  /** Removes a copy that is the only use of its source, so that the source's definition can sink instead. */
  private coalesce(copy: Instr): boolean {
    if (!copy.isCopy) return false;
    const { reg: destination } = copy.registerAt(0);
    const { reg: source, subReg } = copy.registerAt(1);
    if (!source.isVirtual || !destination.isVirtual || subReg || source.regClass !== destination.regClass)
      return false;
    if (!source.hasOneUse || source === destination || !source.definition || isCopyLike(source.definition))
      return false;
    if (!onlyComputes(copy)) return false;
    this.context.remark?.({
      kind: 'applied',
      name: 'Coalesced',
      message: 'it is the only use of its source',
      instr: copy,
    });
    this.settled.delete(copy.block);
    copy.erase();
    destination.replaceWith(source);
    source.clearKillFlags();
    this.unsettle(source);
    this.context.count('NumCoalesces');
    return true;
  }

  private consider(instr: Instr, results: readonly VirtualRegister[], isAboveStore: boolean): void {
    const { context } = this;
    const from = instr.block;
    const to = this.destinations.find(instr, results);
    if (!to) return;
    const isLoad = readsChangingMemory(instr);
    const obstacle = findObstacle(instr, to, isLoad && isAboveStore);
    if (obstacle) {
      context.remark?.({ kind: 'refused', name: 'Illegal', message: obstacle, instr, to });
      return;
    }
    const { isGood, reason: message } = this.profitability.judge(instr, results[0], to);
    if (!context.decide('sink', isGood, { instr, from, to })) {
      context.remark?.({ kind: 'refused', name: 'NotProfitable', message, instr, to, decision: 'sink' });
      return;
    }
    const isForPhis = results.some((reg) => isOnlyUsedOnEdge(reg, from, to));
    const passesStores = isLoad && to.predecessors.length > 1 && this.stores.mayOverwrite(instr, from, to);
    if (isForPhis || passesStores || isSharedEntry(from, to)) {
      this.settled.delete(from);
      this.splits.request(instr, to, isForPhis);
    } else {
      context.remark?.({ kind: 'applied', name: 'Sunk', message, instr, to, decision: 'sink' });
      this.move(instr, results, to);
    }
  }

  private move(instr: Instr, results: readonly VirtualRegister[], to: Block): void {
    const from = instr.block;
    sinkInstr(instr, to, to.insertionPoint, this.debugValues?.release(instr, results));
    this.settled.delete(to);
    for (const { reg } of instr.uses) {
      if (!reg.isVirtual) continue;
      this.lengthened.add(reg);
      // Its definition may now be able to follow.
      const home = reg.definition?.block;
      if (home && home !== from) this.settled.delete(home);
    }
    this.context.count('NumSunk');
  }
}

/** They claim side effects only so that nothing deletes them. */
const MARKERS = new Set(['FAKE_USE', 'PSEUDO_PROBE']);

function findObstacle(instr: Instr, to: Block, isLoadAboveStore: boolean): string | undefined {
  if (isLoadAboveStore) return 'a store, call or fence below it may change what it loads';
  if (clobbersLiveIn(instr, to)) return 'it would overwrite a register that is live there';
  return conflictsWithPrologue(instr, to) ? "it shares a register with the block's prologue" : undefined;
}
