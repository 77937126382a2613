import { splitOutside, unquote } from './syntax';

export interface TypeLayout {
  /** The distance between neighbours in an array, in bytes. */
  readonly size: number;
  readonly alignment: number;
  /** Of an array or vector. */
  readonly element?: TypeLayout;
  /** Of a structure. */
  readonly fields?: readonly { offset: number; type: TypeLayout }[];
}

const DEFAULTS = 'p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128';
const FLOAT_BITS = new Map(
  Object.entries({ half: 16, bfloat: 16, float: 32, double: 64, x86_fp80: 80, fp128: 128, ppc_fp128: 128 }),
);
const MAX_NESTING = 200;

/** Sizes and offsets of IR types. Every answer is undefined if it is not certain. */
export class DataLayout {
  /** Each specification's numbers in bits, by its prefix, such as `i64` or `p0`. */
  private readonly specs = new Map<string, number[]>();
  private readonly types = new Map<string, TypeLayout | undefined>();

  constructor(
    /** Absent if the module leaves the layout to its target. */
    private readonly description: string | undefined,
    private readonly namedType: (name: string) => string | undefined,
  ) {
    for (const spec of `${DEFAULTS}-${description ?? ''}`.split('-')) {
      const [key, ...numbers] = spec.split(':');
      this.specs.set(key === 'p' ? 'p0' : key, numbers.map(Number));
    }
  }

  /** With no layout, the widest that a pointer commonly is. */
  pointerBits(addressSpace: number): number {
    return this.pointerSpec(addressSpace)[0];
  }

  of(type: string, depth = 0): TypeLayout | undefined {
    if (!this.types.has(type))
      this.types.set(type, depth > MAX_NESTING ? undefined : this.compute(type, depth + 1));
    return this.types.get(type);
  }

  private pointerSpec(addressSpace: number): number[] {
    return this.specs.get(`p${addressSpace}`) ?? (this.specs.get('p0') as number[]);
  }

  private compute(type: string, depth: number): TypeLayout | undefined {
    if (/^i(8|16|32)$/.test(type) || (this.description && /^i\d+$/.test(type)))
      return this.integer(Number(type.slice(1)));
    if (!this.description) return undefined;
    if (type.startsWith('%')) return this.of(this.namedType(unquote(type.slice(1))) ?? '', depth);

    const floatBits = FLOAT_BITS.get(type);
    if (floatBits) return this.scalar(floatBits, this.specs.get(`f${floatBits}`)?.[0]);
    const pointer = /^ptr(?: addrspace\((\d+)\))?$/.exec(type);
    if (pointer) {
      const [bits, alignment] = this.pointerSpec(Number(pointer[1] ?? 0));
      return this.scalar(bits, alignment);
    }
    const sequence = /^([[<])\s*(\d+) x (.*?)\s*[\]>]$/s.exec(type);
    if (sequence) {
      const element = this.of(sequence[3], depth);
      if (!element) return undefined;
      const size = Number(sequence[2]) * element.size;
      if (sequence[1] === '[') return { size, alignment: element.alignment, element };
      // A vector packs its elements, so one of odd width has no address.
      return /^i(?!8$|16$|32$|64$)|fp80/.test(sequence[3])
        ? undefined
        : { ...this.scalar(size * 8, this.specs.get(`v${size * 8}`)?.[0]), element };
    }
    const structure = /^(<)?\{(.*)\}>?$/s.exec(type);
    return structure
      ? this.structure(splitOutside(structure[2], ','), structure[1] !== undefined, depth)
      : undefined;
  }

  private integer(bits: number): TypeLayout {
    const widths = [...this.specs.keys()]
      .filter((key) => /^i\d+$/.test(key))
      .map((key) => Number(key.slice(1)));
    const wider = widths.filter((width) => width >= bits);
    return this.scalar(
      bits,
      this.specs.get(`i${wider.length > 0 ? Math.min(...wider) : Math.max(...widths)}`)?.[0],
    );
  }

  private scalar(bits: number, alignmentBits = 2 ** Math.ceil(Math.log2(Math.max(bits, 8)))): TypeLayout {
    return { size: alignUp(bits, alignmentBits) / 8, alignment: alignmentBits / 8 };
  }

  private structure(fieldTypes: string[], isPacked: boolean, depth: number): TypeLayout | undefined {
    const fields = [];
    let end = 0;
    let alignment = 1;
    for (const fieldType of fieldTypes) {
      const type = this.of(fieldType, depth);
      if (!type) return undefined;
      const offset = isPacked ? end : alignUp(end, type.alignment);
      if (!isPacked) alignment = Math.max(alignment, type.alignment);
      fields.push({ offset, type });
      end = offset + type.size;
    }
    return { size: alignUp(end, alignment), alignment, fields };
  }
}

function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}
