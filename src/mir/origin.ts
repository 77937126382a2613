import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import { Instr } from '../machine/instr';
import { Origin, type Parts } from '../machine/origin';
import type { Target } from '../machine/target/target';
import { SourceError } from '../support/errors';
import type { FunctionDocument } from './file';
import type { Header } from './header';
import { printBody } from './print/body';
import { PART_READERS } from './read/parts';

/** A function that was read from MIR text. */
export type TextFunction = MachineFunction<TextOrigin>;

export class TextOrigin extends Origin {
  readonly name: string;
  readonly path: string;
  readonly header: Header;
  /** Whether the source has a spelling that llc cannot read, so that it must be written anew. */
  isRepaired = false;
  /** Comments in the body before the first block. */
  linesAbove = '';
  private lines: Map<number, number> | undefined = undefined;

  constructor(
    readonly document: FunctionDocument,
    readonly target: Target,
  ) {
    super();
    this.name = document.name;
    this.path = document.source.path;
    this.header = document.openHeader();
  }

  error(message: string, at: Instr | Block | undefined): SourceError {
    const { source } = this.document;
    const starts = [at?.sourceStart, at instanceof Instr ? at.block?.sourceStart : undefined];
    let offset = starts.find((start) => start !== undefined && start >= 0) ?? this.header.offsetOf('name');
    while (source.text[offset] === ' ') offset++;
    return new SourceError(source, offset, message);
  }

  lineOf(lineStart: number, from: 'file' | 'function'): number | undefined {
    const { source, start, end } = this.document;
    if (from === 'file') return lineStart < 0 ? undefined : source.lineOf(lineStart);
    if (!this.lines) {
      this.lines = new Map();
      for (let at = start; at < end; at = source.endOfLine(at)) this.lines.set(at, this.lines.size);
    }
    return this.lines.get(lineStart);
  }

  print(fn: MachineFunction): string {
    return printBody(fn, this.document.source, this.linesAbove);
  }

  protected read<Name extends keyof Parts>(name: Name): Parts[Name] {
    return PART_READERS[name](this.header, this.target.tables);
  }
}
