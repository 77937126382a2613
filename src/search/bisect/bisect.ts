// `bisect`: finds the change to the code that makes a command fail.

import { reduceCommandFor, saveMir } from '../../compile/saved-function';
import { isSkippable } from '../../pipeline/pass';
import type { Session } from '../../session/session';
import { formatError, MirpipeError } from '../../support/errors';
import { type Change, LLVM_STEP, Selection, sortChanges } from './changes';
import { Runner, type Verdict } from './runner';
import { findCulprit } from './search';

export interface BisectOptions {
  /** In milliseconds: a run that takes longer is bad. */
  readonly timeout?: number;
  /** Called as each run starts, and again with its outcome. */
  onRun?(run: { number: number; description: string; outcome?: string }): void;
}

export interface BisectReport extends Change {
  /** The plugin that the pass is of. Absent for one of LLVM's. */
  readonly plugin?: string;
  /** The other runs of passes without which the command is good. */
  readonly needs: readonly Change[];
  readonly candidates: number;
  readonly runs: number;
  /** How the command fails, and the error if it is the pass itself that does. */
  readonly problem: string;
  readonly error?: string;
  /** The function without and with the change. Absent for a pass of LLVM's that works on IR. */
  readonly snapshots?: { readonly before: string; readonly after: string };
  /** A file with the function as the pass gets it, and the command that shrinks it. */
  readonly mir?: string;
  readonly reduce?: string;
}

export async function bisect(
  session: Session,
  command: readonly string[],
  { timeout, onRun }: BisectOptions = {},
): Promise<BisectReport> {
  const runner = new Runner(session, command, timeout);
  const run = async (description: string, selection: Selection, watched?: Change) => {
    const number = runner.runCount + 1;
    onRun?.({ number, description });
    const verdict = await runner.run(selection, watched);
    onRun?.({ number, description, outcome: verdict.problem ? `bad (${verdict.problem})` : 'good' });
    return verdict;
  };
  const { isOfLlvm, changes } = await findCandidates(session, runner, run);
  const watchedRuns: Verdict[] = [];
  const { culprit, needs } = await findCulprit(changes, async (on, watched) => {
    const selection = isOfLlvm ? new Selection([], on) : new Selection(on, 'all');
    const verdict = await run(`${on.length} of ${changes.length} changes on`, selection, watched);
    if (watched) watchedRuns.push(verdict);
    return verdict.problem !== undefined;
  });

  const [good, bad] = [watchedRuns[0], watchedRuns[watchedRuns.length - 1]];
  const { mir: text, passes } = bad.snapshots;
  // A decision's own effect is what the pass makes with it, against what it makes with the earlier ones alone.
  // Those are two runs, and each numbers metadata as it first meets it.
  const [before, after] = culprit.decision
    ? [good, bad].map(({ snapshots }) => snapshots.after?.replace(/!\d+/g, '!N'))
    : [bad.snapshots.before, bad.snapshots.after];
  const mir = text && saveMir(culprit.function, text);
  const { pipeline } = session;
  return {
    ...culprit,
    plugin:
      culprit.step === LLVM_STEP ? undefined : pipeline.ownerOf(pipeline.passes.get(culprit.pass))?.name,
    needs,
    candidates: changes.length,
    runs: runner.runCount,
    problem: bad.problem ?? '',
    error: bad.error === undefined ? undefined : formatError(bad.error),
    snapshots: before !== undefined && after !== undefined ? { before, after } : undefined,
    mir,
    // The check may well see the fault in a built-in pass, or in one that the build left unchecked.
    reduce:
      mir &&
      passes &&
      reduceCommandFor({ ...session, config: { ...session.config, check: true } }, mir, passes),
  };
}

/**
 * LLVM's passes all stay on while the session's are searched. Otherwise one of LLVM's that only
 * brings an earlier fault to light would be blamed for it.
 */
async function findCandidates(
  { driver }: Session,
  runner: Runner,
  run: (description: string, selection: Selection) => Promise<Verdict>,
): Promise<{ isOfLlvm: boolean; changes: Change[] }> {
  let stock = await run('LLVM alone', new Selection([], 'all'));
  const required = driver.settings.steps.map(({ pass }) => pass).filter((pass) => !isSkippable(pass));
  // The code may be of no use without them, as it is without a pass that lowers something.
  if (stock.problem && required.length > 0) {
    runner.pinned = new Set(required);
    const withRequired = await run('LLVM and the required passes', new Selection([], 'all'));
    if (withRequired.problem) runner.pinned = new Set();
    else stock = withRequired;
  }
  if (stock.problem) {
    const off = await run('everything off', new Selection([], []));
    if (off.problem)
      throw new MirpipeError(
        `the command is bad even with every pass off that can be, in the ${runner.fileCount} files that it compiled, ` +
          `so no pass is to blame. It ${off.problem}${off.output && `:\n${off.output}`}`,
      );
  }
  const on = await run('everything on', new Selection('all', 'all'));
  if (!on.problem)
    throw new MirpipeError(
      `the command is good with everything on, so there is nothing to find${stock.problem ? ', though it was bad with LLVM alone' : ''}`,
    );
  const changes = sortChanges((stock.problem ? stock : on).changes);
  if (changes.length === 0)
    throw new MirpipeError(
      `the command is bad, though no pass that can be turned off changed any code. It ${on.problem}${on.output && `:\n${on.output}`}`,
    );
  return { isOfLlvm: stock.problem !== undefined, changes };
}
