import { type CopyRules, type Instr, immediate, type Operand, type SimplerForm, useOf } from 'mirpipe';

/** An identity of an instruction with two inputs. It gives the inputs to use with another opcode. */
type Identity = (left: Operand, right: Operand, instr: Instr) => [string, Operand, Operand] | undefined;

const isZero = (operand: Operand) =>
  operand.kind === 'register' && !operand.reg.isVirtual && operand.reg.name === 'x0';
const areSame = (left: Operand, right: Operand) =>
  left.kind === 'register' && right.kind === 'register' && left.reg === right.reg;
const move = (source: Operand, opcode = 'ADDI'): ReturnType<Identity> => [opcode, source, immediate(0)];

const zeroLeftGivesZero: Identity = (left) => (isZero(left) ? move(left) : undefined);
const zeroRightGivesZero: Identity = (_, right) => (isZero(right) ? move(right) : undefined);
const zeroLeftGivesRight: Identity = (left, right) => (isZero(left) ? move(right) : undefined);
const zeroRightGivesLeft: Identity = (left, right) => (isZero(right) ? move(left) : undefined);
const zeroLeftExtendsRight: Identity = (left, right) => (isZero(left) ? move(right, 'ADDIW') : undefined);
const zeroRightExtendsLeft: Identity = (left, right) => (isZero(right) ? move(left, 'ADDIW') : undefined);
const zeroLeftGivesImmediate: Identity = (left, right) => (isZero(left) ? ['ADDI', left, right] : undefined);
const zerosGiveZero: Identity = (left, right) => (isZero(left) && isZero(right) ? move(left) : undefined);
const equalsGiveEither: Identity = (left, right) => (areSame(left, right) ? move(left) : undefined);
const equalsGiveZero: Identity = (left, right, instr) =>
  areSame(left, right) ? move(useOf(instr.fn.target.tables.register('x0'))) : undefined;
const zeroIsBelowImmediate: Identity = (left, right) =>
  isZero(left) && right.kind === 'immediate'
    ? ['ADDI', left, immediate(Number(right.value !== 0))]
    : undefined;
const zeroRightLeavesShift: Identity = (left, right, { opcode: { name } }) =>
  isZero(right) ? [name.endsWith('_UW') ? 'SLLI_UW' : 'SLLI', left, immediate(Number(name[2]))] : undefined;

const IDENTITIES: [opcodes: string, ...Identity[]][] = [
  ['ADD OR', zeroLeftGivesRight, zeroRightGivesLeft],
  ['XOR', zeroLeftGivesRight, zeroRightGivesLeft, equalsGiveZero],
  ['ORI XORI', zeroLeftGivesImmediate],
  ['SUB', zeroRightGivesLeft],
  ['ADDW', zeroLeftExtendsRight, zeroRightExtendsLeft],
  ['SUBW', zeroRightExtendsLeft],
  ['SH1ADD SH2ADD SH3ADD SH1ADD_UW SH2ADD_UW SH3ADD_UW', zeroLeftGivesRight, zeroRightLeavesShift],
  ['ADD_UW', zeroLeftGivesRight],
  ['AND MUL MULH MULHSU MULHU MULW', zeroLeftGivesZero, zeroRightGivesZero],
  ['SLL SRL SRA', zeroLeftGivesZero, zeroRightGivesLeft],
  ['ANDI SLLW SRLW SRAW SLLI SRLI SRAI SLLIW SRLIW SRAIW SLLI_UW', zeroLeftGivesZero],
  ['SEXT_B SEXT_H ZEXT_H_RV32 ZEXT_H_RV64', zeroLeftGivesZero],
  ['SLTU', zerosGiveZero],
  ['SLTIU', zeroIsBelowImmediate],
  ['MIN MINU MAX MAXU', equalsGiveEither],
];

/** What a branch with zero on the left becomes with zero on the right, where it can be compressed. */
const MIRRORED_BRANCHES = { BEQ: 'BEQ', BNE: 'BNE', BLTU: 'BNE', BGEU: 'BEQ' };

const detached = (operands: Operand[]) =>
  operands.map((operand) => (operand.kind === 'register' ? operand.clone() : operand));

function applyIdentities(instr: Instr, identities: Identity[]): SimplerForm | undefined {
  const { operands } = instr;
  for (let index = 0; index < identities.length; index++) {
    const found = identities[index](operands[1], operands[2], instr);
    if (found) return { opcode: found[0], operands: detached([operands[0], found[1], found[2]]) };
  }
  return undefined;
}

function mirrorBranch({ opcode: { name }, operands }: Instr, opcode: string): SimplerForm | undefined {
  if (!isZero(operands[0]) || (isZero(operands[1]) && opcode === name)) return undefined;
  return { opcode, operands: detached([operands[1], operands[0], operands[2]]) };
}

const SIMPLIFIERS = new Map<string, CopyRules['simplify']>();
for (const [opcodes, ...identities] of IDENTITIES)
  for (const name of opcodes.split(' ')) SIMPLIFIERS.set(name, (instr) => applyIdentities(instr, identities));
for (const [name, opcode] of Object.entries(MIRRORED_BRANCHES))
  SIMPLIFIERS.set(name, (instr) => mirrorBranch(instr, opcode));

export const copies: Partial<CopyRules> = {
  simplify: (instr) => SIMPLIFIERS.get(instr.opcode.name)?.(instr),
};
