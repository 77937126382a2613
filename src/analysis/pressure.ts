import { defineAnalysis } from '../mir/analysis';
import type { Block } from '../mir/block';
import type { MachineFunction } from '../mir/function';
import type { RegisterOperand } from '../mir/operand';
import type { VirtualRegister } from '../mir/register';
import { getOrCreate } from '../support/collections';
import type { RegisterClass } from '../target/registers';
import { physicalRegisters } from './physical-registers';

/** A virtual register, or one unit of a physical register. */
type Value = VirtualRegister | number;

/**
 * How many registers each block needs at its busiest, for each of the target's pressure sets.
 * As in LLVM, only values that the block itself defines or uses are counted.
 */
export class Pressure {
  private readonly peaks = new Map<Block, { version: number; peak: readonly number[] }>();
  private readonly limits = new Map<number, number>();

  /** @internal */
  constructor(private readonly fn: MachineFunction) {}

  /** Indexed like `target.tables.data.pressureSets`, which has their names. */
  peak(block: Block): readonly number[] {
    let known = this.peaks.get(block);
    if (known?.version !== block.version) {
      known = { version: block.version, peak: this.measure(block) };
      this.peaks.set(block, known);
    }
    return known.peak;
  }

  /** What a set can hold without spilling. */
  limit(set: number): number {
    return getOrCreate(this.limits, set, () => {
      const { fn } = this;
      const limit = fn.target.registers.pressureLimit(fn, set);
      const widest = fn.target.tables.allClasses
        .filter((regClass) => regClass.pressureSets.includes(set))
        .reduce((best, regClass) => (regClass.weightLimit > best.weightLimit ? regClass : best));
      const usable = fn.get(physicalRegisters).allocatable(widest).length;
      return usable === 0 ? limit : limit - widest.weight * (widest.members.length - usable);
    });
  }

  /** Whether `count` more registers of a class would bring a block at this peak to a limit. */
  wouldSaturate(peak: readonly number[], regClass: RegisterClass, count = 1): boolean {
    return regClass.pressureSets.some((set) => peak[set] + count * regClass.weight >= this.limit(set));
  }

  private measure(block: Block): number[] {
    const { tables } = this.fn.target;
    const registers = this.fn.get(physicalRegisters);
    const peak = tables.data.pressureSets.map(() => 0);
    const current = peak.slice();
    const live = new Set<Value>();
    const liveOut = new Set<Value>();

    const add = (totals: number[], value: Value, sign: number) => {
      const load = typeof value === 'number' ? tables.unitPressure(value) : value.regClass;
      for (const set of load?.pressureSets ?? []) totals[set] += sign * (load?.weight ?? 0);
    };
    const raise = (value: Value) => {
      add(current, value, 1);
      for (let set = 0; set < peak.length; set++) if (current[set] > peak[set]) peak[set] = current[set];
    };
    const valuesOf = (operands: RegisterOperand[]) =>
      new Set(
        operands.flatMap(({ reg }): readonly Value[] =>
          reg.isVirtual ? [reg] : registers.isAllocatable(reg) ? reg.units : [],
        ),
      );

    for (let instr = block.last; instr; instr = instr.previous) {
      if (instr.isDebug) continue;
      const operands = instr.registerOperands;
      const defs = valuesOf(operands.filter((operand) => operand.isDef && !operand.isDead));
      const deadDefs = [...valuesOf(operands.filter((operand) => operand.isDead))].filter(
        (value) => !defs.has(value) && !live.has(value),
      );
      for (const value of deadDefs) raise(value);
      for (const value of deadDefs) add(current, value, -1);
      for (const value of defs) {
        if (live.delete(value)) {
          add(current, value, -1);
        } else if (!liveOut.has(value)) {
          // Nothing below reads it, so it was live out of the block, and at every point passed so far.
          liveOut.add(value);
          add(peak, value, 1);
        }
      }
      for (const value of valuesOf(operands.filter((operand) => operand.readsRegister))) {
        if (!live.has(value)) raise(value);
        live.add(value);
      }
    }
    return peak;
  }
}

export const pressure = defineAnalysis<Pressure>({
  name: 'register-pressure',
  dependsOn: 'nothing',
  compute: (fn) => new Pressure(fn),
});
