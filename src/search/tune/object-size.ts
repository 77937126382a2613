// What an object costs in a program: its code, and also its constants, jump tables and unwind tables.

import { type CodeSize, measureObject } from '../../llvm/code-size';
import type { Llvm } from '../../llvm/installation';
import { getOrCreate } from '../../support/collections';

const ELF_MAGIC = 0x7f454c46;
const [SYMBOL_TABLE, RELOCATIONS_WITH_ADDENDS, NO_BITS, RELOCATIONS] = [2, 4, 8, 9];
const IS_ALLOCATED = 2;
const FUNCTION = 2;
/** With `-function-sections`, a function's tables are in sections that are named after it. */
const TABLE = /^\.(?:rodata|gcc_except_table|ARM\.extab\.text)\.(.*)/s;

/** In ELF, a function is charged with the tables that are its own. In other formats only code counts. */
export async function weighObject(llvm: Llvm, object: Buffer, signal?: AbortSignal): Promise<CodeSize> {
  return object.readUInt32BE(0) === ELF_MAGIC ? weighElf(object) : measureObject(llvm, object, signal);
}

export function weighElf(object: Buffer): CodeSize {
  const elf = new Elf(object);
  const { sections, symbols } = elf;
  const loaded = sections.filter(({ flags, type }) => flags & IS_ALLOCATED && type !== NO_BITS);
  const defined = symbols.filter(({ type, section }) => type === FUNCTION && section !== 0);
  const functions = new Map(defined.map(({ name, size }) => [name, size]));
  const charge = (name: string | undefined, bytes: number) => {
    const size = name === undefined ? undefined : functions.get(name);
    if (name !== undefined && size !== undefined) functions.set(name, size + bytes);
  };
  for (const { name, size } of loaded) charge(TABLE.exec(name)?.[1], size);

  const starts = new Map<string, string[]>();
  for (const { name, section, value } of defined)
    getOrCreate(starts, `${section} ${value}`, () => []).push(name);
  for (const frames of loaded.filter(({ name }) => name === '.eh_frame')) {
    const targets = elf.relocationsOf(frames);
    // An entry is its length, a link to what entries share, and then the address of its function.
    for (let at = 0, length = 1; at < frames.size && length > 0; at += 4 + length) {
      length = elf.word(frames.offset + at);
      for (const name of starts.get(targets.get(at + 8) ?? '') ?? []) charge(name, 4 + length);
    }
  }
  return { total: loaded.reduce((sum, { size }) => sum + size, 0), functions };
}

type Section = ReturnType<Elf['readSection']> & { readonly name: string };

/** Starting `llvm-objdump` would take a fifth of a small trial's time, and it does not say whose an unwind entry is. */
class Elf {
  readonly sections: Section[];
  readonly symbols: { name: string; type: number; section: number; value: number; size: number }[];
  private readonly view: DataView;
  /** The size of an address. */
  private readonly width: number;
  private readonly isLittleEndian: boolean;

  constructor(private readonly bytes: Buffer) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.width = 4 * bytes[4];
    this.isLittleEndian = bytes[5] === 1;
    const { width } = this;
    const [table, stride] = [this.address(24 + 2 * width), this.half(34 + 3 * width)];
    // The first section holds a count that is too large for the header.
    const count = this.half(36 + 3 * width) || this.readSection(table).size;
    const unnamed = Array.from({ length: count }, (_, index) => this.readSection(table + index * stride));
    const names = unnamed[this.half(38 + 3 * width)];
    this.sections = unnamed.map((section) => ({
      ...section,
      name: this.text(names.offset + section.nameAt),
    }));
    this.symbols = this.sections
      .filter(({ type }) => type === SYMBOL_TABLE)
      .flatMap((section) =>
        this.entriesOf(section).map((at) => {
          const [kindAt, valueAt] = width === 8 ? [at + 4, at + 8] : [at + 12, at + 4];
          return {
            name: this.text(this.sections[section.link].offset + this.word(at)),
            type: bytes[kindAt] & 15,
            section: this.half(kindAt + 2),
            value: this.address(valueAt),
            size: this.address(valueAt + width),
          };
        }),
      );
  }

  /** By place in the section: the number of the section that it points into, a space, and the offset there. */
  relocationsOf(section: Section): Map<number, string> {
    const { width, sections } = this;
    const index = sections.indexOf(section);
    const targets = new Map<number, string>();
    for (const table of sections) {
      if (table.info !== index || ![RELOCATIONS, RELOCATIONS_WITH_ADDENDS].includes(table.type)) continue;
      for (const at of this.entriesOf(table)) {
        const place = this.address(at);
        const symbol = this.symbols[Math.floor(this.address(at + width) / 2 ** (width === 8 ? 32 : 8))];
        const addend =
          table.type === RELOCATIONS ? this.word(section.offset + place) : this.address(at + 2 * width);
        if (symbol) targets.set(place, `${symbol.section} ${symbol.value + addend}`);
      }
    }
    return targets;
  }

  readSection(at: number) {
    const { width } = this;
    return {
      nameAt: this.word(at),
      type: this.word(at + 4),
      flags: this.address(at + 8),
      offset: this.address(at + 8 + 2 * width),
      size: this.address(at + 8 + 3 * width),
      link: this.word(at + 8 + 4 * width),
      info: this.word(at + 12 + 4 * width),
      entrySize: this.address(at + 16 + 5 * width),
    };
  }

  word(at: number): number {
    return this.view.getUint32(at, this.isLittleEndian);
  }

  private entriesOf({ offset, size, entrySize }: Section): number[] {
    return Array.from({ length: size / entrySize }, (_, index) => offset + index * entrySize);
  }

  private half(at: number): number {
    return this.view.getUint16(at, this.isLittleEndian);
  }

  private address(at: number): number {
    return this.width === 8 ? Number(this.view.getBigUint64(at, this.isLittleEndian)) : this.word(at);
  }

  private text(at: number): string {
    return this.bytes.toString('utf8', at, this.bytes.indexOf(0, at));
  }
}
