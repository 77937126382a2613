import type { Formula, Instr, MeaningRules, Operand, Transfer } from 'mirpipe';
import { formulaOf, plusImmediate } from 'mirpipe/target';
import { semantics } from './semantics';

const COMMUTATIVE = /^((ADDS?|ANDS?|ORR|EOR)[WX]rr|M(ADD|SUB)[WX]rrr|[SU]MULHrr|F(ADD|MUL)[HSD]rr)$/;
const TRANSFER = /^(LD|ST)U?R(BB|HH|SB[WX]|SH[WX]|SW|[BHWSXDQ])(ui|i|roW|roX)$/;
const UNSIGNED_12_BITS = [0, 4095] as const;
const SIGNED_9_BITS = [-256, 255] as const;
const BYTES: Record<string, number> = { B: 1, H: 2, W: 4, S: 4, X: 8, D: 8, Q: 16 };
/** In the bits above an extended operand's shift. */
enum Extension {
  unsignedWord = 2,
  signedWord = 6,
}

const SUM = { name: 'sum', commutes: true };
const other = (input: Formula) => input;
/** With zero for an input, it is how a move is spelt. */
const OR = { name: 'or', commutes: true, whenZero: [other, other] };
const lowWord = ({ fn }: Instr) => fn.target.tables.findSubRegister('sub_32');
const shifted = (value: Formula, count: number) => (count === 0 ? value : formulaOf(`<< ${count}`, value));

function extended(word: Formula, isSigned: boolean, instr: Instr): Formula | undefined {
  const index = lowWord(instr);
  if (isSigned) return formulaOf('sign extension', word);
  return index && { kind: 'widen', of: formulaOf('word move', word), index };
}

/** The arithmetic that addressing modes can do too. */
function formula(opcode: string, [first, second]: readonly Operand[], instr: Instr): Formula | undefined {
  const modifier = instr.immediateAt(3) ?? -1;
  switch (opcode) {
    case 'ADDXri':
    case 'SUBXri':
      if (modifier !== 0 && modifier !== 12) return undefined;
      return plusImmediate(first, second, UNSIGNED_12_BITS, (opcode === 'ADDXri' ? 1 : -1) * 2 ** modifier);
    case 'ADDXrr':
      return formulaOf(SUM, first, second);
    case 'ADDXrs':
      return modifier >= 0 && modifier < 64 ? formulaOf(SUM, first, shifted(second, modifier)) : undefined;
    case 'ADDXrx': {
      const extension = modifier >> 3;
      const index =
        extension in Extension &&
        (modifier & 7) <= 4 &&
        extended(second, extension === Extension.signedWord, instr);
      return index ? formulaOf(SUM, first, shifted(index, modifier & 7)) : undefined;
    }
    case 'SBFMXri': {
      const index = lowWord(instr);
      const isOfWord = index && instr.immediateAt(2) === 0 && modifier === 31;
      return isOfWord ? extended({ kind: 'part', of: first, index }, true, instr) : undefined;
    }
    case 'ORRXrs':
      return modifier === 0 ? formulaOf(OR, first, second) : undefined;
    case 'ORRWrs':
      // Once registers are allocated, every write of a word clears the rest.
      if (modifier === 0 && !instr.registerAt(0).reg.isVirtual) return formulaOf(OR, first, second);
      return modifier === 0 && first.kind === 'register' && first.reg.name === 'wzr' && !first.reg.isVirtual
        ? formulaOf('word move', second)
        : undefined;
    default:
      return undefined;
  }
}

function transfer(instr: Instr): Transfer | undefined {
  const [, direction, width, mode] = TRANSFER.exec(instr.opcode.name) ?? [];
  if (!mode) return undefined;
  const bytes = BYTES[width.replace(/^S(?=.)/, '')[0]];
  const [, base, offset] = instr.operands;
  let address =
    mode === 'ui'
      ? plusImmediate(base, offset, UNSIGNED_12_BITS, bytes)
      : plusImmediate(base, offset, SIGNED_9_BITS);
  if (mode.startsWith('ro')) {
    const [isSigned, isScaled] = [3, 4].map((at) => instr.immediateAt(at));
    if (![isSigned, isScaled].every((bit) => bit === 0 || bit === 1)) return undefined;
    const index = mode === 'roX' ? offset : extended(offset, isSigned === 1, instr);
    address = index && formulaOf(SUM, base, shifted(index, isScaled ? Math.log2(bytes) : 0));
  }
  return address === undefined ? undefined : { name: `${direction}R${width}`, address, bytes };
}

export const meaning: Partial<MeaningRules> = {
  commutes: (opcode) => COMMUTATIVE.test(opcode),
  formula,
  // Semantics take addresses to be 64 bits wide, and bytes to be in little-endian order.
  semantics: ({ target }) => (/_be|_32/.test(target.subtarget.architecture) ? undefined : semantics),
  transfer,
  isHint: (instr) =>
    /^(NOP$|PRFU?M)/.test(instr.opcode.name) || (instr.opcode.name === 'HINT' && instr.immediateAt(0) === 0),
  isZero: ({ name }) => name === 'wzr' || name === 'xzr',
  isWrittenWhole: ({ name }) => /^([xz]\d+|fp|lr|sp)$/.test(name),
};
