import { NONE } from '../../support/collections';
import type { IrBlock } from './block';
import { printInstr, readable } from './print';

/** A value is its spelling: `%x`, `@g`, `42`. Text has a character per byte. */
export interface IrOperand {
  value: string;
  readonly type: string;
  /** The text between the last operand and this one. */
  readonly before: string;
  readonly role: 'plain' | 'argument' | 'callee' | 'bundled';
}

export class IrInstr {
  /** Undefined until the instruction is inserted. */
  block: IrBlock = undefined as never;
  /** The value that it defines. */
  name: string | undefined = undefined;
  /** The result's type; empty where it would take work to find. */
  type = '';
  /** Such as `tail `. */
  marker = '';
  /** Promises that may be dropped, such as `nsw` and `fast`. */
  flags: readonly string[] = NONE;
  /** In the order written, blocks included. */
  readonly operands: IrOperand[] = [];
  /** The text between the last operand and the metadata. */
  suffix = '';
  /** By kind, as in `!dbg`. */
  metadata: ReadonlyMap<string, string> | undefined = undefined;
  /** A debug record, or a call of a debug intrinsic. */
  isDebug = false;
  /** Where it starts in the source; -1 for one that a pass made. */
  sourceStart = -1;
  /** @internal As written, until it is edited. */
  text: string | undefined = undefined;
  /** @internal The spaces and comments before it. */
  lead = '';
  /** @internal The comment that ends its line. */
  comment = '';

  constructor(readonly opcode: string) {}

  get isPhi(): boolean {
    return this.opcode === 'phi';
  }

  get isCall(): boolean {
    return this.callee !== undefined;
  }

  get callee(): string | undefined {
    return this.operands[0]?.role === 'callee' ? this.operands[0].value : undefined;
  }

  get debugLocation(): string | undefined {
    return this.metadata?.get('!dbg');
  }

  setOperand(index: number, value: string): void {
    const { fn } = this.block;
    const old = this.operands[index].value;
    this.operands[index].value = value;
    if (!this.operands.some((operand) => operand.value === old)) fn.users.get(old)?.delete(this);
    fn.link(this);
    this.update({});
  }

  /** Replaces each operand for which `substitute` gives a value, in one pass however many there are. */
  replaceOperands(substitute: (value: string) => string | undefined): void {
    const { fn } = this.block;
    for (const operand of this.operands) {
      const value = substitute(operand.value);
      if (value === undefined || value === operand.value) continue;
      fn.users.get(operand.value)?.delete(this);
      operand.value = value;
    }
    fn.link(this);
    this.update({});
  }

  update(details: Partial<Pick<IrInstr, 'flags' | 'metadata' | 'name'>>): void {
    Object.assign(this, details, { text: undefined });
    this.block.markEdited();
  }

  erase(): void {
    this.block.detach(this);
    for (const { value } of this.operands) this.block.fn.users.get(value)?.delete(this);
  }

  toString(): string {
    return readable(printInstr(this));
  }
}
