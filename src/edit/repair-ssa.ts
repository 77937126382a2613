import { DominatorTree } from '../analysis/dominators';
import { DepthFirstSearch } from '../analysis/order';
import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { defOf, type RegisterOperand, useOf } from '../machine/operand';
import type { VirtualRegister } from '../machine/register';
import type { RegisterClass } from '../machine/target/registers';
import { getOrCreate } from '../support/collections';
import { makeUndefined } from './debug-values';
import { addIncoming, createPhi, incomingOf } from './phis';

/**
 * Restores SSA form after the value of `reg` has come to be computed in several places. `versions`
 * gives the register that holds it at the end of each block that computes it anew; the original
 * definition counts too, if it is still there. Each use is given the version that reaches it, through
 * new PHIs where versions meet. A use in a block of `versions` is taken to come before that version.
 *
 * No PHI is made for a debug value alone. Returns how many were made.
 */
export function repairSsa(reg: VirtualRegister, versions: ReadonlyMap<Block, VirtualRegister>): number {
  const home = reg.firstDef?.instr.block;
  const regClass = reg.regClass as RegisterClass;
  const flow = new ValueFlow(regClass);
  for (const [block, version] of versions) flow.define(block, version);
  if (home) flow.define(home, reg);

  const reads = new Map<RegisterOperand, Point>();
  for (const use of reg.uses) {
    const { instr } = use;
    if (reads.has(use)) continue;
    if (instr.isPhi) {
      for (const { value, block } of incomingOf(instr))
        if (value.reg === reg) reads.set(value, flow.readAtEnd(block));
    } else if (instr.block !== home) reads.set(use, flow.readAtStart(instr.block));
  }
  flow.solve();
  for (const [use, point] of reads)
    use.setRegister(fitClass(flow.valueAt(point), regClass, use.instr), use.subReg);
  for (const shared of flow.reused) shared.clearKillFlags();

  for (const use of reg.debugUses) {
    if (use.reg !== reg || use.instr.block === home) continue;
    const version = flow.knownValueIn(use.instr.block);
    if (version) use.setRegister(version, use.subReg);
    else makeUndefined(use.instr);
  }
  return flow.phiCount;
}

/** A PHI that was there already may be of another class. If no class suits both, only a PHI can read it as it is. */
function fitClass(value: VirtualRegister, regClass: RegisterClass, user: Instr): VirtualRegister {
  if (value.constrain(regClass) || user.isPhi) return value;
  const { fn, block } = user;
  const result = fn.createRegister(regClass);
  block.insert(fn.createInstr('COPY', [defOf(result), useOf(value)]), block.insertionPoint);
  return result;
}

/** Every path from a definition stays within `above` until it gets to `outlet`. */
interface Funnel {
  readonly above: ReadonlySet<Block>;
  readonly outlet: Block | undefined;
}

const MAX_FUNNEL = 32;

/**
 * Versions mostly meet soon after they are defined. Past that block there is only the value at its
 * start, so however long the live range is, it need not be walked.
 */
function findFunnel(definers: Iterable<Block>): Funnel {
  const above = new Set<Block>();
  const frontier = new Set<Block>();
  const advance = ({ successors }: Block) => {
    for (const successor of successors) if (!above.has(successor)) frontier.add(successor);
  };
  for (const block of definers) advance(block);
  while (frontier.size > 1 && above.size + frontier.size < MAX_FUNNEL) {
    // Any order is right. Ends of paths first, then the order of the source, tends to leave the join for last.
    const rank = (block: Block) => (block.successors.length === 0 ? -1 : block.sourceStart);
    const next = [...frontier].reduce((best, block) => (rank(block) < rank(best) ? block : best));
    frontier.delete(next);
    above.add(next);
    advance(next);
  }
  return { above, outlet: frontier.size === 1 ? [...frontier][0] : undefined };
}

/** The start of a block that the value is live into, or the end of one that defines it. */
class Point {
  /** For a start, the ends of the block's predecessors, in their order. */
  sources: Point[] = [];
  readonly targets: Point[] = [];
  /** The definition or meeting of versions whose value arrives here. */
  origin: Point = this;
  value: VirtualRegister | undefined = undefined;

  constructor(
    readonly id: number,
    readonly block: Block,
  ) {}
}

/**
 * The graph along which one value flows from its definitions to its uses. With the definitions as
 * roots, a point that no other point dominates is where two versions first meet, so it needs a PHI.
 * Every other point has the value of its topmost dominator.
 */
class ValueFlow {
  phiCount = 0;
  /** The results of PHIs that were there already, and now have more uses. */
  readonly reused: VirtualRegister[] = [];
  private readonly points: Point[] = [];
  private readonly definitions = new Map<Block, Point>();
  private readonly starts = new Map<Block, Point>();
  private funnel: Funnel | undefined = undefined;

  constructor(private readonly regClass: RegisterClass) {}

  define(block: Block, version: VirtualRegister): void {
    getOrCreate(this.definitions, block, () => this.addPoint(block)).value = version;
  }

  readAtStart(block: Block): Point {
    return this.startOf(this.standInFor(block));
  }

  readAtEnd(block: Block): Point {
    return this.definitions.get(block) ?? this.readAtStart(block);
  }

  solve(): void {
    if (this.starts.size === 0) return;
    for (const [block, start] of this.starts) {
      start.sources = block.predecessors.map((predecessor) => this.endOf(predecessor));
      for (const source of start.sources) source.targets.push(start);
    }
    const search = new DepthFirstSearch<Point>(this.points.length, (point) => point.targets);
    for (const point of this.points) if (point.sources.length === 0) search.visit(point);
    // What is left lies in or after a loop that cannot run.
    for (const point of this.points) if (!search.hasReached(point)) search.visit(point);
    const tree = new DominatorTree(search, (point) => point.sources);
    for (const point of search.preorder) point.origin = tree.parentOf(point)?.origin ?? point;
  }

  knownValueIn(block: Block): VirtualRegister | undefined {
    // A lone definition is the first point, and reaches wherever the register did.
    return (this.definitions.size === 1 ? this.points[0] : this.starts.get(this.standInFor(block))?.origin)
      ?.value;
  }

  valueAt(point: Point): VirtualRegister {
    const unfilled = new Map<Instr, Point>();
    const value = this.materialize(point.origin, unfilled);
    for (const [phi, { block, sources }] of unfilled) {
      sources.forEach(({ origin }, at) => {
        addIncoming(phi, { value: useOf(this.materialize(origin, unfilled)), block: block.predecessors[at] });
      });
    }
    return value;
  }

  private startOf(block: Block): Point {
    return getOrCreate(this.starts, block, () => this.addPoint(block));
  }

  private endOf(block: Block): Point {
    return this.definitions.get(block) ?? this.startOf(block);
  }

  private standInFor(block: Block): Block {
    this.funnel ??= findFunnel(this.definitions.keys());
    const { above, outlet } = this.funnel;
    return outlet && !above.has(block) ? outlet : block;
  }

  private addPoint(block: Block): Point {
    const point = new Point(this.points.length, block);
    this.points.push(point);
    return point;
  }

  private materialize(origin: Point, unfilled: Map<Instr, Point>): VirtualRegister {
    const { block } = origin;
    for (let phi = block.first; !origin.value && phi?.isPhi; phi = phi.next) this.tryToReuse(phi, origin);
    if (origin.value) return origin.value;

    const { fn } = block;
    origin.value = fn.createRegister(this.regClass);
    if (origin.sources.length === 0) {
      block.insert(fn.createInstr('IMPLICIT_DEF', [defOf(origin.value)]), block.insertionPoint);
      return origin.value;
    }
    unfilled.set(createPhi(block, origin.value), origin);
    this.phiCount++;
    return origin.value;
  }

  /** Takes `phi` as the value at `meeting` if it, with the PHIs that feed it, merges just the right versions. */
  private tryToReuse(phi: Instr, meeting: Point): void {
    const assumed = new Map([[meeting, phi.registerAt(0).reg]]);
    for (const [{ block }, result] of assumed) {
      const merge = result.isVirtual ? result.definition : undefined;
      if (!merge?.isPhi || merge.block !== block) return;
      for (let at = 1; at < merge.operands.length; at += 2) {
        const [value, from] = [merge.registerAt(at), merge.operands[at + 1]];
        if (from.kind !== 'block' || value.subReg || value.isUndef) return;
        const { origin } = this.endOf(from.value);
        if ((origin.value ?? getOrCreate(assumed, origin, () => value.reg)) !== value.reg) return;
      }
    }
    for (const [point, result] of assumed) {
      point.value = result as VirtualRegister;
      this.reused.push(point.value);
    }
  }
}
