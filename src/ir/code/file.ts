import { SourceError } from '../../support/errors';
import type { Source, Span } from '../../support/source';
import { TextModule } from '../text';
import { readable } from './print';
import { readRoutine } from './read-routine';
import type { IrRoutine } from './routine';
import { canonical, Tokens } from './tokens';

const KEYWORD = /^(?:declare|define|attributes|target|source_filename|module|uselistorder(?:_bb)?)$/;

/** Lines that each hold one entity, as LLVM prints them. The count bounds the matcher's stack. */
const PRINTED_LINES =
  /(?:(?:[@%$!^][-\w$."][^\n]*|;[^\n]*|declare [^\n]*|attributes #[^\n]*|\r?)\n(?=[@%$!^;\r\n]|de(?:clare|fine) |attributes |$)){1,1000}/y;

/** A file of IR. Its functions are read one at a time, so that only one model need be alive. */
export class IrFile {
  readonly module: TextModule;
  /** Directives that order a global's uses, and are wrong once those change. Known after `routines`. */
  readonly useListOrders: Span[] = [];
  private readonly defined = new Set<string>();
  private readonly references = new Map<string, number>();
  private readonly tokens: Tokens;

  constructor(
    readonly source: Source,
    /** Whether to parse and check everything, and not only what passes look at. */
    private readonly isThorough: boolean,
  ) {
    this.module = new TextModule(source);
    const note = (name: string, offset: number) => {
      if (!this.references.has(name)) this.references.set(name, offset);
    };
    this.tokens = new Tokens(source, source.start, isThorough ? note : undefined);
  }

  *routines(): Generator<IrRoutine, undefined> {
    const { tokens, source } = this;
    while (!tokens.is('')) {
      if (tokens.is('define')) {
        const fn = readRoutine(this.module, tokens, this.isThorough);
        this.define(canonical(/@(?:"[^"]*"|[-\w$.]+)/.exec(fn.text)?.[0] ?? ''), fn.start);
        yield fn;
        continue;
      }
      PRINTED_LINES.lastIndex = tokens.start;
      if (!this.isThorough && PRINTED_LINES.test(source.text)) tokens.seek(PRINTED_LINES.lastIndex);
      else this.skipEntity();
    }
    for (const [name, offset] of this.references) {
      // An intrinsic needs no declaration, and `@0` may be a global that has no name in its definition.
      if (!this.defined.has(name) && !/^@(?:llvm\.|\d+$)|\\/.test(name))
        throw new SourceError(source, offset, `'${readable(name)}' is not defined`);
    }
  }

  private define(name: string, offset: number): void {
    if (this.defined.has(name) && name !== '@""')
      throw new SourceError(this.source, offset, `'${readable(name)}' is defined twice`);
    this.defined.add(name);
  }

  private get isAtEntity(): boolean {
    const { tokens } = this;
    if (tokens.is('target')) return tokens.peek() !== '(';
    return KEYWORD.test(tokens.token) || (/^[@%$!^]./.test(tokens.token) && tokens.peek() === '=');
  }

  /** Passes over anything but a function's definition, checking only its outline. */
  private skipEntity(): void {
    const { tokens, source } = this;
    if (!this.isAtEntity) tokens.fail('a function, a global, a type or metadata');
    const { start } = tokens;
    const first = tokens.next();
    if (/^(?:@|!\d)/.test(first)) this.define(canonical(first), start);
    let needsName = first === 'declare';
    let last = first;
    while (!tokens.is('') && !this.isAtEntity) {
      const isComplete = !needsName && !/^(?:[,=]|global|constant|type|distinct)$/.test(last);
      if (isComplete && source.text[tokens.start - 1] === '\n' && /^[a-zA-Z]+:?$/.test(tokens.token)) return;
      last = tokens.token;
      if (needsName && last[0] === '@') {
        this.define(canonical(last), tokens.start);
        needsName = false;
      }
      if (/^[)\]}>]$/.test(last)) return;
      tokens.skip();
    }
    if (needsName || last === '=' || last === ',' || last === first)
      tokens.fail('the rest of the definition');
    if (first.startsWith('uselistorder')) this.useListOrders.push({ start, end: tokens.previousEnd });
  }
}
