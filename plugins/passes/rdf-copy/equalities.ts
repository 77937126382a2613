import {
  type CopiedPart,
  type DataFlowGraph,
  type Definition,
  type Instr,
  type PhysicalRegister,
  physicalRegisters,
  type ReachingDefinitions,
} from 'mirpipe';
import { canCopyDirectly, hasOtherEffects, matchingPart, physicalOf } from 'mirpipe/codegen';

/** The parts that an instruction copies, if it does nothing else and does so whenever it runs. */
export function partsCopiedBy(instr: Instr): readonly CopiedPart[] | undefined {
  const { target } = instr.fn;
  const parts = target.copies.copiedParts(instr);
  if (!parts || instr.isTerminator || target.instrs.isPredicated(instr)) return undefined;
  const destination = physicalOf(instr.registerAt(0));
  if (instr.fn.get(physicalRegisters).isReserved(destination)) return undefined;
  return hasOtherEffects(instr, destination) ? undefined : parts;
}

/** That `to` was copied from `from`, whose units then had these definitions. */
interface Equality {
  readonly copy: Instr;
  readonly to: PhysicalRegister;
  readonly from: PhysicalRegister;
  readonly isRenamable: boolean;
  readonly definitions: readonly (Definition | undefined)[];
}

/** A register that holds the same value as another. */
export interface Source {
  readonly reg: PhysicalRegister;
  readonly equalities: readonly Equality[];
}

/** What the copies seen so far say about the registers at a point that they dominate. */
export class Equalities {
  /** By the id of a copy's definition. */
  private readonly made: (Equality[] | undefined)[];
  /** Likewise: for a copy that changes nothing, the earlier definition of each of its units. */
  private readonly skipped: ((Definition | undefined)[] | undefined)[];

  constructor(
    graph: DataFlowGraph,
    private readonly joinsParts: boolean,
  ) {
    this.made = new Array(graph.definitions.length).fill(undefined);
    this.skipped = new Array(graph.definitions.length).fill(undefined);
  }

  /** Sees through a redundant copy. */
  resolve(definition: Definition | undefined, unit: number): Definition | undefined {
    const earlier = definition && this.skipped[definition.id];
    return earlier ? earlier[definition.units.indexOf(unit)] : definition;
  }

  definitionsOf({ units }: PhysicalRegister, point: ReachingDefinitions): (Definition | undefined)[] {
    return units.map((unit) => this.resolve(point.of(unit), unit));
  }

  /** What a copy will make equal, at the point just above it. */
  describe(copy: Instr, parts: readonly CopiedPart[], point: ReachingDefinitions): Equality[] {
    const physical = copy.fn.get(physicalRegisters);
    const equalities = [];
    for (const { destination: to, source } of parts) {
      const from = physicalOf(source);
      // A copy between classes may convert or truncate, and a reserved register may change unseen.
      if (source.isUndef || !canCopyDirectly(from, to, copy.fn.target.tables)) continue;
      if (physical.isReserved(from) && !from.isConstant) continue;
      const definitions = this.definitionsOf(from, point);
      equalities.push({ copy, to, from, isRenamable: source.isRenamable, definitions });
    }
    return equalities;
  }

  add(definition: Definition, equalities: Equality[]): void {
    this.made[definition.id] = equalities;
  }

  skip(definition: Definition, earlier: (Definition | undefined)[]): void {
    this.skipped[definition.id] = earlier;
  }

  /** The register that `reg` is a copy of, if neither has changed since. */
  sourceOf(reg: PhysicalRegister, point: ReachingDefinitions): Source | undefined {
    const first = reg.isNone ? undefined : this.equalityAt(reg.units[0], point);
    if (!first) return undefined;
    const equalities = [first];
    for (let index = 1; index < reg.units.length; index++) {
      const equality = this.equalityAt(reg.units[index], point);
      if (!equality) return undefined;
      if (!equalities.includes(equality)) equalities.push(equality);
    }
    const source =
      equalities.length === 1 ? matchingPart(reg, first.to, first.from) : this.join(reg, equalities);
    if (!source) return undefined;
    for (const { from, definitions } of equalities) {
      for (let index = 0; index < from.units.length; index++) {
        const unit = from.units[index];
        if (source.units.includes(unit) && this.resolve(point.of(unit), unit) !== definitions[index])
          return undefined;
      }
    }
    return { reg: source, equalities };
  }

  private equalityAt(unit: number, point: ReachingDefinitions): Equality | undefined {
    const definition = this.resolve(point.of(unit), unit);
    const made = definition && this.made[definition.id];
    if (made) for (const equality of made) if (equality.to.units.includes(unit)) return equality;
    return undefined;
  }

  /** The register that has each part's source where `whole` has the part. */
  private join(whole: PhysicalRegister, parts: readonly Equality[]): PhysicalRegister | undefined {
    if (!this.joinsParts || parts.some(({ to }) => leavesBitsOut(to, whole))) return undefined;
    return parts[0].from.aliases.find(
      (candidate) =>
        candidate.units.length === whole.units.length &&
        candidate.parts.size === whole.parts.size &&
        parts.every(({ to, from }) => matchingPart(to, whole, candidate) === from),
    );
  }
}

/** Whether `whole` has a wider part with the same units, as `$rax` is to `$eax`. */
function leavesBitsOut(part: PhysicalRegister, whole: PhysicalRegister): boolean {
  return [...whole.parts.values()].some(
    (other) => other !== part && other.units.length === part.units.length && other.contains(part),
  );
}
