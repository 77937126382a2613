import { Worker } from 'node:worker_threads';
import { readBytes, readSource } from '../session/files';
import type { Job } from '../session/jobs';
import type { Session } from '../session/session';
import { inSlices } from '../session/slices';
import type { FunctionResult, Strategy } from '../session/transform';
import { packagePath } from '../support/package-root';
import { Source } from '../support/source';
import { asBuffer, type Delivery, type Offer, type Setup, takeNext } from './messages';
import { setupOf, sizeOf } from './threads';

/** Each thread that joins in must scan the file first, so a smaller one is offered to one worker. */
const SHARED_BY_ALL_BYTES = 1 << 20;
/** How far reading runs ahead of the file that is being finished. */
const READ_AHEAD_BYTES = 32 << 20;

interface SharedFile {
  readonly offer: Offer;
  readonly deliveries: Delivery[];
}

/**
 * Spreads functions over threads. Files are offered to workers ahead of their turn, and each thread
 * takes the next function from a shared counter. The main thread takes them too, so it never waits
 * for a worker to start. It also does again whatever a worker failed at, which makes errors, like
 * results, those of a single thread.
 */
export class Pool {
  private readonly workers: Worker[];
  /** By the index of the job. */
  private readonly offered = new Map<number, SharedFile>();
  private current = -1;
  private nextToOffer = 0;
  private bytesOffered = 0;
  private hasLostWorker = false;
  private wake = () => {};

  constructor(
    private readonly session: Session,
    private readonly jobs: readonly Job[],
    workerCount: number,
  ) {
    this.workers = Array.from({ length: workerCount }, () => this.startWorker(setupOf(session)));
  }

  /** The job's input. Jobs must be taken in order, and `strategy` is for the latest. */
  async take(job: Job): Promise<Source> {
    const index = this.jobs.indexOf(job, this.current + 1);
    for (; this.current < index; this.current++) this.withdraw(this.current);
    while (
      this.nextToOffer < this.jobs.length &&
      (this.nextToOffer <= index || this.bytesOffered < READ_AHEAD_BYTES)
    )
      await this.offer(this.nextToOffer++);
    const offer = this.offered.get(index)?.offer;
    return offer ? new Source(offer.path, asBuffer(offer.bytes)) : readSource(job.input);
  }

  readonly strategy: Strategy = async ({ functions }, transform) => {
    const shared = this.offered.get(this.current);
    const results = new Map<number, FunctionResult>();
    if (shared) {
      const { offer, deliveries } = shared;
      let remaining = functions.length;
      await inSlices(() => {
        const index = takeNext(offer);
        if (index >= functions.length) return false;
        remaining--;
        try {
          results.set(index, transform(functions[index]));
        } catch {
          // An earlier function may be failing on another thread. The last step finds the first.
        }
        return true;
      });
      while (!this.hasLostWorker && deliveries.reduce((sum, { taken }) => sum + taken, 0) < remaining) {
        for (const worker of this.workers) worker.ref();
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
        for (const worker of this.workers) worker.unref();
      }
      for (const { index, report, bytes } of deliveries.flatMap((delivery) => delivery.results)) {
        const { start, end } = functions[index];
        results.set(index, { report, chunks: [asBuffer(bytes ?? offer.bytes.subarray(start, end))] });
      }
    }
    return functions.map((document, index) => results.get(index) ?? transform(document));
  };

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  private startWorker(workerData: Setup): Worker {
    const worker = new Worker(packagePath('dist/worker.js'), { workerData })
      .on('message', (delivery: Delivery) => {
        this.offered.get(delivery.id)?.deliveries.push(delivery);
        for (const file of delivery.scripts) this.session.config.origin?.scripts.read(file);
        this.wake();
      })
      .on('error', () => {
        // 'exit' follows.
      })
      .on('exit', () => {
        this.hasLostWorker = true;
        this.wake();
      });
    // An idle worker must not hide that a plugin's promise will never settle.
    worker.unref();
    return worker;
  }

  private async offer(id: number): Promise<void> {
    const { input } = this.jobs[id];
    // A pipe can be read only once, and a failure is reported when the file's turn comes.
    const content = sizeOf(input) > 0 ? await readBytes(input).catch(() => undefined) : undefined;
    if (!content) return;
    const bytes = new Uint8Array(new SharedArrayBuffer(content.length));
    bytes.set(content);
    const offer = { id, path: input, bytes, next: new Int32Array(new SharedArrayBuffer(4)) };
    this.offered.set(id, { offer, deliveries: [] });
    this.bytesOffered += bytes.length;
    const { workers } = this;
    for (const worker of bytes.length < SHARED_BY_ALL_BYTES ? [workers[id % workers.length]] : workers)
      worker.postMessage(offer);
  }

  private withdraw(id: number): void {
    this.bytesOffered -= this.offered.get(id)?.offer.bytes.length ?? 0;
    this.offered.delete(id);
  }
}
