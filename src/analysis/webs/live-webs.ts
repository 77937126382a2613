import type { MachineFunction } from '../../machine/function';
import type { RegisterOperand } from '../../machine/operand';
import { physicalOf } from '../../machine/physical-operands';
import type { PhysicalRegister } from '../../machine/target/registers';
import { including, Web } from './web';

/** The web that is live in each register unit, at a point that moves up a block. */
export class LiveWebs {
  /** The first `count` are the units that are live. */
  readonly units: number[] = [];
  count = 0;
  /** Every web that it has made, including those that others have absorbed. */
  readonly created: Web[] = [];
  private readonly byUnit: (Web | undefined)[];

  constructor(fn: MachineFunction) {
    this.byUnit = new Array(fn.target.tables.unitCount).fill(undefined);
  }

  at(unit: number): Web | undefined {
    return this.byUnit[unit]?.root;
  }

  /** Whether any part of a root is live. */
  has(web: Web): boolean {
    for (let index = 0; index < web.units.length; index++) if (this.at(web.units[index]) === web) return true;
    return false;
  }

  /** Joins the webs that are live in any of the units, if there are some. */
  joinAt(units: readonly number[]): Web | undefined {
    let web: Web | undefined;
    for (let index = 0; index < units.length; index++) {
      const other = this.at(units[index]);
      if (other) web = web?.join(other) ?? other;
    }
    return web;
  }

  /** Makes the units live as one web, with whatever was live in them. That may be a web from elsewhere. */
  occupy(units: readonly number[], other?: Web): Web {
    const here = this.joinAt(units);
    const web = here && other ? here.join(other) : (here ?? other ?? this.create(units));
    for (let index = 0; index < units.length; index++) {
      const unit = units[index];
      // A unit that is live already belongs to one of the webs that have just been joined.
      if (this.byUnit[unit]) continue;
      this.units[this.count++] = unit;
      this.byUnit[unit] = web;
      if (web.units !== units) web.units = including(web.units, unit);
    }
    return web;
  }

  /** Adds the operand to the web that is live in its register, and makes all of the register live. */
  enter(operand: RegisterOperand): Web {
    const web = this.occupy(physicalOf(operand).units);
    if (web.operands.length > 0) web.operands.push(operand);
    else web.operands = [operand];
    return web;
  }

  /** Call it above an instruction that overwrites the register. */
  end({ units }: PhysicalRegister): void {
    for (let index = 0; index < units.length; index++) {
      if (!this.byUnit[units[index]]) continue;
      this.byUnit[units[index]] = undefined;
      this.units[this.units.indexOf(units[index])] = this.units[--this.count];
    }
  }

  clear(): void {
    while (this.count > 0) this.byUnit[this.units[--this.count]] = undefined;
  }

  private create(units: readonly number[]): Web {
    const web = new Web(this.created.length);
    web.units = units;
    this.created.push(web);
    return web;
  }
}
