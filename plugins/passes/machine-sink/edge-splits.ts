import { type Block, type Instr, type Register, splitEdge } from 'mirpipe';
import { getOrCreate } from '../../support';
import type { SinkContext } from './definition';
import { canSinkOntoEdge } from './legality';

interface Edge {
  readonly from: Block;
  readonly to: Block;
}

/**
 * The edges to split when a round ends. Splitting at once would outdate the dominators and cycles
 * many times a round; the instructions that asked for the edges move in the next one.
 */
export class EdgeSplits {
  private readonly wanted = new Map<string, Edge>();
  /** Edges that an instruction has already asked for this round. */
  private readonly asked = new Set<string>();
  /** For each block, the values that a cheap instruction would have computed on an edge to it, and from where. */
  private readonly declined = new Map<Block, Map<Register, Block>>();

  constructor(private readonly context: SinkContext) {}

  request(instr: Instr, to: Block, isForPhis: boolean): void {
    const { context } = this;
    const from = instr.block;
    const { isWorthIt, partner } = this.judge(instr, to);
    if (!context.options.splitEdges || !canSinkOntoEdge(from, to, isForPhis)) {
      context.remark?.({
        kind: 'refused',
        name: 'CriticalEdge',
        message: 'it needs an edge that cannot be split',
        instr,
        to,
      });
      return;
    }
    const isPartnerReady =
      !partner || this.wanted.has(keyOf(partner, to)) || canSinkOntoEdge(partner, to, isForPhis);
    const isWanted = context.decide(
      'split-edge',
      isWorthIt && isPartnerReady,
      { instr, from, to },
      (verdict) => ({
        applied: 'SplitEdge',
        refused: 'SplitEdge',
        message: `it is ${verdict ? '' : 'not '}worth a new block on the edge`,
        instr,
        to,
      }),
    );
    if (!isWanted) return;
    for (const source of partner && isPartnerReady ? [from, partner] : [from]) {
      this.wanted.set(keyOf(source, to), { from: source, to });
    }
  }

  /** Returns how many edges could be split. */
  apply(): number {
    return [...this.wanted.values()].filter(({ from, to }) => splitEdge(from, to)).length;
  }

  /** `partner` is another predecessor whose edge was declined for the same value: together they pay. */
  private judge(instr: Instr, to: Block): { isWorthIt: boolean; partner?: Block } {
    const from = instr.block;
    const { instrs, sinking } = from.fn.target;
    const key = keyOf(from, to);
    if (this.asked.has(key)) return { isWorthIt: true };
    this.asked.add(key);
    if (!instr.isCopy && !instrs.isAsCheapAsMove(instr)) return { isWorthIt: true };

    const declined = getOrCreate(this.declined, to, () => new Map<Register, Block>());
    for (const { reg } of instr.defs) {
      if (!reg.isVirtual && reg.isNone) continue;
      const value = copyChain(reg).at(-1) ?? reg;
      const partner = declined.get(value);
      if (partner) return { isWorthIt: true, partner };
      declined.set(value, from);
    }
    const isCold =
      Math.fround(from.probabilityOf(to)) <=
      Math.fround(this.context.options.splitProbabilityThreshold / 100);
    // Moving the only use of a value from this block lets its definition follow.
    const freesOperand = instr.uses.some(
      ({ reg }) => reg.isVirtual && reg.hasOneUse && reg.definition?.block === from,
    );
    return { isWorthIt: isCold || freesOperand || sinking.isWorthSplittingEdge(instr) };
  }
}

function keyOf(from: Block, to: Block): string {
  return `${from.id} ${to.id}`;
}

export function isCopyLike(instr: Instr): boolean {
  return instr.isCopy || instr.opcode.name === 'SUBREG_TO_REG';
}

/** The register, what it is a copy of, and so on. */
export function copyChain(copy: Register): Register[] {
  const chain = new Set([copy]);
  for (const reg of chain) {
    const definition = reg.isVirtual ? reg.definition : undefined;
    if (definition && isCopyLike(definition)) chain.add(definition.registerAt(definition.isCopy ? 1 : 2).reg);
  }
  return [...chain];
}
