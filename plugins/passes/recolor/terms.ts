import type { Instr, PhysicalRegister, RegisterOperand } from 'mirpipe';
import { bytesOf, physicalOf } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import { partsLike, type Value } from './graph';

interface Use {
  readonly operand: RegisterOperand;
  readonly value: Value;
  /** By the value's color, the register that the operand would name. */
  readonly parts: readonly (PhysicalRegister | undefined)[];
}

/** One instruction's share of the function's size, as a function of the colors of its values. */
export class Term {
  /** Each once. */
  readonly values: Value[] = [];
  /** Under the colors that were last accepted. */
  bytes = 0;
  stamp = 0;
  private readonly uses: Use[] = [];
  private readonly known = new Map<number, number>();

  constructor(readonly instr: Instr) {}

  add(operand: RegisterOperand, value: Value): void {
    this.uses.push({ operand, value, parts: partsLike(physicalOf(operand), value.bank, value.original) });
    if (this.values.includes(value)) return;
    this.values.push(value);
    value.terms.push(this);
  }

  /** Under the colors that the values have now. */
  measure(): number {
    let key = 0;
    for (let index = 0; index < this.values.length; index++) key = key * 32 + this.values[index].color;
    return this.known.get(key) ?? this.measureAfresh(key);
  }

  /** The color that one of the instruction's registers has in a value's bank, or -1. */
  colorAt(index: number, { bank }: Value): number {
    const operand = this.instr.operands[index];
    if (operand.kind !== 'register') return -1;
    const reg = this.registerOf(operand);
    return bank.findIndex((whole) => whole.overlaps(reg));
  }

  private measureAfresh(key: number): number {
    const bytes = bytesOf(this.instr, (operand) => this.registerOf(operand));
    this.known.set(key, bytes);
    return bytes;
  }

  private registerOf(operand: RegisterOperand): PhysicalRegister {
    for (let index = 0; index < this.uses.length; index++) {
      const use = this.uses[index];
      if (use.operand === operand) return use.parts[use.value.color] ?? physicalOf(operand);
    }
    return physicalOf(operand);
  }
}

export function termsOf(values: readonly Value[]): Term[] {
  const terms = new Map<Instr, Term>();
  for (const value of values) {
    for (const operand of value.web.operands) {
      const { instr } = operand;
      if (!operand.isImplicit && (instr.isCopy || instr.fn.target.sizes.dependsOnRegisters(instr)))
        getOrCreate(terms, instr, () => new Term(instr)).add(operand, value);
    }
  }
  for (const term of terms.values()) term.bytes = term.measure();
  return [...terms.values()];
}
