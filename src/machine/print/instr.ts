import type { Annotation, Instr } from '../instr';
import { printMemoryOperand, printOperand } from './operand';

/** llc reads them in this order alone. */
const ANNOTATION_ORDER: readonly Annotation[] = [
  'pre-instr-symbol',
  'post-instr-symbol',
  'heap-alloc-marker',
  'pcsections',
  'cfi-type',
  'deactivation-symbol',
  'debug-instr-number',
];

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
  // llc prints `nomerge`, but cannot read it.
  for (const flag of instr.flags) if (flag !== 'nomerge') text += `${flag} `;
  text += instr.opcode.name;

  let separator = ' ';
  for (; index < operands.length; index++, separator = ', ')
    text += separator + printOperand(operands[index]);
  const trailers = printTrailers(instr);
  if (trailers !== '') text += separator + trailers;
  if (instr.memoryOperands.length > 0)
    text += ` :: ${instr.memoryOperands.map(printMemoryOperand).join(', ')}`;
  return text;
}

function printTrailers({ annotations, debugLocation }: Instr): string {
  const location = debugLocation === undefined ? '' : `debug-location ${debugLocation}`;
  if (!annotations) return location;
  let text = '';
  for (const keyword of ANNOTATION_ORDER) {
    const value = annotations.get(keyword);
    if (value !== undefined) text += `${keyword} ${value}${keyword === 'deactivation-symbol' ? ' ' : ', '}`;
  }
  return (text + location).replace(/,? $/, '');
}

/** The instruction's whole lines: its comment, and its bundle if it heads one. */
export function printInstrLines(instr: Instr, indent: string): string {
  const comment = instr.comment && ` ${instr.comment}`;
  if (instr.bundled.length === 0) return `${instr.linesBeforeBrace}${indent}${printInstr(instr)}${comment}\n`;
  const members = instr.bundled.map((member) => member.linesAbove + printInstrLines(member, `${indent}  `));
  return `${indent}${printInstr(instr)} {${comment}\n${members.join('')}${instr.linesBeforeBrace}${indent}}\n`;
}
