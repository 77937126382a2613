import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { MemoryOperand } from '../machine/memory-operand';
import type { AnyValueOperand } from '../machine/operand';
import { getOrCreate } from '../support/collections';
import { type Pair, Unchecked } from './verdict';

type Listed = 'stack-object' | 'fixed-stack-object' | 'constant-pool';

export function isFrameKind(kind: string): kind is 'stack-object' | 'fixed-stack-object' {
  return kind === 'stack-object' || kind === 'fixed-stack-object';
}

/** Spells operands so that they read the same in both functions, though llc renumbers what it reprints. */
export class Names {
  private readonly listed = new Map<Listed, Map<number, string>>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly other: MachineFunction,
  ) {}

  of(operand: AnyValueOperand): string {
    const { offset, targetFlags } = operand;
    const name = this.ofValue(operand);
    return offset === 0 && targetFlags === undefined ? name : `${targetFlags ?? ''}(${name} + ${offset})`;
  }

  /** The base of a memory operand's address. */
  ofBase(access: MemoryOperand): string | undefined {
    const kind = access.addressKind;
    return isFrameKind(kind) ? this.ofListed(kind, access.objectId) : access.address;
  }

  /** Where its memory operands say that the instruction reads or writes. */
  ofAccesses({ memoryOperands }: Instr): string {
    return memoryOperands.map((access) => `${this.ofBase(access)}+${access.offset}`).join();
  }

  /** If so, ids will do. */
  private get areListsShared(): boolean {
    const { fn, other } = this;
    return (
      fn.origin === other.origin &&
      fn.edits.objects === other.edits.objects &&
      fn.edits.constants === other.edits.constants
    );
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
      case 'constant-pool':
        return this.ofListed(operand.kind, operand.value);
      default:
        return `${operand.kind} ${operand.value}`;
    }
  }

  private ofListed(kind: Listed, id: number): string {
    const names = this.areListsShared ? undefined : getOrCreate(this.listed, kind, () => this.list(kind));
    return `${kind} ${names?.get(id) ?? id}`;
  }

  private list(kind: Listed): Map<number, string> {
    if (kind === 'constant-pool')
      return new Map(this.fn.constants.map(({ id, value }) => [id, withPlainNumbers(value)]));
    const [own, others] = [this.fn, this.other].map(({ frame }) =>
      frame.objects.filter(({ isFixed }) => isFixed === (kind === 'fixed-stack-object')),
    );
    own.sort((first, second) => first.id - second.id);
    return new Map(
      own.map(({ id, isFixed, offset, size, alignment }, rank) => {
        // llc closes the gaps between ids, and a pass that adds or drops an object keeps the others' ids.
        const place = isFixed
          ? `at ${offset}`
          : `${own.length === others.length ? rank : id} aligned to ${alignment}`;
        return [id, `${place} of size ${size}`];
      }),
    );
  }
}

export function namesOf({ before, after }: Pair<MachineFunction>): Pair<Names> {
  return { before: new Names(before, after), after: new Names(after, before) };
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
