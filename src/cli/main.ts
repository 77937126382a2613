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

/** Each command's code is imported only when it runs. Its action returns the exit status. */
function createProgram(finish: (status: number) => void): Command {
  const program = new Command('mirpipe')
    .description(description)
    .version(version)
    .exitOverride()
    .enablePositionalOptions();

  addExecFlags(
    program.command('exec').description('run a build, with passes in every clang, llc and lld under it'),
  ).action(async (command, flags) => finish(await (await import('./exec')).execCommand(command, flags)));

  addRunFlags(program.command('run').description('run passes on MIR files')).action(async (files, flags) =>
    finish(await (await import('./run')).runCommand(files, flags)),
  );

  addRunFlags(
    program
      .command('watch')
      .description("run again, or run the build after '--', whenever a plugin changes or an input does"),
  ).action(async (files, flags) => (await import('./watch')).watchCommand(files, flags));

  addCompileFlags(
    program.command('compile').description('compile LLVM IR with llc, running passes in place of its own'),
  ).action(async (file, llcFlags, flags) =>
    finish(await (await import('./compile')).compileCommand(file, llcFlags, flags)),
  );

  addTraceFlags(
    program.command('trace').description("show what each of llc's machine passes does to a function"),
  ).action(async (file, llcFlags, flags) =>
    finish(await (await import('./trace')).traceCommand(file, llcFlags, flags)),
  );

  addTuneFlags(
    program
      .command('tune')
      .description("search for better answers to each function's decisions, and save them"),
  ).action(async (files, flags) => finish(await (await import('./tune')).tuneCommand(files, flags)));

  addTargetFlags(program.command('check'))
    .description('tell whether the functions of two MIR files compute the same')
    .argument('<before>', "a MIR file; '-' is standard input")
    .argument('<after>', 'what a pass made of it')
    .option('--json', 'print JSON')
    .action(async (before, after, flags) =>
      finish(await (await import('./check')).checkCommand(before, after, flags)),
    );

  addBisectFlags(
    program.command('bisect').description('find the function and the pass that make a command fail'),
  ).action(async (command, flags) => finish(await (await import('./bisect')).bisectCommand(command, flags)));

  addReduceFlags(program.command('reduce').description('shrink a MIR file on which a pass fails')).action(
    async (file, flags) => finish(await (await import('./reduce')).reduceCommand(file, flags)),
  );

  program
    .command('update-test')
    .description("write a MIR test's FileCheck lines from its RUN lines")
    .argument('<files...>', 'the tests, which are changed in place')
    .option('--llc <path>', 'the llc for RUN lines (default: the one on the PATH)')
    .action(async (files, flags) =>
      finish(await (await import('./update-test')).updateTestCommand(files, flags)),
    );

  program
    .command('init')
    .description('write a configuration in this folder')
    .option('--plugin [name]', 'write a heuristic plugin with a test too')
    .option('--pass [name]', 'write a peephole pass with a test too')
    .action(async (flags) => finish((await import('./init')).initCommand(flags)));

  addTargetFlags(program.command('list'))
    .description('show passes, decisions, options, analyses, targets, presets, reporters or opcodes')
    .argument('[subject]', "one of those words, or a name such as 'machine-sink'")
    .argument('[pattern]', "with 'opcodes': a regular expression for their names")
    .option('--json', 'print JSON')
    .action(async (subject, pattern, flags) =>
      finish(await (await import('./list')).listCommand(subject, pattern, flags)),
    );

  program
    .command('target')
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
    );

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
  const finish = (status: number) => {
    process.exitCode = status;
  };
  await settled(createProgram(finish).parseAsync()).catch((error) => finish(reportFailure(error)));
  // Once nothing is left to do, this spares Node taking its heap apart. After a crash it would hide the error.
  process.once('exit', (status) => status === 0 && process.exit());
}
