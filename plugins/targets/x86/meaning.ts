import type { Copy, Formula, Instr, MeaningRules, Operand } from 'mirpipe';
import { isSameOperand } from 'mirpipe/codegen';
import { formulaOf, plusImmediate } from 'mirpipe/target';
import { getOrCreate } from '../../support';
import { isAbsent } from './instrs';
import { SYSTEM_V, WINDOWS } from './semantics';
import { is64Bit, isWin64 } from './subtarget';

/** Narrower than the tables' `commutable`, which also covers `CMOV`, `CMP` and others that need a second change. */
const COMMUTATIVE = new RegExp(
  `^(${[
    '(ADD|ADC|AND|OR|XOR|IMUL|TEST)(8|16|32|64)rr(_DB)?',
    'V?(ADD|MUL|AND|OR|XOR)[PS][SD](Y|Z|Z128|Z256)?rr',
    'V?P(ADD(U?S)?[BWDQ]|AND|OR|XOR|MUL(L[WD]|HU?W|U?DQ)|CMPEQ[BWDQ]|(MIN|MAX)[US][BWD]|AVG[BW])Y?rr',
  ].join('|')})$`,
);
const ARITHMETIC = /^(MOV|XOR|ADD|SUB|INC|DEC|SHL|IMUL|LEA)(?:32|64)(r0|r|rr|r?ri)(?:8|32)?$/;

/** An opcode's operation and form, without its widths, as in `ADD ri`. */
const spell = (opcode: string) => ARITHMETIC.exec(opcode)?.slice(1).join(' ');
const spellings = new Map<string, string | undefined>();

/** The immediates that an opcode holds. Those of a 32-bit operation may be written with or without a sign. */
function rangeOf(opcode: string): [number, number] {
  if (opcode.endsWith('8')) return [-128, 127];
  return [-(2 ** 31), opcode.includes('64') && opcode !== 'MOV64ri' ? 2 ** 31 - 1 : 2 ** 32 - 1];
}

const numberIn = (operand: Operand) => (operand.kind === 'immediate' ? Number(operand.value) : undefined);

/** Constants, sums with a constant and products with one: what peephole passes respell most. */
function formula(opcode: string, inputs: readonly Operand[]): Formula | undefined {
  const spelling = getOrCreate(spellings, opcode, spell);
  if (!spelling) return undefined;
  const [first, second] = inputs;
  const times = (factor: number) =>
    formulaOf(`${opcode.includes('64') ? 64 : 32}-bit times ${factor}`, first);
  switch (spelling) {
    case 'MOV r0':
      return 0;
    case 'MOV ri':
      return plusImmediate(0, first, rangeOf(opcode));
    case 'XOR rr':
      return isSameOperand(first, second) ? 0 : undefined;
    case 'INC r':
    case 'DEC r':
      return { kind: 'plus', to: first, constant: spelling === 'INC r' ? 1 : -1 };
    case 'ADD ri':
    case 'SUB ri':
      return plusImmediate(first, second, rangeOf(opcode), spelling === 'ADD ri' ? 1 : -1);
    case 'SHL ri': {
      const count = numberIn(second) ?? -1;
      return count >= 0 && count < 31 ? times(2 ** count) : undefined;
    }
    case 'IMUL rri': {
      const factor = numberIn(second) ?? Number.NaN;
      const [least, most] = rangeOf(opcode);
      return factor >= least && factor <= most ? times(factor) : undefined;
    }
    case 'LEA r':
      // An address is a base, a scale, an index, a displacement and a segment.
      return !isAbsent(first) && isAbsent(inputs[2]) && isAbsent(inputs[4])
        ? plusImmediate(first, inputs[3], rangeOf(opcode))
        : undefined;
    default:
      return undefined;
  }
}

function exchangeAsMove(instr: Instr): Copy | undefined {
  if (!/^XCHG(32|64)ar$/.test(instr.opcode.name)) return undefined;
  const [source, other] = instr.uses.filter(({ isUndef }) => !isUndef);
  // The accumulator's operands are the implicit ones, and each side gets what the other had.
  const destination = source && !other && instr.defs.find((def) => def.isImplicit !== source.isImplicit);
  return destination ? { destination, source } : undefined;
}

export const meaning: Partial<MeaningRules> = {
  buildsRegistersInParts: false,
  twinParts: [['sub_8bit_hi', 'sub_8bit_hi_phony']],
  commutes: (opcode) => COMMUTATIVE.test(opcode),
  formula,
  exchangeAsMove,
  semantics: (fn) => (isWin64(fn) ? WINDOWS : is64Bit(fn) ? SYSTEM_V : undefined),
  // Once x87 pseudo-instructions (`_Fp`) are lowered, no operand says how they push and pop.
  hasHiddenState: ({ opcode }) =>
    opcode.implicitDefs.some(({ name }) => name === 'fpsw') && !opcode.name.includes('_Fp'),
  isHint: ({ opcode }) => /^(NOOP|PREFETCH|PAUSE$)/.test(opcode.name),
};
