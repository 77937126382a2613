import type { IrBlock } from './block';
import type { IrInstr } from './instr';
import type { IrRoutine } from './routine';

/** The column at which LLVM lists a block's predecessors. */
const COMMENT_COLUMN = 50;

/** Turns text with a character per byte into text for people. */
export function readable(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
}

export function printInstr(instr: IrInstr): string {
  if (instr.text !== undefined) return instr.text;
  let text = `${instr.name ? `${instr.name} = ` : ''}${instr.marker}${[instr.opcode, ...instr.flags].join(' ')}`;
  for (const { before, value } of instr.operands) text += before + value;
  text += instr.suffix;
  for (const [kind, node] of instr.metadata ?? []) text += `, ${kind} ${node}`;
  return text;
}

/**
 * Numbered values need only rise, so those that stay keep their numbers and their lines are untouched.
 * Numbers that the source left to be counted are written out, since there may now be gaps.
 */
export function printRoutine(fn: IrRoutine): string {
  if (!fn.isChanged) return fn.text;
  const { text } = fn.module.source;
  let printed = '';
  let position = fn.start;
  for (const block of fn.written) {
    const isCounted = (block.isUnlabelled && block !== fn.entry) || block.parsed?.some(isEdited);
    if (!block.isEdited && !isCounted) continue;
    printed += text.slice(position, block.sourceStart) + printBlock(block);
    position = block.bodyEnd;
  }
  // A directive that orders a value's uses must list them all.
  const { bodyEnd } = fn.written[fn.written.length - 1];
  return (
    printed +
    text.slice(position, bodyEnd) +
    text.slice(bodyEnd, fn.end).replace(/\s*\buselistorder\s[^}]*\}/g, '')
  );
}

const isEdited = (instr: IrInstr) => instr.text === undefined;

function printBlock(block: IrBlock): string {
  const { newline } = block.fn;
  let text = block.above.map((added) => printBlock(added) + newline + newline).join('') + printLabel(block);
  for (const instr of block.instrs)
    text += (instr.lead.includes('\n') ? instr.lead : `${newline}  `) + printInstr(instr) + instr.comment;
  return text;
}

function printLabel(block: IrBlock): string {
  const { fn, sourceStart, predecessors, name } = block;
  const comment = `; preds = ${predecessors
    .map((other) => other.name)
    .toReversed()
    .join(', ')}`;
  if (sourceStart < 0) return `${name.slice(1)}: `.padEnd(COMMENT_COLUMN) + comment;
  if (block.isUnlabelled) return block === fn.entry ? '' : `${fn.newline}${name.slice(1)}:`;
  const label = fn.module.source.text.slice(sourceStart, block.bodyStart);
  return block.above.length > 0 ? label.replace(/; preds = .*/, () => comment) : label;
}
