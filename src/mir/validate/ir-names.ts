import type { EmbeddedFunction } from '../../ir/function';
import { NAME, unquote } from '../../ir/syntax';
import type { TextModule } from '../../ir/text';

// Valid IR defines every name that it mentions, so a search for mentions finds the definitions
// however the text is laid out.
const GLOBAL_NAMES = new RegExp(`@${NAME}|!\\d+|;.*|"[^"]*"`, 'g');
const LOCAL_NAMES = new RegExp(`%${NAME}|(?<![-\\w$.])[-\\w$.]+:|"[^"]*":?|;.*`, 'g');

const TERMINATOR = /^(?:br|ret|switch|indirectbr|unreachable|resume|cleanupret|catchret)\b|\bto label\b/;
const WITHOUT_RESULT = /^(?:%|store\b|fence\b|(?:\w+ )?call (?:\w+ )?void\b)/;
const NUMBER_TYPE = String.raw`(?:i\d+|half|float|double)`;
const NUMBER_PARAMETER = new RegExp(`^${NUMBER_TYPE} [^*]*$`);
const NUMBER_RESULT = new RegExp(`^(?:load ${NUMBER_TYPE},|(?:f?add|f?sub|f?mul|and|or|xor|shl|[if]cmp) )`);

/** The globals and numbered metadata of a module, with no sigils. */
export class ModuleNames {
  readonly globals = new Set<string>();
  readonly metadata = new Set<number>();

  constructor(module: TextModule | undefined) {
    for (const word of module?.source.decode(module.span.start, module.span.end).match(GLOBAL_NAMES) ?? []) {
      if (word[0] === '@') this.globals.add(unquote(word.slice(1)));
      else if (word[0] === '!') this.metadata.add(Number(word.slice(1)));
    }
  }
}

/** The values and blocks of an IR function. In doubt, a name counts as defined. */
export class LocalNames {
  private names: Set<string> | undefined = undefined;
  private slotBound: number | undefined = undefined;

  constructor(private readonly fn: EmbeddedFunction) {}

  /** `spelling` is what follows `%ir.` or `%ir-block.`. */
  has(spelling: string): boolean {
    if (isSlot(spelling)) {
      this.slotBound ??= countSlots(this.fn);
      return Number(spelling) < this.slotBound;
    }
    this.names ??= findNames(this.fn);
    return this.names.has(unquote(spelling));
  }

  isKnownNonPointer(spelling: string): boolean {
    if (isSlot(spelling)) return false;
    const { parameters, values } = this.fn.body;
    const name = unquote(spelling);
    return NUMBER_PARAMETER.test(parameters.get(name) ?? '') || NUMBER_RESULT.test(values.get(name) ?? '');
  }
}

function findNames(fn: EmbeddedFunction): Set<string> {
  const names = new Set<string>();
  for (const word of fn.text.match(LOCAL_NAMES) ?? []) {
    if (word[0] === '%') names.add(unquote(word.slice(1)));
    else if (word[0] !== ';' && word.endsWith(':')) names.add(unquote(word.slice(0, -1)));
  }
  return names;
}

/** MIR numbers unnamed values and blocks from 0, whatever numbers the IR's text gives them. */
function countSlots(fn: EmbeddedFunction): number {
  const { parameters, values, blocks, instructions } = fn.body;
  const numbered = [...parameters.keys(), ...values.keys(), ...blocks.keys()].filter(isSlot);
  const terminators = instructions.filter((text) => TERMINATOR.test(text));
  const unnamed = instructions.filter((text) => !WITHOUT_RESULT.test(text) && !TERMINATOR.test(text));
  return numbered.length + unnamed.length + Math.max(0, terminators.length - blocks.size);
}

function isSlot(spelling: string): boolean {
  return /^\d+$/.test(spelling);
}
