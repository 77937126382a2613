import { cycles } from '../analysis/cycles';
import { frequencies } from '../analysis/frequencies';
import { pressure } from '../analysis/pressure';
import type { IrRoutine } from '../ir/code/routine';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { RegisterClass } from '../machine/target/registers';
import type { Target } from '../machine/target/target';
import type { LlvmFacts } from './llvm-decisions';

/** What the context of every decision has. Each figure is computed when it is first asked for. */
export interface Facts {
  readonly fn: MachineFunction;
  readonly target: Target;
  /** How many times the block is expected to run for each call of the function. */
  readonly frequencyOf: (block: Block) => number;
  readonly edgeFrequencyOf: (from: Block, to: Block) => number;
  /** 0 outside every loop. Irreducible loops count too. */
  readonly loopDepthOf: (block: Block) => number;
  /**
   * The share of the scarcest kind of register that the block needs at its busiest: above 1, it
   * must spill. With a class, only the kinds that its registers count towards.
   */
  readonly pressureOf: (block: Block, regClass?: RegisterClass) => number;
}

/** What a tap is given: the pass's question, and the facts. A question about IR has only the function. */
export type DecisionContext<Question> = Question extends { readonly level: 'ir' }
  ? Question & { readonly fn: IrRoutine }
  : Question extends { readonly level: 'llvm' }
    ? Omit<Question, 'level'> & LlvmFacts
    : Question & Omit<Facts, keyof Question>;

export function factsOf(fn: MachineFunction): Facts {
  return {
    fn,
    target: fn.target,
    frequencyOf: (block) => fn.get(frequencies).of(block),
    edgeFrequencyOf: (from, to) => fn.get(frequencies).ofEdge(from, to),
    loopDepthOf: (block) => fn.get(cycles).depthOf(block),
    pressureOf(block, regClass) {
      const measured = fn.get(pressure);
      const peak = measured.peak(block);
      let highest = 0;
      for (const set of regClass?.pressureSets ?? peak.keys())
        if (peak[set] > 0) highest = Math.max(highest, peak[set] / Math.max(1, measured.limit(set)));
      return highest;
    },
  };
}
