import { TextModule } from '../ir/text';
import { SourceError } from '../support/errors';
import type { Source, Span } from '../support/source';
import { checkIsNoDump, checkIsText, checkIsWhole } from './damage';
import { type Field, Header } from './header';

/** One function's YAML document, found by a scan and not yet parsed. */
export class FunctionDocument implements Span {
  readonly name: string;
  /** The lines of the body, without the `body: |` that introduces them. */
  readonly body: Span | undefined;
  private readonly fields = new Map<string, Field>();

  constructor(
    readonly source: Source,
    readonly start: number,
    readonly end: number,
    fields: Field[],
    /** Stands in for an empty name, which is what llc prints for a function such as `@0`. */
    nextUnnamed: () => string | undefined,
  ) {
    for (const field of fields) {
      if (this.fields.has(field.key))
        throw new SourceError(source, field.start, `duplicate field '${field.key}'`);
      this.fields.set(field.key, field);
    }
    const header: Header = this.openHeader();
    const name = header.value('name');
    if (typeof name !== 'string') header.fail('name', "a machine function needs a 'name'");
    this.name = name || (nextUnnamed() ?? '');
    this.body = this.findBody(header);
  }

  /** Whether `...` or `---` follows. */
  get hasEndMarker(): boolean {
    return this.end < this.source.bytes.length;
  }

  /** Whether it has the fields that llc always writes and people seldom do. */
  get hasFullHeader(): boolean {
    return this.fields.has('hasWinCFI') && this.fields.has('callsUnwindInit');
  }

  openHeader(): Header {
    return new Header(this.source, this.fields);
  }

  private findBody(header: Header): Span | undefined {
    const field = this.fields.get('body');
    if (!field) return undefined;
    const start = Math.min(this.source.endOfLine(field.valueStart), field.end);
    if (BLOCK_SCALAR.test(this.source.text.slice(field.valueStart, start))) return { start, end: field.end };
    return header.value('body')
      ? header.fail('body', "expected 'body: |' followed by indented lines")
      : undefined;
  }
}

const BLOCK_SCALAR = /^\s*\|[-+\d]*\s*(#.*\s*)?$/;
const MARKER = /(---|\.\.\.)(?=\s|$)/y;
const UNINDENTED = /\n(?=[^ \t\r\n])/g;
const KEY = /( *)(['"]?)([\w-]+)\2[ \t]*:(?=\s|$)/y;
/** A blank line, a comment or a directive. */
const FILLER = /(?:[ \t\r]*(?:#[^\n]*)?|%(?:YAML|TAG) [^\n]*)(?:\n|$)/y;

/** A MIR file, divided into its embedded IR and its functions. */
export class MirFile {
  readonly ir: TextModule | undefined;
  readonly functions: FunctionDocument[] = [];

  constructor(readonly source: Source) {
    checkIsText(source);
    checkIsNoDump(source);
    const names = new Set<string>();
    let unnamed: Iterator<string, undefined> | undefined;
    const nextUnnamed = () => {
      unnamed ??= findUnnamed(this.ir).values();
      return unnamed.next().value;
    };
    let isFirst = true;
    for (const raw of splitDocuments(source)) {
      const { end } = raw;
      let start = raw.start;
      let content = skipFiller(source.text, start, end);
      if (content >= end) continue;
      if (isFirst && BLOCK_SCALAR.test(source.text.slice(content, source.endOfLine(content)))) {
        const irStart = Math.min(source.endOfLine(content), end);
        // Any unindented line ends the IR, and a function may follow with no marker.
        start = raw.lines.find((line) => line >= irStart) ?? end;
        this.ir = new TextModule(source, { start: irStart, end: start });
        content = skipFiller(source.text, start, end);
      }
      if (content < end) {
        const lines = start === raw.start ? raw.lines : raw.lines.filter((line) => line >= start);
        const fields = scanFields(source, content, end, lines);
        const document = new FunctionDocument(source, start, end, fields, nextUnnamed);
        if (names.has(document.name)) {
          document.openHeader().fail('name', `machine function '${document.name}' is defined twice`);
        }
        names.add(document.name);
        this.functions.push(document);
      }
      isFirst = false;
    }
    checkIsWhole(this);
  }
}

/** The numbers of the functions that have no name and get machine code, in order. */
function findUnnamed(ir: TextModule | undefined): string[] {
  const text = ir?.source.text.slice(ir.span.start, ir.span.end) ?? '';
  return Array.from(
    text.matchAll(/^ *define (?!available_externally)[^@\n]*@(\d+)\(/gm),
    ([, number]) => number,
  );
}

/** A document, without its markers, and where its unindented lines start. */
interface RawDocument extends Span {
  lines: number[];
}

function splitDocuments(source: Source): RawDocument[] {
  const { text } = source;
  const documents: RawDocument[] = [];
  let current: RawDocument = { start: source.start, end: text.length, lines: [] };
  for (let line = source.start; line >= 0; line = nextLine(UNINDENTED, text, line)) {
    const markerEnd = text[line] === '-' || text[line] === '.' ? skip(MARKER, text, line) : line;
    if (markerEnd === line) {
      current.lines.push(line);
    } else {
      current.end = line;
      documents.push(current);
      current = { start: markerEnd, end: text.length, lines: [] };
    }
  }
  return [...documents, current];
}

/** `pattern` matches the line ending before the lines wanted. Returns -1 if there is none after `start`. */
function nextLine(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

function linesIndentedAtMost(indent: number, text: string, start: number, end: number): number[] {
  const pattern = new RegExp(`\\n(?= {0,${indent}}[^ \\t\\r\\n])`, 'g');
  const lines = [];
  for (let line = start; line >= 0 && line < end; line = nextLine(pattern, text, line)) lines.push(line);
  return lines;
}

function scanFields(source: Source, content: number, end: number, unindented: number[]): Field[] {
  const { text } = source;
  KEY.lastIndex = content;
  const indent = KEY.exec(text)?.[1].length;
  if (indent === undefined) {
    throw new SourceError(
      source,
      content,
      "expected a machine function, starting with a field such as 'name:'",
    );
  }
  const lines = indent === 0 ? unindented : linesIndentedAtMost(indent, text, content, end);
  const fields: Field[] = [];
  let last: Field | undefined;
  for (const line of lines) {
    KEY.lastIndex = line;
    const key = KEY.exec(text)?.[3];
    if (key !== undefined) {
      if (last) last.end = Math.min(last.end, line);
      last = { key, start: line, valueStart: KEY.lastIndex, end };
      fields.push(last);
    } else if (last?.key === 'body') {
      // A comment ends the body. In other fields it may stand between the items of a list.
      last.end = Math.min(last.end, line);
      if (skip(FILLER, text, line) === line)
        throw new SourceError(source, line, 'a line of the body must be indented');
    } else if (last && !/^\s*[-#\]}{]/.test(text.slice(line, line + indent + 1))) {
      throw new SourceError(source, line, "expected a field, as in 'key: value'");
    }
  }
  return fields;
}

function skipFiller(text: string, start: number, end: number): number {
  let at = start;
  for (let next = skip(FILLER, text, at); next > at && at < end; next = skip(FILLER, text, at)) at = next;
  return at;
}

/** The offset past what a sticky pattern matches at `start`. */
function skip(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}
