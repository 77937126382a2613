import {
  choice,
  type Instr,
  type OptionsSchema,
  type PassContext,
  type PhysicalRegister,
  quantity,
  type RegisterOperand,
  yesOrNo,
} from 'mirpipe';

export interface PostRaSchedOptions {
  schedule: boolean;
  breakAntiDependencies: 'all' | 'critical' | 'none';
  criticalPathClasses: string[];
  maxRegion: number;
}

export const options: OptionsSchema<PostRaSchedOptions> = {
  schedule: {
    type: 'boolean',
    default: true,
    description: 'Reorder instructions. Without this, the pass only renames registers',
  },
  breakAntiDependencies: {
    enum: ['all', 'critical', 'none'],
    default: 'all',
    description: "Which dependences to break by renaming: all, those on a region's critical path, or none",
  },
  criticalPathClasses: {
    type: 'array',
    items: { type: 'string' },
    default: [],
    description: "Register classes that are renamed only on the critical path, besides the target's own",
  },
  maxRegion: {
    type: 'integer',
    minimum: 2,
    maximum: 4096,
    default: 256,
    description: 'The most instructions that are scheduled together',
  },
};

/** A dependence that is there only because a register is used again, and which renaming can remove. */
export interface FalseDependence {
  /** `anti` if `earlier` reads the register, and `output` if it writes it. */
  readonly kind: 'anti' | 'output';
  readonly earlier: Instr;
  /** The instruction that overwrites the register. */
  readonly instr: Instr;
  /** The register that holds all of the group. */
  readonly reg: PhysicalRegister;
  /** The operands that would be renamed together. */
  readonly operands: readonly RegisterOperand[];
  readonly isCritical: boolean;
  /** The free registers, in round-robin order. */
  readonly candidates: readonly PhysicalRegister[];
}

export interface Urgency {
  readonly instr: Instr;
  /** The cycles on the longest path from the region's start to the instruction. */
  readonly depth: number;
  /** The cycles on the longest path from the instruction to the region's end. */
  readonly height: number;
  /** The instructions of the region that wait for it directly. */
  readonly dependents: readonly Instr[];
}

/** How an order of instructions is expected to run. */
export interface Estimate {
  readonly cycles: number;
  /** The cycles in which something starts: packets, on a VLIW machine. */
  readonly groups: number;
}

export interface Reordering {
  /** The region as it stands, and as the scheduler would have it. */
  readonly instrs: readonly Instr[];
  readonly scheduled: readonly Instr[];
  readonly before: Estimate;
  readonly after: Estimate;
}

export const decisions = {
  break: yesOrNo<FalseDependence>('Whether to remove a dependence by renaming a register'),
  register: choice<PhysicalRegister, FalseDependence>('Which free register to rename to'),
  priority: quantity<Urgency>('How early an instruction starts among those that are ready; highest first'),
  reorder: yesOrNo<Reordering>("Whether a region takes the scheduler's order"),
};

export const statistics = {
  NumFixedAnti: 'dependences broken',
  NumReordered: 'regions reordered',
  NumCyclesSaved: 'estimated cycles saved by reordering',
};

export type SchedulingContext = PassContext<PostRaSchedOptions, typeof decisions, keyof typeof statistics>;
