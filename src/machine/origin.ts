import type { BitSet } from '../support/bit-set';
import type { LocatedError } from '../support/errors';
import type { Block } from './block';
import type { FrameFacts, FrameObject } from './frame';
import type { MachineFunction } from './function';
import type { Instr } from './instr';
import type { Stage } from './stage';
import type { PhysicalRegister } from './target/registers';

/** What is known of a function as a whole. A hand-written one may leave some of it unsaid. */
export interface FunctionProperties {
  readonly isSsa: boolean | undefined;
  readonly hasNoPhis: boolean | undefined;
  readonly hasNoVirtualRegisters: boolean | undefined;
  /** Whether blocks list their live-in registers, and kill and dead flags can be trusted. */
  readonly tracksLiveness: boolean;
  /** Whether LLVM's verifier is told to leave it alone. */
  readonly failsVerification: boolean;
  /** Whether it calls a function such as `setjmp`. */
  readonly exposesReturnsTwice: boolean;
  readonly callsEhReturn: boolean;
  readonly callsUnwindInit: boolean;
  readonly hasFunclets: boolean;
  /** Whether it saves other registers than its calling convention says. */
  readonly hasOwnCalleeSaved: boolean;
}

/** An entry of the constant pool. */
export interface Constant {
  readonly id: number;
  /** As IR spells it, such as `i32 7`, unless it is of a kind that only the target knows. */
  readonly value: string;
  readonly alignment: number;
  readonly isTargetSpecific: boolean;
}

/** What a target keeps about a function, under the names that MIR's `machineFunctionInfo` has. */
export type TargetInfo = { readonly [key: string]: TargetInfoValue | undefined };
export type TargetInfoValue = string | readonly TargetInfoValue[] | TargetInfo;

/** All that a function has beside its blocks. An edit replaces a part whole. Blocks go by their numbers. */
export interface Parts {
  readonly properties: FunctionProperties;
  readonly frame: FrameFacts;
  readonly objects: readonly FrameObject[];
  readonly savePoints: readonly number[];
  readonly restorePoints: readonly number[];
  readonly constants: readonly Constant[];
  readonly jumpTables: ReadonlyMap<number, readonly number[]>;
  /** Undefined if the target's rules are to say. */
  readonly calleeSaved: readonly PhysicalRegister[] | undefined;
  /** By id: those that the origin knows to be reserved. The target's rules may add more. */
  readonly reserved: BitSet | undefined;
  readonly targetInfo: TargetInfo;
  /** The target's own flags, by the name of each virtual register that has any. */
  readonly registerFlags: ReadonlyMap<number | string, readonly string[]>;
  /** Above the number of every virtual register that the origin has, even if no instruction names it. */
  readonly registerBound: number;
}

/** Where a function came from: a MIR file, or a running LLVM. Its edits go back the same way. */
export abstract class Origin {
  abstract readonly name: string;
  /** The file that was given to be worked on. */
  abstract readonly path: string;
  /** Absent if it must be worked out from the function. */
  readonly stage?: Stage;
  /** Gives a second model of the function as it came, if that is cheap. */
  readonly readAgain?: () => MachineFunction;
  private readonly known: Partial<Parts> = {};

  /** The part as it was before any edit. It is read when it is first asked for. */
  get<Name extends keyof Parts>(name: Name): Parts[Name] {
    if (!(name in this.known)) this.known[name] = this.read(name);
    return this.known[name] as Parts[Name];
  }

  abstract error(message: string, at: Instr | Block | undefined): LocatedError;
  /** Of a `sourceStart`, counted from the first line of the file or of the function. Undefined if there is no text. */
  abstract lineOf(start: number, from: 'file' | 'function'): number | undefined;
  /** The function's blocks, as MIR. */
  abstract print(fn: MachineFunction): string;
  protected abstract read<Name extends keyof Parts>(name: Name): Parts[Name];
}
