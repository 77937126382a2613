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
  let text = opcode.name;
  for (const flag of flags) if (DEFINING_FLAG.test(flag)) text += ` ${flag}`;
  for (const operand of operands) text += `,${describeOperand(operand, isNamed)}`;
  for (const access of memoryOperands) text += `|${describeAccess(access)}`;
  return text;
}

export function describeOperand(operand: Operand, isNamed: (operand: RegisterOperand) => boolean): string {
  if (operand.kind === 'register') {
    const { reg, subReg, flags } = operand;
    return `${isNamed(operand) ? reg.toString() : ''} ${subReg?.name ?? ''} ${flags & MEANINGFUL_FLAGS}`;
  }
  const hasName = operand.kind === 'register-mask' || operand.kind === 'sub-register';
  return `${operand.kind} ${hasName ? operand.value.name : operand.value} ${operand.offset} ${operand.targetFlags}`;
}

function describeAccess({
  flags,
  targetFlags,
  orderings,
  syncScope,
  type,
  addressSpace,
}: MemoryOperand): string {
  return `${flags} ${targetFlags} ${orderings} ${syncScope} ${type} ${addressSpace}`;
}

export function whyNeverMerged(instr: Instr): string | undefined {
  if (instr.has(Trait.phi | Trait.position | Trait.inlineAsm) || instr.bundled.length > 0)
    return `${instr.opcode.name} is never merged`;
  if (instr.isConvergent) return 'it is convergent';
  if (instr.flags.includes('nomerge')) return "it is marked 'nomerge'";
  if (instr.memoryOperands.some(({ orderings }) => orderings.length > 0)) return 'it is atomic';
  const annotation =
    instr.annotations && [...instr.annotations.keys()].find((name) => name !== 'debug-instr-number');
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
  const agree = (...fields: (keyof MemoryOperand)[]) =>
    accesses.every((other) => fields.every((field) => `${other[field]}` === `${first[field]}`));
  if (agree('address', 'offset', 'alignment', 'baseAlignment', 'metadata')) return first;
  const keepsAddress = agree('address', 'offset') && first.offset === 0;
  return new MemoryOperand({
    ...first,
    ...(!keepsAddress && { addressKind: 'unknown', address: undefined, offset: 0 }),
    alignment: accesses.reduce((least, access) => Math.min(least, alignmentOf(access)), Infinity),
    baseAlignment: undefined,
    metadata: first.metadata.filter((node) => accesses.every(({ metadata }) => metadata.includes(node))),
  });
}

/** MIR leaves out an alignment that equals the size. */
function alignmentOf(access: MemoryOperand): number {
  const bytes = access.alignment ?? access.size(() => 8) ?? 1;
  return bytes > 0 ? bytes & -bytes : 1;
}
