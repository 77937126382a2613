import type { Instr, PhysicalRegister, RegisterOperand } from 'mirpipe';
import { bytesOf, physicalOf } from 'mirpipe/codegen';
import { type Bank, firstOf } from './bank';
import type { Value } from './graph';

interface Use {
  readonly operand: RegisterOperand;
  readonly value: Value;
  /** By the value's color, the register that the operand would name. */
  readonly parts: readonly (PhysicalRegister | undefined)[];
  readonly next: Use | undefined;
}

function registerIn(uses: Use | undefined, operand: RegisterOperand): PhysicalRegister {
  let use = uses;
  while (use !== undefined && use.operand !== operand) use = use.next;
  return use?.parts[use.value.color] ?? physicalOf(operand);
}

/** The uses of the term that is being measured, which saves making a closure each time. */
let measured: Use | undefined;
const registerOf = (operand: RegisterOperand) => registerIn(measured, operand);

/** One instruction's share of the function's size, as a function of the colors of its values. */
export class Term {
  /** Each once. */
  readonly values: Value[] = [];
  /** Under the colors that were last accepted. */
  bytes = 0;
  /** The fewest that it has been seen to take. */
  least = 0;
  stamp = 0;
  isListed = false;
  private uses: Use | undefined = undefined;

  constructor(readonly instr: Instr) {}

  add(operand: RegisterOperand, value: Value): void {
    this.uses = { operand, value, parts: value.bank.partsLike(physicalOf(operand)), next: this.uses };
    if (this.values.includes(value)) return;
    this.values.push(value);
    value.terms.push(this);
  }

  /** Under the colors that the values have now. */
  measure(): number {
    measured = this.uses;
    const bytes = bytesOf(this.instr, registerOf);
    measured = undefined;
    return bytes;
  }

  /** The color that an operand has in a bank, or -1. */
  colorAt(index: number, bank: Bank): number {
    const operand = this.instr.operands[index];
    return operand?.kind === 'register' ? bank.colorOf(registerIn(this.uses, operand).units) : -1;
  }

  setBytes(bytes: number): void {
    const least = Math.min(this.least, bytes);
    const growth = bytes - least - (this.bytes - this.least);
    for (let index = 0; index < this.values.length; index++) this.values[index].waste += growth;
    this.bytes = bytes;
    this.least = least;
  }

  /**
   * Measures it as it is, and as it would be if its values had their pick: of the bank's first registers,
   * of those with the lowest numbers, and of those that its first operands have.
   */
  survey(): void {
    const { bank } = this.values[0];
    const bytes = this.measure();
    const tried = [0];
    this.bytes = this.least = bytes;
    this.tryColors(-1, tried);
    this.tryColors(bank.lowNumbered, tried);
    for (let index = 0; index < 2; index++) {
      const color = this.colorAt(index, bank);
      if (color >= 0) this.tryColors(1 << color, tried);
    }
    this.bytes = this.least;
    this.setBytes(bytes);
  }

  /** `tried` has a number for each assignment that has been measured. */
  private tryColors(wanted: number, tried: number[]): void {
    const { values } = this;
    let key = 0;
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      let colors = value.allowed;
      for (let at = 0; at < index; at++) if (mayMeet(value, values[at])) colors &= ~(1 << values[at].color);
      if (colors !== 0) value.color = firstOf(colors & wanted || colors);
      key = (key << 5) | (value.color ^ value.original);
    }
    if (!tried.includes(key)) {
      tried.push(key);
      this.least = Math.min(this.least, this.measure());
    }
    for (let index = 0; index < values.length; index++) values[index].color = values[index].original;
  }
}

/** Two values that each meet more others than this are taken to meet, which keeps the time linear. */
const MANY_NEIGHBOURS = 64;

function mayMeet(one: Value, other: Value): boolean {
  if (one.neighbours.length > other.neighbours.length) return mayMeet(other, one);
  return one.neighbours.length > MANY_NEIGHBOURS || one.neighbours.includes(other);
}

export function termsOf(values: readonly Value[]): Term[] {
  const terms = new Map<Instr, Term>();
  for (const value of values) {
    const { operands } = value.web;
    for (let index = 0; index < operands.length; index++) {
      const { instr, isImplicit } = operands[index];
      if (isImplicit || !(instr.isCopy || instr.fn.target.sizes.dependsOnRegisters(instr))) continue;
      let term = terms.get(instr);
      if (!term) {
        term = new Term(instr);
        terms.set(instr, term);
      }
      term.add(operands[index], value);
    }
  }
  for (const term of terms.values()) term.survey();
  return [...terms.values()];
}
