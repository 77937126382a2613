import type { Code } from '../machine/code';
import type { Instr } from '../machine/instr';
import type { Operand, RegisterOperand } from '../machine/operand';
import type { Opcode } from '../machine/target/opcode';
import type { Tables } from '../machine/target/tables';
import type { Target } from '../machine/target/target';
import { getOrCreate } from '../support/collections';
import { Pattern } from './pattern';
import { replace } from './replace';

type Separator = ' ' | ',' | '\n' | ':' | '.' | '(' | ')' | ';';

type WordAt<Text, Word extends string = ''> = Text extends `${infer First}${infer Rest}`
  ? First extends Separator
    ? Word
    : WordAt<Rest, `${Word}${First}`>
  : Word;

type NamesAfter<Sigil extends string, Text> = Text extends `${string}${Sigil}${infer Rest}`
  ? WordAt<Rest> | NamesAfter<Sigil, Rest>
  : never;

/** What a pattern's names stand for: `%name` for a register, `#name` for an immediate, `?name` for any operand. */
export type Captures<Text extends string> = string extends Text
  ? Readonly<Record<string, Operand | number>>
  : { readonly [Name in NamesAfter<'%', Text>]: RegisterOperand } & {
      readonly [Name in NamesAfter<'#', Text>]: number;
    } & { readonly [Name in NamesAfter<'?', Text>]: Operand };

export interface Rule {
  /** The opcode of the instructions that it may replace. It throws if the pattern is not for this target. */
  opcodeOn(target: Target): Opcode;
  /** Replaces the instruction if it matches, and returns the new ones. `approve` is asked last, and may refuse. */
  apply(instr: Instr, approve?: () => boolean): Instr[] | undefined;
}

/**
 * A rewrite. The last line of `before` is the instruction to replace, and any others define what it uses. `after` may use
 * their names. As a function, it gives the code only if its condition holds.
 */
export function rule<const Text extends string>(
  before: Text,
  after: Code | ((captures: Captures<Text>, instr: Instr) => Code | false | undefined),
): Rule {
  const site = new Error();
  const patterns = new Map<Tables, Pattern>();
  const patternOn = (target: Target) =>
    getOrCreate(patterns, target.tables, () => new Pattern(before, target, site));
  return {
    opcodeOn: (target) => patternOn(target).opcode,
    apply(instr, approve) {
      const pattern = patternOn(instr.fn.target);
      const found = pattern.match(instr);
      const code =
        found &&
        (typeof after === 'function' ? after(pattern.capturesOf(found) as Captures<Text>, instr) : after);
      const outcome = code && replace(found.instrs, code, found.operands, approve);
      return Array.isArray(outcome) ? outcome : undefined;
    },
  };
}

const knownPatterns = new WeakMap<Tables, Map<string, Pattern>>();

/** What the pattern's names stand for, if the instruction matches it as it would match a rule. */
export function match<const Text extends string>(instr: Instr, text: Text): Captures<Text> | undefined {
  const { target } = instr.fn;
  const known = getOrCreate(knownPatterns, target.tables, () => new Map<string, Pattern>());
  const pattern = getOrCreate(known, text, () => new Pattern(text, target));
  const found = pattern.match(instr);
  return found && (pattern.capturesOf(found) as Captures<Text>);
}
