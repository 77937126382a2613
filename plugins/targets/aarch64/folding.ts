import {
  type AddressFold,
  defOf,
  type FoldingRules,
  type Instr,
  immediate,
  type Operand,
  type RegisterOperand,
  useOf,
} from 'mirpipe';
import { cloneOperand, cloneUse } from 'mirpipe/codegen';
import { type AccessForm, formOf, rangeOf } from './accesses';

/** How a 32-bit index is widened. */
type Extension = 'signed' | 'unsigned';

/** `base + (index << shift)`. */
interface IndexedAddress {
  readonly base: RegisterOperand;
  readonly index: RegisterOperand;
  readonly shift: number;
  readonly extension?: Extension;
}

/** By the upper bits of an arithmetic operand's extension code. */
const EXTENSIONS: Record<number, Extension | undefined> = { 2: 'unsigned', 6: 'signed' };

function intoAddress(use: RegisterOperand, source: Instr): AddressFold | undefined {
  const access = use.instr;
  const form = formOf(access.opcode);
  if (!form || use.index === 0 || !['scaled', 'unscaled', 'indexed'].includes(form.mode)) return undefined;
  const fold = form.mode === 'indexed' ? foldExtension(use, form, source) : foldSum(access, form, source);
  // LLVM leaves single-precision accesses alone.
  return fold && form.data === 'S' ? { ...fold, isWorthwhile: false } : fold;
}

/** An access at a base and an offset can take on an addition. */
function foldSum(access: Instr, form: AccessForm, sum: Instr): AddressFold | undefined {
  const { name } = sum.opcode;
  const offset = rangeOf(access)?.offset;
  const base = sum.operands[1];
  const modifier = sum.immediateAt(3) ?? 0;
  if (offset === undefined || base?.kind !== 'register') return undefined;
  if (name === 'ADDXri' || name === 'SUBXri') {
    const amount = sum.immediateAt(2);
    if (amount === undefined) return undefined;
    return withOffset(access, form, base, offset, (name === 'ADDXri' ? amount : -amount) * 2 ** modifier);
  }

  const extension = name === 'ADDXrx' ? EXTENSIONS[modifier >> 3] : undefined;
  if (offset !== 0 || !(name === 'ADDXrr' || name === 'ADDXrs' || extension)) return undefined;
  // Codes for shifts other than to the left are too large to pass for a scale.
  const shift = extension ? modifier & 7 : modifier;
  const { subtarget } = access.fn.target;
  const isSlow =
    (name === 'ADDXrs' && shift !== 2 && shift !== 3 && subtarget.has('addr-lsl-slow-14')) ||
    (access.mayStore && form.data === 'Q' && subtarget.has('slow-strqro-store'));
  const fold = withIndex(access, form, { base, index: sum.registerAt(2), shift, extension });
  return fold && { ...fold, isWorthwhile: !isSlow || access.fn.optimizesForSize };
}

/** An access at a base and a 64-bit index can widen a 32-bit index itself. */
function foldExtension(use: RegisterOperand, form: AccessForm, source: Instr): AddressFold | undefined {
  const access = use.instr;
  const shift = access.immediateAt(4) === 0 ? 0 : Math.log2(form.size);
  // Base and index can change places only if neither is scaled.
  if (access.immediateAt(3) !== 0 || (use.index === 1 && shift !== 0)) return undefined;
  const base = access.operands[use.index === 1 ? 2 : 1];
  const widened = widenedBy(source);
  return widened && base.kind === 'register'
    ? withIndex(access, form, { base, shift, ...widened })
    : undefined;
}

function widenedBy(instr: Instr): Pick<IndexedAddress, 'index' | 'extension'> | undefined {
  const { name } = instr.opcode;
  if (name === 'SBFMXri' && instr.immediateAt(2) === 0 && instr.immediateAt(3) === 31)
    return { index: instr.registerAt(1), extension: 'signed' };
  if (name !== 'SUBREG_TO_REG' || instr.immediateAt(1) !== 0) return undefined;
  // Zero extension is a 32-bit move, whose result is then declared to be the low half.
  const { reg } = instr.registerAt(2);
  const move = reg.isVirtual && reg.hasOneUse ? reg.definition : undefined;
  const index = move?.opcode.name === 'ORRWrs' ? move.asCopy()?.source : undefined;
  return index?.reg.isVirtual ? { index, extension: 'unsigned' } : undefined;
}

function withOffset(
  access: Instr,
  { direction, data, size }: AccessForm,
  base: RegisterOperand,
  oldOffset: number,
  change: number,
): AddressFold | undefined {
  const offset = oldOffset + change;
  const isShort = offset >= -256 && offset < 256;
  if (!isShort && !(offset > 0 && offset % size === 0 && offset / size < 4096)) return undefined;
  const mayPair = (at: number) => size >= 4 && at >= -64 * size && at < 64 * size;
  return {
    isWorthwhile: mayPair(offset) || !mayPair(oldOffset),
    build: () => [
      isShort
        ? rebuild(access, `${direction}UR${data}i`, [cloneUse(base), immediate(offset)])
        : rebuild(access, `${direction}R${data}ui`, [cloneUse(base), immediate(offset / size)]),
    ],
  };
}

function withIndex(access: Instr, form: AccessForm, address: IndexedAddress): AddressFold | undefined {
  const { fn } = access;
  const { tables } = fn.target;
  const { base, index, shift, extension } = address;
  const bases = tables.regClass('gpr64sp');
  // As a base, the zero register's number would mean the stack pointer.
  if (!base.reg.isVirtual || base.subReg || !base.reg.regClass?.intersect(bases)) return undefined;
  if (shift !== 0 && 2 ** shift !== form.size) return undefined;
  if (extension && !index.reg.isVirtual) return undefined;
  const isWide = index.reg.isVirtual && index.reg.regClass?.bits === 64 && !index.subReg;
  if (extension && index.subReg && index.subReg.bits !== 32) return undefined;
  const { reg: baseRegister } = base;
  return {
    isWorthwhile: true,
    build() {
      baseRegister.constrain(bases);
      const narrow = extension && isWide ? fn.createRegister('gpr32') : undefined;
      const rebuilt = rebuild(access, `${form.direction}R${form.data}ro${extension ? 'W' : 'X'}`, [
        cloneUse(base),
        narrow ? useOf(narrow) : cloneUse(index),
        immediate(extension === 'signed' ? 1 : 0),
        immediate(shift === 0 ? 0 : 1),
      ]);
      if (!narrow) return [rebuilt];
      return [
        fn.createInstr('COPY', [defOf(narrow), cloneUse(index, tables.findSubRegister('sub_32'))]),
        rebuilt,
      ];
    },
  };
}

function rebuild(access: Instr, opcode: string, address: readonly Operand[]): Instr {
  return access.fn.createInstr(opcode, [cloneOperand(access.registerAt(0)), ...address]);
}

export const folding: FoldingRules = { isEnabled: true, intoAddress };
