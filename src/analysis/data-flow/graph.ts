import { defineAnalysis } from '../../machine/analysis';
import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import type { RegisterOperand } from '../../machine/operand';
import { BitSet } from '../../support/bit-set';
import { getOrCreate, NONE } from '../../support/collections';
import { dominators } from '../dominators';
import { depthFirst } from '../order';
import { type Definition, DefinitionList } from './definitions';
import { placePhis } from './phis';

/** The definition that reaches each register unit, at a point that moves down one block. */
export class ReachingDefinitions {
  /** @internal `ids` is indexed by slot, and `next` is the id of the block's next definition. */
  constructor(
    private readonly definitions: readonly Definition[],
    private readonly slots: Int32Array,
    readonly ids: number[],
    private next: number,
  ) {}

  /** Undefined for a unit of no register that the function names. */
  of(unit: number): Definition | undefined {
    const slot = this.slots[unit];
    return slot < 0 ? undefined : this.definitions[this.ids[slot]];
  }

  /** Moves the point past the block's next instruction. */
  pass(instr: Instr): void {
    while (this.definitions[this.next]?.instr === instr) this.apply(this.definitions[this.next++]);
  }

  /** @internal */
  apply({ id, units }: Definition): void {
    for (let index = 0; index < units.length; index++) this.ids[this.slots[units[index]]] = id;
  }
}

/**
 * Static single assignment form for the physical registers of the blocks that can run. Exactly one
 * definition reaches each register unit at each point, so a use may have a different one for each
 * of its parts. Phis are placed for dead registers too: a pass may want to start reading one.
 */
export class DataFlowGraph {
  /** Indexed by id. The first stands for whatever the registers hold when the function is called. */
  readonly definitions: readonly Definition[];
  /** Each block comes after those that dominate it. */
  readonly blocks: readonly Block[];
  /** By unit, its place in the tables below; -1 if it is not followed. */
  private readonly slots: Int32Array;
  /** These are indexed by block id. A block's definitions have the ids from `start` up to `end`. */
  private readonly spans: { start: number; end: number }[] = [];
  private readonly phis: (Definition | undefined)[] = [];
  private readonly exits: ReachingDefinitions[] = [];
  private readonly slotCount: number;
  /** For each conditional definition, what it may leave in each of its units. */
  private readonly survivors = new Map<Definition, (Definition | undefined)[]>();
  private links: UseLinks | undefined = undefined;

  /** @internal */
  constructor(private readonly fn: MachineFunction) {
    const list = new DefinitionList(fn);
    this.definitions = list.all;
    this.blocks = fn.get(depthFirst).postorder.toReversed();
    this.slotCount = list.units.length;
    this.slots = new Int32Array(fn.target.tables.unitCount).fill(-1);
    for (const [slot, unit] of list.units.entries()) this.slots[unit] = slot;
    this.spans.length = this.phis.length = this.exits.length = fn.blockIdBound;

    list.add('entry', fn.entry, list.units);
    const written = new Array<BitSet>(fn.blockIdBound);
    for (const block of this.blocks) {
      const start = list.all.length;
      list.addBlock(block);
      this.spans[block.id] = { start, end: list.all.length };
      written[block.id] = this.slotsWrittenBy(block);
    }
    const phiSlots = placePhis(fn, written);
    for (const block of this.blocks) {
      const units = hasHiddenEntry(block)
        ? list.units
        : (phiSlots[block.id]?.toArray().map((slot) => list.units[slot]) ?? NONE);
      if (units.length > 0) this.phis[block.id] = list.add('phi', block, units);
      this.exits[block.id] = this.runThrough(block);
    }
  }

  /** The one phi that stands for all the units whose definitions differ among the ways into the block. */
  phiOf(block: Block): Definition | undefined {
    return this.phis[block.id];
  }

  /** A point at the top of a block that can run, below its phi. */
  enter(block: Block): ReachingDefinitions {
    const dominator = this.fn.get(dominators).parentOf(block);
    const ids = dominator ? this.exits[dominator.id].ids.slice() : new Array(this.slotCount).fill(0);
    const point = new ReachingDefinitions(this.definitions, this.slots, ids, this.spans[block.id].start);
    const phi = this.phis[block.id];
    if (phi) point.apply(phi);
    return point;
  }

  /** The definitions whose values of `unit` may come through this one: a phi's inputs, or what survives it. */
  inputsOf(definition: Definition, unit: number): Definition[] {
    const { kind, block, units } = definition;
    if (kind !== 'phi') {
      const survivor = this.survivors.get(definition)?.[units.indexOf(unit)];
      return survivor ? [survivor] : [];
    }
    const inputs = [];
    for (const predecessor of block.predecessors) {
      const input = this.exits[predecessor.id]?.of(unit);
      if (input) inputs.push(input);
    }
    if (block === this.fn.entry) inputs.push(this.definitions[0]);
    return inputs;
  }

  /** For each unit of the operand's register, the definition that it reads. Empty if it reads nothing. */
  definitionsReaching(use: RegisterOperand): readonly Definition[] {
    this.links ??= linkUses(this);
    return this.links.definitions.get(use) ?? NONE;
  }

  /** The operands that read any unit of a definition directly, and not by way of a phi. */
  usesOf(definition: Definition): readonly RegisterOperand[] {
    this.links ??= linkUses(this);
    return this.links.uses.get(definition) ?? NONE;
  }

  private slotsWrittenBy(block: Block): BitSet {
    if (hasHiddenEntry(block)) return new BitSet(this.slotCount, new Array(this.slotCount).keys());
    const written = new BitSet(this.slotCount);
    const { start, end } = this.spans[block.id];
    for (let id = start; id < end; id++) {
      const { units } = this.definitions[id];
      for (let index = 0; index < units.length; index++) written.add(this.slots[units[index]]);
    }
    return written;
  }

  private runThrough(block: Block): ReachingDefinitions {
    const point = this.enter(block);
    const { start, end } = this.spans[block.id];
    for (let id = start; id < end; id++) {
      const definition = this.definitions[id];
      if (definition.isConditional)
        this.survivors.set(
          definition,
          definition.units.map((unit) => point.of(unit)),
        );
      point.apply(definition);
    }
    return point;
  }
}

/** Whether the caller or the unwinder, as well as the block's predecessors, may set its registers. */
function hasHiddenEntry(block: Block): boolean {
  return block.isLandingPad || (block === block.fn.entry && block.predecessors.length > 0);
}

interface UseLinks {
  readonly definitions: Map<RegisterOperand, Definition[]>;
  readonly uses: Map<Definition, RegisterOperand[]>;
}

function linkUses(graph: DataFlowGraph): UseLinks {
  const links: UseLinks = { definitions: new Map(), uses: new Map() };
  for (const block of graph.blocks) {
    const point = graph.enter(block);
    for (const instr of block.instrs.filter((candidate) => !candidate.isDebug)) {
      for (const use of [instr, ...instr.bundled].flatMap((member) => member.uses)) {
        if (use.reg.isVirtual || !use.readsRegister) continue;
        const definitions = use.reg.units.flatMap((unit) => point.of(unit) ?? []);
        links.definitions.set(use, definitions);
        for (const definition of new Set(definitions))
          getOrCreate(links.uses, definition, () => []).push(use);
      }
      point.pass(instr);
    }
  }
  return links;
}

export const dataFlow = defineAnalysis<DataFlowGraph>({
  name: 'data-flow',
  dependsOn: 'instructions',
  compute: (fn) => new DataFlowGraph(fn),
});
