import type { Source } from './source';

/** Builds a file from spans of its source, which are shared and not copied, and from new text. */
export class Output {
  private readonly chunks: Buffer[] = [];
  private readonly newline: string;
  private spanStart = 0;
  private spanEnd = 0;
  private text = '';
  private isMidLine = false;

  constructor(private readonly source: Source) {
    this.newline = source.newline;
  }

  copy(start: number, end: number): void {
    if (start === end) return;
    if (this.text !== '' || start !== this.spanEnd) {
      this.flush();
      this.spanStart = start;
    }
    this.spanEnd = end;
    this.isMidLine = this.source.bytes[end - 1] !== 10;
  }

  /** Adds text whose lines end in `\n`; they get the source's line ending. */
  write(text: string): void {
    if (text === '') return;
    // Most blank and comment lines stand just where they stood, and need no chunk of their own.
    if (this.text === '' && this.source.text.startsWith(text, this.spanEnd)) this.spanEnd += text.length;
    else this.text += text;
    this.isMidLine = !text.endsWith('\n');
  }

  /** Ends the current line, if any. The last line of a source may have no line ending. */
  startLine(): void {
    if (this.isMidLine) this.write('\n');
  }

  finish(): Buffer[] {
    this.flush();
    return this.chunks;
  }

  private flush(): void {
    if (this.spanEnd > this.spanStart)
      this.chunks.push(this.source.bytes.subarray(this.spanStart, this.spanEnd));
    if (this.text !== '') {
      this.chunks.push(
        Buffer.from(this.newline === '\n' ? this.text : this.text.replace(/\r?\n/g, this.newline)),
      );
    }
    this.spanStart = this.spanEnd;
    this.text = '';
  }
}

export function withoutBlankLines(lines: string): string {
  return lines === '' ? '' : lines.replace(/^[ \t\r]*\n/gm, '');
}
