import { defaultRules, type MachineFunction, type PhysicalRegister, type RegisterRules } from 'mirpipe';

const STACK_ALIGNMENT = 16;

function needsRealignment(fn: MachineFunction): boolean {
  const isWanted =
    fn.frame.number('maxAlignment') > STACK_ALIGNMENT ||
    fn.ir?.has('stackrealign') ||
    fn.ir?.has('alignstack');
  return Boolean(isWanted) && !fn.ir?.has('no-realign-stack');
}

function hasMovingStackPointer({ frame }: MachineFunction): boolean {
  return frame.hasVariableSizedObjects || frame.flag('hasOpaqueSPAdjustment') === true;
}

export function hasFramePointer(fn: MachineFunction): boolean {
  const policy = fn.ir?.attributes.get('frame-pointer');
  return (
    policy === 'all' ||
    (policy?.startsWith('non-leaf') && fn.frame.flag('hasCalls')) ||
    needsRealignment(fn) ||
    hasMovingStackPointer(fn) ||
    ['isFrameAddressTaken', 'hasStackMap', 'hasPatchPoint'].some((flag) => fn.frame.flag(flag)) ||
    ['callsUnwindInit', 'callsEHReturn', 'hasEHFunclets'].some((flag) => fn.header.flag(flag))
  );
}

function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { tables, subtarget } = fn.target;
  const is64Bit = tables.mode.name === 'x86-64';
  // The tables are for a CPU with neither AVX-512's nor APX's extra registers.
  const isUnlocked = ({ name }: PhysicalRegister) =>
    (subtarget.has('avx512f') && /^[xyz]mm/.test(name)) || (subtarget.has('egpr') && /^r\d\d/.test(name));
  const always = [...defaultRules.registers.reserved(fn)];
  const pointers = [];
  if (hasFramePointer(fn) || /^(non-leaf|reserved)$/.test(fn.ir?.attributes.get('frame-pointer') ?? ''))
    pointers.push('rbp');
  if (needsRealignment(fn) && hasMovingStackPointer(fn)) pointers.push(is64Bit ? 'rbx' : 'rsi');
  if (fn.ir?.prefix.includes('graalcc')) pointers.push('r14', 'r15');
  return [
    ...(is64Bit && (subtarget.has('avx512f') || subtarget.has('egpr'))
      ? always.filter((reg) => !isUnlocked(reg))
      : always),
    ...pointers.flatMap((name) => tables.register(name).aliases),
  ];
}

export const registers: Partial<RegisterRules> = { reserved };
