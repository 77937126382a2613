// Globals and declarations that passes add to the module.

import type { IrModule } from '../ir/module';
import { escapeBytes, NAME, unquote } from '../ir/syntax';

/** The first words of a global that may be there already. */
const MAY_BE_REPEATED = /^(?:external|extern_weak|weak|weak_odr|linkonce|linkonce_odr|common)\s/;
const MENTION = new RegExp(`@(${NAME})|"[^"]*"`, 'g');

export function spellGlobal(name: string): string {
  if (typeof name !== 'string' || name === '') throw new Error('a global needs a name');
  return /^[-a-zA-Z$._][-\w$.]*$/.test(name) ? `@${name}` : `@"${escapeBytes(name)}"`;
}

/** The globals that a line of IR names, its own first. */
export function mentionsOf(line: string): string[] {
  return Array.from(line.matchAll(MENTION), ([, name]) => name).flatMap((name) =>
    name ? unquote(name) : [],
  );
}

/** What one function adds. It never sees another's, so its result does not depend on their order. */
export class ModuleEdits {
  /** @internal */
  readonly lines = new Map<string, string>();

  /** @internal */
  constructor(
    private readonly module: IrModule | undefined,
    private readonly onEdit: () => void,
  ) {}

  /**
   * Adds a variable, and returns its spelling, such as `@hits`. `definition` is what follows the `=` in IR, such
   * as `internal global i64 0`. Functions that add the same name must give the same definition, and share it.
   */
  addGlobal(name: string, definition: string): string {
    if (!/^[\w()\s]*\b(?:global|constant)\s+\S/.test(definition) || /[\r\n]/.test(definition))
      throw new Error(`expected one line such as 'internal global i64 0', but got '${definition}'`);
    return this.add(name, `${spellGlobal(name)} = ${definition}`, MAY_BE_REPEATED.test(definition));
  }

  /** Adds a constant that holds the text and a zero byte, and returns its spelling. */
  addString(text: string): string {
    const type = `[${Buffer.byteLength(text) + 1} x i8]`;
    const name = `.string.${text.replace(/\W/gu, (other) => `.${other.codePointAt(0)}.`)}`;
    return this.add(
      name,
      `@${name} = private unnamed_addr constant ${type} c"${escapeBytes(text)}\\00"`,
      true,
    );
  }

  /** Declares a function unless the module has it, and returns its spelling. `type` is such as `void (ptr, i64)`. */
  declareFunction(name: string, type = 'void ()'): string {
    const [, result, parameters] = /^([^(\r\n]*\S) *(\(.*\).*)$/.exec(type) ?? [];
    if (!result) throw new Error(`expected a function's type, such as 'void (ptr, i64)', but got '${type}'`);
    return this.add(name, `declare ${result} ${spellGlobal(name)}${parameters}`, true);
  }

  /** The line of IR that defines or declares a global, or most of it. Undefined if there is none. */
  find(name: string): string | undefined {
    return this.lines.get(name) ?? this.module?.global(name) ?? this.module?.signature(name);
  }

  private add(name: string, line: string, mayExist: boolean): string {
    const spelling = spellGlobal(name);
    if (this.lines.has(name)) requireSame(name, this.lines.get(name), line);
    else if (this.find(name) === undefined) {
      const unknown = mentionsOf(line).find((other) => other !== name && this.find(other) === undefined);
      if (unknown !== undefined) throw new Error(`the module has no '${spellGlobal(unknown)}' for '${line}'`);
      this.lines.set(name, line);
      this.onEdit();
    } else if (!mayExist) throw new Error(`the module already has '${spelling}'`);
    return spelling;
  }
}

function requireSame(
  name: string,
  earlier: string | undefined,
  line: string,
  fail = (message: string) => new Error(message),
): void {
  if (earlier !== line) throw fail(`'${spellGlobal(name)}' is added both as '${earlier}' and as '${line}'`);
}

/** Adds one function's lines to those of the whole module, and returns the new ones. */
export function gatherAdditions(
  all: Map<string, string>,
  added: Iterable<readonly [name: string, line: string]>,
  fail: (message: string) => Error,
): string[] {
  const fresh = [];
  for (const [name, line] of added) {
    if (all.has(name)) requireSame(name, all.get(name), line, fail);
    else fresh.push(line);
    all.set(name, line);
  }
  return fresh;
}
