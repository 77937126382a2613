import { type Copy, disjointRanges, type Instr, type InstrRules, type SinkingRules } from 'mirpipe';
import { isSameOperand, Trait } from 'mirpipe/codegen';
import { rangeOf } from './accesses';

/** Operations that give their other operand when one is zero, with the places where the zero may be. */
const NEUTRAL_ZEROS: ReadonlyMap<string, readonly number[]> = new Map([
  ['ADD', [1, 2]],
  ['OR', [1, 2]],
  ['XOR', [1, 2]],
  ['ADDI', [2]],
  ['SUB', [2]],
  ...[1, 2, 3].flatMap((shift): [string, number[]][] => [
    [`SH${shift}ADD`, [1]],
    [`SH${shift}ADD_UW`, [1]],
  ]),
]);

function isZero(instr: Instr, index: number): boolean {
  const operand = instr.operands[index];
  return operand.kind === 'register'
    ? operand.reg.name === 'x0' && !operand.reg.isVirtual
    : instr.immediateAt(index) === 0;
}

/** Gives a float its own sign. */
function isFloatMove({ opcode, operands }: Instr): boolean {
  return /^FSGNJ_[HSD]/.test(opcode.name) && isSameOperand(operands[1], operands[2]);
}

function asMove(instr: Instr): Copy | undefined {
  const zero = NEUTRAL_ZEROS.get(instr.opcode.name)?.find((index) => isZero(instr, index));
  if (zero === undefined && !instr.has(Trait.moveRegister) && !isFloatMove(instr)) return undefined;
  const source = instr.operands[zero === 1 ? 2 : 1];
  return source.kind === 'register' ? { destination: instr.registerAt(0), source } : undefined;
}

function isAsCheapAsMove(instr: Instr): boolean {
  const { name } = instr.opcode;
  if (name === 'ADDI' || name === 'ORI' || name === 'XORI') return isZero(instr, 1) || isZero(instr, 2);
  return isFloatMove(instr) || instr.has(Trait.cheap);
}

export const instrs: Partial<InstrRules> = {
  asMove,
  isAsCheapAsMove,
  areAccessesDisjoint: disjointRanges(rangeOf),
};

export const sinking: Partial<SinkingRules> = {
  isWorthSplittingEdge: (instr) => instr.opcode.name === 'ADDI' && isZero(instr, 1),
};
