// Hardening and instrumentation promise things that no operand shows, so an edit that keeps a
// function's results can still undo them. docs/hardening.md has the reasons, flag by flag.

import type { MachineFunction } from '../machine/function';
import { possibleStages } from '../machine/stage';

export type Edit =
  /** Moves the prologue out of the entry block. */
  | 'shrink-wrap'
  /** Takes a prologue that is already there off some paths. */
  | 'split-frame'
  /** Puts a value in a register that the function may not have used. */
  | 'rename'
  /** Drops or changes a write because nothing reads it, or because its value is at hand. */
  | 'drop-writes'
  /** Moves code above a branch, or makes one copy serve several paths. */
  | 'share';

interface Hardening {
  readonly description: string;
  readonly forbids: readonly Edit[];
  isOn(fn: MachineFunction): boolean;
}

const SANITIZERS = ['address', 'thread', 'memory', 'type', 'hwaddress'].map((kind) => `sanitize_${kind}`);

function hasAny({ ir }: MachineFunction, attributes: readonly string[]): boolean {
  return attributes.some((attribute) => ir?.has(attribute));
}

function isSet({ ir }: MachineFunction, attribute: string, off: string): boolean {
  return (ir?.attributes.get(attribute) ?? off) !== off;
}

const HARDENINGS: readonly Hardening[] = [
  {
    description: 'clears registers before it returns',
    forbids: ['split-frame', 'rename', 'drop-writes', 'share'],
    // Frame lowering chooses the registers, so until then any may be used.
    isOn: (fn) => isSet(fn, 'zero-call-used-regs', 'skip') && fn.get(possibleStages).includes('framed'),
  },
  {
    description: 'is hardened against speculative loads',
    forbids: ['split-frame', 'drop-writes', 'share'],
    isOn: (fn) => fn.ir?.has('speculative_load_hardening') || fn.target.subtarget.has('lvi-load-hardening'),
  },
  {
    description: 'protects its return address',
    forbids: ['split-frame'],
    isOn: (fn) =>
      isSet(fn, 'sign-return-address', 'none') ||
      hasAny(fn, ['ptrauth-returns', 'shadowcallstack', 'hw-shadow-stack']),
  },
  {
    description: 'tags its stack',
    forbids: ['split-frame'],
    isOn: (fn) => hasAny(fn, ['sanitize_memtag']),
  },
  {
    description: 'has a sanitizer, which reads the stack wherever the program stops',
    forbids: ['shrink-wrap', 'split-frame'],
    isOn: (fn) => hasAny(fn, SANITIZERS),
  },
];

/** Why the function's hardening or instrumentation forbids one of these edits, if it does. */
export function whyHardeningForbids(fn: MachineFunction, ...edits: Edit[]): string | undefined {
  const found = HARDENINGS.find(
    ({ forbids, isOn }) => edits.some((edit) => forbids.includes(edit)) && isOn(fn),
  );
  return found && `it ${found.description}`;
}
