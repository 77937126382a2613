/** An input file, held as bytes so that untouched spans can be written back exactly. */
export class Source {
  /** One character per byte, for regular expressions: offsets in it are offsets in `bytes`. */
  readonly text: string;

  constructor(
    readonly path: string,
    readonly bytes: Buffer,
  ) {
    this.text = bytes.toString('latin1');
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

  locate(offset: number): SourceLocation {
    const lineStart = this.startOfLine(offset);
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < lineStart; at = this.text.indexOf('\n', at + 1))
      line++;
    return {
      path: this.path,
      line,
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
