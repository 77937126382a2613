import type { Session } from '../session/session';
import type { Thread } from '../session/threads';
import { compileLive, type ModuleResult, type ModuleTask } from './module';

/** A module mostly waits for LLVM, so a thread keeps up with a few. Any fewer would not repay warming one up. */
const MODULES_PER_THREAD = 2;

/** With no `thread`, it is the main one. */
interface Slot {
  readonly thread?: Thread<ModuleTask, ModuleResult>;
  load: number;
}

/** Gives each module to the least busy thread, and starts another when they all have enough to do. */
export class Pool {
  private readonly slots: Slot[] = [{ load: 0 }];

  constructor(private readonly session: Session) {}

  /** Rejects if the thread dies. */
  async compile(task: ModuleTask): Promise<ModuleResult> {
    if (this.slots.every(({ load }) => load >= MODULES_PER_THREAD)) await this.grow();
    const slot = this.slots
      .filter(({ thread }) => thread?.isReady ?? true)
      .reduce((best, other) => (other.load < best.load ? other : best));
    slot.load++;
    try {
      return await (slot.thread?.perform(task) ?? compileLive(this.session, task));
    } finally {
      slot.load--;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.slots.map(({ thread }) => thread?.close()));
  }

  private async grow(): Promise<void> {
    const { session, slots } = this;
    const { mostThreads, Thread } = await import('../session/threads');
    // A worker loads the plugins afresh, and must get those that the build began with.
    if (slots.length < mostThreads(session) && !session.config.origin?.scripts.isOutdated)
      slots.push({ thread: new Thread(session), load: 0 });
  }
}
