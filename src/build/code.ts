// Turns a template and its values into lines, reading each text once.

import { NAME } from '../ir/syntax';
import { Block } from '../machine/block';
import type { Code } from '../machine/code';
import { MemoryOperand } from '../machine/memory-operand';
import { blockOperand, immediate, type Operand, useOf, valueOperand } from '../machine/operand';
import { printMemoryOperand, printOperand } from '../machine/print/operand';
import { VirtualRegister } from '../machine/register';
import { PhysicalRegister } from '../machine/target/registers';
import type { Target } from '../machine/target/target';
import { getOrCreate } from '../support/collections';
import { type Line, readTemplate, spellHole, templateError } from './template';

/** What is kept for each template in a plugin's source. */
interface Site {
  readonly place: Error;
  /** For each hole, whether it is only a part of an operand, so that its value must go in as text. */
  readonly isInText: readonly boolean[];
  /** And whether it is a whole operand, so that a global there needs no reading. */
  readonly standsAlone: readonly boolean[];
  /** By the text that its values add. */
  readonly readings: WeakMap<Target['tables'], Map<string, readonly Line[]>>;
}

const sites = new WeakMap<readonly string[], Site>();
/** A template that names another global each time must not fill the memory. */
const MOST_READINGS = 64;
const GLOBAL = new RegExp(`^@${NAME}$`);
const WITHIN_OPERAND = /::|CFI_INSTRUCTION|\([^)]*$|[-+]\s*$|\bi\d+\s+$|[.:\w]$/;

/** Call it first from where the template is written. */
export function siteOf(pieces: readonly string[]): Site {
  let site = sites.get(pieces);
  if (!site) {
    const before = (hole: number) =>
      pieces
        .slice(0, hole + 1)
        .join('0')
        .split('\n')
        .at(-1) as string;
    const isInText = pieces.map((_, hole) => WITHIN_OPERAND.test(before(hole)));
    const standsAlone = pieces.map(
      (piece, hole) =>
        !isInText[hole] && /(?:,|[A-Z]\w*) +$/.test(piece) && /^ *(?:[,\n]|::|$)/.test(pieces[hole + 1]),
    );
    site = { place: new Error(), isInText, standsAlone, readings: new WeakMap() };
    sites.set(pieces, site);
  }
  return site;
}

export function readCode(
  code: Code,
  target: Target,
): { lines: readonly Line[]; holes: Operand[][]; place: Error } {
  if (!Array.isArray(code?.pieces)) throw new Error(`expected mir\`...\`, but got '${code}'`);
  const { pieces, values } = code;
  const { place, isInText, standsAlone, readings } = siteOf(pieces);
  const holes: Operand[][] = [];
  const texts = values.map((value, index) => {
    const isGlobal = standsAlone[index] && typeof value === 'string' && GLOBAL.test(value);
    const operands = isGlobal
      ? [valueOperand('global', value)]
      : isInText[index]
        ? undefined
        : toOperands(value);
    if (operands) holes[index] = operands;
    const text = operands ? '' : toText(value);
    if (text !== undefined) return text;
    const wrong = Array.isArray(value) ? value.find((item) => !toOperands(item)) : value;
    throw templateError(
      `'${wrong}' cannot be interpolated after '${pieces[index].trim()}'`,
      undefined,
      place,
    );
  });
  const known = getOrCreate(readings, target.tables, () => new Map<string, readonly Line[]>());
  if (known.size > MOST_READINGS) known.clear();
  const lines = getOrCreate(
    known,
    texts.map((text, index) => (holes[index] ? '\n' : text)).join('\0'),
    () => {
      const filled = texts.map((text, index) => (holes[index] ? spellHole(index) : text) + pieces[index + 1]);
      return readTemplate(pieces[0] + filled.join(''), target, place);
    },
  );
  return { lines, holes, place };
}

function isOperand(value: unknown): value is Operand {
  return typeof (value as Operand | undefined)?.kind === 'string';
}

function toOperands(value: unknown): Operand[] | undefined {
  if (typeof value === 'number' || typeof value === 'bigint') return [immediate(value)];
  if (value instanceof VirtualRegister || value instanceof PhysicalRegister) return [useOf(value)];
  if (value instanceof Block) return [blockOperand(value)];
  if (isOperand(value)) return [value];
  const lists = Array.isArray(value) ? value.map(toOperands) : [undefined];
  return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
}

function toText(value: unknown): string | undefined {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint') return `${value}`;
  if (value instanceof PhysicalRegister) return `${value}`;
  if (value instanceof MemoryOperand) return printMemoryOperand(value);
  if (isOperand(value)) return value.kind === 'register' ? undefined : printOperand(value);
  const isNamed = typeof value === 'object' && value !== null && 'id' in value && 'name' in value;
  return isNamed && !(value instanceof VirtualRegister) ? `${value.name}` : undefined;
}
