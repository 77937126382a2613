import type { Instr } from '../../instr';
import type { RegisterOperand } from '../../operand';
import { physicalRegisters } from '../../physical-registers';
import { Trait } from '../opcode';
import type { PhysicalRegister } from '../registers';
import type { Target } from '../target';

/** Only `isBoundary` bears on correctness. The rest is the model that a schedule is made for. */
export interface SchedulingRules {
  /** Whether the `llvm` preset runs `post-RA-sched` on this target. */
  readonly isEnabled: boolean;
  /** The classes whose registers are too scarce to rename off the critical path. */
  readonly criticalPathClasses: readonly string[];
  /** Whether nothing may move across the instruction. Calls, branches, labels and bundles need no rule. */
  isBoundary(instr: Instr): boolean;
  /** Whether naming the register rules out an instruction's shortest encoding. Such a one is taken last. */
  lengthensCode(reg: PhysicalRegister): boolean;
  issueWidth(target: Target): number;
  /** For each issue slot that the instruction takes, the units that could serve, as bits; 0 for any. */
  slots(instr: Instr): readonly number[];
  /** The cycles from the start of a definition to the start of a use. With 0, they can start together. */
  latency(def: RegisterOperand, use: RegisterOperand): number;
  /** Whether the instruction can start along with these, given that there are slots for all. */
  canJoin(instr: Instr, group: readonly Instr[]): boolean;
}

/** What LLVM assumes of a CPU that does not say. */
const LOAD_LATENCY = 4;

const cpuOf = ({ subtarget }: Target) => subtarget.cpu || 'generic';

function itineraryOf({ opcode, fn: { target } }: Instr) {
  return target.tables.itinerary(opcode, cpuOf(target));
}

/** Reserved registers hold the machine's state, which not every instruction that depends on it lists. */
function changesState({ operands, fn }: Instr): boolean {
  return operands.some(
    (def) =>
      def.kind === 'register' &&
      def.isDef &&
      !def.reg.isVirtual &&
      !def.reg.isNone &&
      !def.reg.isConstant &&
      fn.get(physicalRegisters).isReserved(def.reg),
  );
}

function latency(def: RegisterOperand, use: RegisterOperand): number {
  const { instr } = def;
  const written = itineraryOf(instr)?.operands[def.index];
  if (!written) {
    const { target } = instr.fn;
    return target.tables.latency(instr.opcode, cpuOf(target)) ?? (instr.mayLoad ? LOAD_LATENCY : 1);
  }
  const read = itineraryOf(use.instr)?.operands[use.index];
  if (!read) return written.cycle;
  const isForwarded = written.bypass !== 0 && written.bypass === read.bypass;
  return Math.max(1, written.cycle - read.cycle + 1 - Number(isForwarded));
}

export const tableSchedulingRules: SchedulingRules = {
  isEnabled: false,
  criticalPathClasses: [],
  isBoundary: (instr) =>
    instr.has(Trait.sideEffects | Trait.convergent) ||
    instr.flags.some((flag) => flag === 'frame-setup' || flag === 'frame-destroy') ||
    changesState(instr),
  lengthensCode: () => false,
  issueWidth: (target) => target.tables.issueWidth(cpuOf(target)),
  slots: (instr) => [itineraryOf(instr)?.units ?? 0],
  latency,
  canJoin: () => true,
};
