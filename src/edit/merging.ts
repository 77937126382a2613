// What passes that make one instruction of several have in common.

import type { Instr } from '../machine/instr';
import { MemoryOperand } from '../machine/memory-operand';
import { type Operand, RegisterFlag, type RegisterOperand } from '../machine/operand';
import { Trait } from '../machine/target/opcode';

const MEANINGFUL_FLAGS =
  RegisterFlag.def | RegisterFlag.implicit | RegisterFlag.undef | RegisterFlag.earlyClobber;
/** Flags that say what an instruction is. The rest are promises, which merging may drop. */
const DEFINING_FLAG = /^(?:frame-setup|frame-destroy|noconvergent)$/;

/** All of an instruction but which registers it names, other than those that `isNamed` picks. */
export function operationOf(
  { opcode, operands, flags, memoryOperands }: Instr,
  isNamed: (operand: RegisterOperand) => boolean,
): string {
  const defining = flags.filter((flag) => DEFINING_FLAG.test(flag));
  return [
    opcode.name,
    defining,
    operands.map((operand) => describeOperand(operand, isNamed)),
    memoryOperands.map(describeAccess),
  ].join('|');
}

export function describeOperand(operand: Operand, isNamed: (operand: RegisterOperand) => boolean): string {
  if (operand.kind === 'register') {
    const { reg, subReg, flags } = operand;
    return `${isNamed(operand) ? reg : ''} ${subReg?.name} ${flags & MEANINGFUL_FLAGS}`;
  }
  const hasName = operand.kind === 'register-mask' || operand.kind === 'sub-register';
  return `${operand.kind} ${hasName ? operand.value.name : operand.value} ${operand.offset} ${operand.targetFlags}`;
}

function describeAccess({ flags, targetFlags, atomicity, type, attributes }: MemoryOperand): string {
  return `${flags} ${targetFlags} ${atomicity} ${type} ${attributes.find((text) => text.startsWith('addrspace'))}`;
}

/** llc prints the flag but cannot read it, so the model leaves it out, and only the source has it. */
function isNoMerge(instr: Instr): boolean {
  const { source } = instr.fn.document;
  const { sourceStart } = instr.original ?? instr;
  return (
    // Traps are marked as calls are.
    instr.has(Trait.call | Trait.sideEffects) &&
    sourceStart >= 0 &&
    /\bnomerge /.test(source.text.slice(sourceStart, source.endOfLine(sourceStart)))
  );
}

export function whyNeverMerged(instr: Instr): string | undefined {
  if (instr.has(Trait.phi | Trait.position | Trait.inlineAsm) || instr.bundled.length > 0)
    return `${instr.opcode.name} is never merged`;
  if (instr.isConvergent) return 'it is convergent';
  if (isNoMerge(instr)) return "it is marked 'nomerge'";
  if (instr.memoryOperands.some(({ atomicity }) => atomicity.length > 0)) return 'it is atomic';
  const annotation = [...(instr.annotations?.keys() ?? [])].find((name) => name !== 'debug-instr-number');
  if (annotation) return `it carries '${annotation}'`;
  return undefined;
}

/** Leaves the row's first instruction with only the promises that all of them made. */
export function mergeDetails(row: readonly Instr[]): void {
  const [kept] = row;
  const debugInfo = kept.fn.ir?.module.debugInfo;
  for (const operand of kept.registerOperands) {
    const { index } = operand;
    operand.isDead &&= row.every((instr) => instr.registerAt(index).isDead);
    operand.isRenamable &&= row.every((instr) => instr.registerAt(index).isRenamable);
    operand.isKill = false;
  }
  kept.update({
    flags: kept.flags.filter((flag) => row.every(({ flags }) => flags.includes(flag))),
    memoryOperands: kept.memoryOperands.map((_, index) =>
      mergeAccesses(row.map((instr) => instr.memoryOperands[index])),
    ),
    debugLocation: row.reduce(
      (merged, instr) => debugInfo?.merge(merged, instr.debugLocation),
      kept.debugLocation,
    ),
  });
}

/** The accesses are known to agree in kind and size. */
function mergeAccesses(accesses: readonly MemoryOperand[]): MemoryOperand {
  const [first] = accesses;
  const { flags, targetFlags, atomicity, type, addressKind, address, offset } = first;
  const isSamePlace = accesses.every((other) => other.address === address && other.offset === offset);
  if (isSamePlace && accesses.every((other) => `${other.attributes}` === `${first.attributes}`)) return first;
  const shared = first.attributes.filter(
    (text) => !/^(?:base)?align/.test(text) && accesses.every(({ attributes }) => attributes.includes(text)),
  );
  const alignment = accesses.reduce(
    (least, access) => Math.min(least, alignmentOf(access)),
    alignmentOf(first),
  );
  const attributes = [`align ${alignment}`, ...shared];
  return isSamePlace && offset === 0
    ? new MemoryOperand(flags, targetFlags, atomicity, type, addressKind, address, offset, attributes)
    : new MemoryOperand(flags, targetFlags, atomicity, type, 'unknown', undefined, 0, attributes);
}

/** MIR leaves out an alignment that equals the size. */
function alignmentOf(access: MemoryOperand): number {
  const stated = access.attributes.find((text) => text.startsWith('align '));
  const bytes = stated ? Number(stated.slice('align '.length)) : (access.size(() => 8) ?? 1);
  return bytes > 0 ? bytes & -bytes : 1;
}
