import type { Assignment, BranchForm, Instr, Opcode, Operand, PhysicalRegister, SizeRules } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { ANY_DISTANCE, LOOP_PASSES } from 'mirpipe/target';
import { getOrCreate } from '../../support';
import { Code, codeOf } from './branches';
import { respell } from './respelling';
import { is64Bit } from './subtarget';

/** What an opcode's `TSFlags` say of its encoding. */
interface Encoding {
  /** Prefixes other than REX, the opcode and the ModRM byte. */
  readonly fixedBytes: number;
  readonly immediateBytes: number;
  readonly rex: 'always' | 'for-registers' | 'never';
  /** The index of the first of an address's five operands, or -1. */
  readonly address: number;
  /** Whether the assembler has a form for an immediate that fits a byte. */
  readonly hasByteForm: boolean;
  /** Whether it has one without ModRM for the accumulator. */
  readonly hasAccumulatorForm: boolean;
  readonly isShift: boolean;
}

/** The bytes, less REX, of pseudo-instructions, which have no encoding of their own. */
const PSEUDOS: [RegExp, number][] = [
  [/^RET$/, 1],
  [/^(MOV32r0|SETB_C|TCRETURNri|TAILJMPr|ADD\d+rr_DB)/, 2],
  [/^MOV32r_?1$/, 4],
  [/^(TCRETURNdi(64)?cc|TAILJMPd(64)?_CC)$/, 6],
  [/^(MOV32ri64|TCRETURNdi|TAILJMPd)/, 5],
];
const IMMEDIATE_BYTES = [0, 1, 1, 1, 2, 2, 4, 4, 4, 8];
const MEMORY_OPERAND = 3;

function decode({ name, targetFlags, operands }: Opcode): Encoding {
  const flags = Number(targetFlags & 0xffffffffn);
  const [form, map, scheme] = [flags & 127, (flags >> 13) & 15, (flags >> 29) & 3];
  const hasModRm = form >= 18;
  const legacyBytes = Number(((flags >> 7) & 3) === 1) + Number(((flags >> 11) & 3) !== 0) + Math.min(map, 2);
  const vectorBytes = scheme === 3 ? 4 : map === 1 && ((flags >> 17) & 1) === 0 ? 2 : 3;
  const prefixBytes = (scheme === 0 ? legacyBytes : vectorBytes) + ((flags >> 25) & 1) + ((flags >> 26) & 1);
  const isWide = ((flags >> 17) & 1) === 1 || /^ADD64.*_DB$/.test(name);
  const isAddress = ({ type }: Opcode['operands'][number]) => type === MEMORY_OPERAND;
  const pseudoBytes = PSEUDOS.find(([pattern]) => pattern.test(name))?.[1];
  return {
    fixedBytes: pseudoBytes ?? (form === 0 ? 3 : prefixBytes + 1 + Number(hasModRm)),
    immediateBytes: pseudoBytes ? 0 : IMMEDIATE_BYTES[(flags >> 18) & 15],
    rex: scheme !== 0 ? 'never' : isWide ? 'always' : 'for-registers',
    address: /^LEA\d/.test(name) ? 1 : operands.findIndex(isAddress),
    hasByteForm: /^((ADD|ADC|SUB|SBB|AND|OR|XOR|CMP)\d+[rm]i|IMUL\d+r[rm]i|PUSH\d+i)/.test(name),
    hasAccumulatorForm: /^(ADD|ADC|SUB|SBB|AND|OR|XOR|CMP|TEST)\d+ri/.test(name),
    isShift: /^(SH[LR]|SAR|RO[LR])\d+[rm]i$/.test(name),
  };
}

const encodings = new Map<Opcode, Encoding>();
const kinds = new Map<PhysicalRegister, ReturnType<typeof classify>>();

function classify({ name }: PhysicalRegister) {
  return {
    needsRex: /^(r\d|[xyz]mm([89]|\d\d)|(si|di|bp|sp)l$)/.test(name),
    isVector: name.includes('mm'),
    isAccumulator: /^[er]ax$/.test(name),
    is64Bits: /^r(\d+|\D\D)$/.test(name),
  };
}

const kindOf = (reg: PhysicalRegister) => getOrCreate(kinds, reg, classify);

export const needsRex = (reg: PhysicalRegister): boolean => kindOf(reg).needsRex;

function fitsByte(operand: Operand | undefined): boolean {
  return operand?.kind === 'immediate' && operand.value >= -128 && operand.value < 128;
}

function addressRegister(operand: Operand | undefined, registerOf: Assignment): PhysicalRegister | undefined {
  const reg = operand?.kind === 'register' ? registerOf(operand) : undefined;
  return reg?.isNone ? undefined : reg;
}

/** The SIB byte, the displacement and the segment's prefix. */
function addressBytes(instr: Instr, at: number, registerOf: Assignment): number {
  const base = addressRegister(instr.operands[at], registerOf);
  const index = addressRegister(instr.operands[at + 2], registerOf);
  const segment = Number(addressRegister(instr.operands[at + 4], registerOf) !== undefined);
  if (base?.name === 'rip') return segment + 4;
  if (!base) return segment + 4 + Number(index !== undefined || is64Bit(instr.fn));
  // The encodings of rsp and rbp as a base, and so of r12 and r13, mean "SIB follows" and "no base".
  const low = base.encoding & 7;
  const isBare = instr.immediateAt(at + 3) === 0 && low !== 5;
  const displacement = isBare ? 0 : fitsByte(instr.operands[at + 3]) ? 1 : 4;
  return segment + Number(index !== undefined || low === 4) + displacement;
}

function copyBytes(to: PhysicalRegister, from: PhysicalRegister, isLastUse: boolean): number {
  if (to === from) return 0;
  const result = kindOf(to);
  const source = kindOf(from);
  const rex = Number(result.needsRex || source.needsRex);
  if (result.isVector || source.isVector) return (result.isVector === source.isVector ? 3 : 4) + rex;
  // `shorten` will make an exchange of it.
  const saving = Number(isLastUse && (result.isAccumulator || source.isAccumulator));
  return (result.is64Bits ? 3 : 2 + rex) - saving;
}

function bytesOf(instr: Instr, registerOf: Assignment): number {
  if (instr.isCopy) {
    const source = instr.registerAt(1);
    return copyBytes(registerOf(instr.registerAt(0)), registerOf(source), source.isKill);
  }
  if (instr.has(Trait.meta)) return 0;
  const { opcode, operands } = instr;
  const encoding = getOrCreate(encodings, opcode, decode);
  const count = opcode.operands.length;
  let hasRex = encoding.rex === 'always';
  for (let index = 0; index < count && !hasRex && encoding.rex !== 'never'; index++) {
    const operand = operands[index];
    hasRex = operand?.kind === 'register' && needsRex(registerOf(operand));
  }
  let bytes = encoding.fixedBytes + Number(hasRex);
  if (encoding.address >= 0) bytes += addressBytes(instr, encoding.address, registerOf);
  if (encoding.isShift && instr.immediateAt(count - 1) === 1) return bytes;
  if (encoding.hasByteForm && encoding.immediateBytes > 1 && fitsByte(operands[count - 1])) return bytes + 1;
  const isAccumulator = encoding.hasAccumulatorForm && registerOf(instr.registerAt(0)).encoding === 0;
  return bytes + encoding.immediateBytes - Number(isAccumulator);
}

const formsOf = (short: number, long: number): BranchForm[] => [
  { bytes: short, reach: [short - 128, 129] },
  { bytes: long, reach: ANY_DISTANCE },
];
const [JUMP, BRANCH, TWO_BRANCHES] = [formsOf(2, 5), formsOf(2, 6), formsOf(4, 12)];

export const sizes: Partial<SizeRules> = {
  areKnown: true,
  banks: ['gr64', 'vr128'],
  dependsOnRegisters: () => true,
  enlargingPasses: LOOP_PASSES,
  bytesOf,
  respell,
  branchForms: (_, condition) =>
    !condition ? JUMP : codeOf(condition) >= Code.notEqualOrParity ? TWO_BRANCHES : BRANCH,
};
