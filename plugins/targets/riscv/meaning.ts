import type { Formula, Instr, MeaningRules, Operand, Operation, Shortcut, Transfer } from 'mirpipe';
import { formulaOf, plusImmediate } from 'mirpipe/target';
import { getOrCreate } from '../../support';
import { semantics } from './semantics';

const TRANSFER = /^F?[LS]([BHWD])(U|_INX|_RV32)?$/;
const SIGNED_12_BITS = [-2048, 2047] as const;
const BYTES: Record<string, number> = { B: 1, H: 2, W: 4, D: 8 };

const zero: Shortcut = () => 0;
const other: Shortcut = (input) => input;
const otherAsWord: Shortcut = (input) => formulaOf('ADDIW', input, 0);

/** What is known of each operation, by a pattern for its opcodes. */
const LAWS: [RegExp, (opcode: string) => Omit<Operation, 'name'>][] = [
  [/^(ADD|OR)$/, () => ({ commutes: true, whenZero: [other, other] })],
  [/^XOR$/, () => ({ commutes: true, whenZero: [other, other], whenEqual: zero })],
  [/^ADDW$/, () => ({ commutes: true, whenZero: [otherAsWord, otherAsWord] })],
  [/^(AND|MUL(H|HU|W)?)$/, () => ({ commutes: true, whenZero: [zero, zero] })],
  [/^M(IN|AX)U?$/, () => ({ commutes: true, whenEqual: other })],
  [/^FSGNJ_[HSD]$/, () => ({ whenEqual: other })],
  [/^MULHSU$/, () => ({ whenZero: [zero, zero] })],
  [/^SUB$/, () => ({ whenZero: [undefined, other] })],
  [/^SUBW$/, () => ({ whenZero: [undefined, otherAsWord] })],
  [/^(X?ORI|ADD_UW)$/, () => ({ whenZero: [other] })],
  [/^S(LL|RL|RA)$/, () => ({ whenZero: [zero, other] })],
  [/^(ANDI|S(LL|RL|RA)(I|W|IW)|SLLI_UW|SEXT_[BH]|ZEXT_H_RV\d+)$/, () => ({ whenZero: [zero] })],
  [
    /^SH[123]ADD(_UW)?$/,
    (opcode) => ({
      whenZero: [other, (input) => formulaOf(`SLLI${opcode.slice(6)}`, input, Number(opcode[2]))],
    }),
  ],
  [/^SLTU$/, () => ({ whenZero: [undefined, zero] })],
  [/^ADDIW$/, () => ({})],
  [/^BEQ$/, () => ({ commutes: true })],
  [/^BGEU$/, () => ({ whenZero: [(input) => formulaOf({ name: 'BEQ', commutes: true }, input, 0)] })],
];

const operations = new Map<string, Operation | undefined>();

function operationOf(name: string): Operation | undefined {
  const laws = LAWS.find(([pattern]) => pattern.test(name))?.[1](name);
  return laws && { name, ...laws };
}

function formula(opcode: string, inputs: readonly Operand[]): Formula | undefined {
  const [first, second] = inputs;
  if (opcode === 'ADDI') return plusImmediate(first, second, SIGNED_12_BITS);
  if (opcode === 'SLTIU' && second.kind === 'immediate')
    return formulaOf({ name: opcode, whenZero: [() => Number(second.value !== 0)] }, first, second);
  const operation = getOrCreate(operations, opcode, operationOf);
  return operation && formulaOf(operation, ...inputs.filter((input) => input.kind !== 'block'));
}

function transfer({ opcode: { name }, operands: [, base, offset] }: Instr): Transfer | undefined {
  const width = TRANSFER.exec(name)?.[1];
  const address = width === undefined ? undefined : plusImmediate(base, offset, SIGNED_12_BITS);
  return width && address ? { name, address, bytes: BYTES[width] } : undefined;
}

export const meaning: Partial<MeaningRules> = {
  commutes: (opcode) => /^F(ADD|MUL)_[HSD]$/.test(opcode),
  formula,
  semantics: ({ target }) => (target.subtarget.architecture === 'riscv64' ? semantics : undefined),
  transfer,
  isHint: ({ opcode }) => /^(C_NOP$|PREFETCH_)/.test(opcode.name),
  isZero: ({ name }) => /^x0(_[hw])?$/.test(name),
};
