import type { RegisterOperand } from '../../machine/operand';
import { matchingPart, physicalOf, redirectDebugOperand } from '../../machine/physical-operands';
import { physicalRegisters } from '../../machine/physical-registers';
import type { PhysicalRegister, RegisterMask } from '../../machine/target/registers';
import { NONE } from '../../support/collections';
import { type Constraint, constraintOf } from '../constraints';

/** Definitions and the uses that they reach, which must all change register together or not at all. */
export class Web {
  operands: RegisterOperand[] = [];
  debugOperands: RegisterOperand[] = [];
  /** The units that it occupies, until it moves. */
  units: readonly number[] = NONE;
  /** The webs that are live where it is written, or the reverse. Some may have been absorbed since. */
  neighbours: Web[] = [];
  /** The calls that it lives across. */
  masks: readonly RegisterMask[] = NONE;
  /** Whether something outside the function's operands expects it where it is. */
  isPinned = false;
  private absorber: Web | undefined = undefined;
  /** By operand, as far as they have been asked for. */
  private constraints: Constraint[] | undefined = undefined;

  constructor(
    /** Dense among the webs that were found together, for side tables. */
    readonly id: number,
  ) {}

  get root(): Web {
    let web: Web = this;
    while (web.absorber) web = web.absorber;
    if (web !== this) this.absorber = web;
    return web;
  }

  /** Both must be roots. Returns the one that is left. */
  join(other: Web): Web {
    if (other === this) return this;
    if (other.size > this.size) return other.join(this);
    other.absorber = this;
    for (const operand of other.operands) this.operands.push(operand);
    for (const operand of other.debugOperands) this.debugOperands.push(operand);
    for (const neighbour of other.neighbours) this.neighbours.push(neighbour);
    for (const unit of other.units) this.units = including(this.units, unit);
    for (const mask of other.masks) this.masks = including(this.masks, mask);
    this.isPinned ||= other.isPinned;
    return this;
  }

  /** Whether it may have another register at all. */
  get isMovable(): boolean {
    if (this.isPinned) return false;
    for (let index = 0; index < this.operands.length; index++)
      if (this.constraintAt(index) === 'fixed') return false;
    return true;
  }

  /** Whether its operands, and the calls that it lives across, allow `move(from, to)`. Its neighbours may not. */
  fits(from: PhysicalRegister, to: PhysicalRegister): boolean {
    const { operands, masks } = this;
    let checked: PhysicalRegister | undefined;
    for (let index = 0; index < operands.length; index++) {
      const { instr, isImplicit } = operands[index];
      const constraint = this.constraintAt(index);
      const part = matchingPart(physicalOf(operands[index]), from, to);
      if (!part || constraint === 'fixed' || (constraint !== 'any' && !constraint.contains(part)))
        return false;
      if (!isImplicit && !instr.fn.target.copies.canEncode(instr, part)) return false;
      if (part === checked) continue;
      if (!instr.fn.get(physicalRegisters).isAllocatable(part)) return false;
      for (let at = 0; at < masks.length; at++) if (masks[at].clobbers(part)) return false;
      checked = part;
    }
    return !this.isPinned;
  }

  /** Changes each operand from its part of one register to the same part of another. */
  move(from: PhysicalRegister, to: PhysicalRegister): void {
    for (const operand of this.operands)
      operand.setRegister(matchingPart(physicalOf(operand), from, to) as PhysicalRegister);
    for (const operand of this.debugOperands)
      redirectDebugOperand(operand, matchingPart(physicalOf(operand), from, to));
  }

  private constraintAt(index: number): Constraint {
    this.constraints ??= [];
    this.constraints[index] ??= constraintOf(this.operands[index]);
    return this.constraints[index];
  }

  /** Leaves out debug operands, which must not change the order of a joined web's lists. */
  private get size(): number {
    return this.operands.length + this.neighbours.length;
  }
}

/** These lists are short and seldom grow, so they are shared until they do. */
export function including<Item>(items: readonly Item[], item: Item): readonly Item[] {
  return items.includes(item) ? items : [...items, item];
}
