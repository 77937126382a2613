// The decisions of LLVM's own passes. LLVM proves what is legal and gives the first verdict.

import type { EmbeddedFunction } from '../ir/function';
import type { Opcode } from '../machine/target/opcode';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import type { Target } from '../machine/target/target';
import { choice, quantity, yesOrNo } from './decision';

/** What the context of each has. The machine function stays inside LLVM. */
export interface LlvmFacts {
  /** The function's name, signature and attributes. */
  readonly fn: EmbeddedFunction;
  readonly target: Target;
  /** Whether it has `optsize` or `minsize`. */
  readonly optimizesForSize: boolean;
}

export interface RunQuestion {
  /** As llc's flags name it, such as `loop-reduce`. The second `machine-cp` is `machine-cp,1`. */
  readonly pass: string;
  /** How many the function's IR has, as LLVM takes it up. */
  readonly blocks: number;
  readonly instrs: number;
}

/** Where a virtual register is live. */
export interface LiveRange {
  /** The virtual register's number. */
  readonly register: number;
  readonly regClass: RegisterClass;
  /** What spilling it would cost, for its size. Infinite if it cannot be spilled. */
  readonly weight: number;
  /** About how many instructions it spans. */
  readonly size: number;
  /** Whether it is within one block. */
  readonly isLocal: boolean;
  /** The register that would save a copy, if one is known yet, and how many hints there are in all. */
  readonly hint: PhysicalRegister | undefined;
  readonly hints: number;
  readonly defs: number;
  readonly uses: number;
  /** How many times its definitions, and its uses, are expected to run for each call. */
  readonly defFrequency: number;
  readonly useFrequency: number;
}

export interface PriorityQuestion {
  readonly range: LiveRange;
}

/** A register that can be freed for a range. */
export interface Eviction {
  /** Undefined for the choice of evicting nothing. */
  readonly register: PhysicalRegister | undefined;
  readonly isHint: boolean;
  /** Above 0 if instructions that name it are longer. */
  readonly costPerUse: number;
  /** Whether the function would have to start saving it. */
  readonly isUnusedCalleeSaved: boolean;
  /** Of the ranges that would be evicted: the cost of the hints that they lose, and the highest weight. */
  readonly brokenHints: number;
  readonly weight: number;
}

export interface EvictQuestion {
  readonly range: LiveRange;
  /** Whether the range can have a free register, and only seeks a cheaper one. */
  readonly hasFreeRegister: boolean;
  readonly candidates: readonly Eviction[];
}

export interface ReadyInstr {
  readonly opcode: Opcode;
  /** Its place in the region before scheduling. */
  readonly index: number;
  /** In cycles: its own, and the longest paths to it from the region's top and bottom. */
  readonly latency: number;
  readonly depth: number;
  readonly height: number;
  /**
   * How many more registers are live above it than below, of the kind that changes most. LLVM tracks this only in
   * regions that are long enough to run out.
   */
  readonly pressure: number | undefined;
}

export interface PickQuestion {
  /** The block's number, and how many instructions the part of it that is being scheduled has. */
  readonly block: number;
  readonly regionSize: number;
  /** Bottom-up, the pick goes before those picked so far. */
  readonly direction: 'top-down' | 'bottom-up';
  /** In their order before scheduling. */
  readonly candidates: readonly ReadyInstr[];
}

type Asked<Question> = Question & { readonly level: 'llvm' };

export const LLVM_PASSES = {
  llvm: {
    name: 'llvm',
    decisions: {
      run: yesOrNo<Asked<RunQuestion>>("Whether one of LLVM's optional passes runs on this function"),
    },
  },
  'machine-scheduler': {
    name: 'machine-scheduler',
    decisions: {
      pick: choice<ReadyInstr, Asked<PickQuestion>>("Which ready instruction LLVM's scheduler takes next"),
    },
  },
  greedy: {
    name: 'greedy',
    decisions: {
      priority: quantity<Asked<PriorityQuestion>>(
        "How soon LLVM's allocator gives a live range a register; the highest goes first",
      ),
      evict: choice<Eviction, Asked<EvictQuestion>>(
        "Which register LLVM's allocator takes from other live ranges for this one, if any",
      ),
    },
  },
} as const;

export type LlvmPasses = typeof LLVM_PASSES;
export type LlvmPassName = keyof LlvmPasses;

/** What a tuning calls the decisions of one of these, as a step. */
export function llvmLabelOf(pass: string): string {
  return `${pass}@llvm`;
}

export function llvmPassAt(label: string): LlvmPasses[LlvmPassName] | undefined {
  return Object.values(LLVM_PASSES).find(({ name }) => llvmLabelOf(name) === label);
}
