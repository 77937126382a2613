import type { IrBlock } from '../ir/code/block';
import type { IrInstr } from '../ir/code/instr';
import type { IrRoutine } from '../ir/code/routine';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { Stage } from '../machine/stage';
import type { Target } from '../machine/target/target';
import type { ContextOf, Decisions, VerdictOf } from './decision';
import type { LlvmPasses } from './llvm-decisions';
import type { OptionsSchema } from './options';

/** Just before the pass of LLVM's with this name, such as `machine-sink` or `machine-cp,1`, or just after one. */
export type Place = string | { readonly after: string };

/** The flag with which llc writes the MIR of a place. */
export function stopFlagOf(place: Place): string {
  return typeof place === 'string' ? `-stop-before=${place}` : `-stop-after=${place.after}`;
}

export interface Pass<
  Options = object,
  Asked extends Decisions = Decisions,
  Statistic extends string = string,
> {
  readonly name: string;
  readonly description: string;
  /** The stages that it can run at, each with its place in LLVM's pipeline. */
  readonly stages: { readonly [Key in Stage]?: Place };
  /**
   * The passes of llc that `compile` leaves out and runs this one in place of; by default the one of the
   * same name. At a stage where llc runs none of them, it is added at its place in `stages`.
   */
  readonly replaces?: readonly string[];
  readonly options?: OptionsSchema<Options>;
  readonly decisions?: Asked;
  /** What it counts: a description for each name. */
  readonly statistics?: Readonly<Record<Statistic, string>>;
  /**
   * Says that `check` cannot follow the pass, so that its functions are `unchecked` and not failures.
   * With `opcodes`, those that can be shown the same still are, and a counterexample is still a failure.
   */
  readonly changes?: 'behaviour' | 'opcodes';
  /** Whether it relies on the blocks' lists of live registers. It then skips a function that has none. */
  readonly needsLiveness?: boolean;
  /** Passes that repair what it leaves. Each runs last at its stage, on the targets that it supports. */
  readonly followedBy?: readonly string[];
  /** As in LLVM: it is no optimization, so neither `optnone` nor a tuning turns it off. */
  readonly isRequired?: boolean;
  /**
   * The same, and a function that goes without the pass for any reason is an error, as hardening needs.
   * That covers one that is skipped, and a `compile` that does not run the pass at all.
   */
  readonly isMandatory?: boolean;
  /** Whether it is written for this target. If not, it is skipped, and `compile` leaves llc's own in place. */
  supports?(target: Target): boolean;
  /** Whether it can take a function that is at no stage, as one written by hand may be. By default it cannot. */
  runsBetweenStages?(fn: MachineFunction): boolean;
  /** Why the pass does not apply to a function, if it does not. */
  skip?(fn: MachineFunction): string | undefined;
  run(fn: MachineFunction, context: PassContext<Options, Asked, Statistic>): void;
  /** For a pass that can work on LLVM IR too. If it works on nothing else, leave `stages` and `run` empty. */
  readonly ir?: {
    /** Whether an input of IR is worked on as it is, and not once llc has made MIR of it. By default it is. */
    isWanted?(options: Readonly<Options>): boolean;
    run(fn: IrRoutine, context: PassContext<Options, Asked, Statistic>): void;
  };
}

/** A pass, of a plugin's or of LLVM's own, as far as its decisions go. */
export type Asker = Pick<Pass, 'name' | 'decisions'>;

export function isSkippable({ isRequired, isMandatory }: Pass): boolean {
  return !isRequired && !isMandatory;
}

/** What a pass is given for one function. */
export interface PassContext<
  Options = object,
  Asked extends Decisions = Decisions,
  Statistic extends string = string,
> {
  readonly options: Readonly<Options>;
  /**
   * Offers the pass's own verdict to plugins, and returns theirs. With `explain` it also makes the remark.
   * That is called only if remarks are wanted.
   */
  decide<Name extends keyof Asked & string>(
    name: Name,
    verdict: VerdictOf<Asked[Name]>,
    context: ContextOf<Asked[Name]>,
    explain?: (verdict: VerdictOf<Asked[Name]>) => Explanation,
  ): VerdictOf<Asked[Name]>;
  /** Whether anything listens to a decision. If not, a pass may skip work that only the question needs. */
  isTapped(name: keyof Asked & string): boolean;
  count(statistic: Statistic, amount?: number): void;
  /** Undefined unless remarks are wanted, so that `remark?.(...)` costs nothing. */
  readonly remark: ((remark: Remark<keyof Asked & string>) => void) | undefined;
}

/** Says why a move was made or refused. Make it before the move, while the instruction is in place. */
export interface Remark<Decision extends string = string> {
  readonly kind: 'applied' | 'refused';
  /** A stable identifier, such as `Sunk`. */
  readonly name: string;
  readonly message: string;
  readonly instr?: Instr | IrInstr;
  /** The block concerned; by default the instruction's. */
  readonly from?: Block | IrBlock;
  readonly to?: Block | IrBlock;
  /** The decision that has just settled the matter, if one did. */
  readonly decision?: Decision;
}

/** The remark for a decision. An outcome that is given no name gets no remark. */
export interface Explanation extends Pick<Remark, 'message' | 'instr' | 'from' | 'to'> {
  /** The remark's name if the verdict is anything but `false`. */
  readonly applied?: string;
  /** Its name if the verdict is `false`. */
  readonly refused?: string;
}

/** The passes that `pipeline.decision` knows by name. Add yours with `declare module 'mirpipe'`. */
export interface Passes extends LlvmPasses {}

export type PassName = keyof Passes & string;

export type DecisionsOf<Name extends keyof Passes> = Passes[Name] extends { decisions?: infer Asked }
  ? NonNullable<Asked>
  : never;

export function definePass<
  Options,
  Asked extends Decisions = Record<never, never>,
  Statistic extends string = never,
>(pass: Pass<Options, Asked, Statistic>): Pass<Options, Asked, Statistic> {
  return pass;
}
