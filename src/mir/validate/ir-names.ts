import type { IrFunction } from '../../ir/function';
import type { IrModule } from '../../ir/module';
import { NAME, unquote } from '../../ir/syntax';
import type { Span } from '../../support/source';

// Valid IR defines every name that it mentions, so a search for mentions finds the definitions
// however the text is laid out.
const GLOBAL_NAMES = new RegExp(`@(${NAME})|!(\\d+)|;.*|"[^"]*"`, 'g');
const LOCAL_NAMES = new RegExp(`%(${NAME})|(${NAME})(:)?|;.*`, 'g');

const TERMINATOR = /^(?:br|ret|switch|indirectbr|unreachable|resume|cleanupret|catchret)\b|\bto label\b/;
const WITHOUT_RESULT = /^(?:%|store\b|fence\b|(?:\w+ )?call (?:\w+ )?void\b)/;
const NUMBER_TYPE = String.raw`(?:i\d+|half|float|double)`;
const NUMBER_PARAMETER = new RegExp(`^${NUMBER_TYPE} [^*]*$`);
const NUMBER_RESULT = new RegExp(`^(?:load ${NUMBER_TYPE},|(?:f?add|f?sub|f?mul|and|or|xor|shl|[if]cmp) )`);

function decode(module: IrModule, { start, end }: Span): string {
  return module.source.decode(start, end);
}

/** The globals and numbered metadata of a module, with no sigils. */
export class ModuleNames {
  readonly globals = new Set<string>();
  readonly metadata = new Set<number>();

  constructor(module: IrModule | undefined) {
    for (const [, global, node] of module ? decode(module, module.span).matchAll(GLOBAL_NAMES) : []) {
      if (global !== undefined) this.globals.add(unquote(global));
      else if (node !== undefined) this.metadata.add(Number(node));
    }
  }
}

/** The values and blocks of an IR function. In doubt, a name counts as defined. */
export class LocalNames {
  private readonly names = new Set<string>();
  /** MIR numbers unnamed values and blocks from 0, whatever numbers the IR's text gives them. */
  private readonly slotBound: number = 0;

  constructor(private readonly fn: IrFunction) {
    for (const [, value, label, colon] of decode(fn.module, fn.span).matchAll(LOCAL_NAMES)) {
      if (value ?? colon) this.names.add(unquote(value ?? label));
    }
    const { parameters, values, blocks, instructions } = fn.body;
    const numbered = [...parameters.keys(), ...values.keys(), ...blocks.keys()].filter(isSlot);
    const terminators = instructions.filter((text) => TERMINATOR.test(text));
    const unnamed = instructions.filter((text) => !WITHOUT_RESULT.test(text) && !TERMINATOR.test(text));
    this.slotBound = numbered.length + unnamed.length + Math.max(0, terminators.length - blocks.size);
  }

  /** `spelling` is what follows `%ir.` or `%ir-block.`. */
  has(spelling: string): boolean {
    return isSlot(spelling) ? Number(spelling) < this.slotBound : this.names.has(unquote(spelling));
  }

  isKnownNonPointer(spelling: string): boolean {
    const { parameters, values } = this.fn.body;
    const name = unquote(spelling);
    if (isSlot(spelling)) return false;
    return NUMBER_PARAMETER.test(parameters.get(name) ?? '') || NUMBER_RESULT.test(values.get(name) ?? '');
  }
}

function isSlot(spelling: string): boolean {
  return /^\d+$/.test(spelling);
}
