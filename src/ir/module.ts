import { getOrCreate } from '../support/collections';
import { DebugInfo } from './debug-info';
import { EmbeddedFunction, splitSignature } from './function';
import { DataLayout } from './layout';
import { unquote } from './syntax';

/** Something that is looked up in a module. All else that a module says follows from the answers. */
export interface IrQuestion {
  /**
   * The answer to a `signature` is a function's text up to its body, and to a `body` all of its text. To a
   * `mention` it is any text, or none for no. To the others it is what follows the name's `=`. Only LLVM
   * has a function's `hash`, which leaves out names and debug information.
   */
  readonly kind:
    | 'signature'
    | 'body'
    | 'mention'
    | 'demangled'
    | 'type'
    | 'global'
    | 'metadata'
    | 'attributes'
    | 'setting'
    | 'flag'
    | 'hash';
  readonly name: string;
}

export interface Callee {
  /** Each with its type and attributes. The last is `...` if the function is variadic. */
  readonly parameters: readonly string[];
  readonly attributes: ReadonlyMap<string, string>;
  /** True of every intrinsic that LLVM has printed. To a bare declaration it adds attributes as it reads. */
  readonly hasAttributeGroup: boolean;
}

/** A module of LLVM IR, which is asked for each piece when that is first needed. */
export class IrModule {
  readonly debugInfo = new DebugInfo(this);
  private readonly functions = new Map<string, EmbeddedFunction | undefined>();
  private readonly callees = new Map<string, Callee | undefined>();
  private readonly attributeGroups = new Map<string, ReadonlyMap<string, string>>();
  private readonly attributeLists = new Map<string, ReadonlyMap<string, string>>();
  private knownLayout: DataLayout | undefined;

  /** @internal */
  constructor(readonly answer: (question: IrQuestion) => string | undefined) {}

  get triple(): string | undefined {
    return this.answer({ kind: 'setting', name: 'triple' }) || undefined;
  }

  /** The file that the module was compiled from, if it says. */
  get sourceName(): string | undefined {
    return this.answer({ kind: 'setting', name: 'source_filename' });
  }

  get layout(): DataLayout {
    this.knownLayout ??= new DataLayout(this.answer({ kind: 'setting', name: 'datalayout' }), (name) =>
      this.answer({ kind: 'type', name }),
    );
    return this.knownLayout;
  }

  /** A quick way to rule something out before reading any function's body: false only if the text is nowhere. */
  mentions(text: string): boolean {
    return this.answer({ kind: 'mention', name: text }) !== undefined;
  }

  /** The value of a module flag, such as `target-abi`, if it is a number or a string. */
  flag(name: string): string | undefined {
    return this.answer({ kind: 'flag', name });
  }

  /** A function with a body. */
  findFunction(name: string): EmbeddedFunction | undefined {
    return getOrCreate(this.functions, name, () => {
      const signature = this.signature(name);
      return signature?.startsWith('define') ? new EmbeddedFunction(this, name, signature) : undefined;
    });
  }

  /** What follows `@name =`, for a global variable or alias. */
  global(name: string): string | undefined {
    return this.answer({ kind: 'global', name });
  }

  /** What declares a function, or starts its definition. */
  signature(name: string): string | undefined {
    return this.answer({ kind: 'signature', name });
  }

  /** What a caller may know of a function, declared or defined, by its spelling as an operand, such as `@f`. */
  callee(spelling: string): Callee | undefined {
    const name = unquote(spelling.slice(1));
    return getOrCreate(this.callees, name, () => {
      const signature = this.signature(name);
      if (signature === undefined) return undefined;
      const { parameters, suffix } = splitSignature(signature);
      return {
        parameters,
        attributes: this.parseAttributes(suffix),
        hasAttributeGroup: suffix.includes('#'),
      };
    });
  }

  /** What follows `!number =`. */
  metadata(number: string): string | undefined {
    return this.answer({ kind: 'metadata', name: number });
  }

  /** The attributes of `#number`; one with no value maps to the empty string. */
  attributeGroup(number: string): ReadonlyMap<string, string> {
    return getOrCreate(this.attributeGroups, number, () =>
      this.parseAttributes(this.answer({ kind: 'attributes', name: number })?.replace(/#\d+/g, '') ?? ''),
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
}
