import type { Session } from '../../session/session';
import { canSpread, Thread } from '../../session/threads';
import { formatError, MirpipeError, UsageError } from '../../support/errors';
import { TaskRunner } from './task-runner';
import type { AnyTask, Reply, ResultOf } from './tasks';

/** A thread waits for llc most of the time, so one can serve several jobs. */
const MOST_THREADS = 16;

export type Request = AnyTask | 'cancel';

/** A task that failed. The message is as the command line prints it. */
export class TaskError extends MirpipeError {
  override format(): string {
    return this.message;
  }
}

interface TaskWorker {
  perform(task: AnyTask): Promise<Reply>;
  cancel(): void;
  close?(): Promise<unknown>;
}

/** Runs up to `jobs` tasks at once, in the order given: on threads, if the plugins allow that. */
export class TaskPool {
  private readonly workers: TaskWorker[] = [];
  private readonly freeSlots: number[];
  private readonly waiting: ((slot: number) => void)[] = [];
  private readonly running = new Set<Promise<unknown>>();
  private readonly usesThreads: boolean;
  private cancellations = 0;

  constructor(
    private readonly session: Session,
    readonly jobs: number,
    /** Where threads put their temporary files: they cannot clear up when the process is ended. */
    private readonly folder: string,
  ) {
    this.freeSlots = Array.from({ length: jobs }, (_, index) => jobs - 1 - index);
    this.usesThreads = jobs > 1 && canSpread(session);
    // Each compile listens for the process's end.
    process.setMaxListeners(process.getMaxListeners() + jobs);
  }

  async perform<Task extends AnyTask>(task: Task): Promise<ResultOf<Task>> {
    const { cancellations } = this;
    const slot = this.freeSlots.pop() ?? (await new Promise<number>((resolve) => this.waiting.push(resolve)));
    const work: Reply | Promise<Reply> =
      cancellations === this.cancellations ? this.workerAt(slot).perform(task) : { failure: 'cancelled' };
    const replied = Promise.resolve(work);
    this.running.add(replied);
    const reply = await replied;
    this.running.delete(replied);
    const next = this.waiting.shift();
    if (next) next(slot);
    else this.freeSlots.push(slot);
    if ('failure' in reply) throw new (reply.isUsage ? UsageError : TaskError)(reply.failure);
    return reply.result as ResultOf<Task>;
  }

  /** Every task given so far fails. */
  cancel(): void {
    this.cancellations++;
    for (const worker of this.workers) worker?.cancel();
  }

  async close(): Promise<void> {
    this.cancel();
    await Promise.all(this.running);
    await Promise.all(this.workers.map((worker) => worker.close?.()));
    process.setMaxListeners(process.getMaxListeners() - this.jobs);
  }

  private workerAt(slot: number): TaskWorker {
    const index = this.usesThreads ? slot % MOST_THREADS : 0;
    this.workers[index] ??= this.usesThreads
      ? startThread(this.session, this.folder)
      : new TaskRunner(this.session);
    return this.workers[index];
  }
}

function startThread(session: Session, folder: string): TaskWorker {
  const thread = new Thread<Request, Reply>(session, folder);
  const perform = (request: Request) =>
    thread.perform(request).catch((error) => ({ failure: formatError(error) }));
  return { perform, cancel: () => perform('cancel'), close: () => thread.close() };
}
