import type { EmbeddedFunction } from '../../ir/function';
import type { Frame } from '../../machine/frame';
import type { Header } from '../../mir/header';

/** Where llc picks a function up again. */
export interface Restart {
  readonly isFramed: boolean;
  /** Whether llc's own `prologepilog` is still to run. */
  readonly leavesFrameToLlc: boolean;
  /** False at `-O0`. */
  readonly isOptimized: boolean;
}

/** A function as llc printed it. */
export interface PrintedFunction {
  readonly header: Header;
  readonly frame: Pick<Frame, 'facts'>;
  /** The text of its blocks. */
  readonly body: string;
  readonly ir: EmbeddedFunction | undefined;
}

/**
 * Something that llc knows about a function, needs later, and leaves out of MIR. Every `run` tries
 * each test on each function, so a test looks at the header or the signature before it searches a body.
 */
export interface Hazard {
  /** Completes "the function was set aside, because ...". */
  readonly reason: string;
  /** The triples that have it; by default, all. */
  readonly triples?: RegExp;
  /** Whether a restart here misses what was lost; by default, any does. */
  affects?(restart: Restart): boolean;
  /** Spots it before llc runs, which saves a leg. */
  inIr?(fn: EmbeddedFunction): boolean;
  inMir?(fn: PrintedFunction): boolean;
  /** `compile` prevents or repairs it, and has no need to set the function aside. */
  readonly hasRemedy?: boolean;
}

export const beforeFrame = ({ isFramed }: Restart) => !isFramed;
export const afterFrame = ({ isFramed }: Restart) => isFramed;

/** Whether the function's IR has any of these. Most modules have none, which takes one search to learn. */
export function mentions(fn: EmbeddedFunction, ...words: string[]): boolean {
  return words.some((word) => fn.module.mentions(word) && fn.text.includes(word));
}

/** Whether the function calls any of these intrinsics. */
export function calls(fn: EmbeddedFunction, ...names: string[]): boolean {
  return names.some((name) => fn.module.signature(name) !== undefined && fn.text.includes(`@${name}(`));
}

/** Whether the body has more than about this many instructions. */
export function isLongerThan({ body }: PrintedFunction, instructions: number): boolean {
  const shortestLine = 8;
  return (
    body.length > instructions * shortestLine && (body.match(/^ {4}(?!DBG_)/gm) ?? []).length > instructions
  );
}

/** Whether it allocates at run time. The empty object that pins the local block only looks as if it did. */
export function hasDynamicFrame({ header }: PrintedFunction): boolean {
  const guard = /stackProtector: +'%stack\.(\d+)/.exec(header.text('frameInfo'))?.[1];
  const objects = header.text('stack').matchAll(/\bid: (\d+),[^}]*type: variable-sized/g);
  return Array.from(objects).some(([, id]) => id !== guard);
}
