import {
  type Block,
  type Definition,
  dominators,
  frequencies,
  type Instr,
  LiveUnits,
  type MachineFunction,
} from 'mirpipe';
import { physicalOf } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { RdfCopyContext } from './definition';

/** Copies that one at the end of `home` can stand for. */
interface Cluster {
  home: Block;
  readonly copies: Instr[];
  /** How often they run, all told. */
  frequency: number;
}

interface Group {
  readonly copies: Instr[];
  /** What the destination holds just above each of them. */
  readonly overwritten: readonly (Definition | undefined)[];
}

/**
 * Replaces equal copies on different paths with one in the block that dominates them:
 *
 *     bb.0:  JUMP_IF $p0, bb.2       ; gains $r0 = COPY $r16
 *     bb.1:  $r0 = COPY $r16 ...
 *     bb.2:  $r0 = COPY $r16 ...
 *
 * If each register has the same reaching definitions at all the copies, nothing writes either on
 * the way down from that block. If the destination is dead there, nothing reads it on the way.
 */
export class Merger {
  private readonly groups = new Map<string, Group>();
  /** By a definition that merged copies overwrite, where they now do so. */
  private readonly homes = new Map<Definition | undefined, Block[]>();
  private readonly ends = new Map<Block, BlockEnd | undefined>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: RdfCopyContext,
  ) {}

  /** `read` has the reaching definitions of the copy's sources. */
  add(copy: Instr, overwritten: (Definition | undefined)[], read: readonly (Definition | undefined)[]): void {
    let key = `${copy.opcode.id}`;
    for (const operand of copy.operands)
      if (operand.kind === 'register') key += ` ${physicalOf(operand).name}`;
    for (const definition of overwritten.concat(read)) key += `,${definition?.id}`;
    getOrCreate(this.groups, key, () => ({ copies: [], overwritten })).copies.push(copy);
  }

  /** Needs live-ins that leave nothing out. Returns whether it merged any, and adds their registers to `touched`. */
  run(touched: LiveUnits): boolean {
    const { version } = this.fn;
    const groups = [...this.groups.values()].filter(({ copies }) => copies.length > 1);
    for (const group of groups.sort((first, second) => second.copies.length - first.copies.length)) {
      for (const cluster of this.gather(group).filter(({ copies }) => copies.length > 1)) {
        touched.accumulate(cluster.copies[0]);
        this.merge(cluster);
        for (const definition of new Set(group.overwritten))
          getOrCreate(this.homes, definition, () => []).push(cluster.home);
      }
    }
    return this.fn.version !== version;
  }

  /** Neighbours in the order of the blocks have the nearest dominators, so those are tried first. */
  private gather(group: Group): Cluster[] {
    const clusters: Cluster[] = [];
    const { isAbsorbed } = this.fn.target.copies;
    const copies = group.copies.filter(({ isAttached }) => isAttached);
    // Those that are not worth merging go last, so as not to come between those that are.
    for (const copy of [...copies.filter((copy) => !isAbsorbed(copy)), ...copies.filter(isAbsorbed)]) {
      clusters.push({ home: copy.block, copies: [copy], frequency: this.frequencyOf(copy.block) });
      while (
        clusters.length > 1 &&
        this.absorb(clusters[clusters.length - 2], clusters[clusters.length - 1], group)
      )
        clusters.pop();
    }
    return clusters;
  }

  private absorb(cluster: Cluster, next: Cluster, group: Group): boolean {
    const { context, fn } = this;
    const [other, instr] = [cluster.copies[0], next.copies[0]];
    const to = fn.get(dominators).commonDominator(cluster.home, next.home);
    if (!to || !this.canHost(to, instr) || this.isContested(to, group)) return false;
    const frequency = cluster.frequency + next.frequency;
    const isWanted =
      this.frequencyOf(to) <= (frequency * context.options.mergeFrequencyLimit) / 100 &&
      ![instr, other].some(fn.target.copies.isAbsorbed);
    const isApproved = context.decide('merge', isWanted, { instr, other, to }, () => ({
      applied: 'Merged',
      refused: 'Declined',
      message: `one copy in ${to} can stand for this and the one in ${other.block}`,
      instr,
      to,
    }));
    if (!isApproved) return false;
    cluster.home = to;
    cluster.frequency = frequency;
    for (const copy of next.copies) cluster.copies.push(copy);
    return true;
  }

  private canHost(block: Block, copy: Instr): boolean {
    const end = getOrCreate(this.ends, block, endOf);
    if (!end || end.busy.overlaps(physicalOf(copy.registerAt(0)))) return false;
    return !copy.uses.some((use) => end.written.overlaps(physicalOf(use)));
  }

  /** Whether a merged copy now overwrites a definition on the way to `block`. */
  hides(definition: Definition, block: Block): boolean {
    const tree = this.fn.get(dominators);
    return this.homes.get(definition)?.some((home) => home !== block && tree.dominates(home, block)) ?? false;
  }

  /** Whether another merged copy has taken the destination on a path through `block`. */
  private isContested(block: Block, { overwritten }: Group): boolean {
    const tree = this.fn.get(dominators);
    return overwritten.some((definition) =>
      this.homes.get(definition)?.some((home) => tree.dominates(home, block) || tree.dominates(block, home)),
    );
  }

  private merge({ home, copies }: Cluster): void {
    const [kept, ...others] = copies;
    // It now belongs to no one line of the source.
    kept.update({ debugLocation: undefined, annotations: undefined });
    home.insert(kept, home.terminators[0]);
    for (const operand of kept.registerOperands)
      operand.isRenamable &&= others.every((copy) => copy.registerAt(operand.index).isRenamable);
    for (const copy of others) copy.erase();
    this.context.count('NumMerged', others.length);
  }

  private frequencyOf(block: Block): number {
    return this.fn.get(frequencies).of(block);
  }
}

/** What a copy just above a block's terminators must leave alone, and cannot read. */
interface BlockEnd {
  readonly busy: LiveUnits;
  readonly written: LiveUnits;
}

/** Undefined if control can leave the block before its terminators. */
function endOf(block: Block): BlockEnd | undefined {
  if (block.successors.some((successor) => successor.isSideEntry)) return undefined;
  const { terminators } = block;
  if (block.instrs.find(({ isTerminator }) => isTerminator) !== terminators[0]) return undefined;
  const end = { busy: new LiveUnits(block.fn).addLiveOuts(block), written: new LiveUnits(block.fn) };
  for (const terminator of terminators) {
    end.busy.accumulate(terminator);
    end.written.addWrites(terminator);
  }
  return end;
}
