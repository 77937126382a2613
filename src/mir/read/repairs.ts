// llc prints a few things that it cannot read back. The reader takes each and the writer gives a
// form that llc accepts, even in a function that no pass changed. docs/mir.md lists them.

import { type Opcode, Trait } from '../../target/opcode';
import type { PhysicalRegister } from '../../target/registers';
import type { MachineFunction } from '../function';
import { defOf, type Operand, RegisterFlag, useOf } from '../operand';

const BARE_GLOBAL = /(?<=\bvalue:\s*')(ptr(?: addrspace\(\d+\))?) (@(?:[-\w$.]+|"[^"\n]*"))(?=')/g;
const ZERO_VECTOR = /(?<=\bvalue:\s*')<(\d{1,3}) x (\w+)> zeroinitializer(?=')/g;
const SCAVENGING_SLOT = /^[ \t]*scavengeFI:\s*'%(fixed-)?stack\.(\d+)'.*\r?\n/m;

export function repairHeader(fn: MachineFunction): void {
  const { header, version } = fn;
  const constants = header.text('constants');
  if (constants.includes('@'))
    header.setText('constants', constants.replace(BARE_GLOBAL, '$1 getelementptr (i8, $1 $2, i32 0)'));
  // LLVM 19 reads a vector of zeros only element by element.
  if (constants.includes('zeroinitializer') && Number.parseInt(fn.target.tables.data.llvm, 10) < 22) {
    const spellOut = (_: string, count: string, type: string) =>
      `<${count} x ${type}> <${Array(Number(count)).fill(`${type} zeroinitializer`).join(', ')}>`;
    header.setText('constants', header.text('constants').replace(ZERO_VECTOR, spellOut));
  }
  const info = header.text('machineFunctionInfo');
  if (info.includes('scavengeFI') && fn.frame.isLaidOut) {
    // The slot serves `prologepilog` alone. llc reads its number as a position in the list of objects.
    const dropDangling = (line: string, isFixed: string | undefined, position: string) =>
      Number(position) < header.ids(isFixed ? 'fixedStack' : 'stack').length ? line : '';
    header.setText('machineFunctionInfo', info.replace(SCAVENGING_SLOT, dropDangling));
  }
  if (fn.version !== version) fn.isRepaired = true;
}

export function repairInstrs(fn: MachineFunction): void {
  const { repair } = fn.target.instrs;
  if (!repair) return;
  const { version } = fn;
  for (const block of fn.blocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      repair(instr);
      for (let index = 0; index < instr.bundled.length; index++) repair(instr.bundled[index]);
    }
  }
  if (fn.version !== version) fn.isRepaired = true;
}

/** The implicit operands that the opcode has and the instruction lacks. llc insists on all of them. */
export function missingImplicitOperands(opcode: Opcode, operands: readonly Operand[]): Operand[] {
  if (opcode.traits & (Trait.call | Trait.variadic)) return [];
  const lacks = (isDef: boolean) => (reg: PhysicalRegister) =>
    !operands.some(
      (operand) => operand.kind === 'register' && operand.reg === reg && operand.isDef === isDef,
    );
  return [
    ...opcode.implicitDefs.filter(lacks(true)).map((reg) => defOf(reg, RegisterFlag.implicit)),
    ...opcode.implicitUses.filter(lacks(false)).map((reg) => useOf(reg, RegisterFlag.implicit)),
  ];
}

/** A tail call that was lowered by changing its opcode to a jump's keeps the operands of a call. */
export function isLoweredTailCall(opcode: Opcode, target: Operand): boolean {
  return (
    (opcode.traits & Trait.branch) !== 0 && (target.kind === 'global' || target.kind === 'external-symbol')
  );
}
