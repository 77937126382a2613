import type { Hooks } from '../pipeline/hooks';
import { definePlugin, type Plugin } from '../pipeline/plugin';
import type { FileReport } from '../pipeline/report';
import { plural } from '../support/words';
import type { StatusLine } from './status-line';
import { hasLiveTerminal, startTask, type Task } from './task';

/** Shows each file's outcome on standard error: as a live task on a terminal, as plain lines elsewhere. */
export function progress(): Plugin {
  return definePlugin({
    name: 'progress',
    apply: ({ hooks }) => (hasLiveTerminal() ? showTask(hooks) : showLines(hooks)),
  });
}

export function describeFile({ input, output, functions }: FileReport): string {
  const changed = countChanged(functions);
  const destination = output === undefined ? ' (not written; give -o or --out-dir)' : ` -> ${output}`;
  return `${input}${destination}: ${changed} of ${functions.length} functions changed`;
}

export function describeBuild(files: readonly FileReport[]): string {
  return describeTally(files.reduce(addToTally, NO_FILES));
}

/** On a terminal, shows how far a build has got, from its first compile until its reporters run. */
export function buildProgress(hooks: Hooks): { close(): Promise<void> } {
  let line: Promise<StatusLine> | undefined;
  let tally = NO_FILES;
  let latest = '';
  const show = () => {
    line ??= import('./status-line').then(({ openStatusLine }) => openStatusLine());
    line.then(({ show }) => show(`${describeTally(tally)}; ${latest}`));
  };
  const close = async () => {
    await (await line)?.close();
    line = undefined;
  };
  if (!hasLiveTerminal()) return { close };
  hooks.beforeFile.tap('progress', ({ input }) => {
    latest = input;
    show();
  });
  hooks.afterFile.tap('progress', (file) => {
    tally = addToTally(tally, file);
    show();
  });
  hooks.afterRun.tapPromise({ name: 'progress', stage: -1 }, close);
  return { close };
}

const NO_FILES = { compiled: 0, failed: 0, functions: 0, changed: 0 };

function addToTally(tally: typeof NO_FILES, { error, functions }: FileReport): typeof NO_FILES {
  if (error) return { ...tally, failed: tally.failed + 1 };
  return {
    ...tally,
    compiled: tally.compiled + 1,
    functions: tally.functions + functions.length,
    changed: tally.changed + countChanged(functions),
  };
}

function describeTally({ compiled, failed, functions, changed }: typeof NO_FILES): string {
  const files = `${plural(compiled, 'file')} compiled${failed > 0 ? `, ${failed} failed` : ''}`;
  return `mirpipe: ${files}, ${changed} of ${functions} functions changed`;
}

function countChanged(functions: FileReport['functions']): number {
  return functions.filter((fn) => fn.passes.some((pass) => pass.changed)).length;
}

function showLines(hooks: Hooks): void {
  const shown = new Set<FileReport>();
  const show = (file: FileReport) => {
    if (!shown.has(file))
      process.stderr.write(`${[...(file.warnings ?? []), file.error ?? describeFile(file)].join('\n')}\n`);
    shown.add(file);
  };
  hooks.afterFile.tap('progress', show);
  // An exception in another plugin's `afterFile` keeps a file from the tap above.
  hooks.afterRun.tap({ name: 'progress', stage: -1 }, ({ files }) => files.forEach(show));
}

function showTask(hooks: Hooks): void {
  let task: Task;
  let total = 0;
  let started = 0;
  // Last, so that an exception in another plugin's tap cannot leave the spinner turning.
  hooks.beforeRun.tapPromise({ name: 'progress', stage: Infinity }, async ({ inputs }) => {
    total = inputs.length;
    task = await startTask('starting');
  });
  hooks.beforeFile.tap('progress', ({ input }) =>
    task.setTitle(total === 1 ? input : `${input} (${++started} of ${total})`),
  );
  hooks.afterRun.tapPromise({ name: 'progress', stage: -1 }, async ({ files }) => {
    const errors = files.flatMap((file) => file.error ?? []);
    const title =
      total === 1 && errors.length === 0
        ? describeFile(files[0])
        : `${total - errors.length} of ${total} files done`;
    await task.finish(title, errors.length > 0);
    for (const text of [...files.flatMap((file) => file.warnings ?? []), ...errors])
      process.stderr.write(`${text}\n`);
  });
}
