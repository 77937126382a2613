// What reporters are given. It is plain data, so that it can be cached and can cross threads.

export interface RunReport {
  readonly files: readonly FileReport[];
  /** What each pass's statistics count, by pass and name. */
  readonly statistics: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly milliseconds: number;
}

export interface FileReport {
  readonly input: string;
  /** Absent if the result was not to be written. */
  readonly output: string | undefined;
  /** Why the file failed, as the command line prints it. */
  readonly error: string | undefined;
  readonly functions: readonly FunctionReport[];
  /** For an input of IR: the functions that cannot pass through MIR, and that no pass saw. */
  readonly setAside?: readonly { readonly name: string; readonly reason: string }[];
  /** As the command line prints them. */
  readonly warnings?: readonly string[];
}

export interface FunctionReport {
  readonly name: string;
  /** Why llc would miscompile or refuse the function if it were restarted on this MIR. */
  readonly damage?: string;
  readonly passes: readonly PassReport[];
}

export interface PassReport {
  readonly pass: string;
  readonly changed: boolean;
  /** Why the pass left the function alone. */
  readonly skipped?: string;
  readonly milliseconds: number;
  readonly statistics: Readonly<Record<string, number>>;
  /** With the `snapshots` detail, if the pass changed the function. */
  readonly snapshots?: { readonly before: string; readonly after: string };
  /** With the `remarks` detail. */
  readonly remarks?: readonly RemarkReport[];
}

export interface RemarkReport {
  readonly kind: 'applied' | 'refused';
  readonly name: string;
  readonly message: string;
  readonly instr?: string;
  readonly debugLocation?: string;
  /** Block numbers. */
  readonly from?: number;
  readonly to?: number;
  readonly decision?: string;
  /** The last plugin to change the pass's own verdict. */
  readonly overruledBy?: string;
}
