import type { Instr } from '../instr';
import { printMemoryOperand, printOperand } from './operand';

/** One line, with no indentation, comment or bundle members. */
export function printInstr(instr: Instr): string {
  const { operands } = instr;
  let text = '';
  let index = 0;
  for (; index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind !== 'register' || !operand.isDef || operand.isImplicit) break;
    text += (index === 0 ? '' : ', ') + printOperand(operand, true);
  }
  if (index > 0) text += ' = ';
  for (const flag of instr.flags) text += `${flag} `;
  text += instr.opcode.name;

  const rest = operands.slice(index).map((operand) => printOperand(operand));
  for (const [keyword, value] of instr.annotations ?? []) rest.push(`${keyword} ${value}`);
  if (instr.debugLocation !== undefined) rest.push(`debug-location ${instr.debugLocation}`);
  if (rest.length > 0) text += ` ${rest.join(', ')}`;
  if (instr.memoryOperands.length > 0)
    text += ` :: ${instr.memoryOperands.map(printMemoryOperand).join(', ')}`;
  return text;
}

/** The instruction's whole lines: its comment, and its bundle if it heads one. */
export function printInstrLines(instr: Instr, indent: string): string {
  const comment = instr.comment && ` ${instr.comment}`;
  if (instr.bundled.length === 0) return `${instr.linesBeforeBrace}${indent}${printInstr(instr)}${comment}\n`;
  const members = instr.bundled.map((member) => member.linesAbove + printInstrLines(member, `${indent}  `));
  return `${indent}${printInstr(instr)} {${comment}\n${members.join('')}${instr.linesBeforeBrace}${indent}}\n`;
}
