import { host } from '../api/host';
import type { Config } from '../config/config';
import type { FileReport } from '../pipeline/report';
import { openSession } from '../session/session';
import { UsageError } from '../support/errors';
import { type Against, traceInSession } from '../trace/trace';
import { type PipelineFlags, resolveConfig, withLlcFlags } from './flags';

export async function traceCommand(
  input: string,
  llcFlags: string[],
  { against, ...flags }: PipelineFlags & { against?: string },
): Promise<number> {
  // A pager may be closed before the end.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  const { config } = await resolveConfig([], withLlcFlags('trace', flags, llcFlags));
  const passes = (await asksForPasses(config)) ? config.passes : [];
  // A trace writes no code, so even a mandatory pass may leave functions out.
  const opened = await openSession(host, { ...config, passes, depfile: undefined, functions: undefined });
  const session = { ...opened, config: { ...opened.config, functions: config.functions } };
  const [file] = (
    await traceInSession(session, input, against === undefined ? undefined : parseAgainst(against))
  ).files;
  const errors = [file.error ?? [], describeDifferences(file)].flat();
  for (const text of [...(file.warnings ?? []), ...errors]) process.stderr.write(`${text}\n`);
  return errors.length > 0 ? 1 : 0;
}

/** Other commands put mirpipe's passes in place of LLVM's by default. That would hide what a build of LLVM does. */
async function asksForPasses({
  passes,
  presets,
  plugins = [],
  tuning,
  options = {},
}: Config): Promise<boolean> {
  if (passes || presets || tuning || plugins.length > 0) return true;
  const { reporters } = (await openSession(host, { passes: [] })).pipeline;
  return !Object.keys(options).every((owner) => reporters.find(owner));
}

function parseAgainst(text: string): Against {
  const start = text.search(/(^|\s)-|$/);
  const llc = text.slice(0, start).trim() || undefined;
  const flags = text.slice(start).split(/\s+/).filter(Boolean);
  if (!llc && flags.length === 0) throw new UsageError('--against needs an llc, flags for llc, or both');
  return { llc, flags };
}

function describeDifferences({ input, functions }: FileReport): string[] {
  return functions.flatMap(({ name, passes }) => {
    const { pass, check } = passes.find((report) => report.check?.verdict === 'differs') ?? {};
    if (check?.verdict !== 'differs') return [];
    return `${input}: error: '${name}' first differs after LLVM's pass '${pass}': ${check.reason}\n${check.details}`;
  });
}
