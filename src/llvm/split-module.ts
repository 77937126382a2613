// Divides a module in two for llc. Each half keeps every global, so that both are compiled against the
// same facts, but one half owns it and the other has it as `available_externally`, for which llc emits
// nothing. The halves are joined again as assembly, so no symbol has to change its linkage.

import { NAME, splitOutside, unquote } from '../ir/syntax';
import { HEXAGON } from '../session/hazards/targets';
import { getOrCreate } from '../support/collections';

/** A function's definition, or a line that defines a variable, alias or ifunc. */
const GLOBAL = new RegExp(`^(?:define [^@]*@(${NAME})\\([^]*?^\\}|@(${NAME}) = .*)$`, 'gm');
const LINKAGE =
  /(?<=^define |^@(?:"[^"]*"|\S+) = )(?:(private|internal|linkonce(?:_odr)?|weak(?:_odr)?|common|appending|available_externally|external|extern_weak) )?(dso_local )?/;
const INDIRECT = /^(@(?:"[^"]*"|\S+) = (?:[\w()]+ )*?)(?:alias|ifunc) (.*)/;
const BLOCK_ADDRESS = new RegExp(`blockaddress\\(@(${NAME}),`, 'g');
const REFERENCE = new RegExp(`@(${NAME})`);

interface Global {
  readonly name: string;
  readonly text: string;
  readonly linkage: string | undefined;
}

export class SplitModule {
  /** The globals that the second half owns: the chosen functions and whatever must stay with them. */
  readonly setAside: ReadonlySet<string>;
  private readonly globals = new Map<string, Global>();
  /** Functions whose blocks are referred to, so that both halves need their bodies. */
  private readonly addressed = new Set<string>();
  private readonly isSharedLibrary: boolean;

  /** `text` is as LLVM prints it, one character to a byte. */
  constructor(
    private readonly text: string,
    private readonly triple: string,
    functions: Iterable<string>,
  ) {
    this.isSharedLibrary = text.includes('!"PIC Level"') && !text.includes('!"PIE Level"');
    const ties: [string, string][] = [];
    for (const [definition, functionName, otherName] of text.matchAll(GLOBAL)) {
      const name = unquote(functionName ?? otherName);
      this.globals.set(name, { name, text: definition, linkage: LINKAGE.exec(definition)?.[1] });
      const target = REFERENCE.exec(INDIRECT.exec(definition)?.[2] ?? '')?.[1];
      if (target !== undefined) ties.push([name, unquote(target)]);
      for (const [, owner] of definition.matchAll(BLOCK_ADDRESS)) {
        ties.push([name, unquote(owner)]);
        this.addressed.add(unquote(owner));
      }
    }
    this.setAside = closeOver(functions, ties);
  }

  half(which: 'main' | 'set-aside'): string {
    const isOwned = ({ name }: Global) => this.setAside.has(name) === (which === 'set-aside');
    const text = this.text.replace(GLOBAL, (definition, functionName, otherName) => {
      const global = this.globals.get(unquote(functionName ?? otherName));
      return !global || isOwned(global) ? definition : this.disown(global);
    });
    // The assembly calls a private global `.Lname`, and the other half must ask for it by that name.
    return replaceOutsideStrings(text, REFERENCE, (reference, spelling) => {
      const global = this.globals.get(unquote(spelling));
      if (global?.linkage !== 'private' || isOwned(global)) return reference;
      return spelling.startsWith('"\\01') ? reference : `@".L${spelling.replaceAll('"', '')}"`;
    });
  }

  private disown({ name, text, linkage }: Global): string {
    if (linkage === 'appending') return '';
    if (/^(external|extern_weak|available_externally)$/.test(linkage ?? '')) return text;
    const isLocal = linkage === 'private' || linkage === 'internal';
    const relink = (line: string, newLinkage: string) =>
      // In a shared library, only the half that defines a symbol has its local twin to refer to.
      line.replace(
        LINKAGE,
        (_, __, local = '') => newLinkage + (isLocal ? 'dso_local ' : this.isSharedLibrary ? '' : local),
      );

    const [, head, indirect] = INDIRECT.exec(text) ?? [];
    if (head !== undefined) return declareIndirect(relink(head, ''), splitOutside(indirect, ',')[0]);

    const [firstLine] = text.split('\n', 1);
    let line = replaceOutsideStrings(
      relink(firstLine, 'available_externally '),
      new RegExp(`,? comdat(?:\\(\\$${NAME}\\))?(?=[, ]|$)`),
      () => '',
    );
    if (text.startsWith('define'))
      return line + (this.addressed.has(name) ? text.slice(firstLine.length) : '\n  unreachable\n}');
    // The linker may choose another initializer, so llc must not fold this one.
    if (/^(linkonce|weak|common)$/.test(linkage ?? ''))
      line = line.replace(
        /^(@(?:"[^"]*"|\S+) = (?:[\w()]+ )*?)(?:externally_initialized )?(?=global |constant )/,
        '$1externally_initialized ',
      );
    // Hexagon reaches small variables from a base register, but does not put local ones in its range.
    if (isLocal && HEXAGON.test(this.triple) && !line.includes(', section "'))
      line = line.replace(/(?=(, align \d+)?(, !\w+ !\d+)*( #\d+)?$)/, ', section ".data"');
    return line;
  }
}

/** An alias or ifunc cannot stand for a missing definition, so it becomes a declaration. */
function declareIndirect(head: string, type: string): string {
  const [, name, properties] = /^(@(?:"[^"]*"|\S+)) = (.*)/.exec(head) ?? [];
  if (!/(?<!addrspace\(\d+)\)$/.test(type)) return `${name} = external ${properties}global ${type}`;
  return `declare ${properties.replace(/\w*unnamed_addr /, '')}void ${name}()`;
}

/** Everything that a chain of ties joins to one of `seeds`. */
function closeOver(seeds: Iterable<string>, ties: readonly [string, string][]): Set<string> {
  const neighbours = new Map<string, string[]>();
  for (const [first, second] of ties) {
    getOrCreate(neighbours, first, () => []).push(second);
    getOrCreate(neighbours, second, () => []).push(first);
  }
  const reached = new Set(seeds);
  for (const name of reached) for (const neighbour of neighbours.get(name) ?? []) reached.add(neighbour);
  return reached;
}

function replaceOutsideStrings(
  text: string,
  pattern: RegExp,
  replace: (match: string, group: string) => string,
): string {
  return text.replace(new RegExp(`${pattern.source}|"[^"]*"`, 'g'), (match, group) =>
    match.startsWith('"') ? match : replace(match, group),
  );
}
