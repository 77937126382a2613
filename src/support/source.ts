/** An input file, held as bytes so that untouched spans can be written back exactly. */
export class Source {
  /** One character per byte, for regular expressions: offsets in it are offsets in `bytes`. */
  readonly text: string;
  /** For reading several bytes at once. */
  readonly view: DataView;
  private readonly counted = { offset: 0, line: 1 };

  constructor(
    readonly path: string,
    readonly bytes: Buffer,
  ) {
    this.text = bytes.toString('latin1');
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Where the content starts: after the byte order mark, if there is one. */
  get start(): number {
    return this.text.startsWith('\xef\xbb\xbf') ? 3 : 0;
  }

  /** The line ending that added lines should use. */
  get newline(): string {
    return this.text[this.text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  }

  decode(start: number, end: number): string {
    return this.bytes.toString('utf8', start, end);
  }

  /** The offset just past the line that holds `offset`. */
  endOfLine(offset: number): number {
    return this.text.indexOf('\n', offset) + 1 || this.text.length;
  }

  startOfLine(offset: number): number {
    return offset <= this.start ? this.start : this.text.lastIndexOf('\n', offset - 1) + 1 || this.start;
  }

  /** Where a line starts. The first is line 1. */
  offsetOfLine(line: number): number {
    let offset = this.start;
    for (let skipped = 1; skipped < line; skipped++) offset = this.endOfLine(offset);
    return offset;
  }

  /** Counts on from the last offset asked about, so that going through a file takes one pass over it. */
  lineOf(offset: number): number {
    const { text, counted } = this;
    const [from, to] = [Math.min(offset, counted.offset), Math.max(offset, counted.offset)];
    let newlines = 0;
    for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) newlines++;
    counted.line += offset < counted.offset ? -newlines : newlines;
    counted.offset = offset;
    return counted.line;
  }

  /** The bytes with these spans, which are in order, replaced. The rest is shared, not copied. */
  splice(edits: readonly (Span & { chunks: readonly Buffer[] })[]): Buffer[] {
    const kept = (index: number) => this.bytes.subarray(edits[index - 1]?.end, edits[index]?.start);
    return [...edits.flatMap(({ chunks }, index) => [kept(index), ...chunks]), kept(edits.length)];
  }

  locate(offset: number): SourceLocation {
    const lineStart = this.startOfLine(offset);
    return {
      path: this.path,
      line: this.lineOf(lineStart),
      column: this.decode(lineStart, offset).length + 1,
      lineText: this.decode(lineStart, this.endOfLine(lineStart)).replace(/\r?\n$/, ''),
    };
  }
}

export interface SourceLocation {
  path: string;
  line: number;
  column: number;
  lineText: string;
}

/** A range of bytes in a source; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}
