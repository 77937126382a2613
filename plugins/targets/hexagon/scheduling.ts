// Predicts the packets that llc's packetizer will make of a sequence of instructions.

import type { Instr, RegisterOperand, SchedulingRules } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { defaultRules } from 'mirpipe/target';
import { fieldOf } from './fields';

const ANY_SLOT = 0b1111;

const isSolo = ({ opcode }: Instr) => fieldOf(opcode, 'solo') === 1;

/** Whether an operand is too wide for the instruction, so that a word of the packet must extend it. */
function isExtended({ opcode, operands, isCall }: Instr): boolean {
  if (fieldOf(opcode, 'extended') === 1) return true;
  if (fieldOf(opcode, 'extendable') === 0 || isCall) return false;
  const operand = operands[fieldOf(opcode, 'extendableOperand')];
  if (!operand || operand.kind === 'block' || operand.kind === 'register') return false;
  if (operand.kind !== 'immediate') return true;
  const range = 2 ** fieldOf(opcode, 'extentBits');
  const value = (Number(operand.value) | 0) + (fieldOf(opcode, 'extentSigned') === 1 ? range / 2 : 0);
  return value < 0 || value >= range;
}

/** The operand that a store could take from its own packet, as `.new`. */
function newValueOf({ opcode, operands }: Instr): RegisterOperand | undefined {
  const stored = fieldOf(opcode, 'mayStoreNewValue') === 1 ? operands[opcode.operands.length - 1] : undefined;
  return stored?.kind === 'register' ? stored : undefined;
}

function canShareAPacket(def: RegisterOperand, use: RegisterOperand): boolean {
  const { instr } = use;
  // A call or return acts once the rest of its packet is done.
  if (use.isImplicit) return instr.has(Trait.call | Trait.return);
  if (def.isImplicit || def.reg !== use.reg) return false;
  const { instrs, tables } = instr.fn.target;
  if (!use.reg.isVirtual && tables.regClass('predregs').contains(use.reg)) return instrs.isPredicated(instr);
  return use === newValueOf(instr) && def.index === 0 && !instrs.isPredicated(def.instr);
}

/** A new-value store, or an operation on memory, must be the only store of its packet. */
function storesAlone(store: Instr, group: readonly Instr[]): boolean {
  const value = newValueOf(store);
  if (!value) return store.mayLoad;
  const position = group.indexOf(store);
  return group.some((other, at) => (position < 0 || at < position) && other.writes(value.reg));
}

export const scheduling: Partial<SchedulingRules> = {
  isEnabled: true,
  // The frame's instructions list all that they touch, and unwind directives are only added later.
  isBoundary: (instr) => isSolo(instr) || (instr.hasSideEffects && !instr.opcode.name.startsWith('J2_loop')),
  // Two instructions can share a word if they keep to r0 to r7 and r16 to r23.
  lengthensCode: ({ encoding }) => (encoding & 8) !== 0,
  issueWidth: ({ subtarget }) => (subtarget.has('tinycore') ? 3 : 4),
  slots(instr) {
    const [units] = defaultRules.scheduling.slots(instr);
    return isExtended(instr) ? [units & ANY_SLOT, ANY_SLOT] : [units & ANY_SLOT];
  },
  latency(def, use) {
    if (canShareAPacket(def, use)) return 0;
    if (def.isImplicit || use.isImplicit) return 1;
    // The itineraries count the core's cycles, and a thread gets every other one.
    return Math.ceil(defaultRules.scheduling.latency(def, use) / 2);
  },
  canJoin(instr, group) {
    if (isSolo(instr)) return false;
    const store = instr.mayStore ? group.find((other) => other.mayStore) : undefined;
    return !store || !(storesAlone(instr, group) || storesAlone(store, group));
  },
};
