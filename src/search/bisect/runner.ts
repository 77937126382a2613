// One run of the user's command, and the checks that its verdict means something.

import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import path from 'node:path';
import { runBuild } from '../../exec/build';
import type { Invocation } from '../../exec/invocation';
import type { Pass } from '../../pipeline/pass';
import type { Session } from '../../session/session';
import { MirpipeError, UsageError } from '../../support/errors';
import { makeTemporaryFolder } from '../../support/temporary-folder';
import { LONGEST_TIMER, patienceAfter } from '../time-limit';
import type { Change, Selection } from './changes';
import { SelectiveCompilation, type Snapshots } from './module';

const GRACE_MILLISECONDS = 10_000;
/** Until a run has ended by itself, nothing says how long one should take. */
const FIRST_LIMIT_MILLISECONDS = 30 * 60_000;
const KEPT_BYTES = 2000;

/**
 * Runs a command in a process group of its own, and kills the group at its end, at a time limit or at a signal.
 * It is a process of its own, since this one's timers do not fire while it waits for a compiler.
 */
const SUPERVISOR = `
const [limit, program, ...args] = process.argv.slice(1);
const child = require('node:child_process').spawn(program, args, { detached: true, stdio: 'inherit' });
const end = (status) => { try { process.kill(-child.pid, 'SIGKILL'); } catch {} process.exit(status); };
child.on('error', (error) => { console.error("cannot run '" + program + "': " + error.code); end(127); });
child.on('exit', (status, signal) => end(status ?? 128 + require('node:os').constants.signals[signal]));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => end(130));
setTimeout(end, Math.min(limit, ${LONGEST_TIMER}), 124);`;

const HOW_TO_REBUILD =
  "The command must compile again on every run: have the build write depfiles (-MD), or use 'make -B' or a clean first";

export interface Verdict {
  /** Completes "the command ...". Absent if the run was good. */
  readonly problem: string | undefined;
  /** The end of what the command printed. */
  readonly output: string;
  readonly changes: readonly Change[];
  readonly snapshots: Snapshots;
  /** What the passes threw, if that failed a compile. */
  readonly error: unknown;
}

export class Runner {
  runCount = 0;
  pinned: ReadonlySet<Pass> = new Set();
  /** The milliseconds of the longest run that ended by itself. */
  private longest = 0;
  /** For each file, the selection that it was last compiled with. */
  private readonly compiled = new Map<string, Selection>();

  /** `timeout` is in milliseconds. */
  constructor(
    private readonly session: Session,
    private readonly command: readonly string[],
    private readonly timeout: number | undefined,
  ) {}

  get fileCount(): number {
    return this.compiled.size;
  }

  async run(selection: Selection, watched?: Change): Promise<Verdict> {
    const { session, pinned } = this;
    const limit =
      this.timeout ??
      (this.longest > 0 ? patienceAfter(this.longest, GRACE_MILLISECONDS) : FIRST_LIMIT_MILLISECONDS);
    const start = Date.now();
    const trial = {
      selection,
      pinned,
      watched,
      deadline: start + limit,
      snapshots: {},
      met: new Map<string, Change>(),
    };
    const files = new Set<string>();
    const handlerFor = ({ source }: Invocation) => {
      files.add(source);
      return new SelectiveCompilation(session, source, trial);
    };
    const command = [process.execPath, '-e', SUPERVISOR, '--', String(limit), ...this.command];
    this.runCount++;
    const [{ status, errors }, output] = await capturing((log) =>
      runBuild(session, command, handlerFor, { stdio: ['ignore', log, log], variant: randomUUID() }),
    );
    const misuse = errors.find((error) => error instanceof UsageError);
    if (misuse) throw misuse;
    const elapsed = Date.now() - start;
    const hasHung = status !== 0 && elapsed >= limit;
    if (!hasHung) this.longest = Math.max(this.longest, elapsed);
    const problem = hasHung
      ? `took over ${Math.round(limit / 100) / 10} s`
      : status === 0
        ? undefined
        : `exited with ${status}`;
    if (files.size === 0)
      throw new MirpipeError(
        `in run ${this.runCount}, nothing was compiled by clang, llc or lld, and the command ${problem ?? 'exited with 0'}. ` +
          `${HOW_TO_REBUILD}${output && `. It printed:\n${output}`}`,
      );
    for (const file of files) this.compiled.set(file, selection);
    this.refuseStale(
      selection,
      problem === undefined ? [...this.compiled.keys()] : watched ? [watched.file] : [],
    );
    return {
      problem,
      output,
      changes: [...trial.met.values()],
      snapshots: trial.snapshots,
      error: errors[0],
    };
  }

  /** A bad run may have stopped early, but any other must leave no object of an earlier selection. */
  private refuseStale(selection: Selection, files: readonly string[]): void {
    const stale = files.find((file) => {
      const last = this.compiled.get(file);
      return last !== selection && last?.describeFor(file) !== selection.describeFor(file);
    });
    if (stale !== undefined)
      throw new MirpipeError(`in run ${this.runCount}, '${stale}' was not compiled again. ${HOW_TO_REBUILD}`);
  }
}

/** Gives the action a descriptor to print to, and returns the end of what it printed too. */
async function capturing<Result>(action: (descriptor: number) => Promise<Result>): Promise<[Result, string]> {
  const folder = makeTemporaryFolder();
  const descriptor = openSync(path.join(folder.path, 'output'), 'a+');
  try {
    const result = await action(descriptor);
    const start = Math.max(0, fstatSync(descriptor).size - KEPT_BYTES);
    const end = Buffer.alloc(KEPT_BYTES);
    const text = end.toString('utf8', 0, readSync(descriptor, end, 0, KEPT_BYTES, start));
    return [result, text.slice(start > 0 ? text.indexOf('\n') + 1 : 0).trimEnd()];
  } finally {
    closeSync(descriptor);
    folder.remove();
  }
}
