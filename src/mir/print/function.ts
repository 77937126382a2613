import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import { RegisterFlag, type RegisterOperand, type Writable } from '../../machine/operand';
import { canInferSuccessors, printBlockHeader } from '../../machine/print/block-header';
import { printInstrLines } from '../../machine/print/instr';
import { Output } from '../../support/output';
import { storeCallRecords } from '../call-records';
import { simplifyHeader } from './simplify';

export interface PrintOptions {
  /** Print the body from the model, even where its text is still true. */
  reprint?: boolean;
  /** Drop what a reader can infer. */
  simplifyMir?: boolean;
}

/** The function's YAML document. Whatever has not changed is the source's own bytes. */
export function printFunction(fn: MachineFunction, options: PrintOptions = {}): Buffer[] {
  const { source, start, end, body } = fn.document;
  if (!body || !(fn.isChanged || fn.isRepaired || options.reprint || options.simplifyMir))
    return [source.bytes.subarray(start, end)];
  storeCallRecords(fn);
  storeRegisterClasses(fn);
  fn.jumpTables.store();
  if (options.simplifyMir) simplifyHeader(fn.header);

  const output = new Output(source);
  const bodyField = fn.header.offsetOf('body');
  fn.header.write(output, { start, end: bodyField });
  fn.header.writeAdded(output);
  output.copy(bodyField, body.start);
  writeBody(output, fn, options);
  fn.header.write(output, { start: body.end, end });
  return output.finish();
}

export function printBody(fn: MachineFunction): string {
  const output = new Output(fn.document.source);
  writeBody(output, fn, {});
  return Buffer.concat(output.finish()).toString();
}

function writeBody(output: Output, fn: MachineFunction, { reprint, simplifyMir }: PrintOptions): void {
  redeclareRegisters(fn);
  output.write(fn.linesAbove);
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

function storeRegisterClasses({ header, virtualRegisters }: MachineFunction): void {
  const reclassified = virtualRegisters.filter((reg) => reg.isReclassified);
  if (reclassified.length === 0 || !header.has('registers')) return;
  const classes = new Map(reclassified.map((reg) => [reg.name, reg.regClass]));
  // Editing the text keeps the diff to the entries that changed.
  const entries = /\{[^{}]*\}|- +\w[^{}\n]*(?:\n +\w[^{}\n]*)*/g;
  const text = header.text('registers').replace(entries, (entry) => {
    const regClass = classes.get(Number(/\bid:\s*(\d+)/.exec(entry)?.[1]));
    return regClass ? entry.replace(/(?<=\bclass:\s*)[\w'"]+/, regClass.name) : entry;
  });
  header.setText('registers', text);
}
