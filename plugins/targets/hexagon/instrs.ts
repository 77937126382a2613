import { type AccessRange, disjointRanges, type Instr, type InstrRules, type SinkingRules } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { AddressMode, fieldOf } from './fields';

const VECTOR_ACCESS = 5;

const isPredicated = (instr: Instr) => fieldOf(instr.opcode, 'predicated') === 1;

export function rangeOf(instr: Instr): AccessRange | undefined {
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
  return { base, offset: mode === AddressMode.postIncrement ? 0 : offset, size };
}

/** An address, or a number beyond 16 bits, takes a second word in the packet. */
function isExtendedConstant({ opcode, operands: [, value] }: Instr): boolean {
  if (opcode.name !== 'A2_tfrsi') return false;
  return (
    value.kind === 'global' || (value.kind === 'immediate' && (value.value < -0x8000 || value.value > 0x7fff))
  );
}

/** A trap is a misaligned load, whose memory operand crashes llc's reader. A load with none is as strictly ordered. */
function repair(instr: Instr): void {
  if (
    instr.opcode.name === 'PS_loadrdabs' &&
    instr.memoryOperands.some(({ addressKind }) => addressKind === 'custom')
  )
    instr.update({ memoryOperands: [] });
}

export const instrs: Partial<InstrRules> = {
  repair,
  isPredicated,
  areAccessesDisjoint: disjointRanges(rangeOf),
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
