// Joins the assembly of a module's two halves into one file. llc numbered its labels from zero in each,
// and each has a compile unit of its own.

import { detachLines } from './line-table';

const SYMBOL = String.raw`[A-Za-z_.][\w.$]*`;
const DEFINITION = new RegExp(String.raw`^(?:\t\.(?:set|l?comm)\s+(${SYMBOL}),|(${SYMBOL})(?::| = ))`, 'gm');
/** Strings come first, so that what they hold is left alone. */
const TOKEN = new RegExp(String.raw`"(?:[^"\\\n]|\\.)*"|(?<![\w.])${SYMBOL}`, 'g');
const FILE_SCOPE_ASSEMBLY =
  /^.*Start of file scope inline assembly$[\s\S]*?End of file scope inline assembly$/m;
const CFI_SECTIONS = /^\t\.cfi_sections\s(.*)\n/gm;
const LINE_TABLE = /^\.Lline_table_start0[\w.]*:\n/m;
const SUFFIX = '.aside';

/** Both are as llc writes them with comments, one character to a byte. */
export function mergeAssembly(main: string, setAside: string, triple: string): string {
  let second = setAside.replace(FILE_SCOPE_ASSEMBLY, '');
  second = second.replace(/^\t\.ident\t.*\n|^\t\.file\t".*\n/gm, '');
  second = renameShared(second, definedIn(main));
  second = anchorDebugSections(second);
  const uniqueSections = (main.match(/(?<=^\t\.section\t.*,unique,)\d+/gm) ?? []).reduce(
    (most, id) => Math.max(most, +id),
    0,
  );
  second = second.replace(/(?<=^\t\.section\t.*,unique,)\d+/gm, (id) =>
    String(Number(id) + uniqueSections + 1),
  );

  const sections = new Set([main, second].flatMap(frameSections));
  const choice = sections.size > 0 ? `\t.cfi_sections ${[...sections].join(', ')}\n` : '';
  return choice + joinUnits(main.replace(CFI_SECTIONS, ''), second.replace(CFI_SECTIONS, ''), triple);
}

/** The assembler puts the line table that it makes last in the section, so the main unit's label goes there. */
function joinUnits(main: string, second: string, triple: string): string {
  if (!LINE_TABLE.test(second)) return `${main}\t.text\n${second}`;
  const { code, table } = detachLines(second, triple);
  const mainLabel = LINE_TABLE.exec(main)?.[0] ?? '';
  const tables = code.replace(LINE_TABLE, (label) => label + table + mainLabel);
  return `${main.replace(LINE_TABLE, '')}\t.text\n${tables}`;
}

function definedIn(assembly: string): Set<string> {
  return new Set(Array.from(assembly.matchAll(DEFINITION), ([, assigned, label]) => assigned ?? label));
}

/** The halves own different globals, so a name that both define is one that llc made up. */
function renameShared(assembly: string, taken: ReadonlySet<string>): string {
  const shared = new Set([...definedIn(assembly)].filter((name) => taken.has(name)));
  return assembly.replace(TOKEN, (token) => (shared.has(token) ? token + SUFFIX : token));
}

/** A unit finds its part of a section by the section's name, which now stands for the other unit's part. */
function anchorDebugSections(assembly: string): string {
  const anchored = new Set<string>();
  return assembly
    .replace(/^\t\.section\t(\.debug_(?!line\b|frame\b)\w+),.*\n/gm, (directive, name) => {
      if (anchored.has(name)) return directive;
      anchored.add(name);
      return `${directive}.L${name}${SUFFIX}:\n`;
    })
    .replace(/(?<=^\t\.(?!section)\w+\t)\.debug_\w+/gm, (name) =>
      anchored.has(name) ? `.L${name}${SUFFIX}` : name,
    );
}

/** One directive chooses the unwind tables of a whole file, so it must ask for all that either half needs. */
function frameSections(assembly: string): string[] {
  const [chosen] = assembly.matchAll(CFI_SECTIONS);
  if (chosen) return chosen[1].split(',').map((name) => name.trim());
  return assembly.includes('\t.cfi_startproc') ? ['.eh_frame'] : [];
}
