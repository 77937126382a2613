import { getOrCreate } from '../support/collections';
import type { Source, Span } from '../support/source';
import { DebugInfo } from './debug-info';
import { IrFunction } from './function';
import { DataLayout } from './layout';
import { NAME, unquote } from './syntax';

const DEFINITION_NAME = new RegExp(`@(${NAME})\\s*\\(`);

/** Textual LLVM IR. Each kind of entity is indexed by a search when one is first asked for. */
export class IrModule {
  readonly debugInfo = new DebugInfo(this);
  private readonly text: string;
  private readonly indexes = new Map<string, Map<string, number>>();
  private readonly functions = new Map<string, IrFunction | undefined>();
  private readonly attributeGroups = new Map<string, ReadonlyMap<string, string>>();
  private readonly mentioned = new Map<string, boolean>();
  private knownLayout: DataLayout | undefined;

  constructor(
    readonly source: Source,
    readonly span: Span,
  ) {
    this.text = source.text.slice(span.start, span.end);
  }

  get triple(): string | undefined {
    return /^\s*target\s+triple\s*=\s*"([^"\n]+)"/m.exec(this.text)?.[1];
  }

  get layout(): DataLayout {
    this.knownLayout ??= new DataLayout(
      /^\s*target\s+datalayout\s*=\s*"([^"\n]*)"/m.exec(this.text)?.[1],
      (name) => this.definitionOf(`^[ \\t]*%(${NAME})[ \\t]*=[ \\t]*type\\b`, name),
    );
    return this.knownLayout;
  }

  /** A quick way to rule something out before reading any function's body. */
  mentions(text: string): boolean {
    return getOrCreate(this.mentioned, text, () => this.text.includes(text));
  }

  /** A function with a body. */
  findFunction(name: string): IrFunction | undefined {
    return getOrCreate(this.functions, name, () => {
      const start = getOrCreate(this.indexes, 'define', () => this.indexDefinitions()).get(name);
      return start === undefined ? undefined : new IrFunction(this, name, this.span.start + start);
    });
  }

  /** What follows `@name =`, for a global variable or alias. */
  global(name: string): string | undefined {
    return this.definitionOf(`^[ \\t]*@(${NAME})[ \\t]*=`, name);
  }

  /** The line that declares or defines a function. */
  signature(name: string): string | undefined {
    return this.definitionOf(`^[ \\t]*(?=(?:declare|define)\\b[^@\\n]*@(${NAME}))`, name);
  }

  /** What follows `!number =`. */
  metadata(number: string): string | undefined {
    return this.definitionOf('^[ \\t]*!(\\d+)[ \\t]*=', number);
  }

  /** The attributes of `#number`; one with no value maps to the empty string. */
  attributeGroup(number: string): ReadonlyMap<string, string> {
    return getOrCreate(this.attributeGroups, number, () =>
      this.parseAttributes(
        this.definitionOf('attributes[ \\t]+#(\\d+)[ \\t]*=', number)?.replace(/#\d+/g, '') ?? '',
      ),
    );
  }

  parseAttributes(text: string): Map<string, string> {
    const attributes = new Map<string, string>();
    const pattern = /#(\d+)|"([^"]*)"(?:\s*=\s*"([^"]*)")?|[@!][-\w$.]+|;.*|(\w+)(?:\(([^)]*)\)|=(\d+))?/g;
    for (const [, group, key, value, word, argument, number] of text.matchAll(pattern)) {
      if (group) for (const entry of this.attributeGroup(group)) attributes.set(...entry);
      else if (key ?? word) attributes.set(key ?? word, value ?? argument ?? number ?? '');
    }
    return attributes;
  }

  /** The rest of the line after `pattern`, whose first group is a name. */
  private definitionOf(pattern: string, name: string): string | undefined {
    const start = getOrCreate(this.indexes, pattern, () => {
      const index = new Map<string, number>();
      for (const match of this.text.matchAll(new RegExp(pattern, 'gm'))) {
        index.set(decodeName(match[1]), match.index + match[0].length);
      }
      return index;
    }).get(name);
    return start === undefined ? undefined : this.lineFrom(start).trim();
  }

  private indexDefinitions(): Map<string, number> {
    const { text } = this;
    const index = new Map<string, number>();
    for (const { index: at } of text.matchAll(/define\s/g)) {
      if (text.slice(text.lastIndexOf('\n', at) + 1, at).trim() !== '') continue;
      const name = DEFINITION_NAME.exec(text.slice(at))?.[1];
      if (name !== undefined) index.set(decodeName(name), at);
    }
    return index;
  }

  private lineFrom(start: number): string {
    const offset = this.span.start + start;
    return this.source.decode(offset, this.source.endOfLine(offset));
  }
}

function decodeName(bytes: string): string {
  return bytes.startsWith('"') ? unquote(Buffer.from(bytes, 'latin1').toString()) : bytes;
}
