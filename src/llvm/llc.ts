import { MirpipeError, SourceError, UsageError } from '../support/errors';
import type { Source } from '../support/source';
import { bridgeFor } from './bridge';
import { acceptPipes, ChannelClosed } from './channel';
import { type ModuleHandler, serve } from './connection';
import type { Llvm } from './installation';
import { spawnTool, ToolError } from './spawn';

/** With these, llc would not take the module through its pipeline to mirpipe's output. */
const RESERVED_FLAG = /^--?(o|x|run-pass|passes|(start|stop)-(before|after)|enable-new-pm)(=|$)/;

export type Product = 'obj' | 'asm' | 'mir' | 'null';

export interface LlcRequest {
  readonly llvm: Llvm;
  /** IR or bitcode. */
  readonly source: Source;
  readonly flags: readonly string[];
  readonly product: Product;
  /** Where the result is to go, which some formats of debug information record. */
  readonly output?: string;
  readonly signal?: AbortSignal;
}

/** The value of the last `-name=value` or `-name value`. */
export function flagValue(flags: readonly string[], name: string): string | undefined {
  const index = flags.findLastIndex((flag) => /^--?([^=]+)/.exec(flag)?.[1] === name);
  if (index < 0) return undefined;
  return flags[index].includes('=') ? flags[index].replace(/^[^=]*=/, '') : flags[index + 1];
}

/** Runs llc with the bridge loaded, and `handler` at the other end. */
export async function runLlc(
  request: LlcRequest,
  handler: ModuleHandler,
): Promise<{ bytes: Buffer; warnings: string[] }> {
  const { llvm, source, flags, product, signal } = request;
  const reserved = flags.find((flag) => RESERVED_FLAG.test(flag));
  if (reserved)
    throw new UsageError(
      `llc cannot be given '${reserved}': mirpipe chooses what llc reads, runs and writes`,
    );
  const { file, isPlugin } = await bridgeFor(llvm, signal);
  // With a place to stop at, llc prints MIR. This one is never reached: the handler says where the pipeline ends.
  const output = product === 'mir' ? '-stop-before=machineverifier,1000000' : `-filetype=${product}`;
  const served: Promise<unknown>[] = [];
  const outcome = await spawnTool(
    isPlugin ? llvm.llc : file,
    [...(isPlugin ? [`-load=${file}`] : []), ...flags, output, '-o', '-'],
    {
      input: source.bytes.subarray(source.start),
      signal,
      env: { MIRPIPE_BRIDGE: '3', MIRPIPE_OUTPUT: request.output },
      onSocket: (socket) =>
        acceptPipes(socket, (pipes) => served.push(serve(pipes, handler).catch((error) => error))),
    },
  ).catch((error: Error) => error);
  const failure = (await Promise.all(served)).find((error) => error && !(error instanceof ChannelClosed));
  if (failure) throw failure;
  if (outcome instanceof Error) throw locate(outcome, source);
  if (served.length === 0)
    throw new MirpipeError('llc ended without compiling anything; check the flags that it is given');
  return { bytes: outcome.stdout, warnings: [outcome.stderr.trim()].filter(Boolean) };
}

/** LLVM's tools call their input `<stdin>`. */
export function locate(error: Error, source: Source): Error {
  const [, line, column, message] =
    (error instanceof ToolError && /<stdin>:(\d+):(\d+): error: (.*)/.exec(error.stderr)) || [];
  return message === undefined
    ? error
    : new SourceError(source, source.offsetOfLine(Number(line)) + Number(column) - 1, message);
}
