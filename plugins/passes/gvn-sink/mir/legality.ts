import type { Block, Instr, RegisterClass, RegisterOperand, VirtualRegister } from 'mirpipe';
import { whyNeverMerged } from 'mirpipe/codegen';

type VirtualOperand = RegisterOperand & { readonly reg: VirtualRegister };

export function virtualDefs({ defs }: Instr): VirtualOperand[] {
  return defs.filter((operand): operand is VirtualOperand => operand.reg.isVirtual);
}

export function virtualUses({ uses }: Instr): VirtualOperand[] {
  return uses.filter((operand): operand is VirtualOperand => operand.reg.isVirtual);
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

export function findObstacle(row: readonly Instr[], join: Block): string | undefined {
  const { target } = join.fn;
  for (const instr of row) {
    const obstacle = whyNeverMerged(instr);
    if (obstacle) return obstacle;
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
