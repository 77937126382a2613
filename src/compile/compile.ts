import { existsSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../config/config';
import { flagValue } from '../llvm/llc';
import type { RunReport } from '../pipeline/report';
import { readSource, writeOutput } from '../session/files';
import { checkDepfile, finishRun, runJobs } from '../session/jobs';
import type { Session } from '../session/session';
import type { Strategy } from '../session/transform';
import { UsageError } from '../support/errors';
import { identity, STANDARD_STREAM } from '../support/links';
import type { Source } from '../support/source';
import { Compilation, type Compiled } from './compilation';
import { prepareIr } from './prepare';

export interface CompileOptions extends Omit<Config, 'input' | 'outDir'> {
  /** A file of IR or bitcode. */
  input: string;
  /** By default assembly if `output` ends in `.s`, and otherwise an object file. */
  filetype?: 'obj' | 'asm';
  /** Ends the compile. The output stays as it was. */
  signal?: AbortSignal;
}

export async function compileInSession(session: Session, options: CompileOptions): Promise<RunReport> {
  const { input, signal, llcFlags = [] } = options;
  const filetype =
    options.filetype ??
    flagValue(llcFlags, 'filetype') ??
    (/\.s$/i.test(options.output ?? '') ? 'asm' : 'obj');
  if (filetype !== 'obj' && filetype !== 'asm')
    throw new UsageError(`the file type must be 'obj' or 'asm', not '${filetype}'`);
  const output = options.output ?? besideInput(input, filetype === 'asm' ? '.s' : '.o');
  checkDepfile(options.depfile, [{ input, output }]);
  if (input !== STANDARD_STREAM && identity(input) === identity(output))
    throw new UsageError(`'${output}' is the input; name another file with -o`);

  // Before the run starts, so that a missing LLVM or a wrong flag is told apart from a fault of the file.
  const prepared = readSource(input).then((source) => prepareIr(session, source, filetype, signal));
  await prepared.catch((error) => error instanceof UsageError && Promise.reject(error));
  const report = await runJobs(session, [{ input, output }], async (job) => {
    const { chunks, ...outcome } = await new Compilation(await prepared).run();
    signal?.throwIfAborted();
    await writeOutput(output, chunks);
    // An unchanged file is not rewritten, but Make must see that it is up to date.
    if (output !== STANDARD_STREAM && existsSync(output) && statSync(output).isFile())
      utimesSync(output, new Date(), new Date());
    return { ...job, error: undefined, ...outcome };
  });
  await finishRun(session, report);
  return report;
}

/** What `run` makes of a file of IR: its MIR as the last pass leaves it. */
export async function compileToMir(session: Session, source: Source, strategy?: Strategy): Promise<Compiled> {
  return new Compilation(await prepareIr(session, source, 'mir'), { strategy }).run();
}

function besideInput(input: string, extension: string): string {
  if (input === STANDARD_STREAM) return input;
  const { dir, name } = path.parse(input);
  return path.join(dir, name + extension);
}
