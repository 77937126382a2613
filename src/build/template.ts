// Reads instructions that a plugin has written as MIR, with the reader that files go through.

import { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { Operand } from '../machine/operand';
import type { Target } from '../machine/target/target';
import { MirFile } from '../mir/file';
import { TextOrigin } from '../mir/origin';
import { InstrReader } from '../mir/read/instr';
import { Scanner } from '../mir/read/scanner';
import { Scope } from '../mir/read/scope';
import { messageOf } from '../support/errors';
import { Source } from '../support/source';
import { suggest } from '../support/suggest';

/**
 * An instruction in no function. Each name and hole in it is a virtual register, and the name of that tells
 * which: see `slotOf`.
 */
export interface Line {
  readonly instr: Instr;
  /** For errors. */
  readonly text: string;
}

/** `%name` is a register, `#name` an immediate and `?name` any operand. A hole's name is its index. */
export interface Slot {
  readonly sigil: '%' | '#' | '?' | 'hole';
  readonly name: string;
}

const PREFIXES = { '#': '$immediate-', '?': '$any-', hole: '$hole-' } as const;

export function spellHole(index: number): string {
  return `%${PREFIXES.hole}${index}`;
}

export function slotOf(operand: Operand): Slot | undefined {
  if (operand.kind !== 'register' || !operand.reg.isVirtual) return undefined;
  const name = String(operand.reg.name);
  if (name[0] === '$')
    for (const sigil of ['hole', '#', '?'] as const)
      if (name.startsWith(PREFIXES[sigil])) return { sigil, name: name.slice(PREFIXES[sigil].length) };
  return { sigil: '%', name };
}

/** A fault in a template. It may be found long after the template was written, so it takes the stack from then. */
export function templateError(message: string, line: string | undefined, site: Error | undefined): Error {
  const error = new Error(line === undefined ? message : `${message}\n  in '${line}'`);
  if (site) error.stack = `Error: ${error.message}${site.stack?.replace(/^.*/, '')}`;
  return error;
}

export function readTemplate(template: string, target: Target, site: Error | undefined): Line[] {
  const texts = template
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && line[0] !== ';');
  const body = texts.map((line) =>
    line.replace(/"[^"]*"|([#?])(?=\w)/g, (text, sigil: '#' | '?') => (sigil ? `%${PREFIXES[sigil]}` : text)),
  );
  if (body.length === 0) return [];
  const source = new Source(
    '',
    Buffer.from(`name: template\nbody: |\n  bb.0:\n${body.map((line) => `    ${line}\n`).join('')}...\n`),
  );
  const [document] = new MirFile(source).functions;
  const scanner = new Scanner(source, document.body ?? document);
  const scope = new Scope(new MachineFunction(new TextOrigin(document, target), target, undefined), scanner);
  const reader = new InstrReader(scanner, scope);
  return texts.map((spelt) => {
    const text = spelt.replace(/%\$hole-\d+/g, '$$' + '{...}');
    try {
      scanner.skipLine();
      const instr = reader.read();
      if (!scanner.isAtLineEnd()) scanner.fail('expected the end of the line');
      if (instr.operands.some(({ kind }) => kind === 'block'))
        scanner.fail("a block cannot be named by its number: interpolate it, or match it with '?name'");
      return { instr, text };
    } catch (error) {
      throw templateError(withSuggestion(messageOf(error), target), text, site);
    }
  });
}

function withSuggestion(message: string, { name: target, tables }: Target): string {
  const [unknown, what, name] = /^unknown ([a-z -]+) '\$?([^']*)'/.exec(message) ?? [];
  const known: Record<string, () => readonly string[]> = {
    opcode: () => tables.opcodeNames,
    register: () => tables.registerNames,
    'register class': () => tables.allClasses.map(String),
    'sub-register index': () => tables.data.subRegisters.map(([index]) => index),
    'target flag': () => tables.data.operandFlags,
  };
  return unknown ? `${unknown} for ${target}${suggest(name, known[what]?.() ?? [])}` : message;
}
