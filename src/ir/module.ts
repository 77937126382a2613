import { getOrCreate } from '../support/collections';
import type { Source, Span } from '../support/source';
import { DebugInfo } from './debug-info';
import { EmbeddedFunction } from './function';
import { DataLayout } from './layout';
import { closingBracket, NAME, splitOutside, unquote } from './syntax';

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

/** Something that was looked up in a module. All else that a module says follows from these. */
export interface IrQuestion {
  readonly kind: DefinitionKind | 'setting' | 'mention' | 'body';
  readonly name: string;
}

const PARAMETERS_START = new RegExp(`@${NAME}\\s*\\(`);

export interface Callee {
  /** Each with its type and attributes. The last is `...` if the function is variadic. */
  readonly parameters: readonly string[];
  readonly attributes: ReadonlyMap<string, string>;
  /** True of every intrinsic that LLVM has printed. To a bare declaration it adds attributes as it reads. */
  readonly hasAttributeGroup: boolean;
}

/** Textual LLVM IR. Each kind of entity is indexed by a search when one is first asked for. */
export class IrModule {
  readonly debugInfo = new DebugInfo(this);
  private readonly text: string;
  private indexes = new Map<DefinitionKind, { spans: Map<string, Span>; searched: number }>();
  private readonly functions = new Map<string, EmbeddedFunction | undefined>();
  private readonly callees = new Map<string, Callee | undefined>();
  private readonly attributeGroups = new Map<string, ReadonlyMap<string, string>>();
  private mentioned = new Map<string, boolean>();
  private readonly attributeLists = new Map<string, ReadonlyMap<string, string>>();
  private knownLayout: DataLayout | undefined;
  private onQuestion: ((question: IrQuestion) => void) | undefined;

  constructor(
    readonly source: Source,
    readonly span: Span,
  ) {
    this.text = source.text.slice(span.start, span.end);
  }

  get triple(): string | undefined {
    return this.setting('triple') || undefined;
  }

  /** The file that the module was compiled from, if it says. */
  get sourceName(): string | undefined {
    const spelling = this.setting('source_filename');
    return spelling === undefined ? undefined : decodeName(`"${spelling}"`);
  }

  get layout(): DataLayout {
    this.knownLayout ??= new DataLayout(this.setting('datalayout'), (name) =>
      this.definitionOf('type', name),
    );
    return this.knownLayout;
  }

  /** A quick way to rule something out before reading any function's body. */
  mentions(text: string): boolean {
    this.onQuestion?.({ kind: 'mention', name: text });
    // V8 looks for up to six characters several times faster than for more.
    return getOrCreate(
      this.mentioned,
      text,
      () => this.text.includes(text.slice(0, 6)) && this.text.includes(text),
    );
  }

  /** A function with a body. */
  findFunction(name: string): EmbeddedFunction | undefined {
    this.onQuestion?.({ kind: 'body', name });
    return getOrCreate(this.functions, name, () => {
      const start = this.locate('function', name)?.start;
      return start === undefined ? undefined : new EmbeddedFunction(this, name, this.span.start + start);
    });
  }

  /** What follows `@name =`, for a global variable or alias. */
  global(name: string): string | undefined {
    return this.definitionOf('global', name);
  }

  /** The line that declares or defines a function. */
  signature(name: string): string | undefined {
    return this.definitionOf('declaration', name) ?? this.definitionOf('function', name);
  }

  /** Whether there is a `declare` of it, as there is of every intrinsic in use. */
  declares(name: string): boolean {
    return this.definitionOf('declaration', name) !== undefined;
  }

  /** What a caller may know of a function, whether it is declared or defined. */
  callee(name: string): Callee | undefined {
    return getOrCreate(this.callees, name, () => {
      const signature = this.signature(name);
      const start = signature === undefined ? undefined : PARAMETERS_START.exec(signature);
      if (!start) return undefined;
      const open = start.index + start[0].length - 1;
      const close = closingBracket(start.input, open);
      return {
        parameters: splitOutside(start.input.slice(open + 1, close), ','),
        attributes: this.parseAttributes(start.input.slice(close)),
        hasAttributeGroup: start.input.includes('#', close),
      };
    });
  }

  /** What follows `!number =`. */
  metadata(number: string): string | undefined {
    return this.definitionOf('metadata', number);
  }

  /** The attributes of `#number`; one with no value maps to the empty string. */
  attributeGroup(number: string): ReadonlyMap<string, string> {
    return getOrCreate(this.attributeGroups, number, () =>
      this.parseAttributes(this.definitionOf('attributes', number)?.replace(/#\d+/g, '') ?? ''),
    );
  }

  /** Most functions have the same few attribute lists, so each is parsed once. */
  parseAttributes(text: string): ReadonlyMap<string, string> {
    return getOrCreate(this.attributeLists, text, () => {
      const attributes = new Map<string, string>();
      const pattern = /#(\d+)|"([^"]*)"(?:\s*=\s*"([^"]*)")?|[@!][-\w$.]+|;.*|(\w+)(?:\(([^)]*)\)|=(\d+))?/g;
      for (const [, group, key, value, word, argument, number] of text.matchAll(pattern)) {
        if (group) for (const entry of this.attributeGroup(group)) attributes.set(...entry);
        else if (key ?? word) attributes.set(key ?? word, value ?? argument ?? number ?? '');
      }
      return attributes;
    });
  }

  /** @internal A view that tells what it is asked. It remembers no earlier answer, so none goes untold. */
  observe(onQuestion: (question: IrQuestion) => void): IrModule {
    const view = new IrModule(this.source, this.span);
    view.indexes = this.indexes;
    view.mentioned = this.mentioned;
    view.onQuestion = onQuestion;
    return view;
  }

  /** @internal Text that is the same in two modules only if they answer the question alike. */
  answer({ kind, name }: IrQuestion): string | undefined {
    if (kind === 'setting') return this.setting(name);
    if (kind === 'mention') return String(this.mentions(name));
    if (kind !== 'body') return this.definitionOf(kind, name);
    const span = this.findFunction(name)?.span;
    return span && this.source.text.slice(span.start, span.end);
  }

  private setting(name: string): string | undefined {
    this.onQuestion?.({ kind: 'setting', name });
    return new RegExp(`^[ \\t]*(?:target\\s+)?${name}\\s*=\\s*"([^"\\n]*)"`, 'm').exec(this.text)?.[1];
  }

  /** The rest of the line after a name's definition. */
  private definitionOf(kind: DefinitionKind, name: string): string | undefined {
    this.onQuestion?.({ kind, name });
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
