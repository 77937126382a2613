import { existsSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../config/config';
import { flagValue } from '../llvm/llc';
import type { RunReport } from '../pipeline/report';
import { readSource, writeOutput } from '../session/files';
import { checkDepfile, finishRun, refuseOverwrite, runOnlyJob } from '../session/jobs';
import { refuseUnmatched } from '../session/selection';
import type { Session } from '../session/session';
import { type Strategy, transformSource } from '../session/transform';
import { UsageError } from '../support/errors';
import { STANDARD_STREAM } from '../support/links';
import { Source } from '../support/source';
import { openIr } from './ir-input';
import { type Compiled, compileModule } from './module';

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
  refuseOverwrite(input, output);

  const report = await runOnlyJob(session, { input, output }, async () => {
    const ir = await openIr(session, await readSource(input), filetype, signal);
    const { chunks, ...outcome } = await compileModule({ ...ir, output });
    signal?.throwIfAborted();
    await writeOutput(output, chunks);
    // An unchanged file is not rewritten, but Make must see that it is up to date.
    if (output !== STANDARD_STREAM && existsSync(output) && statSync(output).isFile())
      utimesSync(output, new Date(), new Date());
    return { error: undefined, ...outcome };
  });
  await finishRun(session, report);
  refuseUnmatched(session, report);
  return report;
}

/** What `run` makes of a file of IR: its MIR as the last pass leaves it. */
export async function compileToMir(session: Session, source: Source, strategy?: Strategy): Promise<Compiled> {
  const { chunks, functions, ...outcome } = await compileModule(await openIr(session, source, 'mir'));
  // What llc prints goes through the reader, which mends what llc could not read and warns of what is lost.
  const read = await transformSource(session, new Source(source.path, chunks[0]), strategy, false);
  const damage = new Map(read.functions.map((fn) => [fn.name, fn.damage]));
  const withDamage = functions.map((fn) =>
    damage.get(fn.name) ? { ...fn, damage: damage.get(fn.name) } : fn,
  );
  return { ...outcome, chunks: read.chunks, functions: withDamage };
}

function besideInput(input: string, extension: string): string {
  if (input === STANDARD_STREAM) return input;
  const { dir, name } = path.parse(input);
  return path.join(dir, name + extension);
}
