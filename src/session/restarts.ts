// Warnings for people who stop llc and restart it on the result of `run`. Each target's plugin has its own cases.

import type { LostState } from '../machine/target/rules/restarts';
import type { TextFunction } from '../mir/origin';
import type { FunctionReport } from '../pipeline/report';
import { groupBy } from '../support/collections';

const INTRINSICS_WITH_STATE = [
  'eh.sjlj.setjmp',
  'eh.return.i32',
  'eh.return.i64',
  'localescape',
  'gcroot',
  'swift.async.context.addr',
];

const ON_EVERY_TARGET: readonly LostState<TextFunction>[] = [
  {
    reason: 'it has landing pads, and exception tables are not in MIR',
    isIn: ({ ir }) => ir?.has('personality') && /= (landingpad|catchswitch|cleanuppad) /.test(ir.text),
  },
  {
    reason: 'it has an `asm goto`, and MIR does not say that the labels must be kept',
    isIn: ({ ir }) => ir?.mentions('callbr '),
  },
  {
    reason: 'it has a stack protector, and MIR does not say which buffers belong next to the guard',
    isIn: ({ frame }, { isFramed }) => !isFramed && frame.facts.hasStackProtector,
  },
  {
    reason: 'its calling convention keeps state that is not in MIR',
    isIn: ({ ir }) => ir && /\b(tailcc|swifttailcc|cxx_fast_tlscc|swiftasync)\b/.test(ir.signature),
  },
  {
    reason: 'it takes or returns scalable vectors, and the convention for that is not in MIR',
    isIn: ({ ir }) => ir && /<vscale x |target\("(aarch64\.svcount|riscv\.vector)/.test(ir.signature),
  },
  {
    reason: 'it uses an intrinsic whose labels or frame slots are not in MIR',
    isIn: ({ ir }) => INTRINSICS_WITH_STATE.some((name) => ir?.calls(`llvm.${name}`)),
  },
  {
    reason: 'it has a split stack, and the size of its arguments is not in MIR',
    isIn: ({ ir }) => ir?.has('split-stack'),
  },
  {
    reason: 'it has a constant that llc prints but cannot read back',
    isIn: ({ origin }) => /isTargetSpecific: +true/.test(origin.header.text('constants')),
  },
  {
    reason: 'stack colouring is still to run, and its stack objects have lost their allocas',
    isIn: ({ properties, origin: { header, document } }) =>
      properties.isSsa &&
      header.text('stack').includes("name: ''") &&
      /LIFETIME_START %stack\.\d+(?![.\d])/.test(document.source.text.slice(document.start, document.end)),
  },
  {
    reason: 'several variables share a stack slot, and llc runs their names together',
    isIn: ({ origin }) => /debug-info-variable: '!\d+!/.test(origin.header.text('stack')),
  },
];

/** Why llc would miscompile or refuse a function that it printed, if it were restarted on it as it is now. */
export function findLostState(fn: TextFunction): string | undefined {
  const isFramed = fn.origin.get('frame').isLaidOut;
  // Only llc's own output says where it stands. A hand-written function has lost nothing.
  if (isFramed === undefined) return undefined;
  const restart = { isFramed, leavesFrameToLlc: !fn.frame.isLaidOut };
  return [...ON_EVERY_TARGET, ...fn.target.restarts.lostState].find((state) => state.isIn(fn, restart))
    ?.reason;
}

/** A warning for each kind of loss among a file's functions. */
export function describeLostState(input: string, functions: readonly FunctionReport[]): string[] {
  const groups = groupBy(functions, ({ damage }) => damage);
  return Array.from(groups, ([reason, [{ name }, ...others]]) => {
    const subject = others.length > 0 ? `'${name}' (and ${others.length} more)` : `'${name}'`;
    return `${input}: warning: llc cannot safely restart on ${subject}, because ${reason}; to build the program, use 'mirpipe exec' or 'mirpipe compile'`;
  });
}
