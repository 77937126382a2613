import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../config/config';
import type { Origin } from '../config/origin';
import { warmUpCompiler } from '../config/transpile';
import { inputPlaces, isIr, planJobs } from '../run/plan';
import type { Job } from '../session/jobs';
import { finishRun, runJobs } from '../session/jobs';
import { describeUnmatched } from '../session/selection';
import { type Host, openSession, type Session } from '../session/session';
import { UsageError } from '../support/errors';
import { identity, STANDARD_STREAM } from '../support/links';
import { Observer } from './observer';
import { agreesWithFreshRun, findSuspects } from './statefulness';
import { type FileUpdate, WatchedFile } from './watched-file';

/** Long enough to gather the events of one save. */
const SETTLE_MILLISECONDS = 5;
/** How often a file that is being written is looked at again. */
const RETRY_MILLISECONDS = 200;
/** How long nothing must happen before results are checked against a fresh run. */
const IDLE_MILLISECONDS = 400;

export interface WatchListener {
  /** A rebuild of these files starts. */
  onStart(inputs: readonly string[]): void | Promise<void>;
  /** Their results are written. Reporters run next. */
  onBuilt(updates: readonly FileUpdate[], milliseconds: number): void | Promise<void>;
  onNotice(message: string): void;
  /** Something other than one file failed. It ends a rebuild that has started. */
  onError(error: unknown): void | Promise<void>;
}

/** Loads the configuration anew, noting its files in `origin`. */
export type ConfigLoader = (origin: Origin) => Promise<Config>;

/** Keeps results up to date with inputs, the configuration and plugins. One thing happens at a time. */
export class Watch {
  /** By absolute path. */
  private files = new Map<string, WatchedFile>();
  private readonly observer: Observer;
  private origin: Origin;
  /** The latest that worked. */
  private session: Session = undefined as never;
  /** Whether the configuration fails to load now. Nothing is built meanwhile. */
  private isBroken = false;
  /** Whether a plugin has been seen to carry state from one function to another. */
  private needsWholeRuns = false;
  private needsPlan = true;
  /** Whether some results have been redone since all were made in one run. */
  private isUnchecked = false;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isRefreshDue = false;

  constructor(
    private readonly host: Host,
    private readonly load: ConfigLoader,
    private readonly listener: WatchListener,
  ) {
    this.origin = host.createOrigin();
    this.observer = new Observer((file, isEdit) => this.notice(file, isEdit), listener.onError);
  }

  /** Builds everything once. It throws, and watches nothing, if the configuration is wrong from the start. */
  async start(): Promise<void> {
    this.session = await openSession(this.host, await this.load(this.origin));
    await planWatchedJobs(this.session);
    if (this.origin.scripts.files.length > 0) warmUpCompiler();
    await this.enqueue(async () => {
      await this.follow();
      await this.refresh();
    });
  }

  private notice(file: string, isEdit: boolean): void {
    const input = this.files.get(file);
    if (input) input.isDirty = true;
    else if (isEdit && !this.origin.scripts.paths.includes(file)) return;
    this.needsPlan ||= !isEdit;
    this.requestRefresh();
  }

  /** Later events do not put it off, so that a steady stream of them cannot starve it. */
  private requestRefresh(): void {
    if (this.isRefreshDue) return;
    this.isRefreshDue = true;
    this.schedule(SETTLE_MILLISECONDS, () => {
      this.isRefreshDue = false;
      return this.refresh();
    });
  }

  private schedule(delay: number, task: () => Promise<void>): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.enqueue(task), delay);
  }

  private enqueue(task: () => Promise<void>): Promise<unknown> {
    this.queue = this.queue.then(task).catch(this.listener.onError);
    return this.queue;
  }

  private async refresh(): Promise<void> {
    const isOutdated = this.origin.scripts.isOutdated;
    if (isOutdated) this.needsWholeRuns = false;
    // What was missing may be a package, whose installation no event tells of.
    const needsReload = isOutdated || (this.isBroken && this.dirtyFiles.length > 0);
    if (needsReload) await this.reload();
    try {
      if (!this.isBroken) await this.rebuild(needsReload);
    } finally {
      // Plugins may have imported more files as they ran. Any may have changed before it was followed.
      if (await this.follow()) {
        for (const file of this.files.values()) file.isDirty ||= !this.isBroken && !file.report?.error;
        this.needsPlan = true;
        this.requestRefresh();
      }
    }
  }

  private get dirtyFiles(): WatchedFile[] {
    return [...this.files.values()].filter((file) => file.isDirty);
  }

  private async reload(): Promise<void> {
    this.origin = this.host.createOrigin();
    try {
      const session = await openSession(this.host, await this.load(this.origin));
      await planWatchedJobs(session);
      this.session = session;
      this.isBroken = false;
      this.needsPlan = true;
      for (const file of this.files.values()) file.invalidate();
    } catch (error) {
      this.isBroken = true;
      for (const file of this.files.values()) file.isDirty = false;
      this.listener.onError(error);
    }
  }

  private async rebuild(isSessionNew: boolean): Promise<void> {
    const hasLostFiles = this.needsPlan && (await this.plan());
    let changed = await this.findChanged();
    if (changed.length === 0 && !hasLostFiles) return this.planNextTask();
    const isPartial = !isSessionNew && (hasLostFiles || [...this.files.values()].some((file) => file.report));
    // Results from IR cannot be checked without running llc again, so there the suspicion is enough.
    this.needsWholeRuns ||=
      changed.some(({ job }) => isIr(job.input)) && findSuspects(this.session).length > 0;
    if (isPartial && this.needsWholeRuns) {
      await this.reload();
      if (this.isBroken) return;
      changed = await this.findChanged();
    }
    this.isUnchecked = isPartial && !this.needsWholeRuns;
    try {
      await this.build(changed);
    } finally {
      this.planNextTask();
    }
  }

  private async findChanged(): Promise<WatchedFile[]> {
    const changed = [];
    for (const file of this.files.values()) file.noticeLostOutput();
    for (const file of this.dirtyFiles) if ((await file.examine()) === 'changed') changed.push(file);
    return changed;
  }

  private async build(changed: readonly WatchedFile[]): Promise<void> {
    const { session, listener } = this;
    const byJob = new Map(changed.map((file) => [file.job, file]));
    const perform = (job: Job) => (byJob.get(job) as WatchedFile).build(session);
    await listener.onStart(changed.map((file) => file.job.input));
    const run = await runJobs(session, [...byJob.keys()], perform);
    const updates = changed.map((file, index) => file.conclude(run.files[index]));
    await listener.onBuilt(updates, run.milliseconds);
    const report = { ...run, files: [...this.files.values()].flatMap((file) => file.report ?? []) };
    for (const problem of describeUnmatched(session, report)) listener.onNotice(problem);
    await finishRun(session, report);
  }

  private planNextTask(): void {
    if (this.isRefreshDue) return;
    if (this.dirtyFiles.length > 0) this.schedule(RETRY_MILLISECONDS, () => this.refresh());
    else if (this.isUnchecked) this.schedule(IDLE_MILLISECONDS, () => this.checkAgainstFreshRun());
  }

  /** Matches `files` to the inputs that there are now. Says whether any has gone. */
  private async plan(): Promise<boolean> {
    const { config } = this.session;
    const jobs = await planWatchedJobs(this.session);
    this.needsPlan = false;
    const earlier = this.files;
    this.files = new Map();
    for (const job of jobs) {
      const key = path.resolve(job.input);
      const file = earlier.get(key) ?? new WatchedFile(job);
      if (file.job.output !== job.output) file.invalidate();
      file.job = job;
      this.files.set(key, file);
      earlier.delete(key);
    }
    if (jobs.length === 0) this.listener.onNotice('no file matches yet');
    const inUse = new Set(jobs.flatMap(({ input, output = input }) => [input, output].map(identity)));
    for (const file of earlier.values()) {
      const { input, output } = file.job;
      if (existsSync(input)) continue;
      const isStale = output !== undefined && output !== config.output && !inUse.has(identity(output));
      this.listener.onNotice(
        `${input} is gone${isStale && file.removeOutput() ? `; removed ${output}` : ''}`,
      );
    }
    return earlier.size > 0;
  }

  private follow(): Promise<boolean> {
    const { config } = this.session;
    return this.observer.follow({
      paths: [...inputPlaces(config).map((place) => path.resolve(place)), ...this.origin.scripts.paths],
      except: config.outDir && path.resolve(config.outDir),
    });
  }

  private async checkAgainstFreshRun(): Promise<void> {
    const suspects = findSuspects(this.session);
    if (suspects.length === 0 || this.isBroken) return;
    const openFresh = async () => openSession(this.host, await this.load(this.host.createOrigin()));
    const agrees = await agreesWithFreshRun(openFresh, this.files.values(), () => this.isRefreshDue);
    if (agrees === undefined) return;
    this.isUnchecked = false;
    if (agrees) return;
    const names = suspects.map((name) => `'${name}'`).join(' or ');
    this.listener.onNotice(
      `plugin ${names} carries state between functions; every change now redoes them all`,
    );
    this.needsWholeRuns = true;
    await this.reload();
    if (!this.isBroken) await this.rebuild(true);
  }
}

async function planWatchedJobs(session: Session): Promise<Job[]> {
  const jobs = await planJobs(session, true);
  for (const { input, output } of jobs) {
    if (input === STANDARD_STREAM) throw new UsageError('standard input cannot be watched');
    if (output !== undefined && identity(output) === identity(input))
      throw new UsageError(`'${input}' cannot be both watched and overwritten`);
  }
  return jobs;
}
