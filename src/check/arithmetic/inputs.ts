// What a run gets from outside: arguments, memory, and what calls return. Both functions get the same.

import { splitSignature } from '../../ir/function';
import { unquote } from '../../ir/syntax';
import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import type { Register } from '../../machine/register';
import type { PhysicalRegister } from '../../machine/target/registers';
import type { Semantics } from '../../machine/target/rules/semantics';
import { getOrCreate } from '../../support/collections';
import { plural } from '../../support/words';
import { constant, type Expression, variable } from './expression';
import { sample } from './samples';
import { partOfWhole, registerWidth, wholeOf } from './widths';

/** Each symbol has a region of this size, aligned to it. The stack has the first few. */
const REGION = 1n << 16n;
const STACK_REGIONS = 256n;
const BASE = 0x3000_0000n;
const EXTENDED = /\bi(\d+)\b.*\b(sign|zero)ext\b|\b(sign|zero)ext\b.*\bi(\d+)\b/;

/** Values that the solver chose: by name, and bytes by address. */
export type Presets = ReadonlyMap<string, bigint>;

/** Where symbols lie. It is the same in all runs. */
export class Layout {
  private readonly regions = new Map<string, bigint>();
  private readonly local = new Set<bigint>();

  readonly stackPointer = BASE + (STACK_REGIONS - 1n) * REGION;

  addressOf(symbol: string): bigint {
    return getOrCreate(this.regions, symbol, () => {
      const address = BASE + (STACK_REGIONS + BigInt(2 * this.regions.size + 1)) * REGION;
      if (!/^(global|external-symbol) /.test(symbol))
        this.local.add(address / REGION).add(address / REGION - 1n);
      return address;
    });
  }

  nameOf(address: bigint): string {
    for (const [symbol, start] of this.regions)
      if (address >= start && address < start + REGION)
        return `${symbol.replace(/^global /, '')}${address > start ? ` + ${address - start}` : ''}`;
    return `0x${address.toString(16)}`;
  }

  /** Whether it points to what the function owns, and may keep elsewhere. */
  isLocal(address: bigint): boolean {
    return (address >= BASE && address < BASE + STACK_REGIONS * REGION) || this.local.has(address / REGION);
  }
}

export class Inputs {
  /** What the runs have read, as it is shown to the user. */
  readonly read = new Map<string, Expression>();
  /** What must be true for a symbolic run to be a real one. */
  readonly assumptions: Expression[] = [];
  /** Memory as it is on entry, by the keys of the addresses. */
  readonly bytes = new Map<string, { address: Expression; byte: Expression }>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly semantics: Semantics,
    private readonly layout: Layout,
    private readonly hints: readonly bigint[],
    /** Undefined to leave every input a variable. */
    private readonly round: number | undefined,
    private readonly presets?: Presets,
  ) {}

  get isSymbolic(): boolean {
    return this.round === undefined;
  }

  assume(condition: Expression): void {
    if (this.isSymbolic) this.assumptions.push(condition);
  }

  isLocal({ value }: Expression): boolean {
    return value !== undefined && this.layout.isLocal(value);
  }

  addressOf(symbol: string): Expression {
    return constant(this.layout.addressOf(symbol), 64);
  }

  onEntry(reg: PhysicalRegister): Expression {
    const { target } = this.fn;
    const whole = wholeOf(reg, target);
    if (whole === target.frames.stackPointer(target))
      return partOfWhole(reg, constant(this.layout.stackPointer, 64), target);
    if (registerWidth(whole, target.tables) > 64 || !whole.isInAllocatableClass)
      return variable(`unknown ${reg}`, 64);
    const value = extended(this.choose(`${whole}`, 64), this.parameterIn(whole));
    return this.show(`${reg}`, partOfWhole(reg, value, target));
  }

  returned(call: Instr, event: number, reg: Register): Expression {
    const { target, ir } = this.fn;
    const width = registerWidth(reg, target.tables);
    if (reg.isVirtual || width > 64 || !reg.isInAllocatableClass)
      return variable(`unknown ${reg} ${event}`, 64);
    const callee = call.operands.find(({ kind }) => kind === 'global' || kind === 'external-symbol');
    const name = callee && callee.kind !== 'register' ? `${callee.value}` : undefined;
    const signature = name === undefined ? undefined : ir?.module.signature(unquote(name.slice(1)));
    // Of a call through a pointer or to a library, nothing says what it promises.
    if (ir && signature === undefined && /\bcall\b[^@(\n]*ext\b[^@(\n]*%/.test(ir.text))
      return variable(`unknown ${reg} ${event}`, 64);
    const value = extended(
      this.choose(`${wholeOf(reg, target)} ${event}`, 64),
      signature && splitSignature(signature).prefix,
    );
    return this.show(
      `${reg} from ${name ?? 'a call'}${this.ordinal(event)}`,
      partOfWhole(reg, value, target),
    );
  }

  volatile({ block }: Instr, event: number, width: number): Expression {
    return this.show(
      `an ordered load in bb.${block.number}${this.ordinal(event)}`,
      this.choose(`load ${event}`, width),
    );
  }

  unspecified(width: number): Expression {
    return constant(-((this.round ?? 0) % 2), width);
  }

  /** Chooses the bytes that a load is the first to read as one number, so that it may be an edge case. */
  prepare(address: Expression, count: number): void {
    const places = Array.from({ length: count }, (_, at) => address.plus(at));
    if (places.every(({ key }) => this.bytes.has(key))) return;
    const chosen = this.choose(`memory ${address.key}`, 8 * count);
    let value: Expression | undefined;
    for (const [at, place] of places.entries()) {
      const preset = this.presets?.get(`byte ${place.value}`);
      const byte = preset === undefined ? chosen.slice(8 * at, 8) : constant(preset, 8);
      const kept = getOrCreate(this.bytes, place.key, () => ({ address: place, byte })).byte;
      value = value ? kept.concat(value) : kept;
    }
    if (!this.isLocal(address))
      this.show(`${plural(count, 'byte')} at ${this.nameOf(address)}`, value as Expression);
  }

  byteAt(address: Expression): Expression {
    this.prepare(address, 1);
    return this.bytes.get(address.key)?.byte as Expression;
  }

  nameOf({ value }: Expression): string {
    return this.layout.nameOf(value ?? 0n);
  }

  private ordinal(event: number): string {
    return event === 0 ? '' : ` (effect ${event + 1})`;
  }

  private show(name: string, value: Expression): Expression {
    this.read.set(name, value);
    return value;
  }

  private choose(name: string, width: number): Expression {
    if (this.round === undefined) return variable(`input ${name}`, width);
    return constant(this.presets?.get(`input ${name}`) ?? sample(name, this.round, this.hints), width);
  }

  /** The parameter that arrives in the register, or the narrowest that might. */
  private parameterIn(reg: PhysicalRegister): string | undefined {
    const position = this.semantics.argumentRegisters.indexOf(reg.name);
    const parameters = (this.fn.ir?.parameters ?? []).filter(
      (text) => !/^(half|float|double|<)/.test(text.trim()),
    );
    const isPlain = (text: string) =>
      /^(ptr|i(1|8|16|32|64))\b/.test(text.trim()) && !/\b(byval|sret|nest|swift\w+)\b/.test(text);
    const isOrdinary = !/\b(\w+cc|cc \d+)\b/.test(this.fn.ir?.prefix.replace('fastcc', '') ?? '');
    if (isOrdinary && parameters.slice(0, position + 1).every(isPlain)) return parameters[position];
    // A value that is positive in the narrowest type is valid for all.
    const widths = parameters.flatMap((text) => extensionOf(text)?.width ?? []);
    return widths.length > 0 ? `i${Math.max(1, Math.min(...widths) - 1)} zeroext` : undefined;
  }
}

function extensionOf(type: string | undefined): { width: number; isSigned: boolean } | undefined {
  const match = EXTENDED.exec(type ?? '');
  return match
    ? { width: Number(match[1] ?? match[4]), isSigned: (match[2] ?? match[3]) === 'sign' }
    : undefined;
}

function extended(value: Expression, type: string | undefined): Expression {
  const extension = extensionOf(type);
  return extension ? value.resize(extension.width).resize(64, extension.isSigned) : value;
}
