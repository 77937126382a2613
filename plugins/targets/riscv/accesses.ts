import {
  type AccessRange,
  type AddressFold,
  type FoldingRules,
  type Instr,
  immediate,
  type RegisterOperand,
} from 'mirpipe';
import { cloneOperand, cloneUse } from 'mirpipe/codegen';

const SIZES: Record<string, number> = { B: 1, H: 2, W: 4, D: 8 };
/** Scalar loads and stores. Their operands are the data, a base and an offset. */
const SCALAR_ACCESS = /^F?[LS]([BHWD])(?:U|_INX|_RV32)?$/;

export function rangeOf(access: Instr): AccessRange | undefined {
  const width = SCALAR_ACCESS.exec(access.opcode.name)?.[1];
  const offset = access.immediateAt(2);
  return width && offset !== undefined ? { base: access.operands[1], offset, size: SIZES[width] } : undefined;
}

function intoAddress(use: RegisterOperand, sum: Instr): AddressFold | undefined {
  if (sum.opcode.name !== 'ADDI' || use.index !== 1) return undefined;
  const access = use.instr;
  const range = rangeOf(access);
  const base = sum.operands[1];
  const amount = sum.immediateAt(2);
  if (!range || base.kind !== 'register' || amount === undefined) return undefined;
  const offset = range.offset + amount;
  if (offset < -2048 || offset >= 2048) return undefined;
  return {
    isWorthwhile: true,
    build: () => [
      access.fn.createInstr(access.opcode.name, [
        cloneOperand(access.registerAt(0)),
        cloneUse(base),
        immediate(offset),
      ]),
    ],
  };
}

export const folding: FoldingRules = { isEnabled: true, intoAddress };
