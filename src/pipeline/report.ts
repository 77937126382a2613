// What reporters are given. It is plain data, so that it can be cached and can cross threads.

import type { SourcePosition } from '../ir/debug-info';

export interface RunReport {
  readonly files: readonly FileReport[];
  /** What each pass's statistics count, by pass and name. */
  readonly statistics: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly milliseconds: number;
  /** The tuning file that was replayed. */
  readonly tuning?: string;
  /** Whether it is from `trace`, so that functions have LLVM's passes too. */
  readonly isTrace?: true;
}

export interface FileReport {
  readonly input: string;
  /** Absent if the result was not to be written. */
  readonly output: string | undefined;
  /** Why the file failed, as the command line prints it. */
  readonly error: string | undefined;
  readonly functions: readonly FunctionReport[];
  /** As the command line prints them. */
  readonly warnings?: readonly string[];
  /** With the `measurements` detail, unless the result is IR. */
  readonly measurements?: Measurements;
}

export interface Measurements {
  /** What the result is set beside: what llc makes of the IR by itself, or the MIR that was given. */
  readonly baseline: 'llc' | 'input';
  /** From `compile`: the bytes in the object's sections of code, padding included. */
  readonly size?: Comparison;
  readonly functions: readonly FunctionMeasurement[];
}

export interface FunctionMeasurement {
  readonly name: string;
  /** From `compile`: the bytes that its symbol covers. */
  readonly size?: Comparison;
  /** How many instructions one call is expected to execute, by the frequencies of its blocks. */
  readonly cost?: Comparison;
}

export interface Comparison {
  readonly baseline: number;
  readonly result: number;
}

export interface FunctionReport {
  readonly name: string;
  /** If the name is mangled, in a trace or with the `listings` detail. */
  readonly demangled?: string;
  /** Why llc would miscompile or refuse the function if it were restarted on this MIR. */
  readonly damage?: string;
  /** With the `remarks` detail: the line of the file on which its document starts. */
  readonly line?: number;
  /** With the `measurements` detail, for an input of MIR. The file's `measurements` has it too. */
  readonly cost?: Comparison;
  /** For an input of MIR: the lines that its passes added to the embedded IR. */
  readonly additions?: readonly (readonly [name: string, line: string])[];
  readonly passes: readonly PassReport[];
  /** From `trace --against`, if the two compilers do not agree throughout. */
  readonly divergence?: Divergence;
}

export interface Divergence {
  /** The first pass after which the function differs. */
  readonly pass: string;
  /** If only one of the two runs that pass. */
  readonly onlyIn?: 'traced' | 'other';
  readonly isSameAtEnd: boolean;
  /** The function after that pass, as text. */
  readonly traced: string;
  readonly other: string;
}

export interface PassReport {
  readonly pass: string;
  /** In a trace: the pass is LLVM's own. Its time is not measured. */
  readonly isLlvm?: true;
  readonly changed: boolean;
  /** In a trace: how many instructions there are, without debug instructions. */
  readonly instrs?: { readonly before: number; readonly after: number };
  /** Why the pass left the function alone. */
  readonly skipped?: string;
  /** Whether that was because the pass is for another stage. */
  readonly isAtWrongStage?: true;
  /** If the tuning file has something for this pass: whether the function is still the one it was made for. */
  readonly tuning?: 'replayed' | 'outdated';
  readonly milliseconds: number;
  readonly statistics: Readonly<Record<string, number>>;
  /** If the pass changed the function and was checked. Only LLVM's can differ: any other fails the file instead. */
  readonly check?:
    | { readonly verdict: 'same' }
    | { readonly verdict: 'unchecked'; readonly reason: string }
    | { readonly verdict: 'differs'; readonly reason: string; readonly details: string };
  /** With the `snapshots` detail, if the pass changed the function. */
  readonly snapshots?: { readonly before: string; readonly after: string };
  /**
   * With the `listings` detail. The two are one object if the pass changed nothing. `before` differs from the
   * last pass's `after` if LLVM has worked on the function in between.
   */
  readonly listings?: { readonly before: Listing; readonly after: Listing };
  /** With the `remarks` detail. */
  readonly remarks?: readonly RemarkReport[];
  /** With the `decisions` detail. */
  readonly decisions?: readonly DecisionReport[];
}

/** A verdict. Candidates are given by their places in the list that the pass offers, from 0. */
export type Answer = boolean | number | readonly number[];

/** By names such as `range.weight`. */
export type Features = Readonly<Record<string, string | number | boolean>>;

export interface DecisionReport {
  readonly decision: string;
  readonly features: Features;
  /** Of a choice or an order. */
  readonly candidates?: readonly Features[];
  /** The pass's own verdict, and the one that it acted on. */
  readonly proposed: Answer;
  readonly verdict: Answer;
  readonly overruledBy?: string;
}

export interface RemarkReport {
  /** Only LLVM's passes make an `analysis`. */
  readonly kind: 'applied' | 'refused' | 'analysis';
  readonly name: string;
  readonly message: string;
  readonly instr?: string;
  /** With the `listings` detail: the instruction's id there. */
  readonly instrId?: number;
  /** How many lines below the function's `line` the instruction or block was read from. */
  readonly lineInFunction?: number;
  /** Where the instruction came from, if the file has debug information. */
  readonly source?: SourcePosition;
  /** Block numbers. */
  readonly from?: number;
  readonly to?: number;
  readonly decision?: string;
  /** The last plugin to change the pass's own verdict. */
  readonly overruledBy?: string;
}

/** A function's blocks, in layout order. */
export type Listing = readonly BlockListing[];

export interface BlockListing {
  /** The same in every listing of the function, however blocks are renumbered. */
  readonly id: number;
  readonly number: number;
  readonly label: string;
  /** Such as `align 16, save point`. */
  readonly attributes?: string;
  /** How many times it is expected to run for each call of the function. */
  readonly frequency: number;
  readonly loopDepth: number;
  readonly successors: readonly { readonly to: number; readonly probability: number }[];
  readonly liveIns: string;
  readonly instrs: readonly InstrListing[];
}

export interface InstrListing {
  /** The same in every listing of the function, wherever the instruction moves. */
  readonly id: number;
  readonly text: string;
  /** For an instruction that the pass made by copying one, the id of that one. */
  readonly copyOf?: number;
  /** Whether it is in one bundle with the instruction above. */
  readonly isBundled?: true;
  readonly source?: SourcePosition;
}
