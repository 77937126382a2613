import type { Instr, PhysicalRegister, RegisterOperand } from 'mirpipe';
import { hasOtherEffects, physicalOf } from 'mirpipe/codegen';
import type { CopyContext } from './definition';

/** An instruction that only gives one register the value of another, which it does not overlap. */
export interface PlainCopy {
  readonly instr: Instr;
  readonly destination: RegisterOperand;
  readonly source: RegisterOperand;
  readonly to: PhysicalRegister;
  readonly from: PhysicalRegister;
}

export function countsAsCopy(instr: Instr, { options }: CopyContext): boolean {
  return instr.isCopy || (options.useTargetMoves && instr.asCopy() !== undefined);
}

export function asPlainCopy(instr: Instr, { options }: CopyContext): PlainCopy | undefined {
  const ends = instr.isCopy || options.useTargetMoves ? instr.asCopy() : undefined;
  if (!ends) return undefined;
  const { destination, source } = ends;
  const to = physicalOf(destination);
  const from = physicalOf(source);
  if (to.isNone || from.isNone || to.overlaps(from) || hasOtherEffects(instr, to)) return undefined;
  return { instr, destination, source, to, from };
}
