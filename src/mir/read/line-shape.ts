import { Char, characterSet, IDENTIFIER, REGISTER_NAME } from './characters';

const MAX_LENGTH = 2048;
/** Longer numbers stay part of the shape, so that every value here is a small integer. */
const MAX_DIGITS = 9;
/** What stands in a shape for the text left out. Control characters end a scan, so no line has these. */
const NUMBER_MARK = 1;
const NAME_MARK = 2;
const REGISTER_MARK = 3;
const IR_VALUE = Buffer.from('%ir.');
/** Other physical registers stay in the shape: they vary little, and may change how a line is read. */
const RENAMABLE = Buffer.from('ble $');

/** A digit after one of these is part of a name. */
const WORD = characterSet(/[\w$]/);

enum Kind {
  plain,
  digit,
  /** May be followed by a name. */
  sigil,
  stop,
}

const KINDS = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (code < Char.space && code !== Char.tab && code !== Char.carriageReturn) return Kind.stop;
  if (/\d/.test(character)) return Kind.digit;
  return /[@.$]/.test(character) ? Kind.sigil : Kind.plain;
});

/**
 * A line with holes where its numbers, globals, IR values and renamable registers were:
 *
 *     %7:gr64 = MOV64rm %5, 1, $noreg, 16, $noreg :: (load (s64) from %ir.p)
 *     %_:gr64 = MOV64rm %_, _, $noreg, _, $noreg :: (load (s64) from %ir._)
 *
 * One object serves every line in turn.
 */
export class LineShape {
  private readonly characters = new Uint8Array(MAX_LENGTH + 4);
  /** The same characters four at a time, to hash and compare. */
  private readonly words = new Int32Array(this.characters.buffer);
  private wordCount = 0;
  hash = 0;
  holeCount = 0;
  /** For each hole: the number in it, -1 for a name or a long number, or less by a register's length; and where it ends. */
  readonly values = new Int32Array(MAX_LENGTH);
  readonly ends = new Int32Array(MAX_LENGTH);

  /** Returns where the next line starts, or -1 if this one is too long or is not text. */
  scan(bytes: Uint8Array, start: number, end: number): number {
    const { characters, values, ends } = this;
    const limit = Math.min(end, start + MAX_LENGTH);
    let length = 0;
    let holes = 0;
    let at = start;
    while (at < limit) {
      const code = bytes[at];
      const kind = KINDS[code];
      if (kind === Kind.plain) {
        characters[length++] = code;
        at++;
        continue;
      }
      if (kind === Kind.stop) break;
      if (kind === Kind.digit && (at === start || WORD[bytes[at - 1]] === 0)) {
        let value = 0;
        const first = at;
        while (at < limit && KINDS[bytes[at]] === Kind.digit && at - first < MAX_DIGITS) {
          value = value * 10 + (bytes[at++] - Char.zero);
        }
        characters[length++] = NUMBER_MARK;
        values[holes] = at < limit && KINDS[bytes[at]] === Kind.digit ? -1 : value;
        ends[holes++] = at;
        continue;
      }
      characters[length++] = code;
      at++;
      if (kind !== Kind.sigil || at >= limit || IDENTIFIER[bytes[at]] === 0) continue;
      if (code === Char.dollar) {
        if (!endsWith(bytes, at, RENAMABLE)) continue;
        const first = at;
        while (at < limit && REGISTER_NAME[bytes[at]] === 1) at++;
        characters[length++] = REGISTER_MARK;
        values[holes] = first - at - 1;
        ends[holes++] = at;
      } else if (code === Char.at || endsWith(bytes, at, IR_VALUE)) {
        while (at < limit && IDENTIFIER[bytes[at]] === 1) at++;
        characters[length++] = NAME_MARK;
        values[holes] = -1;
        ends[holes++] = at;
      }
    }
    if (at >= limit || bytes[at] !== Char.newline) return -1;
    this.holeCount = holes;
    this.seal(length);
    return at + 1;
  }

  /** A copy of the shape, for `equals`. */
  get key(): Int32Array {
    return this.words.slice(0, this.wordCount);
  }

  equals(key: Int32Array): boolean {
    const { words, wordCount } = this;
    if (key.length !== wordCount) return false;
    for (let index = 0; index < wordCount; index++) if (key[index] !== words[index]) return false;
    return true;
  }

  private seal(length: number): void {
    const { characters, words } = this;
    for (let at = length; (at & 3) !== 0; at++) characters[at] = 0;
    this.wordCount = (length + 3) >> 2;
    let hash = 0;
    for (let index = 0; index < this.wordCount; index++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ words[index], 0x2c1b3c6d);
    this.hash = hash >>> 18;
  }
}

function endsWith(bytes: Uint8Array, end: number, suffix: Uint8Array): boolean {
  for (let back = 2; back <= suffix.length; back++)
    if (bytes[end - back] !== suffix[suffix.length - back]) return false;
  return true;
}
