// How wide registers are, and where their parts lie.

import type { Instr } from '../../machine/instr';
import type { Register } from '../../machine/register';
import type { PhysicalRegister, SubRegisterIndex } from '../../machine/target/registers';
import type { Tables } from '../../machine/target/tables';
import type { Target } from '../../machine/target/target';
import { getOrCreate } from '../../support/collections';
import type { Expression } from './expression';

const widths = new WeakMap<PhysicalRegister, number>();

/** Zero if no class says. */
export function registerWidth(reg: Register, tables: Tables): number {
  if (reg.isVirtual) return reg.regClass?.bits ?? 0;
  return getOrCreate(widths, reg, () =>
    Math.max(0, ...tables.allClasses.filter((regClass) => regClass.contains(reg)).map(({ bits }) => bits)),
  );
}

export function widthOf(operand: { reg: Register; subReg?: SubRegisterIndex; instr: Instr }): number {
  return operand.subReg?.bits ?? registerWidth(operand.reg, operand.instr.fn.target.tables);
}

const wholes = new WeakMap<PhysicalRegister, PhysicalRegister>();

/** The register of at most 64 bits that this one is part of, or else itself. */
export function wholeOf(reg: PhysicalRegister, { tables, meaning }: Target): PhysicalRegister {
  return getOrCreate(wholes, reg, () => {
    const fitting = reg.withSuperRegisters.filter((outer) => registerWidth(outer, tables) <= 64);
    const isOutermost = (outer: PhysicalRegister) => !fitting.some((other) => other.indexOf(outer));
    // A pair of narrow registers may be as wide as the one that is meant.
    return fitting.find(meaning.isWrittenWhole) ?? fitting.find(isOutermost) ?? reg;
  });
}

/** What a register holds, given the value of `wholeOf` it. */
export function partOfWhole(reg: PhysicalRegister, whole: Expression, target: Target): Expression {
  const index = wholeOf(reg, target).indexOf(reg);
  return index && index.offset + index.bits <= whole.width ? whole.slice(index.offset, index.bits) : whole;
}
