import type { Span } from '../support/source';
import type { IrModule } from './module';
import { closingBracket, NAME, splitOutside, unquote } from './syntax';

const NAME_AND_PARENTHESIS = new RegExp(`@${NAME}\\s*\\(`, 'g');
const BODY_END = /\}[ \t\r]*(?:;.*)?$/gm;
const RESULT = new RegExp(`^%(${NAME})\\s*=\\s*`);
const LABEL = new RegExp(`^(${NAME}):`);
const PARAMETER_NAME = new RegExp(`\\s%(${NAME})$`);

/** A function of the embedded IR, read only as deeply as it is asked about. */
export class EmbeddedFunction {
  private readonly parameterList: Span;
  private readonly bodyStart: number;
  private knownAttributes: ReadonlyMap<string, string> | undefined;
  private knownBody: IrBody | undefined;

  constructor(
    readonly module: IrModule,
    readonly name: string,
    /** Where `define` stands in the source. */
    readonly start: number,
  ) {
    const { text } = module.source;
    NAME_AND_PARENTHESIS.lastIndex = start;
    NAME_AND_PARENTHESIS.test(text);
    const open = NAME_AND_PARENTHESIS.lastIndex - 1;
    this.parameterList = { start: open + 1, end: closingBracket(text, open) };
    this.bodyStart = text.indexOf('{', this.parameterList.end) + 1;
  }

  /** Linkage, calling convention and return type: what stands between `define` and the name. */
  get prefix(): string {
    return this.module.source.decode(this.start, this.parameterList.start).replace(/@.*/s, '');
  }

  /** Each with its type and attributes. The last is `...` if the function is variadic. */
  get parameters(): string[] {
    return splitOutside(this.module.source.decode(this.parameterList.start, this.parameterList.end), ',');
  }

  /** Function attributes; one with no value maps to the empty string. */
  get attributes(): ReadonlyMap<string, string> {
    const { module, parameterList, bodyStart } = this;
    this.knownAttributes ??= module.parseAttributes(module.source.decode(parameterList.end, bodyStart));
    return this.knownAttributes;
  }

  has(attribute: string): boolean {
    return this.attributes.has(attribute);
  }

  /** The text from `define` to the closing brace. */
  get span(): Span {
    const { source, span } = this.module;
    BODY_END.lastIndex = this.bodyStart;
    const isOneLine = (at: number) => source.startOfLine(at) <= this.bodyStart;
    for (
      let match = BODY_END.exec(source.text);
      match && match.index < span.end;
      match = BODY_END.exec(source.text)
    ) {
      const before = source.text.slice(source.startOfLine(match.index), match.index);
      if (before.trim() === '' || isOneLine(match.index) || !/[{;]/.test(before))
        return { start: this.start, end: match.index + 1 };
    }
    return { start: this.start, end: span.end };
  }

  get body(): IrBody {
    this.knownBody ??= this.readBody();
    return this.knownBody;
  }

  private readBody(): IrBody {
    const body: IrBody = { parameters: new Map(), values: new Map(), blocks: new Map(), instructions: [] };
    let unnamed = 0;
    for (const parameter of this.parameters.filter((text) => text !== '...')) {
      const name = unquote(PARAMETER_NAME.exec(parameter)?.[1] ?? String(unnamed));
      if (/^\d+$/.test(name)) unnamed = Number(name) + 1;
      body.parameters.set(name, parameter);
    }
    let block: string[] | undefined;
    for (const line of this.module.source.decode(this.bodyStart, this.span.end - 1).split('\n')) {
      let text = line.trim();
      const label = text[0] === '%' ? null : LABEL.exec(text);
      if (label) {
        block = [];
        body.blocks.set(unquote(label[1]), block);
        text = text.slice(label[0].length).trim();
      }
      if (text === '' || text.startsWith(';') || text.startsWith('#dbg_')) continue;
      if (!block) {
        block = [];
        body.blocks.set(String(unnamed), block);
      }
      const result = RESULT.exec(text);
      if (result) body.values.set(unquote(result[1]), text.slice(result[0].length));
      block.push(text);
      body.instructions.push(text);
    }
    return body;
  }
}

/** Names have no sigil or quotes. Instructions are lines of text. */
export interface IrBody {
  readonly parameters: Map<string, string>;
  /** What follows `%name =`. */
  readonly values: Map<string, string>;
  readonly blocks: Map<string, string[]>;
  readonly instructions: string[];
}
