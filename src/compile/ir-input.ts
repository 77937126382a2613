import type { EmbeddedFunction } from '../ir/function';
import { isBitcode, NAME, unquote } from '../ir/syntax';
import { TextModule } from '../ir/text';
import { findLlvm, type Llvm } from '../llvm/installation';
import { spawnTool, ToolError } from '../llvm/spawn';
import type { FunctionReport } from '../pipeline/report';
import type { Session } from '../session/session';
import { DEFAULT_TRIPLE } from '../session/targets';
import { transformIr } from '../session/transform-ir';
import { MirpipeError, SourceError } from '../support/errors';
import { Source } from '../support/source';

/** A module of IR as LLVM prints it, with a name for every global, block and value. */
export class IrInput {
  readonly module: TextModule;
  /** The functions that llc will compile. */
  readonly functions: readonly EmbeddedFunction[];

  constructor(
    readonly source: Source,
    readonly triple: string,
    readonly llvm: Llvm,
    /** What the passes that work on IR did. */
    readonly reports: readonly FunctionReport[] = [],
  ) {
    this.module = moduleOf(source);
    const definitions = source.text.matchAll(
      new RegExp(`^define (?!available_externally)[^@]*@(${NAME})`, 'gm'),
    );
    this.functions = Array.from(definitions).flatMap(
      ([, name]) => this.module.findFunction(unquote(name)) ?? [],
    );
  }
}

async function llvmFor({ config, targets }: Session, triple: string): Promise<Llvm> {
  return findLlvm({
    llc: config.llc,
    version: (await targets.forTriple(triple))(undefined).tables.data.llvm,
  });
}

export async function asText(session: Session, source: Source, signal?: AbortSignal): Promise<Source> {
  if (!isBitcode(source)) return source;
  const { mtriple, llc } = session.config;
  // The target is not known until the file is read, so any LLVM may do the reading.
  const reader = await llvmFor(session, mtriple ?? DEFAULT_TRIPLE).catch((error) =>
    findLlvm({ llc }).catch(() => Promise.reject(error)),
  );
  return filter(reader.tool('llvm-dis'), [], source, signal);
}

/** The module as text, as it would be without `-g`. */
export async function withoutDebugInfo(
  session: Session,
  given: Source,
  signal?: AbortSignal,
): Promise<Source> {
  const source = await asText(session, given, signal);
  if (!/^!llvm\.dbg\.cu = /m.test(source.text)) return source;
  const llvm = await llvmFor(session, session.config.mtriple ?? moduleOf(source).triple ?? DEFAULT_TRIPLE);
  return withSourceName(await filter(llvm.tool('opt'), ['-S', '-strip-debug'], source, signal));
}

/** Takes text, runs the passes that work on IR, and finds the LLVM that suits its target. */
export async function openIr(session: Session, given: Source, signal?: AbortSignal): Promise<IrInput> {
  const { mtriple } = session.config;
  let source = given;
  if (/^---(\s|$)/m.test(source.text.slice(0, 1 << 16)))
    throw new MirpipeError(
      'this is MIR, which no longer has all that llc needs; give the IR that it came from',
    );

  const edited = session.driver.settings.irSteps.length > 0 ? await transformIr(session, source) : undefined;
  if (edited) source = new Source(source.path, Buffer.concat(edited.chunks));

  const stated = mtriple ?? moduleOf(source).triple;
  const llvm = await llvmFor(session, stated ?? DEFAULT_TRIPLE);
  const triple = stated ?? llvm.defaultTriple;
  // MIR ties a function to its IR, and a stack object to its alloca, by name alone.
  const naming = ['-S', `-mtriple=${triple}`, '-passes=name-anon-globals,function(instnamer)'];
  const named = await filter(llvm.tool('opt'), naming, source, signal);
  return new IrInput(withSourceName(named), triple, llvm, edited?.functions);
}

export function moduleOf(source: Source): TextModule {
  return new TextModule(source);
}

async function filter(tool: string, args: string[], source: Source, signal?: AbortSignal): Promise<Source> {
  try {
    const { stdout } = await spawnTool(tool, args, { input: source.bytes.subarray(source.start), signal });
    return new Source(source.path, stdout);
  } catch (error) {
    const [, line, column, message] =
      (error instanceof ToolError && /<stdin>:(\d+):(\d+): error: (.*)/.exec(error.stderr)) || [];
    if (message === undefined) throw error;
    throw new SourceError(source, source.offsetOfLine(Number(line)) + Number(column) - 1, message);
  }
}

/** A module that names no source file is known by the path that it was read from. */
function withSourceName(source: Source): Source {
  const unnamed = 'source_filename = "<stdin>"';
  if (!source.text.slice(0, 100).includes(unnamed)) return source;
  const text = source.text.replace(unnamed, () => `source_filename = ${quote(source.path)}`);
  return new Source(source.path, Buffer.from(text, 'latin1'));
}

/** A string constant of IR. */
function quote(text: string): string {
  const escapeByte = (byte: string) => `\\${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return `"${Buffer.from(text)
    .toString('latin1')
    .replace(/[^ -~]|["\\]/g, escapeByte)}"`;
}
