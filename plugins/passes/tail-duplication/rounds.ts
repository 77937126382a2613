import type { Block, MachineFunction } from 'mirpipe';

/**
 * Visits the blocks in layout order, round after round, passing over those that nothing has asked
 * to be looked at again. So a change that leads to another above it does not cost a whole round.
 */
export class Rounds {
  private readonly layout: readonly Block[];
  /** By block id. */
  private readonly positions: Int32Array;
  /** By position. */
  private readonly isDue: Uint8Array;
  private cursor = 0;
  private dueThisRound: number;
  private dueNextRound = 0;
  private nextRoundStart = Infinity;

  constructor(fn: MachineFunction) {
    this.layout = fn.blocks;
    this.positions = new Int32Array(fn.blockIdBound);
    for (let at = 0; at < this.layout.length; at++) this.positions[this.layout[at].id] = at;
    this.isDue = new Uint8Array(this.layout.length).fill(1);
    this.dueThisRound = this.layout.length;
  }

  next(): Block | undefined {
    if (this.dueThisRound === 0) {
      if (this.dueNextRound === 0) return undefined;
      [this.cursor, this.dueThisRound] = [this.nextRoundStart, this.dueNextRound];
      [this.nextRoundStart, this.dueNextRound] = [Infinity, 0];
    }
    const at = this.isDue.indexOf(1, this.cursor);
    this.isDue[at] = 0;
    this.dueThisRound--;
    this.cursor = at + 1;
    return this.layout[at];
  }

  revisit(block: Block | undefined): void {
    const at = block ? this.positions[block.id] : -1;
    if (this.isDue[at] !== 0) return;
    this.isDue[at] = 1;
    if (at >= this.cursor) this.dueThisRound++;
    else {
      this.dueNextRound++;
      this.nextRoundStart = Math.min(this.nextRoundStart, at);
    }
  }
}
