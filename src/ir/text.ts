import { getOrCreate } from '../support/collections';
import type { Source, Span } from '../support/source';
import { IrModule, type IrQuestion } from './module';
import { closingBracket, NAME, unquote } from './syntax';

/**
 * How to find the lines that define one kind of name. The landmark is a rare piece of each, which a
 * search can skip to many times faster than it can try `line` at every line.
 */
interface Definition {
  readonly landmark: RegExp;
  /** Its groups are the indentation and the name. */
  readonly line: RegExp;
}

function definition(landmark: RegExp, line: string): Definition {
  return { landmark, line: new RegExp(`([ \\t]*)${line}`, 'y') };
}

const DEFINITIONS = {
  function: definition(/define\s/g, `(?=define\\s[^@]{0,2000}@(${NAME}))`),
  declaration: definition(/declare\s/g, `(?=declare\\s[^@]{0,2000}@(${NAME}))`),
  type: definition(/type[ <{]/g, `%(${NAME})\\s*=\\s*type\\b`),
  global: definition(/@/g, `@(${NAME})\\s*=`),
  metadata: definition(/!\d+[ \t]*=/g, '!(\\d+)\\s*='),
  attributes: definition(/attributes\s/g, 'attributes\\s+#(\\d+)\\s*='),
};

type DefinitionKind = keyof typeof DEFINITIONS;

const NAME_AND_PARENTHESIS = new RegExp(`@${NAME}\\s*\\(`, 'g');
const BODY_END = /\}[ \t\r]*(?:;.*)?$/gm;
const FLAG_VALUE = /\s*,\s*(?:i\d+ (-?\d+)|!"([^"]*)")/y;

/** A module that is text. Each kind of entity is indexed by a search when one is first asked for. */
export class TextModule extends IrModule {
  private readonly text: string;
  private readonly indexes = new Map<DefinitionKind, { spans: Map<string, Span>; searched: number }>();
  private readonly mentioned = new Map<string, number>();

  constructor(
    readonly source: Source,
    readonly span: Span = { start: source.start, end: source.text.length },
  ) {
    super((question) => this.search(question));
    this.text = source.text.slice(span.start, span.end);
  }

  private search({ kind, name }: IrQuestion): string | undefined {
    const { text } = this;
    switch (kind) {
      case 'signature':
        return this.functionText(name, false) ?? this.definitionOf('declaration', name);
      case 'body':
        return this.functionText(name, true);
      case 'demangled':
        return undefined;
      case 'mention':
        return this.indexOf(name) < 0 ? undefined : name;
      case 'setting': {
        const value = new RegExp(`^[ \\t]*(?:target\\s+)?${name}\\s*=\\s*("[^"\\n]*")`, 'm').exec(text)?.[1];
        return value && decodeName(value);
      }
      case 'flag': {
        const start = this.indexOf(`!"${name}"`);
        FLAG_VALUE.lastIndex = start + `!"${name}"`.length;
        const value = start < 0 ? null : FLAG_VALUE.exec(text);
        return value?.[1] ?? value?.[2];
      }
      case 'hash':
        return undefined;
      default:
        return this.definitionOf(kind, name);
    }
  }

  private indexOf(piece: string): number {
    // V8 looks for up to six characters several times faster than for more.
    return getOrCreate(this.mentioned, piece, () => {
      const first = this.text.indexOf(piece.slice(0, 6));
      return first < 0 ? first : this.text.indexOf(piece, first);
    });
  }

  private functionText(name: string, isWhole: boolean): string | undefined {
    const { text, source, span } = this;
    const start = this.locate('function', name)?.start;
    if (start === undefined) return undefined;
    NAME_AND_PARENTHESIS.lastIndex = start;
    NAME_AND_PARENTHESIS.test(text);
    const brace = text.indexOf('{', closingBracket(text, NAME_AND_PARENTHESIS.lastIndex - 1));
    const end = brace < 0 ? text.length : isWhole ? this.endOfBody(brace) : brace;
    return source.decode(span.start + start, span.start + end);
  }

  private endOfBody(brace: number): number {
    const { text } = this;
    BODY_END.lastIndex = brace;
    for (let match = BODY_END.exec(text); match; match = BODY_END.exec(text)) {
      const lineStart = text.lastIndexOf('\n', match.index) + 1;
      if (lineStart <= brace || !/[{;]/.test(text.slice(lineStart, match.index))) return match.index + 1;
    }
    return text.length;
  }

  /** The rest of the line after a name's definition. */
  private definitionOf(kind: DefinitionKind, name: string): string | undefined {
    const start = this.locate(kind, name)?.end;
    return start === undefined ? undefined : this.lineFrom(start).trim();
  }

  /** Searches only as far as it must: types and globals stand at the top of a long text. */
  private locate(kind: DefinitionKind, name: string): Span | undefined {
    const index = getOrCreate(this.indexes, kind, () => ({ spans: new Map<string, Span>(), searched: 0 }));
    const { landmark, line } = DEFINITIONS[kind];
    const { text } = this;
    let span = index.spans.get(name);
    while (!span && index.searched < text.length) {
      landmark.lastIndex = index.searched;
      index.searched = text.length;
      if (!landmark.test(text)) break;
      index.searched = text.indexOf('\n', landmark.lastIndex) + 1 || text.length;
      const start = text.lastIndexOf('\n', landmark.lastIndex - 1) + 1;
      line.lastIndex = start;
      const match = line.exec(text);
      if (!match) continue;
      const defined = decodeName(match[2]);
      if (!index.spans.has(defined))
        index.spans.set(defined, { start: start + match[1].length, end: line.lastIndex });
      if (defined === name) span = index.spans.get(name);
    }
    return span;
  }

  private lineFrom(start: number): string {
    const offset = this.span.start + start;
    return this.source.decode(offset, this.source.endOfLine(offset));
  }
}

function decodeName(bytes: string): string {
  return bytes.startsWith('"') ? unquote(Buffer.from(bytes, 'latin1').toString()) : bytes;
}
