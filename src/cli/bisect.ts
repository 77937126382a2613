import picocolors from 'picocolors';
import { printDiff } from '../../plugins/reporters/diff/print';
import { host } from '../api/host';
import { type BisectOptions, type BisectReport, bisect } from '../search/bisect/bisect';
import { type Change, LLVM_STEP } from '../search/bisect/changes';
import { openSession } from '../session/session';
import { type BisectFlags, resolveConfig } from './flags';
import { hasLiveTerminal, startProgress } from './task';

const CONTEXT_LINES = 3;

export async function bisectCommand(command: string[], flags: BisectFlags): Promise<number> {
  const { json, timeout: seconds, ...shared } = flags;
  const { config } = await resolveConfig([], shared);
  const session = await openSession(host, { ...config, reporters: [], keepTemps: undefined });
  const progress = await startProgress('starting');
  let previous = '';
  const onRun: BisectOptions['onRun'] = ({ number, description, outcome }) => {
    const title = `run ${number}: ${description}`;
    if (outcome) previous = ` (the last was ${outcome.split(' ', 1)[0]})`;
    if (progress.isLive) progress.show(title + previous);
    else if (outcome) progress.show(`${title}: ${outcome}`, true);
  };
  const job = bisect(session, command, { timeout: seconds && seconds * 1000, onRun });
  const report = await progress.follow(job, ({ runs }) => `${runs} runs`);
  process.stderr.write(`${describe(report).join('\n')}\n`);
  if (json) process.stdout.write(`${JSON.stringify(report)}\n`);
  return 0;
}

function describe(report: BisectReport): string[] {
  const { file, plugin, decision, needs, snapshots, error, mir, reduce } = report;
  const hasColors = hasLiveTerminal() && picocolors.isColorSupported;
  const isSame = snapshots?.before === snapshots?.after;
  const title = `${report.pass} on ${report.function}`;
  return [
    `\nThe command turns bad with one of ${report.candidates} changes. It ${report.problem}.`,
    `  file      ${file}`,
    `  function  ${report.function}`,
    `  pass      ${nameOf(report)}${plugin ? `, of plugin '${plugin}'` : ''}`,
    ...(decision ? [`  decision  ${decision}`] : []),
    ...(needs.length > 0 ? ['It is good with that alone. It needs these changes together with it:'] : []),
    ...needs.map((other) => `  ${nameOf(other)} on ${other.function}, in ${other.file}`),
    ...(snapshots && !isSame ? ['', printDiff(title, snapshots, CONTEXT_LINES, hasColors)] : []),
    ...(error ? ['', error] : []),
    ...(report.step === LLVM_STEP ? ['', 'Undefined behaviour in the program can look like this too.'] : []),
    ...(mir ? ['', `The function is saved in ${mir}`] : []),
    ...(reduce ? [`To shrink it:\n  ${reduce}`] : []),
  ];
}

function nameOf({ pass, step }: Change): string {
  return step === LLVM_STEP ? `LLVM's ${pass}` : step;
}
