import type { Llvm } from './installation';
import { spawnTool } from './spawn';

export interface CodeSize {
  /** Every section of code, with the padding between functions. */
  readonly total: number;
  /** By the function's name in IR. One with private linkage has no symbol, and is missing. */
  readonly functions: Map<string, number>;
}

const CODE_SECTION = /^ *\d+ \S.* ([\da-f]{8,}) ([\da-f]{8,}) +TEXT/gm;
const VISIBILITY = String.raw`(?:\.(?:hidden|protected|internal) |0x[\da-f]{2} )*`;
const ELF_FUNCTION = new RegExp(String.raw`^[\da-f]+ .{6}F [^\t]*\t([\da-f]+) ${VISIBILITY}(.*)`, 'gm');
const MACH_O_FUNCTION = new RegExp(String.raw`^([\da-f]+) .{6}F __TEXT,\S+ ${VISIBILITY}_(.*)`, 'gm');

export async function measureObject(llvm: Llvm, object: Buffer, signal?: AbortSignal): Promise<CodeSize> {
  const flags = ['--section-headers', '--syms', '-'];
  return parseCodeSize(
    (await spawnTool(llvm.tool('llvm-objdump'), flags, { input: object, signal })).stdout.toString(),
  );
}

/** Reads what `llvm-objdump --section-headers --syms` prints. */
export function parseCodeSize(listing: string): CodeSize {
  const hex = (digits: string) => Number.parseInt(digits, 16);
  const sections = Array.from(listing.matchAll(CODE_SECTION), ([, size, start]) => [hex(size), hex(start)]);
  const total = sections.reduce((sum, [size]) => sum + size, 0);
  if (!/\tfile format mach-o/.test(listing)) {
    const symbols = listing.matchAll(ELF_FUNCTION);
    return { total, functions: new Map(Array.from(symbols, ([, size, name]) => [name, hex(size)])) };
  }
  // Mach-O's symbols have no size, so a function reaches to whatever comes next.
  const starts = Array.from(listing.matchAll(MACH_O_FUNCTION), ([, at, name]) => [name, hex(at)] as const);
  const ends = sections.map(([size, start]) => start + size);
  const marks = [...new Set([...starts.map(([, at]) => at), ...ends])].sort((first, next) => first - next);
  const lengths = new Map(marks.map((mark, index) => [mark, (marks[index + 1] ?? mark) - mark]));
  return { total, functions: new Map(starts.map(([name, at]) => [name, lengths.get(at) ?? 0])) };
}
