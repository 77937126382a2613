// Which functions `--function` chooses.

import type { FunctionReport, RunReport } from '../pipeline/report';
import { UsageError } from '../support/errors';
import type { Session } from './session';

export type FunctionNames = Pick<FunctionReport, 'name' | 'demangled'>;

/** C++ (Itanium and Microsoft), Rust and D. */
const MANGLED = /^(_[ZRD]|\?)/;

/** A function's names for its report, or undefined if it is not chosen. */
export function nameFunction(
  session: Session,
  name: string,
  demangle: (name: string) => string | undefined,
): FunctionNames | undefined {
  const { config, driver } = session;
  const isNeeded = (config.functions || driver.settings.details.has('listings')) && MANGLED.test(name);
  const demangled = isNeeded ? demangle(name) : undefined;
  const names = demangled && demangled !== name ? { name, demangled } : { name };
  return isChosen(session, names) ? names : undefined;
}

export function isChosen({ config: { functions } }: Session, names: FunctionNames): boolean {
  return !functions || functions.some((pattern) => matches(pattern, names));
}

/** For functions that come as text. llvm-cxxfilt runs at most once, and without it names stay as they are. */
export function demanglerFor(names: () => readonly string[]): (name: string) => string | undefined {
  let known: Map<string, string> | undefined;
  return (name) => {
    known ??= demangleAll(names().filter((each) => MANGLED.test(each) && /^[\w$.]+$/.test(each)));
    return known.get(name);
  };
}

function demangleAll(names: readonly string[]): Map<string, string> {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  for (const program of ['llvm-cxxfilt-22', 'llvm-cxxfilt']) {
    const input = names.join('\n');
    const { status, stdout } = spawnSync(program, ['-n'], { input, encoding: 'utf8', maxBuffer: Infinity });
    if (status === 0) return new Map(stdout.split('\n').map((line, at) => [names[at], line]));
  }
  return new Map();
}

/** A mistyped name must not look like a run with nothing to do. */
export function refuseUnmatched(session: Session, report: RunReport): void {
  const [problem] = describeUnmatched(session, report);
  if (problem) throw new UsageError(problem);
}

export function describeUnmatched({ config: { functions = [] } }: Session, { files }: RunReport): string[] {
  if (files.some((file) => file.error)) return [];
  return functions
    .filter((pattern) => !files.some((file) => file.functions.some((fn) => matches(pattern, fn))))
    .map(
      (pattern) => `no function is named '${pattern}'; it may have been inlined, and '*' stands for any text`,
    );
}

function matches(pattern: string, { name, demangled }: FunctionNames): boolean {
  const pieces = pattern.split('*');
  return [name, ...(demangled ? spellingsOf(demangled) : [])].some((spelling) => hasPieces(spelling, pieces));
}

function hasPieces(text: string, [first, ...others]: readonly string[]): boolean {
  const last = others.pop();
  if (last === undefined) return text === first;
  let end = first.length;
  for (const piece of others) {
    const start = text.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return text.startsWith(first) && text.slice(end).endsWith(last);
}

/** `int a::b<int>(char) const` may also be called `a::b<int>(char) const`, `a::b<int>`, `a::b` or `b`. */
function spellingsOf(demangled: string): string[] {
  // With what is inside brackets blanked out, the parts of the name are where they seem to be.
  let outline = demangled.replace(
    /\boperator(\(\)| ?[^\w\s(]+| (new|delete)(\[\])?)|\(anonymous namespace\)/g,
    (text) => '_'.repeat(text.length),
  );
  for (let previous = ''; previous !== outline; ) {
    previous = outline;
    outline = outline.replace(/<[^<>()]*>|\([^<>()]*\)|\[abi:\w+\]/g, (text) =>
      (text[0] === '(' ? '\0' : '\t').repeat(text.length),
    );
  }
  const end = outline.search(/\0+[a-z &]*$|$/);
  const start = outline.lastIndexOf(' ', end - 1) + 1;
  const name = demangled.slice(start, end);
  const bare = name.replace(/./gs, (character, at) => (outline[start + at] === '\t' ? '' : character));
  const scopes = bare.split('::');
  return [demangled, demangled.slice(start), name, ...scopes.map((_, at) => scopes.slice(at).join('::'))];
}
