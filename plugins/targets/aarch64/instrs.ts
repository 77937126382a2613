import {
  type Block,
  type Copy,
  disjointRanges,
  type Instr,
  type InstrRules,
  type SinkingRules,
} from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { rangeOf } from './accesses';
import { isCheapConstant } from './immediates';

/** A move is an `ORR` with the zero register. */
function asMove(instr: Instr): Copy | undefined {
  const { name } = instr.opcode;
  if (name !== 'ORRWrr' && !((name === 'ORRWrs' || name === 'ORRXrs') && instr.immediateAt(3) === 0))
    return undefined;
  const { reg: zero } = instr.registerAt(1);
  if (zero.isVirtual || !zero.isConstant) return undefined;
  const destination = instr.registerAt(0);
  const { reg } = destination;
  // A 32-bit move that is known to write the whole register is there for its zero extension.
  const isExtension = reg.isVirtual
    ? destination.subReg !== undefined
    : instr.defs.some((def) => def.reg !== reg && !def.reg.isVirtual && def.reg.contains(reg));
  return isExtension && name !== 'ORRXrs' ? undefined : { destination, source: instr.registerAt(2) };
}

function isAsCheapAsMove(instr: Instr): boolean {
  switch (instr.opcode.name) {
    case 'ADDWrs':
    case 'ADDXrs':
    case 'SUBWrs':
    case 'SUBXrs':
      return instr.fn.target.subtarget.has('alu-lsl-fast') && (instr.immediateAt(3) ?? 0) <= 4;
    case 'MOVi32imm':
      return true;
    case 'MOVi64imm': {
      const constant = instr.operands[1];
      return constant.kind === 'immediate' && isCheapConstant(constant.value);
    }
    default:
      return instr.has(Trait.cheap);
  }
}

function canReplaceNullTest(load: Instr, { lastReal: test }: Block): boolean {
  const base = rangeOf(load)?.base;
  return (
    base?.kind === 'register' && /^CBN?Z[WX]$/.test(test?.opcode.name ?? '') && test?.reads(base.reg) === true
  );
}

export const instrs: Partial<InstrRules> = {
  asMove,
  isAsCheapAsMove,
  areAccessesDisjoint: disjointRanges(rangeOf),
};
export const sinking: Partial<SinkingRules> = { canReplaceNullTest };
