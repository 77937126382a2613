import type { DataFlowGraph, Definition, Instr } from 'mirpipe';
import { BitSet } from '../../support';
import type { Equalities } from './equalities';

/** One unit of one definition. */
export type Value = readonly [definition: Definition, unit: number];

/**
 * Finds the copies that matter. A copy's reads count only once its result is needed, so copies
 * that feed nothing but one another, even round a loop, are all found dead.
 */
export class Demand {
  /** By the id of its definition, each copy not yet known to be needed. */
  readonly unneeded = new Map<number, { readonly instr: Instr; readonly reads: readonly Value[] }>();
  private readonly pending: Value[] = [];
  /** By id, the needed units of definitions that let earlier values through. */
  private readonly neededUnits: (BitSet | undefined)[];

  constructor(
    private readonly graph: DataFlowGraph,
    private readonly equalities: Equalities,
    private readonly unitCount: number,
  ) {
    this.neededUnits = new Array(graph.definitions.length).fill(undefined);
  }

  need(definition: Definition | undefined, unit: number): void {
    const origin = this.equalities.resolve(definition, unit);
    if (!origin) return;
    if (origin.kind === 'phi' || origin.isConditional) {
      const units = this.neededUnits[origin.id] ?? new BitSet(this.unitCount);
      this.neededUnits[origin.id] = units;
      if (units.has(unit)) return;
      units.add(unit);
    } else if (!this.unneeded.has(origin.id)) return;
    this.pending.push([origin, unit]);
  }

  /** Follows what has been needed back to its origins. Call it once every copy is listed. */
  settle(): void {
    for (let value = this.pending.pop(); value; value = this.pending.pop()) {
      const [definition, unit] = value;
      if (definition.kind === 'phi' || definition.isConditional)
        for (const input of this.graph.inputsOf(definition, unit)) this.need(input, unit);
      else this.keep(definition.id);
    }
  }

  keep(id: number): void {
    const copy = this.unneeded.get(id);
    this.unneeded.delete(id);
    for (const [definition, unit] of copy?.reads ?? []) this.need(definition, unit);
  }

  /** Whether the unit may have lost its value at a point that this definition reaches. */
  isAbandoned([definition, unit]: Value): boolean {
    if (definition.kind !== 'phi' && !definition.isConditional) return this.unneeded.has(definition.id);
    return !this.neededUnits[definition.id]?.has(unit);
  }
}
