import { BitSet } from '../support/bit-set';
import { defineAnalysis } from './analysis';
import type { Block } from './block';
import type { MachineFunction } from './function';
import { globalRegisters } from './global-registers';
import type { Instr } from './instr';
import type { PhysicalRegister, RegisterClass } from './target/registers';

/** What a function may do with each physical register. */
export class PhysicalRegisters {
  private reserved: BitSet | undefined = undefined;
  private reservedTest: ((reg: PhysicalRegister) => boolean) | undefined = undefined;
  private readonly tested = new Set<PhysicalRegister>();
  private readonly constants = new Map<PhysicalRegister, boolean>();
  /** The registers that the function writes, once all of it has been searched. */
  private allWritten: PhysicalRegister[] | undefined = undefined;
  private mayWriteGlobals: boolean | undefined = undefined;

  /** @internal */
  constructor(private readonly fn: MachineFunction) {}

  isReserved(reg: PhysicalRegister): boolean {
    if (this.reserved === undefined) {
      const { tables, registers } = this.fn.target;
      const reserved = new BitSet(tables.registerCount);
      for (const id of this.fn.part('reserved') ?? []) reserved.add(id);
      for (const { id } of registers.reserved(this.fn)) reserved.add(id);
      this.reserved = reserved;
      this.reservedTest = registers.reservedTest(this.fn);
    }
    if (this.reservedTest && !this.tested.has(reg)) {
      this.tested.add(reg);
      if (this.reservedTest(reg)) this.reserved.add(reg.id);
    }
    return this.reserved.has(reg.id);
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
    if (!this.isConstantBetweenCalls(reg)) return false;
    const globals = this.fn.get(globalRegisters);
    if (!globals.some((global) => global.overlaps(reg))) return true;
    this.mayWriteGlobals ??= this.fn.blocks.some(({ instrs }) =>
      instrs.some(({ hiddenDefs }) => hiddenDefs.some((def) => globals.includes(def))),
    );
    return !this.mayWriteGlobals;
  }

  /** Whether nothing changes the register, unless it is among an instruction's `hiddenDefs`. */
  isConstantBetweenCalls(reg: PhysicalRegister): boolean {
    if (reg.isConstant) return true;
    if (this.isAllocatable(reg)) return false;
    let isConstant = this.constants.get(reg);
    if (isConstant === undefined) {
      isConstant = !reg.aliases.some((alias) => this.isAllocatable(alias)) && !this.isWritten(reg);
      this.constants.set(reg, isConstant);
    }
    return isConstant;
  }

  /** The search stops at the first write, which for the flags or the stack pointer is near the start. */
  private isWritten(reg: PhysicalRegister): boolean {
    if (this.allWritten) return this.allWritten.some((other) => other.overlaps(reg));
    const written: PhysicalRegister[] = [];
    for (let block: Block | undefined = this.fn.entry; block; block = block.next) {
      for (let instr = block.first; instr; instr = instr.next)
        if (noteWrites(instr, written, reg)) return true;
    }
    this.allWritten = written;
    return false;
  }
}

/** Adds to `written`. Returns whether the instruction is the first to write part of `wanted`. */
function noteWrites(
  { operands, bundled }: Instr,
  written: PhysicalRegister[],
  wanted: PhysicalRegister,
): boolean {
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    if (
      operand.kind !== 'register' ||
      operand.reg.isVirtual ||
      !operand.isDef ||
      written.includes(operand.reg)
    )
      continue;
    if (operand.reg.overlaps(wanted)) return true;
    written.push(operand.reg);
  }
  for (let index = 0; index < bundled.length; index++)
    if (noteWrites(bundled[index], written, wanted)) return true;
  return false;
}

/** Outlives edits: no pass reserves a register, or starts to write one that is reserved and unwritten. */
export const physicalRegisters = defineAnalysis<PhysicalRegisters>({
  name: 'physical-registers',
  dependsOn: 'nothing',
  compute: (fn) => new PhysicalRegisters(fn),
});
