import type { LiveUnits, MachineFunction, Operand, PhysicalRegister, RegisterOperand } from 'mirpipe';
import { canCopyDirectly, clobberedUnits, physicalOf } from 'mirpipe/codegen';
import { type BitSet, getOrCreate } from '../../support';

type UnitPair = readonly [kept: number, other: number];

const unitPairs = new WeakMap<PhysicalRegister, Map<PhysicalRegister, UnitPair[] | undefined>>();

/** Which unit of one register is which of another. Undefined if they are not built alike. */
function pairUnits(kept: RegisterOperand, other: RegisterOperand): UnitPair[] | undefined {
  const [first, second] = [physicalOf(kept), physicalOf(other)];
  const known = getOrCreate(unitPairs, first, () => new Map());
  return getOrCreate(known, second, () => {
    if (first === second) return first.units.map((unit) => [unit, unit]);
    if (!canCopyDirectly(first, second, kept.instr.fn.target.tables)) return undefined;
    const pairs = new Map<number, number>();
    for (const [index, part] of [[undefined, first] as const, ...first.parts]) {
      const counterpart = index ? second.parts.get(index) : second;
      if (part.units.length === 1 && counterpart?.units.length === 1)
        pairs.set(part.units[0], counterpart.units[0]);
    }
    // A unit that no part has to itself pairs with its like.
    const rest = first.units.filter((unit) => !pairs.has(unit));
    const otherRest = second.units.filter((unit) => ![...pairs.values()].includes(unit));
    if (rest.length > 1 || rest.length !== otherRest.length) return undefined;
    return [...pairs, ...rest.map((unit): UnitPair => [unit, otherRest[0]])];
  });
}

/**
 * Which register of one block plays the part of which in another, at a point of a walk up both.
 * The two tails below compute the same if they start with equal values in each pair.
 */
export class Roles {
  /** How many pairs are of different registers. With none, one tail can stand for the other. */
  renamed = 0;
  private readonly ofKept = new Map<number, number>();
  private readonly ofOther = new Map<number, number>();
  /** The units that the code after the tails reads, until the walk passes their definitions. */
  private readonly written = new Set<number>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly liveOut: LiveUnits,
  ) {}

  /** Walks over the operands of two instructions of one operation. Returns false, and changes nothing, if their registers disagree. */
  pass(kept: readonly Operand[], other: readonly Operand[]): boolean {
    const defs: UnitPair[] = [];
    const uses: UnitPair[] = [];
    for (const [index, operand] of kept.entries()) {
      if (
        operand.kind === 'register-mask' &&
        this.renamed > 0 &&
        !this.survives(clobberedUnits(operand.value, this.fn.target.tables))
      )
        return false;
      if (operand.kind !== 'register') continue;
      const counterpart = other[index] as RegisterOperand;
      const pairs = pairUnits(operand, counterpart);
      if (!pairs || !repeatsAlike(kept, other, index)) return false;
      if (operand.isDef) defs.push(...pairs);
      else if (!operand.isUndef) uses.push(...pairs);
    }
    const isDefined = (unit: number, side: 0 | 1) => defs.some((pair) => pair[side] === unit);
    const fitsDef = (pair: UnitPair) => this.allows(pair, 0) && this.allows(pair, 1);
    const fitsUse = (pair: UnitPair) =>
      (isDefined(pair[0], 0) || this.allows(pair, 0)) && (isDefined(pair[1], 1) || this.allows(pair, 1));
    if (!defs.every(fitsDef) || !uses.every(fitsUse) || !isOneToOne(defs) || !isOneToOne(uses)) return false;
    for (const pair of defs) this.release(pair);
    for (const pair of uses) this.bind(pair);
    return true;
  }

  /** Whether one side of the pair is free, or is paired so already. */
  private allows(pair: UnitPair, side: 0 | 1): boolean {
    const unit = pair[side];
    const isLiveOut = this.liveOut.units.has(unit) && !this.written.has(unit);
    const partner = (side === 0 ? this.ofKept : this.ofOther).get(unit) ?? (isLiveOut ? unit : undefined);
    return partner === undefined || partner === pair[1 - side];
  }

  private release([kept, other]: UnitPair): void {
    if (kept === other) this.written.add(kept);
    if (this.ofKept.delete(kept) && kept !== other) this.renamed--;
    this.ofOther.delete(other);
  }

  private bind([kept, other]: UnitPair): void {
    if (!this.ofKept.has(kept) && kept !== other) this.renamed++;
    this.ofKept.set(kept, other);
    this.ofOther.set(other, kept);
  }

  /** Whether a call leaves alone every register that stands for another. */
  private survives(clobbered: BitSet): boolean {
    return [...this.ofKept].every(
      ([kept, other]) => kept === other || !(clobbered.has(kept) || clobbered.has(other)),
    );
  }
}

function isOneToOne(pairs: readonly UnitPair[]): boolean {
  return pairs.every(([kept, other]) => pairs.every((pair) => (pair[0] === kept) === (pair[1] === other)));
}

/** `XOR undef $eax, undef $eax` is zero only because both are one register. */
function repeatsAlike(kept: readonly Operand[], other: readonly Operand[], index: number): boolean {
  if (!(kept[index] as RegisterOperand).isUndef) return true;
  const overlaps = (operands: readonly Operand[], at: number) => {
    const operand = operands[at];
    return (
      operand.kind === 'register' &&
      physicalOf(operand).overlaps(physicalOf(operands[index] as RegisterOperand))
    );
  };
  return kept.every((_, at) => overlaps(kept, at) === overlaps(other, at));
}
