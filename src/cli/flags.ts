import { type Command, InvalidArgumentError, Option } from 'commander';
import { host } from '../api/host';
import { type Config, mergeConfigs, mergeOptions } from '../config/config';
import type { LoadedConfig } from '../config/load';
import type { Origin } from '../config/origin';
import type { TuneOptions } from '../search/tune/options';
import { UsageError } from '../support/errors';

/** The flags of every command that runs passes. */
export interface PipelineFlags
  extends Pick<Config, 'passes' | 'mtriple' | 'mcpu' | 'mattr' | 'verify' | 'check' | 'llc' | 'keepTemps'> {
  function?: string[];
  preset?: string[];
  set?: Config['options'];
  reporter?: string[];
  plugin?: string[];
  llcFlag?: string[];
  /** These two stand for llc's flags. */
  O?: string;
  relocationModel?: string;
  /** False for `--no-tuning`. */
  tuning?: string | false;
  /** False for `--no-config`. */
  config?: string | false;
}

export interface RunFlags
  extends PipelineFlags,
    Pick<Config, 'output' | 'outDir' | 'depfile' | 'jobs' | 'reprint' | 'simplifyMir'> {}

export interface CompileFlags extends PipelineFlags, Pick<Config, 'output' | 'depfile'> {
  S?: boolean;
  filetype?: 'obj' | 'asm';
}

export interface TuneFlags
  extends PipelineFlags,
    Pick<TuneOptions, 'jobs' | 'objective' | 'command' | 'trials' | 'seed' | 'export'> {
  output?: string;
  /** In seconds. */
  time?: number;
  json?: boolean;
}

export interface BisectFlags extends PipelineFlags {
  json?: boolean;
  /** In seconds. */
  timeout?: number;
}

export interface ReduceFlags extends PipelineFlags {
  output: string;
  command?: string;
  /** In seconds. */
  timeout?: number;
}

/** The flags that say where the configuration and plugins are. */
function addConfigFlags(command: Command): Command {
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
function addPassFlags(command: Command, notWithPasses = ['preset']): Command {
  return addTargetFlags(command)
    .addOption(
      new Option('--passes <names>', "passes to run, in order, or 'none'")
        .argParser(parsePasses)
        .conflicts(notWithPasses),
    )
    .option('--preset <name>', "a preset to run (default: 'llvm')", appendNames)
    .option('--set <pass.option=value>', 'set an option of a pass, plugin or reporter', parseSetting)
    .option('--llc <path>', 'the llc for inputs of IR (default: the one on the PATH)')
    .option('--llc-flag <flag>', 'a flag to give llc', appendValue)
    .option('--verify', 'run the verifier after built-in passes too')
    .option('--check', 'check that built-in passes too keep what each function computes')
    .option('--no-check', 'do not check even third-party passes');
}

function addPipelineFlags(command: Command): Command {
  return addPassFlags(command)
    .option(
      '--function <name>',
      "work only on this function; mangled or not, and '*' is any text",
      appendValue,
    )
    .option('--tuning <file>', "replay a file that 'mirpipe tune' wrote")
    .option('--no-tuning', "do not replay the configuration's")
    .option('--reporter <name>', "a reporter to use, or 'none' (default: 'summary')", appendNames)
    .option('--keep-temps <folder>', 'keep there the MIR that comes to each place where passes run');
}

export function addRunFlags(command: Command): Command {
  command
    .argument('[files...]', "files, folders or globs; '-' is standard input")
    .addOption(
      new Option('-o, --output <file>', "where the result goes; '-' is standard output").conflicts('outDir'),
    )
    .option('--out-dir <folder>', 'where the results of several files go')
    .option('--depfile <file>', 'write what the results depend on, for Make or Ninja')
    .option('-j, --jobs <count>', "the most threads for a build's compiles; files take one", parseCount);
  return addPipelineFlags(command)
    .option('--reprint', "print every function's body from the model")
    .option('--simplify-mir', 'leave out what a reader can infer');
}

export function addCompileFlags(command: Command): Command {
  command
    .argument('<file>', "IR or bitcode; '-' is standard input")
    .argument('[llc flags...]', "after '--', flags to give llc")
    .option('-o, --output <file>', 'the object, or assembly if it ends in .s (default: beside the input)')
    .option('-S', 'write assembly')
    .addOption(new Option('--filetype <type>', 'what to write').choices(['obj', 'asm']).conflicts('S'))
    .option('--depfile <file>', 'write what the result depends on, for Make or Ninja');
  return addPipelineFlags(addCodeFlags(command));
}

/** The first word that is not a flag starts the command. */
export function addExecFlags(command: Command): Command {
  command
    .argument('<command...>', 'a build, or one compiler with its flags')
    .passThroughOptions()
    .option('-j, --jobs <count>', 'the most threads to use (default: half the cores)', parseCount);
  return addPipelineFlags(command);
}

export function addTraceFlags(command: Command): Command {
  command
    .argument('<file>', "IR or bitcode; '-' is standard input")
    .argument('[llc flags...]', "after '--', flags to give llc")
    .option('--against <llc>', "compare with another llc, other flags, or both, as in 'llc-21 -O3'");
  return addPipelineFlags(addCodeFlags(command));
}

export function addBisectFlags(command: Command): Command {
  command
    .argument('<command...>', 'a command that builds and tests, and exits with 0 if all is well')
    .passThroughOptions()
    .option(
      '--timeout <duration>',
      'a run that takes longer is bad (default: five times the longest so far, plus 10s)',
      parseDuration,
    )
    .option('--json', 'print the answer as JSON');
  return addPipelineFlags(command);
}

/** Beside `--passes`, a preset gives only its options and heuristics. */
export function addReduceFlags(command: Command): Command {
  command
    .argument('<file>', "a MIR file; '-' is standard input")
    .requiredOption('-o, --output <file>', 'where the result goes')
    .option(
      '--command <command>',
      'a shell command that is given a file, and exits with 0 if it is of interest',
    )
    .option(
      '--timeout <duration>',
      'how long the command, or the passes on a function, may take',
      parseDuration,
    );
  return addPassFlags(command, []);
}

export function addTuneFlags(command: Command): Command {
  command
    .argument('[files...]', "files or globs of IR or bitcode, or '--' and a command that builds")
    .option('-o, --output <file>', "the tuning file (default: the configuration's, or mirpipe.tuning.json)")
    .addOption(new Option('--tuning <file>', 'the same').conflicts('output'))
    .addOption(
      new Option('--objective <name>', 'what to make smaller (default: size)').choices([
        'size',
        'cost',
        'command',
      ]),
    )
    .option(
      '--command <command>',
      'a shell command that is given the objects, and prints the number to lower',
    )
    .option(
      '--time <duration>',
      "the most time, as in '90s' or '5m' (default: 60s, unless --trials)",
      parseDuration,
    )
    .option('--trials <count>', 'the most trials, for a search that can be repeated', parseCount)
    .option('--seed <number>', 'where its random choices start (default: 1)', parseSeed)
    .option('-j, --jobs <count>', 'the most trials at once (default: the cores)', parseCount)
    .option('--export <file>', 'add a line of JSON for each change tried, with its features and outcome')
    .option('--json', 'print the outcome as JSON');
  return addPassFlags(addCodeFlags(command));
}

function addCodeFlags(command: Command): Command {
  return command
    .addOption(
      new Option('-O <level>', "llc's optimization level (default: 2)").choices(['0', '1', '2', '3']),
    )
    .option('--relocation-model <model>', "such as 'pic' or 'static' (default: as the module says)");
}

/** For a command that takes one file, and after it flags for llc. */
export function withLlcFlags(command: string, flags: PipelineFlags, words: readonly string[]): PipelineFlags {
  if (words.length > 0 && !words[0].startsWith('-'))
    throw new UsageError(`${command} takes one file, and '${words[0]}' would be a second`);
  return { ...flags, llcFlag: [...(flags.llcFlag ?? []), ...words] };
}

/** The configuration file, overridden by the command line. */
export async function resolveConfig(
  files: string[],
  flags: RunFlags,
  origin: Origin = host.createOrigin(),
): Promise<LoadedConfig> {
  const { preset, set, reporter, plugin, tuning, config: configFile, function: functions, ...others } = flags;
  const { O: level, relocationModel, llcFlag = [], ...sameNames } = others;
  const llcFlags = [
    ...(level === undefined ? [] : [`-O${level}`]),
    ...(relocationModel === undefined ? [] : [`-relocation-model=${relocationModel}`]),
    ...llcFlag,
  ];
  const loaded: LoadedConfig =
    configFile === false
      ? { config: { origin }, file: undefined }
      : await (await import('../config/load')).loadConfig(origin, configFile);
  // A pipe's result goes down the pipe, wherever the configuration puts those of its own inputs.
  const isPiped = files.length === 1 && files[0] === '-';
  const config = mergeConfigs(
    {
      reporters: ['summary'],
      ...loaded.config,
      ...(isPiped && { output: undefined, outDir: undefined, depfile: undefined }),
    },
    {
      ...sameNames,
      input: files.length > 0 ? files : undefined,
      plugins: plugin && [...(loaded.config.plugins ?? []), ...plugin],
      llcFlags: llcFlags.length > 0 ? [...(loaded.config.llcFlags ?? []), ...llcFlags] : undefined,
      functions,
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

function parseSeed(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

/** In seconds. */
function parseDuration(text: string): number {
  const [, amount, unit = 's'] = /^(\d*\.?\d+) ?(s|m|h)?$/.exec(text.trim()) ?? [];
  if (!(Number(amount) > 0)) throw new InvalidArgumentError("Expected a time such as '90s', '5m' or '1.5h'.");
  return Number(amount) * 60 ** 'smh'.indexOf(unit);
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
