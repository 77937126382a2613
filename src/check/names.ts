import type { MachineFunction } from '../machine/function';
import type { AnyValueOperand } from '../machine/operand';
import { getOrCreate } from '../support/collections';
import { Unchecked } from './verdict';

const FIELDS = { 'stack-object': 'stack', 'fixed-stack-object': 'fixedStack', 'constant-pool': 'constants' };
type Listed = keyof typeof FIELDS;

/** Spells operands so that they read the same in both functions, though llc renumbers what it reprints. */
export class Names {
  private readonly listed = new Map<Listed, Map<number, string> | undefined>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly other: MachineFunction,
  ) {}

  of(operand: AnyValueOperand): string {
    const { offset, targetFlags } = operand;
    const name = this.ofValue(operand);
    return offset === 0 && targetFlags === undefined ? name : `${targetFlags ?? ''}(${name} + ${offset})`;
  }

  private ofValue(operand: AnyValueOperand): string {
    switch (operand.kind) {
      case 'immediate':
        return `${operand.value}`;
      case 'sub-register':
        return `${operand.value.id}`;
      case 'float':
        return withPlainNumbers(operand.value);
      case 'metadata':
        return '!';
      case 'block':
        if (this.fn.blocks.length !== this.other.blocks.length)
          throw new Unchecked(`the address of ${operand.value} is used, and blocks have come or gone`);
        return `block ${this.fn.blocks.indexOf(operand.value)}`;
      case 'stack-object':
      case 'fixed-stack-object':
      case 'constant-pool': {
        const names = getOrCreate(this.listed, operand.kind, (kind) => this.list(kind));
        return `${operand.kind} ${names?.get(operand.value) ?? operand.value}`;
      }
      default:
        return `${operand.kind} ${operand.value}`;
    }
  }

  /** Undefined if both headers have the same list, so that ids will do. */
  private list(kind: Listed): Map<number, string> | undefined {
    const field = FIELDS[kind];
    if (this.fn.header.text(field) === this.other.header.text(field)) return undefined;
    const records = this.fn.header
      .records(field)
      .toSorted((first, second) => Number(first.id) - Number(second.id));
    // llc closes the gaps between ids, and a pass that adds or drops an object keeps the others' ids.
    const isByRank = records.length === this.other.header.records(field).length;
    return new Map(
      records.map(({ id, value, offset = 0, size = 0, alignment }, rank) => {
        if (kind === 'constant-pool') return [Number(id), withPlainNumbers(`${value}`)];
        const place =
          kind === 'fixed-stack-object'
            ? `at ${offset}`
            : `${isByRank ? rank : id} aligned to ${Number(alignment) || 1}`;
        return [Number(id), `${place} of size ${size}`];
      }),
    );
  }
}

/** IR can spell one floating-point number in decimal, in several ways, or as the bits of a double. */
function withPlainNumbers(constant: string): string {
  return constant.replace(
    /(?<=\b(?:float|double) )-?\d+\.\d*(?:e[-+]?\d+)?|(?<=\b(?:float|double) )0x[\da-f]+/gi,
    (number) => {
      if (/^0x/i.test(number)) return `${BigInt(number)}`;
      return `${new BigUint64Array(Float64Array.of(Number(number)).buffer)[0]}`;
    },
  );
}
