import { type Assignment, allocated, bytesOf, getOrCreate, type Instr, type RegisterOperand } from 'mirpipe';
import { partsLike, type Value } from './graph';

/** One instruction's share of the function's size, as a function of the colours of its values. */
export class Term {
  /** Each once. */
  readonly values: Value[] = [];
  /** Under the colours that were last accepted. */
  bytes = 0;
  stamp = 0;
  private readonly operands: RegisterOperand[] = [];
  private readonly owners: Value[] = [];
  private readonly known = new Map<number, number>();

  constructor(readonly instr: Instr) {}

  add(operand: RegisterOperand, value: Value): void {
    this.operands.push(operand);
    this.owners.push(value);
    if (this.values.includes(value)) return;
    this.values.push(value);
    value.terms.push(this);
  }

  /** Under the colours that the values have now. */
  measure(): number {
    let key = 0;
    for (let index = 0; index < this.values.length; index++) key = key * 32 + this.values[index].color;
    let bytes = this.known.get(key);
    if (bytes === undefined) {
      bytes = bytesOf(this.instr, this.assignment());
      this.known.set(key, bytes);
    }
    return bytes;
  }

  /** The colour that one of the instruction's registers has in a value's bank, or -1. */
  colorAt(index: number, { bank }: Value): number {
    const operand = this.instr.operands[index];
    if (operand.kind !== 'register') return -1;
    const reg = this.assignment()(operand);
    return bank.findIndex((whole) => whole.overlaps(reg));
  }

  private assignment(): Assignment {
    return (operand) => {
      const value = this.owners[this.operands.indexOf(operand)];
      if (!value) return allocated(operand);
      return partsLike(allocated(operand), value.bank, value.original)[value.color] ?? allocated(operand);
    };
  }
}

export function termsOf(values: readonly Value[]): Term[] {
  const terms = new Map<Instr, Term>();
  for (const value of values) {
    for (const operand of value.web.operands) {
      const { instr } = operand;
      if (!operand.isImplicit && (instr.isCopy || instr.fn.target.sizes.dependOnRegisters))
        getOrCreate(terms, instr, () => new Term(instr)).add(operand, value);
    }
  }
  for (const term of terms.values()) term.bytes = term.measure();
  return [...terms.values()];
}
