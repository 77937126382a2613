import type { Register } from '../machine/register';
import type { PhysicalRegister, SubRegisterIndex } from '../machine/target/registers';
import type { Target } from '../machine/target/target';
import { getOrCreate } from '../support/collections';
import { declareTwins, UPPER } from './parts';
import { Unchecked } from './verdict';

/** How a target's physical registers overlap. A slot is storage that is always written as a whole. */
export class RegisterLayout {
  private static readonly known = new WeakMap<object, RegisterLayout>();
  private readonly slots = new Map<PhysicalRegister, number[]>();
  private readonly cells = new Map<PhysicalRegister, SubRegisterIndex[]>();
  private readonly shapes = new Map<string, PhysicalRegister | undefined>();

  readonly buildsRegistersInParts: boolean;

  private constructor(private readonly target: Target) {
    this.buildsRegistersInParts =
      target.checking.buildsRegistersInParts ?? target.meaning.buildsRegistersInParts;
    for (const names of target.meaning.twinParts) {
      const [first, second] = names.map((name) => target.tables.findSubRegister(name));
      if (first && second) declareTwins(first, second);
    }
  }

  static of(target: Target): RegisterLayout {
    return getOrCreate(RegisterLayout.known, target.tables, () => new RegisterLayout(target));
  }

  slotsOf(reg: PhysicalRegister): readonly number[] {
    const { tables, meaning, checking } = this.target;
    return (
      this.slots.get(reg) ??
      getOrCreate(this.slots, reg, () => {
        const slotOf = (unit: number) =>
          tables.registersWithUnit(unit).find(checking.isWrittenWhole ?? meaning.isWrittenWhole)?.units[0];
        return [...new Set(reg.units.map((unit) => slotOf(unit) ?? unit))];
      })
    );
  }

  /** The pieces in which a register is read once they have been written separately. */
  cellsOf(reg: PhysicalRegister): readonly SubRegisterIndex[] {
    return getOrCreate(this.cells, reg, () => {
      const widest = (slotCount: number) => {
        const parts = [...reg.parts].filter(([, inner]) => this.slotsOf(inner).length === slotCount);
        return parts
          .filter(([, inner]) => !parts.some(([, outer]) => outer.indexOf(inner)))
          .map(([index]) => index);
      };
      const { length } = this.slotsOf(reg);
      const lower = widest(length);
      const cells = lower.length === 1 ? [lower[0], UPPER] : widest(1);
      if (lower.length !== 1 && cells.length !== length)
        throw new Unchecked(`the parts of ${reg} are written separately, and do not all have names`);
      return cells;
    });
  }

  /** Whether an instruction that writes this part of the register sets the rest too. */
  isClearedBy(reg: PhysicalRegister, index: SubRegisterIndex): boolean {
    const inner = reg.parts.get(index);
    return inner !== undefined && this.slotsOf(inner).length === this.slotsOf(reg).length;
  }

  /** A physical register whose sub-registers nest as this register's do. */
  shapeOf(reg: Register, index: SubRegisterIndex): PhysicalRegister | undefined {
    if (!reg.isVirtual) return reg;
    const { regClass } = reg;
    return getOrCreate(this.shapes, `${regClass} ${index.id}`, () =>
      regClass?.members.find((member) => member.parts.has(index)),
    );
  }
}
