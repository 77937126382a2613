// What targets need to tell which registers a function must preserve.

import { getOrCreate } from '../../support/collections';
import { MirpipeError } from '../../support/errors';
import type { MachineFunction } from '../function';
import type { PhysicalRegister, RegisterMask } from './registers';

/** The calling convention as IR spells it, such as `fastcc`; `ccc` if it is not given. */
export function conventionOf({ ir }: MachineFunction): string {
  return (
    /\s(\w+cc|cc ?\d+|aarch64_\w+|amdgpu_\w+|spir_\w+)\s/.exec(ir?.prefix ?? '')?.[1].replace(' ', '') ??
    'ccc'
  );
}

/** Whether a register that would be preserved carries Swift's error result instead. */
export function hasSwiftError({ ir }: MachineFunction): boolean {
  return ir?.parameters.some((parameter) => /\sswifterror\b/.test(parameter)) ?? false;
}

const knownPreserved = new WeakMap<RegisterMask, Map<string, PhysicalRegister[]>>();

/** The widest members of the named classes that a register mask preserves. */
export function preservedBy(
  { target: { tables } }: MachineFunction,
  maskName: string,
  classes: readonly string[],
): PhysicalRegister[] {
  const mask = tables.findMask(maskName);
  if (!mask) throw new MirpipeError(`the target's tables have no register mask '${maskName}'`);
  const byClasses = knownPreserved.get(mask) ?? new Map<string, PhysicalRegister[]>();
  knownPreserved.set(mask, byClasses);
  return getOrCreate(byClasses, classes.join(), () => {
    const members = classes.flatMap((name) => tables.regClass(name).members);
    const preserved = new Set(members.filter((reg) => !reg.isConstant && !mask.clobbers(reg)));
    for (const reg of [...preserved]) for (const part of reg.parts.values()) preserved.delete(part);
    return [...preserved];
  }).slice();
}
