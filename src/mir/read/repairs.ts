// llc prints a few things that it cannot read back. The reader takes each and the writer gives a
// form that llc accepts, even in a function that no pass changed.

import type { Instr } from '../../machine/instr';
import { defOf, type Operand, RegisterFlag, useOf, valueOperand } from '../../machine/operand';
import { type Opcode, Trait } from '../../machine/target/opcode';
import type { PhysicalRegister } from '../../machine/target/registers';
import type { TextFunction } from '../origin';

const BARE_GLOBAL = /(?<=\bvalue:\s*')(ptr(?: addrspace\(\d+\))?) (@(?:[-\w$.]+|"[^"\n]*"))(?=')/g;
const ZERO_VECTOR = /(?<=\bvalue:\s*')<(\d{1,3}) x (\w+)> zeroinitializer(?=')/g;
const SCAVENGING_SLOT = /^[ \t]*scavengeFI:\s*'%(fixed-)?stack\.(\d+)'.*\r?\n/m;

/** A name with no quotes, up to the next key. It cannot hold a colon. */
const BARE_NAME = /(?<=, (?:name|callee): )[\w^.,\t -]+?(?=,\s+[\w-]+: | \})/g;
const CFA_OFFSET = /^((?:def_cfa_offset|adjust_cfa_offset|def_cfa \S+) )(-?\d+)$/;
const LARGEST_OFFSET = 2 ** 31 - 1;
/** Enough for a frame of 512 GiB. */
const MOST_STEPS = 256;

/** llc puts no quotes around a name with a comma or a tab, though within braces a comma ends it. */
export function quoteNames({ origin: { header } }: TextFunction): void {
  const quote = (name: string) => (/[,\t]/.test(name) ? `'${name}'` : name);
  for (const key of ['stack', 'calledGlobals'])
    header.setText(key, header.text(key).replace(BARE_NAME, quote));
}

/** llc reads CFI offsets of 32 bits, so a larger frame is described in steps. All are at one address. */
export function splitWideOffsets(fn: TextFunction): void {
  for (const instr of fn.instrs) {
    const [directive] = instr.operands;
    const [, start, digits] = (directive?.kind === 'cfi' && CFA_OFFSET.exec(directive.value)) || [];
    const offset = Number(digits ?? 0);
    const steps = Math.ceil(Math.abs(offset) / LARGEST_OFFSET) - 1;
    if (offset === (offset | 0) || steps > MOST_STEPS) continue;
    const step = Math.sign(offset) * LARGEST_OFFSET;
    instr.setOperand(0, valueOperand('cfi', start + (offset - steps * step)));
    for (let count = 0; count < steps; count++) {
      const adjustment = instr.clone();
      adjustment.setOperand(0, valueOperand('cfi', `adjust_cfa_offset ${step}`));
      instr.block.insert(adjustment, instr.next);
    }
  }
}

export function repairHeader(fn: TextFunction): void {
  const { header } = fn.origin;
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
}

export function repairInstrs(fn: TextFunction): void {
  const { repair } = fn.target.instrs;
  if (!repair) return;
  const { version } = fn;
  for (const block of fn.blocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      repair(instr);
      for (let index = 0; index < instr.bundled.length; index++) repair(instr.bundled[index]);
    }
  }
  if (fn.version !== version) fn.origin.isRepaired = true;
}

/** The implicit operands that the opcode has and the instruction lacks. llc insists on all of them. */
export function missingImplicitOperands(opcode: Opcode, operands: readonly Operand[]): Operand[] {
  const { traits, implicitDefs, implicitUses } = opcode;
  if (traits & (Trait.call | Trait.variadic) || implicitDefs.length + implicitUses.length === 0) return [];
  const lacks = (isDef: boolean) => (reg: PhysicalRegister) =>
    !operands.some(
      (operand) => operand.kind === 'register' && operand.reg === reg && operand.isDef === isDef,
    );
  return [
    ...implicitDefs.filter(lacks(true)).map((reg) => defOf(reg, RegisterFlag.implicit)),
    ...implicitUses.filter(lacks(false)).map((reg) => useOf(reg, RegisterFlag.implicit)),
  ];
}

/**
 * Where llc changes an instruction's opcode, as for x87 code and lowered tail calls, it keeps the old
 * one's implicit operands. In a function that a person wrote, any other gap is left to be reported.
 */
export function completeOperands({ origin }: TextFunction, instr: Instr): void {
  const { opcode, operands } = instr;
  const kind = operands[0]?.kind;
  const isTailCall = opcode.traits & Trait.branch && (kind === 'global' || kind === 'external-symbol');
  // With no end marker, the line may have been cut off.
  if (!isTailCall && !(origin.document.hasFullHeader && origin.document.hasEndMarker)) return;
  instr.spliceOperands(operands.length, 0, ...missingImplicitOperands(opcode, operands));
  origin.isRepaired = true;
}
