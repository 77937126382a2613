import { host } from '../api/host';
import type { FunctionCheck } from '../check/files';
import { describeSides } from '../check/report';
import { checkSources } from '../run/check';
import { readSource, writeOutput } from '../session/files';
import { MirpipeError, messageOf, UsageError } from '../support/errors';
import { STANDARD_STREAM } from '../support/links';
import { type PipelineFlags, resolveConfig } from './flags';

export async function checkCommand(
  before: string,
  after: string,
  flags: PipelineFlags & { json?: boolean },
): Promise<number> {
  if (before === STANDARD_STREAM && after === STANDARD_STREAM)
    throw new UsageError('only one file can be standard input');
  const { json, ...configFlags } = flags;
  const { config } = await resolveConfig([], configFlags);
  const read = (file: string) =>
    readSource(file).catch((error) => Promise.reject(new MirpipeError(`${file}: ${messageOf(error)}`)));
  const functions = await checkSources(host, await read(before), await read(after), config);
  const text = json ? JSON.stringify({ functions }, null, 2) : describe(functions);
  await writeOutput(STANDARD_STREAM, Buffer.from(`${text}\n`));
  return functions.some(({ verdict }) => verdict === 'differs') ? 1 : 0;
}

function describe(functions: readonly FunctionCheck[]): string {
  const entries = functions.flatMap((fn) => {
    if (fn.verdict === 'same') return [];
    const { before, after, counterexample } = fn;
    const details = before && after ? `\n${describeSides({ before, after, counterexample })}` : '';
    return `${fn.name}: ${fn.verdict}: ${fn.reason}${details}`;
  });
  const count = (wanted: string) => functions.filter(({ verdict }) => verdict === wanted).length;
  return [
    ...entries,
    `${count('same')} same, ${count('differs')} differ, ${count('unchecked')} unchecked`,
  ].join('\n');
}
