import type { IrModule } from './module';
import { closingBracket, NAME, splitOutside, unquote } from './syntax';

const PARAMETERS_START = new RegExp(`@${NAME}\\s*\\(`);
const RESULT = new RegExp(`^%(${NAME})\\s*=\\s*`);
const LABEL = new RegExp(`^(${NAME}):`);
const PARAMETER_NAME = new RegExp(`\\s%(${NAME})$`);

/** The text before a function's name, its parameters, and all that follows them. */
export function splitSignature(text: string): { prefix: string; parameters: string[]; suffix: string } {
  const start = PARAMETERS_START.exec(text) ?? { index: text.length, 0: '' };
  const open = start.index + start[0].length - 1;
  const close = closingBracket(text, open);
  return {
    prefix: text.slice(0, start.index),
    parameters: splitOutside(text.slice(open + 1, close), ','),
    suffix: text.slice(close),
  };
}

/** The IR function that a machine function came from, read only as deeply as it is asked about. */
export class EmbeddedFunction {
  /** Linkage, calling convention and return type: what stands before the name. */
  readonly prefix: string;
  /** Each with its type and attributes. The last is `...` if the function is variadic. */
  readonly parameters: readonly string[];
  /** Function attributes; one with no value maps to the empty string. */
  readonly attributes: ReadonlyMap<string, string>;
  private knownBody: IrBody | undefined;

  /** @internal */
  constructor(
    readonly module: IrModule,
    readonly name: string,
    /** Its text up to the body. */
    readonly signature: string,
  ) {
    const { prefix, parameters, suffix } = splitSignature(signature);
    this.prefix = prefix;
    this.parameters = parameters;
    this.attributes = module.parseAttributes(suffix);
  }

  has(attribute: string): boolean {
    return this.attributes.has(attribute);
  }

  /** The text from `define` to the closing brace. */
  get text(): string {
    return this.module.answer({ kind: 'body', name: this.name }) ?? '';
  }

  /** Whether its text has this. Most modules have it nowhere, which takes one search to learn. */
  mentions(text: string): boolean {
    return this.module.mentions(text) && this.text.includes(text);
  }

  calls(name: string): boolean {
    return this.module.signature(name) !== undefined && this.text.includes(`@${name}(`);
  }

  get body(): IrBody {
    this.knownBody ??= this.readBody();
    return this.knownBody;
  }

  private readBody(): IrBody {
    const body: IrBody = { parameters: new Map(), values: new Map(), blocks: new Map(), instructions: [] };
    let unnamed = 0;
    const { parameters, suffix } = splitSignature(this.text);
    for (const parameter of parameters.filter((text) => text !== '...')) {
      const name = unquote(PARAMETER_NAME.exec(parameter)?.[1] ?? String(unnamed));
      if (/^\d+$/.test(name)) unnamed = Number(name) + 1;
      body.parameters.set(name, parameter);
    }
    let block: string[] | undefined;
    for (const line of suffix.slice(suffix.indexOf('{') + 1, -1).split('\n')) {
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
