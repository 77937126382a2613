// A message is two counts, then that many 32-bit words, then that many bytes: the strings whose lengths stand among the words.

const WORD_RANGE = 2 ** 32;
export const HEADER_WORDS = 2;

export class MessageReader {
  private nextWord = HEADER_WORDS;
  private nextByte: number;
  private readonly words: Int32Array;

  /** `shared` holds the texts that are sent once, and after that by number. This message adds to it from `nextShared`. */
  constructor(
    private readonly bytes: Buffer,
    readonly shared: string[],
    private nextShared = shared.length,
  ) {
    this.words = new Int32Array(bytes.buffer, bytes.byteOffset, HEADER_WORDS + bytes.readInt32LE(0));
    this.nextByte = this.words.byteLength;
  }

  /** A reader that is at the same place. */
  fork(): MessageReader {
    const other = new MessageReader(this.bytes, this.shared, this.nextShared);
    other.nextWord = this.nextWord;
    other.nextByte = this.nextByte;
    return other;
  }

  word(): number {
    return this.words[this.nextWord++];
  }

  /** A `bigint` only beyond the range that a number holds exactly. */
  wide(): number | bigint {
    const low = this.words[this.nextWord++];
    const high = this.words[this.nextWord++];
    if (high === low >> 31) return low;
    const value = high * WORD_RANGE + (low >>> 0);
    return Number.isSafeInteger(value) ? value : (BigInt(high) << 32n) + BigInt(low >>> 0);
  }

  string(): string {
    const start = this.nextByte;
    this.nextByte += this.word();
    return start === this.nextByte ? '' : this.bytes.toString('utf8', start, this.nextByte);
  }

  /** The number of a text in `shared`. */
  sharedNumber(): number {
    const number = this.word();
    if (number === this.nextShared) this.shared[this.nextShared++] = this.string();
    return number;
  }

  sharedString(): string {
    return this.shared[this.sharedNumber()];
  }
}

export class MessageWriter {
  private readonly words: number[] = [0, 0];
  private text = '';

  put(...words: number[]): this {
    for (let index = 0; index < words.length; index++) this.words.push(words[index]);
    return this;
  }

  /** Its length, then its items. */
  putList(items: readonly number[]): this {
    this.words.push(items.length);
    for (const item of items) this.words.push(item);
    return this;
  }

  putWide(value: number | bigint): this {
    if (typeof value === 'number') return this.put(value | 0, Math.floor(value / WORD_RANGE));
    return this.put(Number(BigInt.asIntN(32, value)), Number(BigInt.asIntN(32, value >> 32n)));
  }

  putString(text: string): this {
    this.text += text;
    return this.put(Buffer.byteLength(text));
  }

  finish(): Buffer {
    const { words, text } = this;
    words[0] = words.length - HEADER_WORDS;
    words[1] = Buffer.byteLength(text);
    const bytes = Buffer.allocUnsafe(4 * words.length + words[1]);
    new Int32Array(bytes.buffer, bytes.byteOffset, words.length).set(words);
    if (text !== '') bytes.write(text, 4 * words.length);
    return bytes;
  }
}
