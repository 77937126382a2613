const SHOW_CURSOR = '\x1b[?25h';
const LINE_MILLISECONDS = 10_000;

/** A line with a spinner on standard error. Whatever else is written there waits until it ends. */
export interface Task {
  setTitle(title: string): void;
  finish(title: string, hasFailed: boolean): Promise<void>;
}

/** `outlivesSignals` is for a command that goes on after Ctrl-C. */
export async function startTask(firstTitle: string, { outlivesSignals = false } = {}): Promise<Task> {
  const { Listr, ListrLogger, ProcessOutput } = await import('listr2');
  // Standard output may carry MIR. If it is the terminal, what plugins print there must wait too.
  const screen = process.stdout.isTTY ? process.stdout : process.stderr;
  const processOutput = new ProcessOutput(screen, process.stderr, { leaveEmptyLine: false });
  const logger = new ListrLogger({ processOutput });
  // A signal ends the process before listr2 has shown the cursor, or what it held back.
  const release = () => processOutput.release();
  const ending = outlivesSignals ? 'exit' : 'SIGINT';
  process.prependOnceListener(ending as 'exit', release);
  const { runAfterExit } = await import('../support/cleanup');
  const cancelShowCursor = runAfterExit('printf', SHOW_CURSOR);
  if (!outlivesSignals) process.on('newListener', keepFatal);
  const list = new Listr([], {
    rendererOptions: { logger, showErrorMessage: false },
    exitOnError: false,
    registerSignalListeners: false,
    // listr2 would go by whether standard output is a terminal.
    forceTTY: true,
  });
  return new Promise((started) => {
    list.add({
      title: firstTitle,
      task: (_, task) =>
        new Promise<void>((resolve, reject) => {
          const setTitle = (title: string) => {
            task.title = title;
          };
          started({
            setTitle,
            async finish(title, hasFailed) {
              setTitle(title);
              if (hasFailed) reject(new Error(title));
              else resolve();
              await running;
              process.off(ending, release).off('newListener', keepFatal);
              cancelShowCursor();
            },
          });
        }),
    });
    const running = list.run();
  });
}

/**
 * Shows how a long job is getting on: in place on a terminal, and elsewhere by a line now and then.
 * `sharesTerminal` is for a job whose own output must get through.
 */
export async function startProgress(
  firstTitle: string,
  { outlivesSignals = false, sharesTerminal = false } = {},
) {
  const task =
    hasLiveTerminal() && !sharesTerminal ? await startTask(firstTitle, { outlivesSignals }) : undefined;
  let shownAt = Date.now();
  return {
    isLive: task !== undefined,
    /** `isNews` is for a line that must not be left out. */
    show(title: string, isNews = false): void {
      task?.setTitle(title);
      if (task || (!isNews && Date.now() - shownAt < LINE_MILLISECONDS)) return;
      shownAt = Date.now();
      process.stderr.write(`${title}\n`);
    },
    async follow<Result>(job: Promise<Result>, titleOf: (result: Result) => string): Promise<Result> {
      const result = await job.catch(async (error) => {
        await task?.finish('failed', true);
        throw error;
      });
      await task?.finish(titleOf(result), false);
      return result;
    },
  };
}

/** listr2 listens for signals so as to show the cursor, and a plugin in a loop would then outlive them. */
function keepFatal(event: string | symbol, listener: () => void): void {
  if (event === 'SIGTERM' || event === 'SIGHUP') queueMicrotask(() => process.off(event, listener));
}

export function hasLiveTerminal(): boolean {
  return process.stderr.isTTY === true && process.env.TERM !== 'dumb';
}
