import { type Instr, type InstrRules, isSameOperand, type Operand, type SinkingRules, Trait } from 'mirpipe';
import { AddressMode, fieldOf } from './fields';

const VECTOR_ACCESS = 5;

/** The bytes from `start` up to `end` past a base register. */
interface Access {
  readonly base: Operand;
  readonly start: number;
  readonly end: number;
}

const isPredicated = (instr: Instr) => fieldOf(instr.opcode, 'predicated') === 1;

function accessOf(instr: Instr): Access | undefined {
  const { opcode, operands } = instr;
  const mode = fieldOf(opcode, 'addressMode');
  const sizeCode = fieldOf(opcode, 'accessSize');
  if ((mode !== AddressMode.baseAndOffset && mode !== AddressMode.postIncrement) || sizeCode === 0)
    return undefined;
  // The address follows the results and the predicate.
  const index = opcode.defCount + Number(isPredicated(instr));
  const base = operands[index];
  const offset = instr.immediateAt(index + 1);
  if (base?.kind !== 'register' || offset === undefined) return undefined;
  const size =
    sizeCode === VECTOR_ACCESS ? instr.fn.target.tables.regClass('hvxvr').spillSize : 2 ** (sizeCode - 1);
  const start = mode === AddressMode.postIncrement ? 0 : offset;
  return { base, start, end: start + size };
}

function areAccessesDisjoint(first: Instr, second: Instr): boolean {
  if ([first, second].some((instr) => instr.hasSideEffects || instr.hasOrderedAccess)) return false;
  const [one, other] = [accessOf(first), accessOf(second)];
  if (!one || !other || !isSameOperand(one.base, other.base)) return false;
  return one.end <= other.start || other.end <= one.start;
}

/** An address, or a number beyond 16 bits, takes a second word in the packet. */
function isExtendedConstant({ opcode, operands: [, value] }: Instr): boolean {
  if (opcode.name !== 'A2_tfrsi') return false;
  return (
    value.kind === 'global' || (value.kind === 'immediate' && (value.value < -0x8000 || value.value > 0x7fff))
  );
}

export const instrs: Partial<InstrRules> = {
  isPredicated,
  areAccessesDisjoint,
  hasLowLatency: ({ opcode, fn: { target } }) =>
    (target.tables.resultCycle(opcode, target.subtarget.cpu) ?? 2) <= 1,
  isAsCheapAsMove: (instr) =>
    instr.has(Trait.cheap) && !(isExtendedConstant(instr) && instr.fn.optimizesForSize),
};

export const sinking: Partial<SinkingRules> = {
  // Floating-point instructions set the exception flags in `usr`, though they list it only as a use.
  prefersToStay: (instr) =>
    fieldOf(instr.opcode, 'float') === 1 && instr.reads(instr.fn.target.tables.register('usr')),
};
