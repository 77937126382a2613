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

export const STACK_ALIGNMENT = 16;
/** The furthest that every load and store can reach from its base register. */
const SHORT_REACH = 255;

function hasFramePointer(fn: MachineFunction): boolean {
  const { frame } = fn;
  // Outgoing arguments of unknown size may push the emergency spill slot out of the stack pointer's reach.
  const isCallFrameSmall = (frame.facts.maxCallFrameSize ?? Infinity) <= SHORT_REACH;
  return (
    needsFramePointer(fn, STACK_ALIGNMENT) ||
    !isCallFrameSmall ||
    fn.properties.hasFunclets ||
    frame.facts.hasStackMap ||
    frame.facts.hasPatchPoint
  );
}

function hasBasePointer(fn: MachineFunction): boolean {
  if (!fn.frame.facts.hasVariableSizedObjects && !fn.properties.hasFunclets) return false;
  const { subtarget } = fn.target;
  const mayHaveScalableObjects =
    (subtarget.has('sve') || subtarget.has('sme')) && fn.targetInfo.stackSizeZPR !== '0';
  return (
    realignsStack(fn, STACK_ALIGNMENT) ||
    mayHaveScalableObjects ||
    fn.frame.facts.localFrameSize > SHORT_REACH
  );
}

/** The registers that the user, the platform or the convention keeps for the whole program. */
function globalNumbers(fn: MachineFunction): number[] {
  const { subtarget } = fn.target;
  const { isDarwin, isWindows, triple } = subtarget;
  const numbers = subtarget.numbersAfter('reserve-x');
  if (isDarwin || isWindows || /-(android|fuchsia|ohos|liteos)/.test(triple)) numbers.push(18);
  if (conventionOf(fn) === 'graalcc') numbers.push(27, 28);
  return numbers;
}

function globals(fn: MachineFunction): PhysicalRegister[] {
  return globalNumbers(fn).flatMap((number) => fn.target.tables.findRegister(`x${number}`) ?? []);
}

function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { tables, subtarget } = fn.target;
  const { isDarwin, isWindows, architecture } = subtarget;
  const numbers = globalNumbers(fn);
  if (isDarwin || isWindows || reservesFramePointer(fn) || hasFramePointer(fn)) numbers.push(29);
  if (hasBasePointer(fn)) numbers.push(19);
  if (fn.ir?.has('speculative_load_hardening')) numbers.push(16);
  if (architecture === 'arm64ec') numbers.push(13, 14, 23, 24, 28);
  if (architecture === 'aarch64_lfi') numbers.push(25, 26, 27, 28);
  if (
    (architecture === 'aarch64_lfi' || subtarget.has('reserve-lr-for-ra')) &&
    !fn.properties.hasNoVirtualRegisters
  )
    numbers.push(30);

  const names = numbers.map((number) => `w${number}`);
  if (architecture === 'arm64ec') for (let number = 16; number < 32; number++) names.push(`b${number}`);
  if (subtarget.has('sve')) names.push('ffr');
  if (subtarget.has('sme2')) names.push('zt0');
  // The tables are for a function that has a frame pointer.
  const framePointer = tables.register('w29').withSuperRegisters;
  return [
    ...[...defaultRules.registers.reserved(fn)].filter((reg) => !framePointer.includes(reg)),
    ...names.flatMap((name) => tables.register(name).withSuperRegisters),
    ...(subtarget.has('sme') ? tables.register('za').aliases : []),
  ];
}

export const registers: Partial<RegisterRules> = { reserved, globals, calleeSaved };
