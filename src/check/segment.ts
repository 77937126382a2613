import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { getOrCreate } from '../support/collections';
import { type Arm, armAfter, armTo, Control, type Fork, fallthroughOf } from './control';
import { type Effect, Machine } from './machine';
import type { Registers, Setting } from './registers';
import type { Term } from './term';
import type { Budget } from './verdict';

/** What one function does from an arm to the next fork, through any jumps between them. */
export interface Segment {
  readonly blocks: readonly Block[];
  /** Whether the first block began in an earlier segment. */
  readonly startsMidBlock: boolean;
  readonly effects: readonly Effect[];
  /** A result of each load that is not an effect. */
  readonly loads: readonly Term[];
  /** As they are at its end. */
  readonly registers: Registers;
  /** Undefined if the function ends here. */
  readonly fork: Fork | undefined;
  /** Whether it was cut short in a loop that has no way out. */
  readonly isEndless: boolean;
}

/** Divides one function into segments, on demand. */
export class Segments {
  readonly control: Control;
  readonly entry: Arm;
  private readonly known = new Map<Arm, Segment>();
  private readonly cuts = new Map<Instr | Block, Fork>();

  constructor(
    fn: MachineFunction,
    private readonly setting: Setting,
    private readonly budget: Budget,
  ) {
    this.control = new Control(fn);
    this.entry = armTo(fn.entry, undefined);
  }

  from(arm: Arm): Segment {
    return getOrCreate(this.known, arm, () => this.run(arm));
  }

  /** An endless loop is cut where it first repeats, or else after `effectCount` effects. */
  run(start: Arm, effectCount?: number): Segment {
    const machine = this.createMachine();
    const { effects, loads, registers } = machine;
    const blocks: Block[] = [];
    const startsMidBlock = !start.from && start !== this.entry;
    const end = (fork?: Fork, isEndless = false) => ({
      blocks,
      startsMidBlock,
      effects,
      loads,
      registers,
      fork,
      isEndless,
    });
    const effectsOnEntry = new Map<Block, number>();
    for (let arm = start; arm.block; ) {
      const { block, from } = arm;
      if (from) {
        const earlier = effectsOnEntry.get(block);
        if (earlier !== undefined && (effectCount === undefined || earlier === effects.length))
          return end(this.cut(from, arm), true);
        effectsOnEntry.set(block, effects.length);
        machine.enter(block, from);
      }
      blocks.push(block);
      let jump: Arm | undefined;
      for (let instr = arm.start; instr && !jump; instr = instr.next) {
        if (instr.isDebug || instr.isPhi) continue;
        this.budget.spend(1);
        const way = this.control.at(instr);
        if (way && !('arms' in way)) {
          jump = way;
          continue;
        }
        machine.execute(instr, way);
        if (way) return end(way);
        if (effects.length === effectCount) return end(this.cut(instr, armAfter(instr)), true);
      }
      this.budget.spend(1);
      arm = jump ?? fallthroughOf(block);
    }
    return end();
  }

  protected createMachine(): Machine {
    return new Machine(this.setting);
  }

  private cut(at: Instr | Block, arm: Arm): Fork {
    return getOrCreate(this.cuts, at, () => ({ arms: new Map([['goes round', arm]]) }));
  }
}
