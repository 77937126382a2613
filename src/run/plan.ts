import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../config/config';
import { checkDepfile, type Job } from '../session/jobs';
import type { Session } from '../session/session';
import { UsageError } from '../support/errors';
import { baseOfGlob, isGlob } from '../support/globs';
import { identity, STANDARD_STREAM } from '../support/links';

const IR_EXTENSION = /\.(ll|bc)$/;

/** Whether an input is LLVM IR, as text or bitcode. */
export function isIr(input: string): boolean {
  return IR_EXTENSION.test(input);
}

/** Whether the result for an input of IR is IR: every pass works on that, and MIR is not asked for by name. */
export function staysIr({ driver }: Session, output?: string): boolean {
  const { steps, irSteps } = driver.settings;
  return irSteps.length > 0 && irSteps.length === steps.length && !output?.endsWith('.mir');
}

/** `mayBeEmpty` lets a pattern match nothing. */
export async function planJobs(session: Session, mayBeEmpty = false): Promise<Job[]> {
  const { config } = session;
  const jobs = await pairWithOutputs(config, staysIr(session) ? '.ll' : '.mir', mayBeEmpty);
  checkDepfile(config.depfile, jobs);
  return jobs;
}

/** The files that are named outright, and the folders in which patterns look. */
export function inputPlaces({ input = [] }: Config): string[] {
  return [input]
    .flat()
    .filter((pattern) => !pattern.startsWith('!'))
    .map((pattern) => (isGlob(pattern) ? fixedFolder(pattern) : pattern));
}

async function pairWithOutputs(config: Config, extensionForIr: string, mayBeEmpty: boolean): Promise<Job[]> {
  const { input = [], output, outDir } = config;
  const patterns = [input].flat();
  if (patterns.every((pattern) => pattern.startsWith('!')))
    throw new UsageError("no input: name a file, or set 'input' in mirpipe.config.ts");
  if (output !== undefined && outDir !== undefined)
    throw new UsageError('give an output file or an output folder, not both');
  const inputs = await expand(patterns, config, mayBeEmpty);
  if (outDir === undefined) {
    if (output !== undefined && inputs.length > 1) {
      throw new UsageError(`${inputs.length} inputs cannot share the output '${output}'; use --out-dir`);
    }
    return inputs.map((file) => ({
      input: file,
      output: output ?? (file === STANDARD_STREAM ? file : undefined),
    }));
  }
  if (inputs.includes(STANDARD_STREAM))
    throw new UsageError('standard input has no name in an output folder; use -o');

  const root = commonFolder(patterns.filter((pattern) => !pattern.startsWith('!')).map(fixedFolder));
  const jobs = inputs.map((file) => ({
    input: file,
    output: path.join(outDir, path.relative(root, file).replace(IR_EXTENSION, extensionForIr)),
  }));
  const taken = new Set(inputs.map(identity));
  const clash = jobs.find((job) => taken.has(identity(job.output)));
  if (clash) throw new UsageError(`'${clash.output}' is an input; to overwrite a file, name it with -o`);
  const outputs = new Set<string>();
  const twin = jobs.find((job) => outputs.size === outputs.add(job.output).size);
  if (twin) throw new UsageError(`two inputs would both be written to '${twin.output}'`);
  return jobs;
}

function isFolder(file: string): boolean {
  return existsSync(file) && statSync(file).isDirectory();
}

/** A folder stands for the MIR files below it. Earlier results are never matched. */
async function expand(
  patterns: string[],
  { output, outDir }: Config,
  mayBeEmpty: boolean,
): Promise<string[]> {
  const files = new Map<string, string>();
  for (const pattern of patterns.filter((candidate) => !candidate.startsWith('!'))) {
    let matches = [pattern];
    if (isGlob(pattern) || isFolder(pattern)) {
      const { glob, escapePath } = await import('tinyglobby');
      const ignore = patterns.filter((other) => other.startsWith('!')).map((other) => other.slice(1));
      const search = isGlob(pattern) ? pattern : path.posix.join(escapePath(pattern), '**/*.mir');
      matches = (await glob(search, { ignore, absolute: path.isAbsolute(pattern) })).sort();
      if (outDir !== undefined && !isWithin(outDir, fixedFolder(pattern)))
        matches = matches.filter((file) => !isWithin(outDir, file));
      if (output !== undefined && matches.length > 1)
        matches = matches.filter((file) => path.resolve(file) !== path.resolve(output));
      if (matches.length === 0 && !mayBeEmpty) throw new UsageError(`no file matches '${pattern}'`);
    }
    for (const file of matches) files.set(path.resolve(file), file);
  }
  return [...files.values()];
}

/** The folder that everything a pattern can match is in. */
function fixedFolder(pattern: string): string {
  if (isFolder(pattern)) return pattern;
  return isGlob(pattern) ? baseOfGlob(pattern) : path.dirname(pattern);
}

function commonFolder(folders: string[]): string {
  let common = path.resolve(folders[0]);
  for (const folder of folders)
    while (!isWithin(common, folder) && common !== path.dirname(common)) common = path.dirname(common);
  return common;
}

export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative);
}
