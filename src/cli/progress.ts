import type { Hooks } from '../pipeline/hooks';
import { definePlugin, type Plugin } from '../pipeline/plugin';
import type { FileReport } from '../pipeline/report';

/** Shows each file's outcome on standard error: as a live task on a terminal, as plain lines elsewhere. */
export function progress(): Plugin {
  return definePlugin({
    name: 'progress',
    apply: ({ hooks }) => (process.stderr.isTTY ? showTask(hooks) : showLines(hooks)),
  });
}

function describe({ input, output, functions }: FileReport): string {
  const changed = functions.filter((fn) => fn.passes.some((pass) => pass.changed)).length;
  const destination = output === undefined ? ' (not written; give -o or --out-dir)' : ` -> ${output}`;
  return `${input}${destination}: ${changed} of ${functions.length} functions changed`;
}

function showLines(hooks: Hooks): void {
  hooks.afterFile.tap('progress', (file) => process.stderr.write(`${file.error ?? describe(file)}\n`));
}

function showTask(hooks: Hooks): void {
  let setTitle = (_title: string) => {};
  let finish = async (_title: string, _hasFailed: boolean) => {};
  let total = 0;
  let started = 0;

  hooks.beforeRun.tapPromise('progress', async ({ inputs }) => {
    total = inputs.length;
    const { Listr, ListrLogger, ProcessOutput } = await import('listr2');
    // Standard output may carry MIR.
    const logger = new ListrLogger({ processOutput: new ProcessOutput(process.stderr, process.stderr) });
    const tasks = new Listr([], { rendererOptions: { logger, showErrorMessage: false }, exitOnError: false });
    const outcome = new Promise<void>((resolve, reject) => {
      finish = async (title, hasFailed) => {
        setTitle(title);
        if (hasFailed) reject(new Error(title));
        else resolve();
        await running;
      };
    });
    tasks.add({
      title: 'starting',
      task(_, task) {
        setTitle = (title) => {
          task.title = title;
        };
        return outcome;
      },
    });
    const running = tasks.run();
    await new Promise(setImmediate);
  });
  hooks.beforeFile.tap('progress', ({ input }) =>
    setTitle(total === 1 ? input : `${input} (${++started} of ${total})`),
  );
  hooks.afterRun.tapPromise({ name: 'progress', stage: -1 }, async ({ files }) => {
    const errors = files.flatMap((file) => file.error ?? []);
    const title =
      total === 1 && errors.length === 0
        ? describe(files[0])
        : `${total - errors.length} of ${total} files done`;
    await finish(title, errors.length > 0);
    for (const error of errors) process.stderr.write(`${error}\n`);
  });
}
