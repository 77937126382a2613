import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import type { PhysicalRegister } from '../machine/target/registers';
import { isLifetimeMarker, membersOf } from './roles';
import { directiveOf, Unwinding } from './unwinding';

/** What one pass over a function tells. */
export class Summary {
  instrCount = 0;
  hasPrologue = false;
  /** Each physical register that is written, and whether any such value may be read. */
  readonly written = new Map<PhysicalRegister, boolean>();
  readonly named = new Set<PhysicalRegister>();
  /** Those that the allocator has given a value. */
  readonly allocated = new Set<PhysicalRegister>();
  /** Those that a `COPY` sets, as it does a global register variable. */
  readonly assigned = new Set<PhysicalRegister>();
  readonly directives: Instr[] = [];
  readonly lifetimeMarkers: Instr[] = [];
  readonly branchTargets: Instr[] = [];
  readonly earlyClobbers: Instr[] = [];
  readonly labelled: Instr[] = [];
  readonly widenings: Instr[] = [];
  readonly unwinding: Unwinding | undefined;

  constructor(readonly fn: MachineFunction) {
    const { checking } = fn.target;
    for (const block of fn.blocks) {
      for (let instr = block.first; instr; instr = instr.next) {
        if (instr.isDebug) continue;
        this.instrCount++;
        this.hasPrologue ||= instr.flags.includes('frame-setup');
        if (instr.has(Trait.position) && directiveOf(instr) !== undefined) this.directives.push(instr);
        else if (isLifetimeMarker(instr)) this.lifetimeMarkers.push(instr);
        else if (checking.isBranchTarget(instr)) this.branchTargets.push(instr);
        else if (instr.opcode.name === 'SUBREG_TO_REG') this.widenings.push(instr);
        if (instr.isLabelled) this.labelled.push(instr);
        if (instr.bundled.length === 0) this.addRegisters(instr);
        else for (const member of membersOf(instr)) this.addRegisters(member);
      }
    }
    this.unwinding = this.directives.length > 0 ? new Unwinding(fn, this.directives) : undefined;
  }

  private addRegisters(instr: Instr): void {
    const { operands, opcode } = instr;
    const { written } = this;
    for (let at = 0; at < opcode.implicitDefs.length; at++)
      if (!written.has(opcode.implicitDefs[at])) written.set(opcode.implicitDefs[at], false);
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== 'register' || operand.reg.isVirtual) continue;
      this.named.add(operand.reg);
      if (!operand.isDef) continue;
      if (instr.isCopy && instr.flags.length === 0) this.assigned.add(operand.reg);
      if (operand.isRenamable) this.allocated.add(operand.reg);
      if (operand.isEarlyClobber || opcode.operands[at]?.isEarlyClobber) this.earlyClobbers.push(instr);
      if (!written.get(operand.reg)) written.set(operand.reg, !operand.isDead || !operand.isImplicit);
    }
  }
}
