import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { physicalOf } from '../machine/physical-operands';
import type { Register, VirtualRegister } from '../machine/register';

/** Whether the instruction says where a source variable's value is from here on. */
export function isDebugValue(instr: Instr): boolean {
  return instr.isDebug && (instr.opcode.name === 'DBG_VALUE' || instr.opcode.name === 'DBG_VALUE_LIST');
}

/** The registers that a debug value computes its variable from. */
export function debugOperands(debugValue: Instr): RegisterOperand[] {
  return debugValue.registerOperands.filter(({ reg }) => reg.isVirtual || !reg.isNone);
}

/** Equal for debug instructions that describe the same variable in the same inlined call. */
export function debugVariable(instr: Instr): string {
  const variable = instr.operands.find((operand) => operand.kind === 'metadata')?.value;
  return `${variable} ${instr.fn.ir?.module.debugInfo.inlinedAt(instr.debugLocation)}`;
}

/** Tells the debugger that the variable's value is unavailable from here on. */
export function makeUndefined(debugValue: Instr): void {
  for (const operand of debugOperands(debugValue))
    operand.setRegister(debugValue.fn.target.tables.noRegister);
}

/** Call it before a register's definition is erased. Debug values never keep code alive: they lose their location. */
export function forgetDebugUses(reg: VirtualRegister): void {
  for (const use of reg.debugUses) makeUndefined(use.instr);
}

/** Describes the variable by the source of `copy` in place of `reg`, if that is the same value. */
export function forwardThroughCopy(debugValue: Instr, reg: Register, copy: Instr): boolean {
  const { source, destination } = copy.asCopy() ?? {};
  if (!source || destination?.reg !== reg || source.reg.isVirtual !== reg.isVirtual) return false;
  const operands = debugOperands(debugValue).filter((operand) => operand.reg === reg);
  if (destination.subReg || (source.subReg && operands.some((operand) => operand.subReg))) return false;
  for (const operand of operands) operand.setRegister(source.reg, source.subReg ?? operand.subReg);
  return true;
}

/**
 * Call it before an instruction leaves its block upwards (`previous`) or downwards (`next`). The debug
 * instructions that it will pass would find the wrong values in the registers that it writes.
 */
export function forgetValuesPassedBy(instr: Instr, direction: 'previous' | 'next'): void {
  for (let other = instr[direction]; other; ) {
    const passed = other;
    other = other[direction];
    if (!passed.isDebug || !debugOperands(passed).some(({ reg }) => instr.writes(reg))) continue;
    forget(passed);
  }
}

/** Call it once an instruction destroys a register that was dead. Debug values below may still name that. */
export function forgetValuesInDeadResults(instr: Instr): void {
  for (const reg of instr.defs.filter((def) => def.isDead).map(physicalOf)) {
    for (let other = instr.next; other && (other.isDebug || !other.writes(reg)); ) {
      const passed = other;
      other = other.next;
      if (passed.isDebug && debugOperands(passed).some((operand) => physicalOf(operand).overlaps(reg)))
        forget(passed);
    }
  }
}

function forget(debugInstr: Instr): void {
  if (isDebugValue(debugInstr)) makeUndefined(debugInstr);
  else debugInstr.erase();
}
