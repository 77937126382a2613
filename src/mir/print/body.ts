import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import { RegisterFlag, type RegisterOperand, type Writable } from '../../machine/operand';
import { canInferSuccessors, printBlockHeader } from '../../machine/print/block-header';
import { printInstrLines } from '../../machine/print/instr';
import { Output } from '../../support/output';
import type { Source } from '../../support/source';

export interface PrintOptions {
  /** Print the body from the model, even where its text is still true. */
  reprint?: boolean;
  /** Drop what a reader can infer. */
  simplifyMir?: boolean;
}

export function printBody(fn: MachineFunction, source: Source, linesAbove: string): string {
  const output = new Output(source);
  output.write(linesAbove);
  writeBody(output, fn, {});
  return Buffer.concat(output.finish()).toString();
}

export function writeBody(output: Output, fn: MachineFunction, { reprint, simplifyMir }: PrintOptions): void {
  redeclareRegisters(fn);
  for (let block: Block | undefined = fn.entry; block; block = block.next) {
    output.startLine();
    const isHeaderTrue = block.headerEnd >= 0 && (block.listsSuccessors || canInferSuccessors(block));
    const keepsHeader = isHeaderTrue && !reprint && !simplifyMir;
    if (keepsHeader && block.version === 0) {
      output.copy(block.sourceStart, block.last ? block.last.sourceEnd : block.headerEnd);
    } else {
      if (keepsHeader) output.copy(block.sourceStart, block.headerEnd);
      else output.write(printBlockHeader(block, simplifyMir));
      writeInstrs(output, block, reprint);
    }
    if (block.linesBelow === '') continue;
    output.startLine();
    output.write(block.linesBelow);
  }
}

function writeInstrs(output: Output, block: Block, reprint = false): void {
  for (let instr = block.first; instr; instr = instr.next) {
    output.startLine();
    if (instr.linesAbove !== '') output.write(instr.linesAbove);
    if (instr.sourceEnd >= 0 && !reprint) output.copy(instr.sourceStart, instr.sourceEnd);
    else output.write(printInstrLines(instr, `${block.fn.indent}  `));
  }
}

/** A register's class may be written on just one operand, and a pass may have removed that one. */
function redeclareRegisters(fn: MachineFunction): void {
  for (const reg of fn.virtualRegisters.filter(({ hasLostDeclaration }) => hasLostDeclaration)) {
    const operand = reg.firstDef ?? reg.firstUse ?? reg.firstDebugUse;
    if (!operand || reg.operands.some((other) => other.isDeclaration)) continue;
    (operand as Writable<RegisterOperand>).flags |= RegisterFlag.declaration;
    (operand.instr.bundleHead ?? operand.instr).sourceEnd = -1;
    (operand.instr.block as Writable<Block>).version++;
  }
}
