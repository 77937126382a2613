import { getOrCreate } from '../support/collections';
import type { EmbeddedFunction } from './function';
import type { TypeLayout } from './layout';
import { closingBracket, NAME, splitOutside, unquote } from './syntax';

/** A pointer as `base + offset + the sum of each index times its scale`, in bytes. */
export interface Address {
  /** A value as IR spells it, such as `%p` or `@g`. */
  readonly base: string;
  readonly offset: number;
  readonly scales: ReadonlyMap<string, number>;
  /** Whether no step can leave the object, so that the sum does not wrap. */
  readonly isInBounds: boolean;
  /** Whether every index adds to the address. */
  readonly isAscending: boolean;
}

/** What a pointer that is computed from no other points into. */
export interface Origin {
  readonly value: string;
  /**
   * `local` (an `alloca`, a fresh allocation, a `noalias` or `byval` parameter) and `global` are
   * objects distinct from all others. `escaped` is a loaded or returned pointer.
   */
  readonly kind: 'local' | 'global' | 'parameter' | 'escaped' | 'unknown';
  /** The size of the whole object, if known. */
  readonly size?: number;
}

/** LLVM looks no further either. */
const MAX_STEPS = 10;
const MAX_ORIGINS = 32;
const MAX_OFFSET = 2 ** 30;
const NO_SCALES: Address['scales'] = new Map();
const GEP = /^getelementptr((?: (?:inbounds|nuw|nusw))*) /;
const CALL = /^(?:(?:tail|musttail|notail) )?(?:call|invoke) /;
const LOCAL = new RegExp(`%${NAME}`, 'g');
const TYPE_AND_VALUE = /^(?:ptr|i\d+) ([-%@\d][-\w$.]*)$/;
const CALLEE = new RegExp(`([@%]${NAME})\\(`);

/** Where the pointers of one IR function come from. */
export class Pointers {
  private readonly addresses = new Map<string, Address>();
  private readonly origins = new Map<string, Origin[]>();
  private readonly escapes = new Map<string, boolean>();
  private users: Map<string, string[]> | undefined;

  constructor(private readonly fn: EmbeddedFunction) {}

  addressOf(pointer: string): Address {
    return getOrCreate(this.addresses, pointer, () => {
      let address: Address = {
        base: pointer,
        offset: 0,
        scales: NO_SCALES,
        isInBounds: true,
        isAscending: true,
      };
      for (let step = 0; step < MAX_STEPS; step++) {
        const further = this.stepBack(address);
        if (!further) break;
        address = further;
      }
      return address;
    });
  }

  /** Every object that `pointer` may point into, through PHIs and selects. */
  originsOf(pointer: string): readonly Origin[] {
    return getOrCreate(this.origins, pointer, () => this.findOrigins(pointer));
  }

  private findOrigins(pointer: string): Origin[] {
    const origins: Origin[] = [];
    const seen = new Set([this.addressOf(pointer).base]);
    for (const value of seen) {
      if (seen.size > MAX_ORIGINS) return [{ value: pointer, kind: 'unknown' }];
      const sources = this.sourcesOf(this.definitionOf(value));
      if (sources) for (const source of sources) seen.add(this.addressOf(source).base);
      else origins.push(this.classify(value));
    }
    return origins;
  }

  /** Whether `pointer` is computed from a global, or from a parameter that does not point to a copy. */
  isFromOutside(pointer: string): boolean {
    let value = pointer;
    for (let step = 0; step <= MAX_STEPS && value !== ''; step++) {
      if (value.startsWith('@')) return true;
      const parameter = value.startsWith('%')
        ? this.fn.body.parameters.get(unquote(value.slice(1)))
        : undefined;
      if (parameter) return !/ (byval|inalloca|preallocated)\(/.test(parameter);
      const definition = this.definitionOf(value);
      if (CALL.test(definition) && definition.includes('@llvm.threadlocal.address')) return true;
      const sources = this.sourcesOf(definition);
      value = sources?.length === 1 ? sources[0] : '';
    }
    return false;
  }

  /** Whether `pointer` can only point into the function's own `alloca`s. */
  isToAlloca(pointer: string): boolean {
    return this.originsOf(pointer).every(({ value }) => this.definitionOf(value).startsWith('alloca '));
  }

  /** Whether a local object's address may be stored or handed to code that keeps it. */
  mayEscape(object: string): boolean {
    return getOrCreate(this.escapes, object, () => {
      const derived = new Set([object]);
      for (const pointer of derived) {
        for (const line of this.usersOf(pointer)) {
          const [, result, operation = line] = /^(%\S+) = (.*)/.exec(line) ?? [];
          if (this.sourcesOf(operation)) derived.add(result);
          else if (this.keepsPointer(operation, pointer)) return true;
        }
      }
      return false;
    });
  }

  /** The instruction or constant expression that computes `value`. */
  private definitionOf(value: string): string {
    if (value.startsWith('%')) return this.fn.body.values.get(unquote(value.slice(1))) ?? '';
    return GEP.test(value) ? value.replace(/\((.*)\)$/, '$1') : '';
  }

  /** The pointers that an operation's result is one of, give or take an offset. */
  private sourcesOf(operation: string): string[] | undefined {
    if (GEP.test(operation)) return [operandValue(operandsOf(operation)[1] ?? '')];
    if (operation.startsWith('select ')) return operandsOf(operation).slice(1).map(operandValue);
    if (!operation.startsWith('phi ptr')) return undefined;
    return operandsOf(operation).map(
      (incoming) => splitOutside(incoming.slice(incoming.indexOf('[') + 1, -1), ',')[0],
    );
  }

  private stepBack(address: Address): Address | undefined {
    const definition = this.definitionOf(address.base);
    const gep = GEP.exec(definition);
    if (!gep) return undefined;
    const [sourceType, pointer, ...indices] = operandsOf(definition.slice(gep[0].length));
    const element = this.fn.module.layout.of(sourceType);
    if (!element || !pointer?.startsWith('ptr')) return undefined;
    let { offset, scales, isAscending } = address;
    let type: TypeLayout = { size: 0, alignment: 1, element };
    for (const index of indices) {
      const value = operandValue(index);
      const constant = /^-?\d+$/.test(value) ? Number(value) : undefined;
      const field = constant === undefined ? undefined : type.fields?.[constant];
      const inner = field?.type ?? type.element;
      if (!inner || !/^i\d+ /.test(index)) return undefined;
      if (constant !== undefined) offset += field?.offset ?? constant * inner.size;
      else if (!value.startsWith('%')) return undefined;
      else {
        const scale = (scales.get(value) ?? 0) + inner.size;
        if (scale > MAX_OFFSET) return undefined;
        scales = new Map(scales).set(value, scale);
        isAscending &&= /inbounds nuw|nusw nuw/.test(gep[1]) || this.definitionOf(value).startsWith('zext ');
      }
      type = inner;
    }
    if (Math.abs(offset) > MAX_OFFSET) return undefined;
    return {
      base: operandValue(pointer),
      offset,
      scales,
      isInBounds: address.isInBounds && gep[1].includes('inbounds'),
      isAscending,
    };
  }

  private classify(value: string): Origin {
    const { module, body } = this.fn;
    if (value.startsWith('@')) {
      const [, linkage, rest] =
        /^(.*?)\b(?:global|constant) (.*)/.exec(module.global(unquote(value.slice(1))) ?? '') ?? [];
      if (rest === undefined || /\b(alias|ifunc)\b/.test(linkage)) return { value, kind: 'unknown' };
      const isFinal = !/\b(external|extern_weak|weak|linkonce|common|available_externally|appending)\b/.test(
        linkage,
      );
      return {
        value,
        kind: 'global',
        size: isFinal ? this.alignedSize(splitOutside(rest, ' ')[0], rest) : undefined,
      };
    }
    const parameter = value.startsWith('%') ? body.parameters.get(unquote(value.slice(1))) : undefined;
    if (parameter) return { value, kind: / (noalias |byval\()/.test(parameter) ? 'local' : 'parameter' };
    const definition = this.definitionOf(value);
    if (definition.startsWith('alloca ')) {
      const [type, count = ''] = operandsOf(definition.slice('alloca '.length));
      return {
        value,
        kind: 'local',
        size: /^i\d/.test(count) ? undefined : this.alignedSize(type, definition),
      };
    }
    if (CALL.test(definition)) {
      const callee = CALLEE.exec(definition);
      // Some intrinsics, and calls with a `returned` argument, give back a pointer that they were given.
      if (
        !callee ||
        callee[1].startsWith('@llvm.') ||
        /\breturned\b/.test(definition + this.signatureOf(callee[1]))
      ) {
        return { value, kind: 'unknown' };
      }
      return { value, kind: / noalias /.test(definition.slice(0, callee.index)) ? 'local' : 'escaped' };
    }
    return { value, kind: /^(load|inttoptr) /.test(definition) ? 'escaped' : 'unknown' };
  }

  /** A load may be widened up to the object's alignment. */
  private alignedSize(type: string, definition: string): number | undefined {
    const layout = this.fn.module.layout.of(type);
    const alignment = Number(/, align (\d+)/.exec(definition)?.[1]);
    return layout && alignment > 0 && layout.size > 0
      ? Math.ceil(layout.size / alignment) * alignment
      : undefined;
  }

  private signatureOf(callee: string): string {
    return (callee.startsWith('@') && this.fn.module.signature(unquote(callee.slice(1)))) || '';
  }

  private keepsPointer(operation: string, pointer: string): boolean {
    if (/^(load|store) (atomic )?volatile /.test(operation)) return true;
    if (/^(load|ret) /.test(operation)) return false;
    if (operation.startsWith('store '))
      return operandsOf(operation)[0].match(LOCAL)?.includes(pointer) ?? false;
    const callee = CALL.test(operation) ? CALLEE.exec(operation) : null;
    if (!callee) return true;
    const declared = argumentsOf(this.signatureOf(callee[1]));
    const given = argumentsOf(operation);
    const isBorrowed = (argument: string, at: number) =>
      /captures\(none\)|nocapture/.test(`${argument} ${declared[at]}`);
    const lent = given.filter(
      (argument, at) => operandValue(argument) === pointer && isBorrowed(argument, at),
    );
    return lent.length < (operation.match(LOCAL) ?? []).filter((name) => name === pointer).length;
  }

  private usersOf(value: string): string[] {
    if (!this.users) {
      this.users = new Map();
      for (const line of this.fn.body.instructions) {
        const names = line.match(LOCAL) ?? [];
        for (let index = line[0] === '%' ? 1 : 0; index < names.length; index++) {
          const lines = this.users.get(names[index]);
          if (!lines) this.users.set(names[index], [line]);
          else if (lines.at(-1) !== line) lines.push(line);
        }
      }
    }
    return this.users.get(value) ?? [];
  }
}

/** The comma-separated parts of an instruction, without its metadata. */
function operandsOf(operation: string): string[] {
  return splitOutside(operation, ',').filter((operand) => !operand.startsWith('!'));
}

function argumentsOf(call: string): string[] {
  const callee = CALLEE.exec(call);
  if (!callee) return [];
  const open = callee.index + callee[1].length;
  return splitOutside(call.slice(open + 1, closingBracket(call, open)), ',');
}

/** Drops an operand's type and attributes. */
export function operandValue(operand: string): string {
  const plain = TYPE_AND_VALUE.exec(operand)?.[1];
  if (plain) return plain;
  const words = splitOutside(operand, ' ');
  const expression = words.findIndex((word) =>
    /^(getelementptr|inttoptr|bitcast|addrspacecast|ptrtoint|add|sub)$/.test(word),
  );
  return expression < 0 ? (words.at(-1) ?? '') : words.slice(expression).join(' ');
}
