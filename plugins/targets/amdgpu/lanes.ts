import type { Instr, LaneRules, Operand } from 'mirpipe';
import { MemoryFlag } from 'mirpipe/codegen';
import { isKind, Kind } from './kinds';

/** Messages, traps and barriers act for the whole wave. A single lane's value is undefined if none is active. */
const WAVE_WIDE =
  /^(S_(SENDMSG|TRAP|WAIT_EVENT|SETHALT|SETKILL|BARRIER)|DS_(ORDERED_COUNT|GWS_)|V_(READFIRST|READ|WRITE)LANE_|SI_(SPILL_S32_TO_VGPR|RESTORE_S32_FROM_VGPR|EARLY_TERMINATE|KILL_))/;
const WAIT = /^S_WAIT(CNT(?!_DEPCTR)|_(LOAD|STORE|SAMPLE|BVH|EXP|DS|KM)CNT|_IDLE)/;
const HARMLESS_STATEMENT = /^(v_(?!(readfirst|read|write)lane)|s_nop\b)/i;

function statementsOf({ operands: [template] }: Instr): string[] {
  if (template.kind !== 'external-symbol') return [];
  return template.value
    .replace(/^&?"|"$/g, '')
    .split(/\\0A/i)
    .map((line) => line.replace(/;.*/, '').replaceAll('\\09', ' ').trim())
    .filter(Boolean);
}

function actsWithNoLane(instr: Instr): boolean {
  const { name, implicitDefs } = instr.opcode;
  if (name === 'INLINEASM')
    return !statementsOf(instr).every((statement) => HARMLESS_STATEMENT.test(statement));
  if (instr.isCall || instr.isReturn || isKind(instr, Kind.export) || WAVE_WIDE.test(name)) return true;
  // The mask does not stop a scalar access, and the branch may be what guards its address.
  if (isKind(instr, Kind.scalarMemory) && (instr.mayStore || (instr.mayLoad && mayFault(instr)))) return true;
  if (mayTurnLanesOn(instr)) return true;
  // The mode register sets how every lane rounds.
  return implicitDefs.some((reg) => reg.name === 'mode') || instr.bundled.some(actsWithNoLane);
}

/** Whether it may write anything but zero to a lane mask that is zero. */
function mayTurnLanesOn(instr: Instr): boolean {
  const { name } = instr.opcode;
  const isMask = (operand: Operand | undefined) =>
    operand?.kind === 'register' && !operand.reg.isVirtual && operand.reg.name.startsWith('exec');
  // The members of a bundle answer for themselves.
  if (name === 'BUNDLE' || !instr.defs.some(isMask) || /^(V_CMPS?X_|S_AND(N1)?_SAVEEXEC_)/.test(name))
    return false;
  const [, first, second] = instr.operands;
  if (/^S_AND_B/.test(name)) return !isMask(first) && !isMask(second);
  if (/^S_(ANDN2|WQM)_B/.test(name)) return !isMask(first);
  return !(/^S_MOV_B/.test(name) && instr.immediateAt(1) === 0);
}

function mayFault({ memoryOperands }: Instr): boolean {
  return (
    memoryOperands.length === 0 || memoryOperands.some(({ flags }) => !(flags & MemoryFlag.dereferenceable))
  );
}

export const lanes: Partial<LaneRules> = {
  hasLaneMask: true,
  isSkipBranch: ({ opcode }) => opcode.name === 'S_CBRANCH_EXECZ',
  actsWithNoLane,
  waitsForMemory: ({ opcode }) => WAIT.test(opcode.name),
  inlineAsmLength: (instr) => statementsOf(instr).length,
};
