import {
  conventionOf,
  type MachineFunction,
  needsFramePointer,
  type PhysicalRegister,
  type RegisterRules,
  realignsStack,
  reservesFramePointer,
} from 'mirpipe';
import { defaultRules } from 'mirpipe/target';
import { calleeSaved } from './conventions';
import { is64Bit } from './subtarget';

export function stackAlignment(fn: MachineFunction): number {
  const { isDarwin, triple } = fn.target.subtarget;
  return is64Bit(fn) || isDarwin || /-(linux|kfreebsd)/.test(triple) ? 16 : 4;
}

export function hasFramePointer(fn: MachineFunction): boolean {
  return (
    needsFramePointer(fn, stackAlignment(fn)) ||
    fn.frame.facts.hasOpaqueStackAdjustment ||
    fn.frame.facts.hasStackMap ||
    fn.frame.facts.hasPatchPoint ||
    fn.properties.callsUnwindInit ||
    fn.properties.callsEhReturn ||
    fn.properties.hasFunclets
  );
}

function hasBasePointer(fn: MachineFunction): boolean {
  const { frame } = fn;
  const stackPointerMoves = frame.facts.hasVariableSizedObjects || frame.facts.hasOpaqueStackAdjustment;
  return stackPointerMoves && realignsStack(fn, stackAlignment(fn));
}

function globals(fn: MachineFunction): PhysicalRegister[] {
  return conventionOf(fn) === 'graalcc' ? ['r14', 'r15'].map((name) => fn.target.tables.register(name)) : [];
}

function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { tables, subtarget } = fn.target;
  // The tables are for a CPU with neither AVX-512's nor APX's extra registers.
  const isUnlocked = ({ name }: PhysicalRegister) =>
    (subtarget.has('avx512f') && /^[xyz]mm/.test(name)) || (subtarget.has('egpr') && /^r\d\d/.test(name));
  const always = [...defaultRules.registers.reserved(fn)];
  const pointers = [];
  if (hasFramePointer(fn) || reservesFramePointer(fn)) pointers.push('rbp');
  if (hasBasePointer(fn)) pointers.push(is64Bit(fn) ? 'rbx' : 'rsi');
  return [
    ...(is64Bit(fn) && (subtarget.has('avx512f') || subtarget.has('egpr'))
      ? always.filter((reg) => !isUnlocked(reg))
      : always),
    ...globals(fn).flatMap((reg) => reg.aliases),
    ...pointers.flatMap((name) => tables.register(name).aliases),
  ];
}

export const registers: Partial<RegisterRules> = { reserved, globals, calleeSaved };
