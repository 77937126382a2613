import type { Source } from './source';

/** A Buffer of its own costs as much as copying about this many bytes. */
const SHORT_SPAN = 600;
const BEYOND_ASCII = /[^\0-\x7f]/;

/** Builds a file from spans of its source, which are shared and not copied if they are long, and from new text. */
export class Output {
  private readonly chunks: Buffer[] = [];
  private readonly newline: string;
  /** What follows the chunks, with one character for each byte; and the span that follows that. */
  private text = '';
  private spanStart = 0;
  private spanEnd = 0;
  private isMidLine = false;

  constructor(private readonly source: Source) {
    this.newline = source.newline;
  }

  copy(start: number, end: number): void {
    if (start === end) return;
    if (start !== this.spanEnd) {
      this.closeSpan();
      this.spanStart = start;
    }
    this.spanEnd = end;
    this.isMidLine = this.source.bytes[end - 1] !== 10;
  }

  /** Adds text whose lines end in `\n`; they get the source's line ending. */
  write(text: string): void {
    if (text === '') return;
    const lines = this.newline === '\n' ? text : text.replace(/\r?\n/g, this.newline);
    const bytes = BEYOND_ASCII.test(lines) ? Buffer.from(lines).toString('latin1') : lines;
    // Most blank and comment lines stand just where they stood.
    if (this.source.text.startsWith(bytes, this.spanEnd)) this.spanEnd += bytes.length;
    else {
      this.closeSpan();
      this.text += bytes;
    }
    this.isMidLine = bytes.charCodeAt(bytes.length - 1) !== 10;
  }

  /** Ends the current line, if any. The last line of a source may have no line ending. */
  startLine(): void {
    if (this.isMidLine) this.write('\n');
  }

  finish(): Buffer[] {
    this.closeSpan();
    this.closeText();
    return this.chunks;
  }

  private closeSpan(): void {
    const { source, spanStart, spanEnd } = this;
    if (spanEnd - spanStart < SHORT_SPAN) this.text += source.text.slice(spanStart, spanEnd);
    else {
      this.closeText();
      this.chunks.push(source.bytes.subarray(spanStart, spanEnd));
    }
    this.spanStart = spanEnd;
  }

  private closeText(): void {
    if (this.text !== '') this.chunks.push(Buffer.from(this.text, 'latin1'));
    this.text = '';
  }
}

export function withoutBlankLines(lines: string): string {
  return lines === '' ? '' : lines.replace(/^[ \t\r]*\n/gm, '');
}
