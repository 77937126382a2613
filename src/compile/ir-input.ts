// Makes an input of IR ready for llc: finds the LLVM that suits it, and runs the passes that work on IR.

import type { EmbeddedFunction } from '../ir/function';
import { escapeBytes, isBitcode, NAME, unquote } from '../ir/syntax';
import { TextModule } from '../ir/text';
import { findLlvm, type Llvm } from '../llvm/installation';
import { flagValue, type LlcRequest, locate, type Product } from '../llvm/llc';
import { spawnTool } from '../llvm/spawn';
import type { FunctionReport } from '../pipeline/report';
import { type Session, withTuner } from '../session/session';
import { DEFAULT_TRIPLE } from '../session/targets';
import { MirpipeError } from '../support/errors';
import { Source } from '../support/source';

export interface IrInput extends LlcRequest {
  /** The one given, with the part of its tuning that is for this input. */
  readonly session: Session;
  /** `source` before the passes on IR, and what they did to it. */
  readonly original: Source;
  readonly reports: readonly FunctionReport[];
}

export async function openIr(
  given: Session,
  input: Source,
  product: Product,
  signal?: AbortSignal,
  llvm?: Llvm,
): Promise<IrInput> {
  const { config, driver, thirdParty } = given;
  const { mtriple, mcpu, mattr, llcFlags = [] } = config;
  if (/^---(\s|$)/m.test(input.bytes.toString('latin1', 0, 1 << 16)) && !isBitcode(input))
    throw new MirpipeError(
      'this is MIR, which no longer has all that llc needs; give the IR that it came from',
    );
  // Bitcode goes to llc as it is, unless something needs its text. A plugin may serve its triple with another LLVM.
  const needsText = driver.settings.irSteps.length > 0 || product === 'mir' || thirdParty.length > 0;
  const text = needsText || !isBitcode(input) ? await asText(given, input, signal) : undefined;
  const module = text && new TextModule(text);
  const triple = mtriple ?? flagValue(llcFlags, 'mtriple') ?? module?.triple;
  const session = withTuner(
    given,
    module && driver.settings.tuner?.forInput?.(input.path, module.sourceName ?? input.path, triple),
  );
  const edited =
    text && session.driver.settings.irSteps.length > 0
      ? await (await import('../session/transform-ir')).transformIr(session, text)
      : undefined;
  // llc ignores what the module says, and would write an object that cannot be linked as clang meant.
  const isPic = input.bytes.includes('PIC Level') && !flagValue(llcFlags, 'relocation-model');
  const stated = Object.entries({ mtriple, mcpu, mattr, 'relocation-model': isPic && 'pic' });
  const original = withSourceName(input);
  return {
    session,
    llvm: llvm ?? (await llvmFor(session, triple)),
    source: edited ? withSourceName(new Source(input.path, Buffer.concat(edited.chunks))) : original,
    flags: [...stated.flatMap(([name, value]) => (value ? `-${name}=${value}` : [])), ...llcFlags],
    product,
    signal,
    original,
    reports: edited?.functions ?? [],
  };
}

/** The functions that llc will compile. */
export async function definedFunctions({ session, source, signal }: IrInput): Promise<EmbeddedFunction[]> {
  const text = await asText(session, source, signal);
  const module = new TextModule(text);
  const definitions = text.text.matchAll(
    new RegExp(`^\\s*define (?!available_externally)[^@]*@(${NAME})`, 'gm'),
  );
  return Array.from(definitions).flatMap(([, name]) => module.findFunction(unquote(name)) ?? []);
}

/** Text is given back as it is. */
export async function asText(session: Session, source: Source, signal?: AbortSignal): Promise<Source> {
  if (!isBitcode(source)) return source;
  const { mtriple, llc } = session.config;
  // The target is not known until the file is read, so any LLVM may do the reading.
  const reader = await llvmFor(session, mtriple).catch((error) =>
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
  const llvm = await llvmFor(session, session.config.mtriple ?? new TextModule(source).triple);
  return filter(llvm.tool('opt'), ['-S', '-strip-debug'], withSourceName(source), signal);
}

async function llvmFor({ config, targets }: Session, triple = DEFAULT_TRIPLE): Promise<Llvm> {
  const version = await targets.versionFor(triple);
  if (version !== undefined || config.llc !== undefined) return findLlvm({ llc: config.llc, version });
  // No tables ask for a version, but plain `llc` is often an old one.
  return findLlvm({ version: await targets.versionFor(DEFAULT_TRIPLE) }).catch(() => findLlvm());
}

async function filter(tool: string, args: string[], source: Source, signal?: AbortSignal): Promise<Source> {
  const input = source.bytes.subarray(source.start);
  const { stdout } = await spawnTool(tool, args, { input, signal }).catch((error) =>
    Promise.reject(locate(error, source)),
  );
  return new Source(source.path, stdout);
}

/** llc knows a module that names no source file by the path that it read, which here is standard input. */
function withSourceName(source: Source): Source {
  const { path, bytes, start } = source;
  if (isBitcode(source) || path === '<stdin>' || bytes.includes('source_filename')) return source;
  // On the first line, so that errors keep their line numbers.
  return new Source(
    path,
    Buffer.concat([Buffer.from(`source_filename = "${escapeBytes(path)}" `), bytes.subarray(start)]),
  );
}
