import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Config, mergeConfigs, mergeOptions } from '../config/config';
import type { LoadedConfig } from '../config/load';
import type { Origin } from '../config/origin';

/** The flags of every command that runs passes. */
export interface PipelineFlags
  extends Pick<Config, 'passes' | 'mtriple' | 'mcpu' | 'mattr' | 'verify' | 'check' | 'llc' | 'keepTemps'> {
  preset?: string[];
  set?: Config['options'];
  reporter?: string[];
  plugin?: string[];
  llcFlag?: string[];
  /** False for `--no-tuning`. */
  tuning?: string | false;
  /** False for `--no-config`. */
  config?: string | false;
}

export interface RunFlags
  extends PipelineFlags,
    Pick<Config, 'output' | 'outDir' | 'depfile' | 'jobs' | 'reprint' | 'simplifyMir'> {}

export interface CompileFlags extends PipelineFlags, Pick<Config, 'output' | 'depfile'> {
  O?: string;
  S?: boolean;
  filetype?: 'obj' | 'asm';
  relocationModel?: string;
}

/** The flags that say where the configuration and plugins are. */
export function addConfigFlags(command: Command): Command {
  return command
    .option('--config <file>', 'the configuration file (default: the nearest mirpipe.config.ts)')
    .option('--no-config', 'use no configuration file')
    .option('--plugin <file or package>', "a plugin to add to the configuration's", appendValue);
}

export function addTargetFlags(command: Command): Command {
  return addConfigFlags(command)
    .option('--mtriple <triple>', "the target triple, in place of the file's")
    .option('--mcpu <cpu>', 'the CPU, for functions that name none')
    .option('--mattr <features>', "features to add or remove, as in '+avx2,-bmi'");
}

/** The flags that choose passes and say how they run. */
export function addPassFlags(command: Command): Command {
  return addTargetFlags(command)
    .addOption(
      new Option('--passes <names>', "passes to run, in order, or 'none'")
        .argParser(parsePasses)
        .conflicts('preset'),
    )
    .option('--preset <name>', "a preset to run (default: 'llvm')", appendNames)
    .option('--set <pass.option=value>', 'set an option of a pass, plugin or reporter', parseSetting)
    .option('--llc <path>', 'the llc for inputs of IR (default: the one on the PATH)')
    .option('--llc-flag <flag>', 'a flag to give llc on every leg', appendValue)
    .option('--verify', 'run the verifier after built-in passes too')
    .option('--check', 'check that built-in passes too keep what each function computes')
    .option('--no-check', 'do not check even third-party passes');
}

function addPipelineFlags(command: Command): Command {
  return addPassFlags(command)
    .option('--tuning <file>', "replay a file that 'mirpipe tune' wrote")
    .option('--no-tuning', "do not replay the configuration's")
    .option('--reporter <name>', "a reporter to use, or 'none' (default: 'summary')", appendNames)
    .option('--keep-temps <folder>', "keep the files that pass between llc's legs there");
}

export function addRunFlags(command: Command): Command {
  command
    .argument('[files...]', "files, folders or globs; '-' is standard input")
    .addOption(
      new Option('-o, --output <file>', "where the result goes; '-' is standard output").conflicts('outDir'),
    )
    .option('--out-dir <folder>', 'where the results of several files go')
    .option('--depfile <file>', 'write what the results depend on, for Make or Ninja')
    .option('-j, --jobs <count>', 'the most threads to use (default: half the cores)', parseCount);
  return addPipelineFlags(command)
    .option('--reprint', "print every function's body from the model")
    .option('--simplify-mir', 'leave out what a reader can infer');
}

export function addCompileFlags(command: Command): Command {
  command
    .argument('<file>', "IR or bitcode; '-' is standard input")
    .argument('[llc flags...]', "after '--', flags to give llc on every leg")
    .option('-o, --output <file>', 'the object, or assembly if it ends in .s (default: beside the input)')
    .addOption(
      new Option('-O <level>', "llc's optimization level (default: 2)").choices(['0', '1', '2', '3']),
    )
    .option('-S', 'write assembly')
    .addOption(new Option('--filetype <type>', 'what to write').choices(['obj', 'asm']).conflicts('S'))
    .option('--relocation-model <model>', "such as 'pic' or 'static' (default: as the module says)")
    .option('--depfile <file>', 'write what the result depends on, for Make or Ninja');
  return addPipelineFlags(command);
}

/** The configuration file, overridden by the command line. */
export async function resolveConfig(
  files: string[],
  flags: RunFlags,
  origin?: Origin,
): Promise<LoadedConfig> {
  const { preset, set, reporter, plugin, llcFlag, tuning, config: configFile, ...sameNames } = flags;
  const loaded: LoadedConfig =
    configFile === false
      ? { config: { origin }, file: undefined }
      : await (await import('../config/load')).loadConfig(configFile, undefined, origin);
  const config = mergeConfigs(
    { reporters: ['summary'], ...loaded.config },
    {
      ...sameNames,
      input: files.length > 0 ? files : undefined,
      plugins: plugin && [...(loaded.config.plugins ?? []), ...plugin],
      llcFlags: llcFlag && [...(loaded.config.llcFlags ?? []), ...llcFlag],
      presets: preset,
      options: set,
      reporters: reporter?.filter((name) => name !== 'none'),
    },
  );
  return {
    config: tuning === undefined ? config : { ...config, tuning: tuning || undefined },
    file: loaded.file,
  };
}

function appendNames(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(',').map((name) => name.trim())];
}

function appendValue(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number, at least 1.');
  return Number(text);
}

function parsePasses(list: string, earlier: string[] | undefined): string[] {
  return appendNames(list, earlier).filter((name) => name !== 'none');
}

function parseSetting(setting: string, earlier: Config['options']): Config['options'] {
  const [, owner, option, text] = /^([^=]+)\.([^.=]+)=(.*)$/s.exec(setting) ?? [];
  if (owner === undefined) throw new InvalidArgumentError('Expected PASS.OPTION=VALUE.');
  return mergeOptions(earlier, { [owner]: { [option]: parseValue(text) } });
}

/** JSON, or else plain text. */
function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
