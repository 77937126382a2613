import { constants } from 'node:os';
import { host } from '../api/host';
import { isIr } from '../run/plan';
import type { TunedFileReport, TuneProgress, TuneReport } from '../search/tune/options';
import { tune } from '../search/tune/tune';
import { UsageError } from '../support/errors';
import { plural } from '../support/words';
import { resolveConfig, type TuneFlags } from './flags';
import { startProgress } from './task';

/** One Ctrl-C may be heard twice: from the terminal, and from a parent such as npm that passes it on. */
const ECHO_MILLISECONDS = 500;

const ENDINGS: Record<TuneReport['endedBy'], string> = {
  time: 'the time was up',
  trials: 'the trials were spent',
  signal: 'it was interrupted',
  exhaustion: 'nothing was left to try',
};

export async function tuneCommand(words: string[], flags: TuneFlags): Promise<number> {
  // Commander does not say where `--` stood.
  const dashes = process.argv.indexOf('--');
  const build =
    dashes < 0 || isIr(process.argv[dashes + 1] ?? '') ? undefined : process.argv.slice(dashes + 1);
  const files = words.slice(0, words.length - (build?.length ?? 0));
  if (build && files.length > 0) throw new UsageError('give files of IR or a command that builds, not both');
  const { output, objective, command, time, trials, seed, export: exported, json, ...shared } = flags;
  const { config } = await resolveConfig(files, { ...shared, tuning: output ?? shared.tuning });
  const interruption = new AbortController();
  const listen = listenerFor(interruption);
  listen('SIGINT');
  const { signal } = interruption;
  const display = await startProgress('starting', {
    outlivesSignals: true,
    sharesTerminal: build !== undefined,
  });
  const start = Date.now();
  let phase = '';
  const onProgress = (progress: TuneProgress) => {
    // Until there is something to save, these kill the process, even in a plugin that is stuck.
    if (progress.phase !== 'starting') for (const name of ['SIGTERM', 'SIGHUP'] as const) listen(name);
    display.show(describeProgress(progress, trials, start, signal), progress.phase !== phase);
    phase = progress.phase;
  };
  const options = { build, objective, command, seconds: time, trials, seed, export: exported, signal };
  const report = await display.follow(tune(host, { ...config, ...options, onProgress }), () => 'done');
  process.stderr.write(`${describe(report).join('\n')}\n`);
  if (json) process.stdout.write(`${JSON.stringify(report, null, 2)}\n`);
  return signal.aborted ? signal.reason : report.files.some((file) => file.error) ? 1 : 0;
}

/** The first signal aborts, with the exit status as the reason. A second ends the process. */
function listenerFor(controller: AbortController): (name: NodeJS.Signals) => void {
  let firstHeard = 0;
  const hear = (name: NodeJS.Signals) => {
    const status = 128 + constants.signals[name];
    firstHeard ||= Date.now();
    if (Date.now() - firstHeard > ECHO_MILLISECONDS) process.exit(status);
    controller.abort(status);
  };
  return (name) => {
    if (!process.listeners(name).includes(hear)) process.on(name, hear);
  };
}

function describeProgress(
  progress: TuneProgress,
  most: number | undefined,
  start: number,
  signal: AbortSignal,
) {
  const { phase, trials, before, after } = progress;
  if (phase === 'starting') return 'compiling with no tuning';
  if (phase === 'confirming')
    return `confirming the best so far with a real compile${signal.aborted ? '; Ctrl-C again gives it up' : ''}`;
  const count = most === undefined ? plural(trials, 'trial') : `${trials} of ${plural(most, 'trial')}`;
  return `${count} in ${Math.round((Date.now() - start) / 1000)} s: ${describeChange(before, after)}`;
}

function describe(report: TuneReport): string[] {
  const { tuning, objective, before, after, trials, attempts, failures, milliseconds } = report;
  const unit = { size: 'bytes', cost: 'cost', command: 'the number' }[objective];
  const describeFile = ({ input, error, functions, tuned, ...figures }: TunedFileReport) => {
    if (functions === undefined) return error ?? `${input}: not tuned, as the search ended first`;
    const change =
      figures.before === undefined ? '' : `; ${unit} ${describeChange(figures.before, figures.after)}`;
    return `${input}: ${tuned} of ${plural(functions, 'function')} tuned${change}`;
  };
  const seconds = Math.round(milliseconds / 1000);
  return [
    ...(failures.length > 0
      ? [`warning: ${plural(failures.length, 'trial')} failed, the first with:\n${failures[0]}`]
      : []),
    ...report.files.map(describeFile),
    ...(before === undefined
      ? [`${tuning}: not written`]
      : [
          `${plural(trials, 'trial')} tried ${plural(attempts, 'change')} in ${seconds} s, until ${ENDINGS[report.endedBy]}`,
          `${tuning}: ${unit} ${describeChange(before, after)}`,
        ]),
  ];
}

function describeChange(before: number, after = before): string {
  const round = (value: number) => Number(value.toPrecision(10));
  if (after === before) return `${round(before)}, with no gain`;
  const percent = before === 0 ? '' : ` (${((100 * (after - before)) / Math.abs(before)).toFixed(2)}%)`;
  return `${round(before)} -> ${round(after)}${percent}`;
}
