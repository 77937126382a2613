// The reasons for a frame pointer that all targets share.

import type { MachineFunction } from '../function';

/** Whether the function wants more alignment than the `stackAlignment` bytes that its caller gives it. */
export function realignsStack({ frame, ir }: MachineFunction, stackAlignment: number): boolean {
  if (ir?.has('no-realign-stack')) return false;
  return (
    frame.facts.maxAlignment > stackAlignment || Boolean(ir?.has('stackrealign') || ir?.has('alignstack'))
  );
}

/** Whether the `frame-pointer` attribute, or the shape of the frame, calls for a frame pointer. */
export function needsFramePointer(fn: MachineFunction, stackAlignment: number): boolean {
  const policy = policyOf(fn);
  return (
    policy === 'all' ||
    (policy.startsWith('non-leaf') && fn.frame.facts.hasCalls) ||
    fn.frame.facts.hasVariableSizedObjects ||
    fn.frame.facts.isFrameAddressTaken ||
    realignsStack(fn, stackAlignment)
  );
}

/** Whether the `frame-pointer` attribute sets the register aside even if the function has no use for it. */
export function reservesFramePointer(fn: MachineFunction): boolean {
  return ['all', 'non-leaf', 'reserved'].includes(policyOf(fn));
}

function policyOf(fn: MachineFunction): string {
  return fn.ir?.attributes.get('frame-pointer') ?? 'none';
}
