// What a clang, llc or lld is about to do, as far as its command line tells.

import path from 'node:path';
import { STANDARD_STREAM } from '../support/links';

export type Tool = 'clang' | 'llc' | 'lld';

/** One process of the build. An lld compiles several modules with ThinLTO, and the others one. */
export interface Invocation {
  readonly tool: Tool;
  /** The real path of its executable. */
  readonly program: string;
  /** Empty if the program does not tell. */
  readonly version: string;
  readonly cwd: string;
  /** The first is the name that it was called by. */
  readonly argv: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** The file that it compiles, or that an lld makes. Both paths are relative to mirpipe's own folder. */
  readonly source: string;
  /** Absent for standard output, and where the command line does not say. */
  readonly output: string | undefined;
  /** A `probe` is a build system's test of the compiler. `bitcode` is compiled later, at the link. */
  readonly product: 'object' | 'assembly' | 'program' | 'bitcode' | 'probe' | 'nothing';
}

/** Flags whose next word could be taken for a source or for another flag. */
const TAKES_VALUE = /^-(o|M[FTQJ]|X\w+|include|imacros|mllvm|main-file-name|dependency-file|[IL]|isystem)$/;
const SOURCE = /\.(c|cc|cp|cpp|cxx|c\+\+|cppm|i|ii|m|mm|cl|cu|hip|ll|bc|mir)$/i;
const MAKES_NO_CODE = ['-E', '-M', '-MM', '-fsyntax-only', '-emit-pch', '--version', '-version', '--help'];
/** What Autoconf, CMake, Meson and hand-written `configure` scripts call their tests. */
const PROBE =
  /(^|\/)(conftest\.\w+|ztest\d+\.c)$|\/CMakeFiles\/(CMakeTmp|CMakeScratch|[^/]+\/CompilerId\w+|ShowIncludes)\/|\/meson-private\//;

/** `fields` are what bridge/loader/loader.cpp sends. */
export function readInvocation([program, version, cwd, count, ...rest]: readonly string[]): Invocation {
  const argv = rest.slice(0, Number(count));
  const tool = toolOf(program) ?? 'clang';
  const words = argv.filter((_, index) => index > 0 && !TAKES_VALUE.test(argv[index - 1]));
  const input = argv[1] === '-cc1' ? argv.at(-1) : words.findLast((word) => isSource(word));
  const product = productOf(tool, words);
  const output = outputOf(argv) ?? defaultOutput(tool, input, product);
  const isProbe =
    [input, output].some((file) => file !== undefined && PROBE.test(path.resolve(cwd, file))) ||
    input === '/dev/null';
  const locate = (file: string | undefined) =>
    file === undefined || file === STANDARD_STREAM ? undefined : path.relative('', path.resolve(cwd, file));
  return {
    tool,
    program,
    version,
    cwd,
    argv,
    get env() {
      return Object.fromEntries(rest.slice(argv.length).map((entry) => entry.split(/=(.*)/s, 2)));
    },
    source: (tool === 'lld' ? undefined : locate(input)) ?? locate(output) ?? '<stdin>',
    output: locate(output),
    product: isProbe ? 'probe' : product,
  };
}

export function toolOf(program: string): Tool | undefined {
  const name = path.basename(program);
  if (/^llc(-\d+)?$/.test(name)) return 'llc';
  if (/^(ld\.)?lld(-\d+)?$/.test(name)) return 'lld';
  return /(^|-)clang(\+\+|-cl)?(-[\d.]+)?$/.test(name) ? 'clang' : undefined;
}

function isSource(word: string): boolean {
  return word === '/dev/null' || (!word.startsWith('-') && SOURCE.test(word));
}

function productOf(tool: Tool, words: readonly string[]): Invocation['product'] {
  if (tool === 'lld') return 'program';
  if (words.some((word) => MAKES_NO_CODE.includes(word))) return 'nothing';
  if (tool === 'llc') return /-filetype[= ]obj/.test(words.join(' ')) ? 'object' : 'assembly';
  if (words.findLast((word) => /^-f(no-)?lto(=|$)/.test(word))?.startsWith('-flto')) return 'bitcode';
  if (words.some((word) => word.startsWith('-emit-llvm'))) return 'nothing';
  return words.includes('-S') ? 'assembly' : 'object';
}

function outputOf(argv: readonly string[]): string | undefined {
  const index = argv.lastIndexOf('-o');
  if (index >= 0) return argv[index + 1];
  return argv.map((word) => /^(?:--output=|-o=?)(.*\.\w+)$/.exec(word)?.[1]).findLast(Boolean);
}

function defaultOutput(tool: Tool, input: string | undefined, product: Invocation['product']) {
  if (tool === 'lld') return 'a.out';
  if (input === undefined) return undefined;
  const { dir, name } = path.parse(input);
  return path.join(tool === 'llc' ? dir : '', name + (product === 'assembly' ? '.s' : '.o'));
}
