import { Cycle } from '../analysis/cycles';
import { IrBlock } from '../ir/code/block';
import { IrInstr } from '../ir/code/instr';
import { Block } from '../machine/block';
import { Instr } from '../machine/instr';
import { RegisterOperand } from '../machine/operand';
import { PhysicalRegister } from '../machine/target/registers';
import { isCode, isRecord, opcodeOf } from '../pipeline/features';
import type { AnyFunction } from '../pipeline/hooks';
import type { Asked } from '../pipeline/tuner';

/** How many items of a list are named. */
const MOST_ITEMS = 3;
/** How deep into a question's lists and records names are looked for. */
const MOST_DEPTH = 3;

/**
 * Names what a decision is about, by where it stood when the pass began: `bb.2[5]` is the sixth
 * instruction of that block, debug information aside. Other answers do not change such a name, as they
 * would a count of the questions so far.
 */
export class Subjects {
  private readonly names = new Map<object, string>();

  constructor(fn: AnyFunction) {
    for (const block of fn.blocks) {
      const label = `bb.${block.number}`;
      this.names.set(block, label);
      let index = 0;
      for (const instr of block.instrs) {
        if (instr instanceof Instr ? isCode(instr) : !instr.isDebug)
          this.names.set(instr, `${label}[${index++}] ${opcodeOf(instr)}`);
      }
    }
  }

  /** Questions that differ only in their figures, or in things that the pass has made, share a key. */
  keyOf({ decision, question }: Asked): string {
    const subject = this.describe(question, 0);
    return subject === '' ? decision : `${decision}: ${subject}`;
  }

  private describe(value: unknown, depth: number): string {
    if (typeof value !== 'object' || value === null) return '';
    const name = this.names.get(value);
    if (name !== undefined) return name;
    if (value instanceof Instr || value instanceof IrInstr) {
      const original = value instanceof Instr ? value.original : undefined;
      return `new ${(original && this.names.get(original)) ?? opcodeOf(value)}`;
    }
    if (value instanceof Block || value instanceof IrBlock) return 'new block';
    if (value instanceof RegisterOperand) return `operand ${value.index}`;
    if (value instanceof PhysicalRegister) return String(value);
    if (value instanceof Cycle) return `loop at ${this.describe(value.header, depth)}`;
    if (depth === MOST_DEPTH) return '';
    const join = (parts: unknown[]) =>
      parts
        .map((part) => this.describe(part, depth + 1))
        .filter(Boolean)
        .join(', ');
    if (!Array.isArray(value)) return isRecord(value) ? join(Object.values(value)) : '';
    const items = join(value.slice(0, MOST_ITEMS));
    const others = value.length - (items === '' ? 0 : MOST_ITEMS);
    return `(${items}${others > 0 ? `${items && ' '}+${others}` : ''})`;
  }
}
