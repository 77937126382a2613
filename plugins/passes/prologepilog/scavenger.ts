import { type Block, type Instr, LiveUnits, type MachineFunction, type PhysicalRegister } from 'mirpipe';

/** Finds idle registers. Questions about a block must come bottom-up, so that it is walked at most once. */
export class Scavenger {
  private readonly live: LiveUnits;
  private block: Block | undefined;
  /** `live` holds what is live before this instruction, or at the block's end if there is none. */
  private position: Instr | undefined;

  constructor(fn: MachineFunction) {
    this.live = new LiveUnits(fn);
  }

  find(instr: Instr, candidates: readonly PhysicalRegister[]): PhysicalRegister | undefined {
    const { block } = instr;
    if (block !== this.block) {
      this.block = block;
      this.position = undefined;
      this.live.clear().addLiveOuts(block);
    }
    while (this.position !== instr.next) {
      this.position = (this.position ? this.position.previous : block.last) as Instr;
      this.live.stepBackward(this.position);
    }
    return candidates.find((reg) => !this.live.overlaps(reg) && !instr.reads(reg) && !instr.writes(reg));
  }
}
