import { existsSync, rmSync, statSync } from 'node:fs';
import { MirFile } from '../mir/file';
import type { FileReport } from '../pipeline/report';
import { isIr } from '../run/plan';
import { runJob } from '../run/run';
import { readBytes } from '../session/files';
import type { Job } from '../session/jobs';
import type { Session } from '../session/session';
import { prepareTransform } from '../session/transform';
import { MirpipeError } from '../support/errors';
import { STANDARD_STREAM } from '../support/links';
import { Source } from '../support/source';
import { type Completeness, judge, measureCompleteness } from './completeness';
import { FunctionCache, type FunctionChange } from './function-cache';

/** How long a file that looks unfinished must stay as it is before it is believed. */
const PATIENCE_MILLISECONDS = 1000;

/** What a rebuild did to one file. */
export interface FileUpdate {
  readonly report: FileReport;
  /** How many functions the passes ran on. */
  readonly redone: number;
  /** Absent if there is no earlier result to compare with. */
  readonly changes: readonly FunctionChange[] | undefined;
}

/** One input, and what is remembered of it between rebuilds. */
export class WatchedFile {
  /** Whether it may have changed since it was last built. */
  isDirty = true;
  report: FileReport | undefined;
  private readonly cache = new FunctionCache();
  private lastGood: { bytes: Buffer; completeness: Completeness } | undefined;
  private isResultCurrent = false;
  private hadResult = false;
  private content: { bytes: Buffer; completeness: Completeness } | undefined;

  constructor(public job: Job) {}

  /** For a new configuration. */
  invalidate(): void {
    this.cache.invalidate();
    this.isResultCurrent = false;
    this.isDirty = true;
  }

  /** Outputs are not watched, so the loss of one is found at the next rebuild. */
  noticeLostOutput(): void {
    const { output = STANDARD_STREAM } = this.job;
    if (!this.isResultCurrent || output === STANDARD_STREAM || existsSync(output)) return;
    this.isResultCurrent = false;
    this.isDirty = true;
  }

  /** Reads the file for `build`, and says whether to call that. */
  async examine(): Promise<'changed' | 'same' | 'being written'> {
    this.isDirty = false;
    this.content = undefined;
    const bytes = await readBytes(this.job.input).catch(() => undefined);
    if (!bytes) return 'changed';
    if (this.isResultCurrent && this.lastGood?.bytes.equals(bytes)) return 'same';
    const completeness = this.measure(bytes);
    if (judge(completeness, this.lastGood?.completeness) !== 'whole' && this.wasJustWritten) {
      this.isDirty = true;
      return 'being written';
    }
    this.content = { bytes, completeness };
    return 'changed';
  }

  async build(session: Session): Promise<FileReport> {
    const { job, content, cache } = this;
    this.isResultCurrent = false;
    this.content = undefined;
    // Reading again gives the reason why it failed.
    const bytes = content?.bytes ?? (await readBytes(job.input));
    const completeness = content?.completeness ?? this.measure(bytes);
    if (judge(completeness, this.lastGood?.completeness) === 'cut off')
      throw new MirpipeError(
        `the file is ${completeness.isEmpty ? 'empty' : 'cut off'}; waiting for the rest`,
      );
    // With nothing to check reused results against, those of IR serve only to tell what differs.
    if (isIr(job.input)) cache.invalidate();
    const report = await runJob(
      session,
      job,
      new Source(job.input, bytes),
      (...task) => cache.update(...task),
      (results) => cache.replace(results),
    );
    this.hadResult = this.lastGood !== undefined;
    this.lastGood = { bytes, completeness };
    this.isResultCurrent = true;
    return report;
  }

  /** Takes note of how `build` ended. */
  conclude(report: FileReport): FileUpdate {
    const { changes } = this.cache;
    // The cache also holds the functions that were not chosen.
    const names = new Set(this.cache.redone);
    const redone = report.functions.filter(({ name }) => names.has(name)).length;
    this.report = report;
    this.cache.changes = [];
    return report.error
      ? { report, redone: 0, changes: undefined }
      : { report, redone, changes: this.hadResult ? changes : undefined };
  }

  /** Whether `session` gives the results that were written. It gives up once `shouldStop` does. */
  async agreesWith(session: Session, shouldStop: () => boolean): Promise<boolean> {
    if (!this.lastGood || !this.isResultCurrent || isIr(this.job.input)) return true;
    const file = new MirFile(new Source(this.job.input, this.lastGood.bytes));
    const transform = await prepareTransform(session, file);
    for (const document of file.functions) {
      await new Promise(setImmediate);
      if (shouldStop() || !this.cache.holds(transform(document))) return false;
    }
    return true;
  }

  /** Removes the result, if it is one that was made here. Says whether it did. */
  removeOutput(): boolean {
    if (!this.lastGood || this.job.output === undefined) return false;
    rmSync(this.job.output, { force: true });
    return true;
  }

  /** IR has no end marker. If it is cut off, LLVM says so. */
  private measure(bytes: Buffer): Completeness {
    if (!isIr(this.job.input)) return measureCompleteness(bytes);
    return { isEmpty: bytes.length === 0, hasEndMarker: bytes.length > 0, missing: 0 };
  }

  private get wasJustWritten(): boolean {
    const modified = statSync(this.job.input, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return Math.abs(Date.now() - modified) < PATIENCE_MILLISECONDS;
  }
}
