import {
  conventionOf,
  type MachineFunction,
  needsFramePointer,
  type PhysicalRegister,
  type RegisterRules,
  realignsStack,
  reservesFramePointer,
} from 'mirpipe';
import { hasSwiftError } from 'mirpipe/target';
import { instructionSetOf } from './subtarget';

/** `range('r', 7, 4)` is r7, r6, r5, r4: the order in which registers are pushed. */
const range = (prefix: string, high: number, low: number) =>
  Array.from({ length: high - low + 1 }, (_, index) => `${prefix}${high - index}`);

function framePointerOf({ target: { subtarget } }: MachineFunction): string {
  const isLow = subtarget.has('thumb-mode') && !subtarget.isWindows && !subtarget.has('aapcs-frame-chain');
  return isLow || subtarget.isDarwin ? 'r7' : 'r11';
}

function stackAlignmentOf({ target: { subtarget } }: MachineFunction): number {
  return subtarget.isDarwin && !subtarget.has('mclass') ? 4 : 8;
}

/** Outgoing arguments get a fixed area only if it leaves half the reach of an offset for locals. */
export const LARGE_CALL_FRAME = { arm: 2047, thumb1: 510, thumb2: 2047 };

/** Whether neither the stack pointer nor the frame pointer can reach all locals. */
function needsBasePointer(fn: MachineFunction): boolean {
  const { frame } = fn;
  const set = instructionSetOf(fn.target.subtarget);
  const isCallFrameLarge = (frame.facts.maxCallFrameSize ?? 0) >= LARGE_CALL_FRAME[set];
  if (!frame.facts.hasVariableSizedObjects && !isCallFrameLarge) return false;
  if (set === 'thumb1' || realignsStack(fn, stackAlignmentOf(fn))) return true;
  return set === 'thumb2' && frame.facts.hasVariableSizedObjects && frame.facts.localFrameSize >= 128;
}

function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { subtarget, tables } = fn.target;
  const names = ['sp', 'pc', 'fpscr', 'fpscr_rm', 'apsr_nzcv', 'zr'];
  if (needsFramePointer(fn, stackAlignmentOf(fn)) || reservesFramePointer(fn)) names.push(framePointerOf(fn));
  if (needsBasePointer(fn)) names.push('r6');
  if (subtarget.has('reserve-r9') || (subtarget.isDarwin && !subtarget.has('v6'))) names.push('r9');
  if (!subtarget.has('d32')) names.push(...range('d', 31, 16));
  return names.flatMap((name) => tables.register(name).withSuperRegisters);
}

const LOW = range('r', 7, 4);
const FLOATS = range('d', 15, 8);

function savedByConvention(fn: MachineFunction): string[] {
  const { subtarget } = fn.target;
  if (subtarget.isDarwin) return ['lr', ...LOW, 'r11', 'r10', 'r8', ...FLOATS];
  // Thumb1 cannot push high registers, and a frame pointer must lie next to the return address.
  const pushesTwice =
    instructionSetOf(subtarget) === 'thumb1' || (framePointerOf(fn) === 'r7' && reservesFramePointer(fn));
  if (!pushesTwice) return ['lr', ...range('r', 11, 4), ...FLOATS];
  return subtarget.has('aapcs-frame-chain')
    ? ['lr', 'r11', ...LOW, ...range('r', 10, 8), ...FLOATS]
    : ['lr', ...LOW, ...range('r', 11, 8), ...FLOATS];
}

function savedByHandler(fn: MachineFunction, kind: string): string[] {
  const { subtarget } = fn.target;
  const floats = [
    'fpscr',
    'fpexc',
    ...range('d', 15, 0),
    ...(subtarget.has('neon') ? range('d', 31, 16) : []),
  ];
  const extra = subtarget.has('fpregs') && fn.ir?.has('save-fp') ? floats : [];
  // M-class hardware saves what a caller would. A fast interrupt has its own r8 to r14.
  if (subtarget.has('mclass')) return [...savedByConvention(fn), ...extra];
  return ['lr', ...(kind === 'FIQ' ? ['r11', ...range('r', 7, 0)] : range('r', 12, 0)), ...extra];
}

function savedNames(fn: MachineFunction): string[] {
  const { ir } = fn;
  const convention = conventionOf(fn);
  const usual = savedByConvention(fn);
  const interrupt = ir?.attributes.get('interrupt');
  if (convention === 'ghccc') return [];
  if (convention === 'cfguard_checkcc') return [...usual, ...range('d', 7, 0)];
  if (convention === 'swifttailcc') return usual.filter((name) => name !== 'r10');
  if (interrupt !== undefined) return savedByHandler(fn, interrupt);
  if (hasSwiftError(fn)) return usual.filter((name) => name !== 'r8');
  if (convention === 'cxx_fast_tlscc' && fn.target.subtarget.isDarwin)
    return [...usual, ...range('r', 12, 1), ...range('d', 31, 0)];
  return usual;
}

export const registers: Partial<RegisterRules> = {
  reserved,
  calleeSaved: (fn) => [...new Set(savedNames(fn))].map((name) => fn.target.tables.register(name)),
};
