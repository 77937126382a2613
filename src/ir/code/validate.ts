import { SourceError } from '../../support/errors';
import type { IrBlock } from './block';
import type { IrInstr } from './instr';
import { readable } from './print';
import type { IrRoutine } from './routine';

/** Types that have only one spelling. */
const SIMPLE_TYPE = /^\w+$/;

/** Every local operand must be defined, with the type that it is used as. */
export function checkValues(fn: IrRoutine, types: ReadonlyMap<string, string>): void {
  for (const { instrs } of fn.written) {
    for (const instr of instrs) {
      for (const [index, { value, type, role }] of instr.operands.entries()) {
        if (value[0] !== '%') continue;
        const defined = types.get(value);
        if (defined === undefined)
          failAt(instr, index, `${type === 'label' ? 'block' : 'value'} '${value}' is not defined`);
        if (defined === type || type === 'metadata' || role === 'callee') continue;
        if (type === 'label') failAt(instr, index, `'${value}' is not a block`);
        if (SIMPLE_TYPE.test(type) && SIMPLE_TYPE.test(defined))
          failAt(instr, index, `'${value}' has type '${defined}', not '${type}'`);
      }
    }
  }
}

/** PHIs must come first, and have a value for each predecessor and for nothing else. */
export function checkPhis(block: IrBlock, instrs: readonly IrInstr[]): void {
  let predecessors: Set<string> | undefined;
  let isAtTop = true;
  for (const instr of instrs) {
    if (!instr.isPhi) {
      isAtTop &&= instr.isDebug;
      continue;
    }
    if (!isAtTop) throw block.fn.error('a PHI must come before the other instructions of its block', instr);
    predecessors ??= new Set(block.predecessors.map(({ name }) => name));
    const listed = new Set<string>();
    for (let at = 1; at < instr.operands.length; at += 2) {
      const { value } = instr.operands[at];
      if (!predecessors.has(value)) throw block.fn.error(`'${value}' does not lead to this block`, instr);
      listed.add(value);
    }
    for (const name of predecessors)
      if (!listed.has(name)) throw block.fn.error(`the PHI has no value for '${name}'`, instr);
  }
}

function failAt(instr: IrInstr, index: number, message: string): never {
  const { source } = instr.block.fn.module;
  const { before, value } = instr.operands[index];
  const found = source.text.indexOf(before + value, instr.sourceStart);
  throw new SourceError(source, found < 0 ? instr.sourceStart : found + before.length, readable(message));
}
