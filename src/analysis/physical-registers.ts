import { defineAnalysis } from '../mir/analysis';
import type { MachineFunction } from '../mir/function';
import { BitSet } from '../support/bit-set';
import type { PhysicalRegister, RegisterClass } from '../target/registers';

/** What a function may do with each physical register. */
export class PhysicalRegisters {
  private readonly reserved: BitSet;
  private readonly reservedTest: ((reg: PhysicalRegister) => boolean) | undefined;
  private readonly constants = new Map<PhysicalRegister, boolean>();
  private writtenUnits: BitSet | undefined = undefined;

  /** @internal */
  constructor(private readonly fn: MachineFunction) {
    const { tables, registers } = fn.target;
    this.reserved = new BitSet(tables.registerCount);
    for (const reg of registers.reserved(fn)) this.reserved.add(reg.id);
    this.reservedTest = registers.reservedTest(fn);
  }

  isReserved(reg: PhysicalRegister): boolean {
    return this.reserved.has(reg.id) || this.reservedTest?.(reg) === true;
  }

  isAllocatable(reg: PhysicalRegister): boolean {
    return reg.isInAllocatableClass && !this.isReserved(reg);
  }

  /** The members of a class that the allocator may use, in its order. */
  allocatable(regClass: RegisterClass): PhysicalRegister[] {
    return regClass.allocationOrder.filter((reg) => !this.isReserved(reg));
  }

  /** Whether the register has one value throughout: it is hard-wired, or nothing writes or will allocate it. */
  isConstant(reg: PhysicalRegister): boolean {
    if (reg.isConstant) return true;
    if (this.isAllocatable(reg)) return false;
    let isConstant = this.constants.get(reg);
    if (isConstant === undefined) {
      isConstant = !reg.aliases.some((alias) => this.isAllocatable(alias)) && !this.isWritten(reg);
      this.constants.set(reg, isConstant);
    }
    return isConstant;
  }

  private isWritten(reg: PhysicalRegister): boolean {
    this.writtenUnits ??= writtenUnits(this.fn);
    return reg.units.some((unit) => this.writtenUnits?.has(unit));
  }
}

function writtenUnits(fn: MachineFunction): BitSet {
  const written = new Set<PhysicalRegister>();
  for (const block of fn.blocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      for (let index = 0; index < instr.operands.length; index++) {
        const operand = instr.operands[index];
        if (operand.kind === 'register' && operand.isDef && !operand.reg.isVirtual) written.add(operand.reg);
      }
      if (instr.bundled.length === 0) continue;
      for (const member of instr.bundled)
        for (const { reg } of member.defs) if (!reg.isVirtual) written.add(reg);
    }
  }
  return new BitSet(
    fn.target.tables.unitCount,
    [...written].flatMap((reg) => reg.units),
  );
}

/** Outlives edits: no pass reserves a register, or starts to write one that is reserved and unwritten. */
export const physicalRegisters = defineAnalysis<PhysicalRegisters>({
  name: 'physical-registers',
  dependsOn: 'nothing',
  compute: (fn) => new PhysicalRegisters(fn),
});
