import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';

/** What an instruction may do besides reading and writing the registers that it names, as bits. */
export enum Effect {
  load = 1 << 0,
  store = 1 << 1,
  /** A volatile, atomic or undescribed access, which keeps its order among other accesses. */
  orderedAccess = 1 << 2,
  call = 1 << 3,
  /** It is a terminator. */
  control = 1 << 4,
  /** Side effects that the target does not describe. */
  unmodeled = 1 << 5,
  floatException = 1 << 6,
  /** It depends on which threads run it together. */
  convergent = 1 << 7,
  /** Its place is its meaning: it is a PHI, a label, a directive or a debug instruction. */
  position = 1 << 8,
  /** Its operands do not tell all: it is inline assembly or a bundle, or it has a register mask and is no call. */
  opaque = 1 << 9,
  /** It uses registers that no operand names, as x87 code does once its stack is allocated. */
  hiddenState = 1 << 10,
  /** It makes the processor order accesses. Some targets' tables call that only a side effect. */
  fence = 1 << 11,

  /** Those that keep their order among themselves, and with every load and store. */
  ordered = orderedAccess | call | control | unmodeled | floatException | convergent,
  any = (1 << 12) - 1,
}

/** Whether the instruction, or a member of its bundle, may have any of these `Effect` bits. */
export function hasEffect(instr: Instr, effects: number): boolean {
  const traits =
    (effects & Effect.load && Trait.load) |
    (effects & Effect.store && Trait.store) |
    (effects & Effect.call && Trait.call) |
    (effects & Effect.control && Trait.terminator) |
    (effects & Effect.unmodeled && Trait.sideEffects) |
    (effects & Effect.position && Trait.phi | Trait.position | Trait.debug) |
    (effects & Effect.opaque && Trait.inlineAsm);
  if (instr.has(traits)) return true;
  if (effects & Effect.orderedAccess && instr.hasOrderedAccess) return true;
  if (effects & Effect.fence && instr.hasSideEffects && /FENCE|_barrier$/.test(instr.opcode.name))
    return true;
  if (effects & Effect.floatException && instr.mayRaiseFloatException) return true;
  if (effects & Effect.convergent && instr.isConvergent) return true;
  if (effects & Effect.position && instr.opcode.name === 'JUMP_TABLE_DEBUG_INFO') return true;
  if (effects & Effect.opaque && (instr.bundled.length > 0 || (!instr.isCall && hasRegisterMask(instr))))
    return true;
  return (effects & Effect.hiddenState) !== 0 && instr.fn.target.meaning.hasHiddenState(instr);
}

/** Whether all that the instruction does is to set its results, from its operands and perhaps from memory. */
export function onlyComputes(instr: Instr): boolean {
  return !hasEffect(instr, Effect.any & ~Effect.load);
}

function hasRegisterMask({ operands }: Instr): boolean {
  for (let index = 0; index < operands.length; index++)
    if (operands[index].kind === 'register-mask') return true;
  return false;
}
