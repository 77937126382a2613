import { defineAnalysis } from '../machine/analysis';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';
import type { VirtualRegister } from '../machine/register';
import type { RegisterClass } from '../machine/target/registers';
import { getOrCreate } from '../support/collections';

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
      const meter = new Meter(this.fn);
      for (let instr = block.last; instr; instr = instr.previous) if (!instr.isDebug) meter.stepOver(instr);
      known = { version: block.version, peak: meter.peak };
      this.peaks.set(block, known);
    }
    return known.peak;
  }

  /** What a set can hold without spilling. */
  limit(set: number): number {
    return getOrCreate(this.limits, set, () => {
      const { fn } = this;
      const limit = fn.target.registers.pressureLimit(fn, set);
      const widest = fn.target.tables.widestClassIn(set);
      const usable = fn.get(physicalRegisters).allocatable(widest).length;
      const left = usable === 0 ? limit : limit - widest.weight * (widest.members.length - usable);
      // AMDGPU reserves more registers than its limit. LLVM's unsigned difference then wraps around.
      return left < 0 ? Number.POSITIVE_INFINITY : left;
    });
  }

  /** Whether `count` more registers of a class would bring a block at this peak to a limit. */
  wouldSaturate(peak: readonly number[], regClass: RegisterClass, count = 1): boolean {
    return regClass.pressureSets.some((set) => peak[set] + count * regClass.weight >= this.limit(set));
  }
}

/** Walks a block bottom-up, keeping the live values and their weight in each pressure set. */
class Meter {
  readonly peak: number[];
  private readonly current: number[];
  private readonly live = new Set<Value>();
  private readonly liveOut = new Set<Value>();

  constructor(private readonly fn: MachineFunction) {
    this.peak = fn.target.tables.data.pressureSets.map(() => 0);
    this.current = this.peak.slice();
  }

  stepOver(instr: Instr): void {
    const { live, liveOut, current } = this;
    const defs = this.valuesOf(instr, isLiveDef);
    const deadDefs = this.valuesOf(instr, isDeadDef).filter(
      (value) => !defs.includes(value) && !live.has(value),
    );
    for (const value of deadDefs) this.add(current, value, 1);
    for (const value of deadDefs) this.add(current, value, -1);
    for (const value of defs) {
      if (live.delete(value)) {
        this.add(current, value, -1);
      } else if (!liveOut.has(value)) {
        // Nothing below reads it, so it was live out of the block, and at every point passed so far.
        liveOut.add(value);
        this.add(this.peak, value, 1);
      }
    }
    for (const value of this.valuesOf(instr, isRead)) {
      if (!live.has(value)) this.add(current, value, 1);
      live.add(value);
    }
  }

  private add(totals: number[], value: Value, sign: number): void {
    const load = typeof value === 'number' ? this.fn.target.tables.unitPressure(value) : value.regClass;
    if (!load) return;
    for (const set of load.pressureSets) {
      totals[set] += sign * load.weight;
      if (totals[set] > this.peak[set]) this.peak[set] = totals[set];
    }
  }

  private valuesOf({ operands }: Instr, isChosen: (operand: RegisterOperand) => boolean): Value[] {
    const values: Value[] = [];
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'register' || !isChosen(operand)) continue;
      const { reg } = operand;
      if (!reg.isVirtual && !(reg.isInAllocatableClass && this.fn.get(physicalRegisters).isAllocatable(reg)))
        continue;
      for (const value of reg.isVirtual ? [reg] : reg.units) if (!values.includes(value)) values.push(value);
    }
    return values;
  }
}

const isLiveDef = (operand: RegisterOperand) => operand.isDef && !operand.isDead;
const isDeadDef = (operand: RegisterOperand) => operand.isDead;
const isRead = (operand: RegisterOperand) => operand.readsRegister;

export const pressure = defineAnalysis<Pressure>({
  name: 'register-pressure',
  dependsOn: 'nothing',
  compute: (fn) => new Pressure(fn),
});
