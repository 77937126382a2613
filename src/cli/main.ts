import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { formatError, UsageError } from '../support/errors';
import { allowOptimizerTuning } from '../support/optimizer';
import { settled } from '../support/settle';
import {
  addBisectFlags,
  addCompileFlags,
  addExecFlags,
  addReduceFlags,
  addRunFlags,
  addTargetFlags,
  addTraceFlags,
  addTuneFlags,
} from './flags';

function finish(status: number): void {
  process.exitCode = status;
}

/** Each gives its command a description, flags and an action. A command's code is imported only when it runs. */
const COMMANDS: Record<string, (command: Command) => void> = {
  exec: (command) =>
    addExecFlags(command)
      .description('run a build, with passes in every clang, llc and lld under it')
      .action(async (words, flags) => finish(await (await import('./exec')).execCommand(words, flags))),

  run: (command) =>
    addRunFlags(command)
      .description('run passes on MIR files')
      .action(async (files, flags) => finish(await (await import('./run')).runCommand(files, flags))),

  watch: (command) =>
    addRunFlags(command)
      .description("run again, or run the build after '--', whenever a plugin changes or an input does")
      .action(async (files, flags) => (await import('./watch')).watchCommand(files, flags)),

  compile: (command) =>
    addCompileFlags(command)
      .description('compile LLVM IR with llc, running passes in place of its own')
      .action(async (file, llcFlags, flags) =>
        finish(await (await import('./compile')).compileCommand(file, llcFlags, flags)),
      ),

  trace: (command) =>
    addTraceFlags(command)
      .description("show what each of llc's machine passes does to a function")
      .action(async (file, llcFlags, flags) =>
        finish(await (await import('./trace')).traceCommand(file, llcFlags, flags)),
      ),

  tune: (command) =>
    addTuneFlags(command)
      .description("search for better answers to each function's decisions, and save them")
      .action(async (files, flags) => finish(await (await import('./tune')).tuneCommand(files, flags))),

  check: (command) =>
    addTargetFlags(command)
      .description('tell whether the functions of two MIR files compute the same')
      .argument('<before>', "a MIR file; '-' is standard input")
      .argument('<after>', 'what a pass made of it')
      .option('--json', 'print JSON')
      .action(async (before, after, flags) =>
        finish(await (await import('./check')).checkCommand(before, after, flags)),
      ),

  bisect: (command) =>
    addBisectFlags(command)
      .description('find the function and the pass that make a command fail')
      .action(async (words, flags) => finish(await (await import('./bisect')).bisectCommand(words, flags))),

  reduce: (command) =>
    addReduceFlags(command)
      .description('shrink a MIR file on which a pass fails')
      .action(async (file, flags) => finish(await (await import('./reduce')).reduceCommand(file, flags))),

  'update-test': (command) =>
    command
      .description("write a MIR test's FileCheck lines from its RUN lines")
      .argument('<files...>', 'the tests, which are changed in place')
      .option('--llc <path>', 'the llc for RUN lines (default: the one on the PATH)')
      .action(async (files, flags) =>
        finish(await (await import('./update-test')).updateTestCommand(files, flags)),
      ),

  init: (command) =>
    command
      .description('write a configuration in this folder')
      .option('--plugin [name]', 'write a heuristic plugin with a test too')
      .option('--pass [name]', 'write a peephole pass with a test too')
      .action(async (flags) => finish((await import('./init')).initCommand(flags))),

  list: (command) =>
    addTargetFlags(command)
      .description('show passes, decisions, options, analyses, targets, presets, reporters or opcodes')
      .argument('[subject]', "one of those words, or a name such as 'machine-sink'")
      .argument('[pattern]', "with 'opcodes': a regular expression for their names")
      .option('--json', 'print JSON')
      .action(async (subject, pattern, flags) =>
        finish(await (await import('./list')).listCommand(subject, pattern, flags)),
      ),

  target: (command) =>
    command
      .description('make target plugins')
      .command('extract')
      .description('make a target plugin from your own LLVM')
      .argument('<triples...>', 'one for each architecture of the back end, such as powerpc64le-linux-gnu')
      .option('--llvm-config <program>', "that LLVM's llvm-config", 'llvm-config')
      .option('--cxx <program>', 'the C++ compiler; by default $CXX, or c++')
      .option('--name <name>', "the target's name; by default like powerpc64le-llvm22")
      .option('-o, --out-dir <folder>', 'where to write the plugin; by default targets/NAME')
      .option('--mcpu <cpu>', 'the CPU whose reserved and callee-saved registers to record')
      .option('--mattr <features>', 'its features')
      .option('--no-base', "do not take a built-in target's rules")
      .action(async (triples, flags) =>
        finish(await (await import('./target')).extractCommand(triples, flags)),
      ),
};

/** Describing every command takes milliseconds, so one that is named first is the only one. */
function createProgram(firstWord: string): Command {
  const program = new Command('mirpipe')
    .description(description)
    .version(version)
    .exitOverride()
    .enablePositionalOptions();
  for (const name of Object.hasOwn(COMMANDS, firstWord) ? [firstWord] : Object.keys(COMMANDS))
    COMMANDS[name](program.command(name));
  return program;
}

function reportFailure(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  console.error(formatError(error));
  return error instanceof UsageError ? 2 : 1;
}

export async function main(): Promise<void> {
  allowOptimizerTuning();
  await settled(createProgram(process.argv[2]).parseAsync()).catch((error) => finish(reportFailure(error)));
  // Once nothing is left to do, this spares Node taking its heap apart. After a crash it would hide the error.
  process.once('exit', (status) => status === 0 && process.exit());
}
