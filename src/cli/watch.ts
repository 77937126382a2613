import { existsSync } from 'node:fs';
import path from 'node:path';
import { host } from '../api/host';
import { CONFIG_NAMES } from '../config/load';
import { findOnPath } from '../llvm/installation';
import type { Session } from '../session/session';
import { formatError } from '../support/errors';
import { watchBuild } from '../watch/build';
import { SizeHistory } from '../watch/sizes';
import { type ConfigLoader, Watch, type WatchListener } from '../watch/watch';
import type { FileUpdate } from '../watch/watched-file';
import { describeChanges } from './changes';
import { type RunFlags, resolveConfig } from './flags';
import { describeFile } from './progress';
import { hasLiveTerminal, startTask, type Task } from './task';

const WAITING = 'watching for changes; Ctrl-C stops';

/** Only a signal ends it. */
export async function watchCommand(words: string[], flags: RunFlags): Promise<never> {
  if (isCommand(words)) return watchBuildCommand(words, flags);
  // Outputs are written synchronously, so none is half done when a signal is heard.
  process.on('SIGINT', () => process.exit(0));
  await new Watch(host, loaderFor(words, flags), createDisplay()).start();
  log(WAITING);
  return new Promise(() => {});
}

/** `--` may also stand before files. */
function isCommand(words: readonly string[]): boolean {
  const [first] = words;
  if (first === undefined || process.argv.at(-words.length - 1) !== '--') return false;
  if (/\.(mir|ll|bc)$|[*?]/.test(first)) return false;
  return findOnPath(first) !== undefined || !existsSync(first);
}

async function watchBuildCommand(command: string[], flags: RunFlags): Promise<never> {
  const { refuseCodeFlags, runAndShow } = await import('./exec');
  refuseCodeFlags(flags);
  const sizes = new SizeHistory();
  const build = async (session: Session) => {
    const { status, files } = await runAndShow(session, command, {
      onSize: (file, size) => sizes.add(file, size),
    });
    const summary = sizes.takeSummary();
    if (files.length > 0) log(summary);
    log(`${status === 0 ? '' : `the command failed with status ${status}; `}${WAITING}`);
  };
  return watchBuild(host, loaderFor([], flags), build, (error) => log(formatError(error)));
}

function loaderFor(files: string[], flags: RunFlags): ConfigLoader {
  return async (origin) => {
    const { config, file } = await resolveConfig(files, flags, origin);
    // A configuration that does not exist yet takes effect when it is saved.
    const candidates = CONFIG_NAMES.map((name) => path.resolve(name));
    if (flags.config === undefined && !candidates.includes(file ?? ''))
      for (const candidate of candidates) origin.scripts.read(candidate);
    return config;
  };
}

function log(text: string): void {
  process.stderr.write(`${text}\n`);
}

function createDisplay(): WatchListener {
  const hasColors = hasLiveTerminal() && process.stderr.hasColors();
  let task: Task | undefined;
  return {
    async onStart(inputs) {
      if (hasLiveTerminal() && inputs.length > 0)
        task = await startTask(inputs.length === 1 ? inputs[0] : `${inputs.length} files`);
    },
    async onBuilt(updates, milliseconds) {
      if (updates.length === 0) return;
      const failed = updates.filter(({ report }) => report.error).length;
      const redone = updates.reduce((sum, update) => sum + update.redone, 0);
      const total = updates.reduce((sum, { report }) => sum + report.functions.length, 0);
      const outcome =
        failed > 0
          ? `${failed} of ${updates.length} files failed; earlier results are kept`
          : `redid ${redone} of ${total} functions in ${milliseconds} ms`;
      const title = `[${new Date().toTimeString().slice(0, 8)}] ${outcome}`;
      if (task) await task.finish(title, failed > 0);
      else log(title);
      task = undefined;
      for (const update of updates) {
        // A rebuild would only repeat them.
        if (!update.changes) update.report.warnings?.forEach(log);
        log(describeUpdate(update, hasColors));
      }
    },
    onNotice: log,
    async onError(error) {
      await task?.finish('failed', true);
      task = undefined;
      log(formatError(error));
    },
  };
}

function describeUpdate({ report, changes }: FileUpdate, hasColors: boolean): string {
  if (report.error) return report.error;
  if (!changes) return describeFile(report);
  const count = changes.length === 1 ? '1 differs' : `${changes.length || 'none'} differ`;
  return [
    `${describeFile(report)}; ${count} from the last result`,
    ...describeChanges(changes, hasColors),
  ].join('\n');
}
