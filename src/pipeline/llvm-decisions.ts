// The decisions of LLVM's own passes. LLVM proves what is legal and gives the first verdict.

import type { EmbeddedFunction } from '../ir/function';
import type { Target } from '../machine/target/target';
import { yesOrNo } from './decision';

/** What the context of each has. The machine function stays inside LLVM. */
export interface LlvmFacts {
  /** The function's name, signature and attributes. */
  readonly fn: EmbeddedFunction;
  readonly target: Target;
  /** Whether it has `optsize` or `minsize`. */
  readonly optimizesForSize: boolean;
}

interface Question {
  readonly level: 'llvm';
}

export interface RunQuestion extends Question {
  /** As llc's flags name it, such as `loop-reduce`. The second `machine-cp` is `machine-cp,1`. */
  readonly pass: string;
}

export const LLVM_PASSES = {
  llvm: {
    name: 'llvm',
    decisions: {
      run: yesOrNo<RunQuestion>("Whether one of LLVM's optional passes runs on this function"),
    },
  },
} as const;

export type LlvmPasses = typeof LLVM_PASSES;
