import {
  type Block,
  type Instr,
  type MemoryOperand,
  type Operand,
  type RegisterClass,
  RegisterFlag,
  type RegisterOperand,
  Trait,
  type VirtualRegister,
} from 'mirpipe';

type VirtualOperand = RegisterOperand & { readonly reg: VirtualRegister };

const MEANINGFUL_FLAGS =
  RegisterFlag.def | RegisterFlag.implicit | RegisterFlag.undef | RegisterFlag.earlyClobber;
/** Flags that say what an instruction is. The rest are promises, which merging may drop. */
const DEFINING_FLAG = /^(?:frame-setup|frame-destroy|noconvergent)$/;

export function virtualDefs({ defs }: Instr): VirtualOperand[] {
  return defs.filter((operand): operand is VirtualOperand => operand.reg.isVirtual);
}

export function virtualUses({ uses }: Instr): VirtualOperand[] {
  return uses.filter((operand): operand is VirtualOperand => operand.reg.isVirtual);
}

/** All of an instruction but which virtual registers it names. Immediates that differ cannot become a PHI. */
export function operationOf({ opcode, operands, flags, memoryOperands }: Instr): string {
  const defining = flags.filter((flag) => DEFINING_FLAG.test(flag));
  return [opcode.name, defining, operands.map(describeOperand), memoryOperands.map(describeAccess)].join('|');
}

function describeOperand(operand: Operand): string {
  if (operand.kind === 'register') {
    const { reg, subReg, flags } = operand;
    return `${reg.isVirtual ? '' : reg} ${subReg?.name} ${flags & MEANINGFUL_FLAGS}`;
  }
  const isNamed = operand.kind === 'register-mask' || operand.kind === 'sub-register';
  return `${operand.kind} ${isNamed ? operand.value.name : operand.value} ${operand.offset} ${operand.targetFlags}`;
}

function describeAccess({ flags, targetFlags, atomicity, type, attributes }: MemoryOperand): string {
  return `${flags} ${targetFlags} ${atomicity} ${type} ${attributes.find((text) => text.startsWith('addrspace'))}`;
}

/** The largest class that suits every one of these operands. */
export function commonClass(operands: readonly VirtualOperand[]): RegisterClass | undefined {
  return operands.reduce<RegisterClass | undefined>(
    (common, { reg }) => reg.regClass && common?.intersect(reg.regClass),
    operands[0].reg.regClass,
  );
}

function canShareClass(operands: readonly VirtualOperand[]): boolean {
  const regClass = commonClass(operands);
  return regClass !== undefined && operands[0].instr.fn.target.sinking.canMoveDefs(regClass);
}

/** llc prints the flag but cannot read it, so the model leaves it out, and only the source has it. */
function isNoMerge({ isCall, sourceStart, fn }: Instr): boolean {
  const { source } = fn.document;
  return (
    isCall &&
    sourceStart >= 0 &&
    /\bnomerge /.test(source.text.slice(sourceStart, source.endOfLine(sourceStart)))
  );
}

export function findObstacle(row: readonly Instr[], join: Block): string | undefined {
  const { target } = join.fn;
  for (const instr of row) {
    if (instr.has(Trait.phi | Trait.position | Trait.inlineAsm) || instr.bundled.length > 0)
      return `${instr.opcode.name} is never merged`;
    if (instr.isConvergent) return 'it is convergent';
    if (isNoMerge(instr)) return "it is marked 'nomerge'";
    if (instr.memoryOperands.some(({ atomicity }) => atomicity.length > 0)) return 'it is atomic';
    const annotation = [...(instr.annotations?.keys() ?? [])].find((name) => name !== 'debug-instr-number');
    if (annotation) return `it carries '${annotation}'`;
    if (target.instrs.isBlockPrologue(instr) || !target.sinking.canSink(instr, join))
      return 'the target keeps it in its block';
  }
  const defs = row.map(virtualDefs);
  const fits = defs[0].every((_, index) => canShareClass(defs.map((list) => list[index])));
  return fits ? undefined : 'no register class can carry its result there';
}

export function canVary(row: readonly Instr[], index: number): boolean {
  const uses = row.map((instr) => virtualUses(instr)[index]);
  return !uses[0].isUndef && canShareClass(uses);
}
