// What the commands do, for programs.

import type { FunctionCheck } from '../check/files';
import type { CompileOptions } from '../compile/compile';
import type { Config } from '../config/config';
import type { ExecOptions, ExecReport } from '../exec/exec';
import type { FunctionReport, RunReport } from '../pipeline/report';
import { isWorkOnIr, runSession, transformIr } from '../run/run';
import type { TuneOptions, TuneReport } from '../search/tune/options';
import { openSession } from '../session/session';
import { transformSource } from '../session/transform';
import { Source } from '../support/source';
import { host } from './host';

/** Loads a configuration file, by default the nearest, with its plugins. */
export async function loadConfig(file?: string): Promise<Config> {
  return (await (await import('../config/load')).loadConfig(host.createOrigin(), file)).config;
}

/** Does what `mirpipe run` does. A file that fails has an `error` in the report; the others still finish. */
export async function run(config: Config): Promise<RunReport> {
  return runSession(await openSession(host, config));
}

/** Does what `mirpipe compile` does. If it fails, the report's one file has an `error`. */
export async function compile(options: CompileOptions): Promise<RunReport> {
  return (await import('../compile/compile')).compileInSession(await openSession(host, options), options);
}

/** Does what `mirpipe exec` does. The report has the command's exit status. */
export async function exec(options: ExecOptions): Promise<ExecReport> {
  const { command, cwd, env, stdio, signal, ...config } = options;
  const { execInSession } = await import('../exec/exec');
  return execInSession(await openSession(host, config), command, { cwd, env, stdio, signal });
}

/** Does what `mirpipe tune` does. A file that fails has an `error` in the report; the others are still tuned. */
export async function tune(options: TuneOptions): Promise<TuneReport> {
  return (await import('../search/tune/tune')).tune(host, options);
}

export interface TransformResult {
  readonly text: string;
  readonly functions: readonly FunctionReport[];
}

/** Does what `mirpipe check` does, on MIR held in memory. */
export async function check(before: string, after: string, config: Config = {}): Promise<FunctionCheck[]> {
  const { checkSources } = await import('../run/check');
  return checkSources(
    host,
    new Source('<before>', Buffer.from(before)),
    new Source('<after>', Buffer.from(after)),
    config,
  );
}

/** Runs passes on MIR or IR held in memory. It touches no file, and throws if the text is malformed. */
export async function transform(
  text: string,
  config: Config = {},
  path = '<input>',
): Promise<TransformResult> {
  const session = await openSession(host, config);
  const source = new Source(path, Buffer.from(text));
  const { chunks, functions } = await (isWorkOnIr(session, source) ? transformIr : transformSource)(
    session,
    source,
  );
  return { text: Buffer.concat(chunks).toString(), functions };
}
