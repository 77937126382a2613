import { defOf, type Instr, type InstrRules, type PhysicalRegister } from 'mirpipe';
import { RegisterFlag, Trait } from 'mirpipe/codegen';
import { defaultRules } from 'mirpipe/target';
import { isPredicated } from './conditions';

/** The bits of the target flags that are set for floating-point and vector instructions. */
const DOMAIN = 15n << 15n;

function hasLowLatency({ opcode, fn }: Instr): boolean {
  const cycle = fn.target.tables.resultCycle(opcode, fn.target.subtarget.cpu || 'generic');
  return (opcode.targetFlags & DOMAIN) === 0n && cycle !== undefined && cycle <= 2;
}

function isReadAfter(instr: Instr, flags: PhysicalRegister): boolean {
  const head = instr.bundleHead ?? instr;
  const members = head.bundled.slice(head.bundled.indexOf(instr) + 1);
  const touches = (other: Instr) => !other.isDebug && (other.reads(flags) || other.writes(flags));
  let next = members.find(touches) ?? head.next;
  while (next && !touches(next)) next = next.next;
  return next ? next.reads(flags) : head.block.successors.some((block) => block.hasLiveIn(flags));
}

/** llc insists that arithmetic with carry defines the flags, yet prints no such operand if it leaves them alone. */
function repair(instr: Instr): void {
  const { implicitDefs, operands } = instr.opcode;
  if (implicitDefs.length !== 1 || !operands.at(-1)?.isOptionalDef || instr.writes(implicitDefs[0])) return;
  const [flags] = implicitDefs;
  // Thumb2 code shrinks to forms that do set the flags, wherever these seem to be dead.
  if (instr.opcode.name.startsWith('t2') && isReadAfter(instr, flags)) {
    throw instr.fn.error(
      `llc reads ${instr.opcode.name} only as a definition of ${flags}, which is live across it`,
      instr,
    );
  }
  instr.spliceOperands(instr.operands.length, 0, defOf(flags, RegisterFlag.implicit));
}

export const instrs: Partial<InstrRules> = {
  isPredicated,
  // A position-independent load carries a label, which its constant refers to.
  canDuplicate: (instr) =>
    !instr.opcode.name.endsWith('LDRpci_pic') && defaultRules.instrs.canDuplicate(instr),
  hasLowLatency,
  // Thumb1 has no `tbb`, so llc scales the entry of a compact table with a shift, which sets the flags.
  scratchRegisters: ({ opcode, fn }) =>
    opcode.name === 'tBR_JTr' ? [fn.target.tables.register('cpsr')] : [],
  repair,
  asMove(instr) {
    // A predicated move may leave its destination as it was.
    if (!(instr.opcode.traits & Trait.moveRegister) || isPredicated(instr)) return undefined;
    const source = instr.registerAt(1);
    if (instr.opcode.name === 'VORRq' && instr.registerAt(2).reg !== source.reg) return undefined;
    return { destination: instr.registerAt(0), source };
  },
};
