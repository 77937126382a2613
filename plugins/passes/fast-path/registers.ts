import {
  type Block,
  Effect,
  type GeneralRegisters,
  hasEffect,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
} from 'mirpipe';
import { constraintOf, findCopyObstacle, isStackObject, physicalOf, plainExitOf } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import { type FrameCode, isDirective } from './frame-code';

/** What a function's code may use while it has no frame. */
export class Frameless {
  readonly rules: GeneralRegisters;
  /** The general registers that need no saving, in the allocator's order. */
  readonly free: readonly PhysicalRegister[];
  /** Those and the callee-saved ones. */
  readonly general: readonly PhysicalRegister[];
  /** The registers that only the frame makes usable: the callee-saved ones, and the pointers into it. */
  private readonly managed: LiveUnits;
  /** What else the prologue overwrites. */
  private readonly scratch: LiveUnits;
  private readonly wholes = new Map<PhysicalRegister, PhysicalRegister | undefined>();
  private readonly verdicts = new Map<Block, boolean>();
  private readonly frameInstrs: Set<Instr>;

  constructor(
    private readonly fn: MachineFunction,
    readonly code: FrameCode,
  ) {
    const { target } = fn;
    const physical = fn.get(physicalRegisters);
    this.frameInstrs = new Set([...code.prologue, ...[...code.epilogues.values()].flat()]);
    this.managed = new LiveUnits(fn).addCalleeSaved();
    this.scratch = new LiveUnits(fn);
    this.managed.add(target.frames.stackPointer(target) as PhysicalRegister);
    for (const reg of code.prologue.flatMap((instr) => instr.defs).map(physicalOf))
      if (!reg.isConstant) (physical.isReserved(reg) ? this.managed : this.scratch).add(reg);
    this.rules = target.frames.generalRegisters(target) as GeneralRegisters;
    this.general = physical.allocatable(this.rules.regClass);
    this.free = this.general.filter((reg) => !this.managed.overlaps(reg) && !this.scratch.overlaps(reg));
  }

  /** The general register that `reg` is, or is a part of. */
  wholeOf(reg: PhysicalRegister): PhysicalRegister | undefined {
    return getOrCreate(this.wholes, reg, () => this.general.find((whole) => whole.contains(reg)));
  }

  needsSaving(reg: PhysicalRegister): boolean {
    return this.managed.overlaps(reg);
  }

  isFrameCode(instr: Instr): boolean {
    return this.frameInstrs.has(instr);
  }

  /** Whether the prologue takes nothing from the code above it, and gives the code below nothing but the frame. */
  get isPrologueMovable(): boolean {
    const { root, prologue } = this.code;
    const needed = new LiveUnits(this.fn);
    for (const instr of prologue.toReversed()) needed.stepBackward(instr);
    const live = new LiveUnits(this.fn).addLiveOuts(root);
    for (let instr = root.last; instr && instr !== prologue.at(-1); instr = instr.previous)
      live.stepBackward(instr);
    const physical = this.fn.get(physicalRegisters);
    return prologue
      .flatMap((instr) => instr.registerOperands)
      .every((operand) => {
        const reg = physicalOf(operand);
        if (physical.isReserved(reg)) return true;
        if (operand.isDef || this.needsSaving(reg)) return !live.overlaps(reg);
        return !needed.overlaps(reg);
      });
  }

  /** Whether a prologue on the way into the block would leave its values alone. */
  canEnterWithPrologue(block: Block): boolean {
    return (
      this.fn.target.frames.canHoldPrologue(block) &&
      !block.liveIns.some(({ reg }) => this.scratch.overlaps(reg))
    );
  }

  /** Whether the block can do without the frame, given other registers for its callee-saved ones. */
  canRun(block: Block): boolean {
    return getOrCreate(this.verdicts, block, () => {
      const ends = this.code.epilogues.has(block);
      return (
        (plainExitOf(block) !== undefined || (ends && block.successors.length === 0 && block.isReturn)) &&
        !block.isAddressTaken &&
        findCopyObstacle(block) === undefined &&
        this.bodyOf(block).every((instr) => instr.isDebug || this.canExecute(instr)) &&
        this.pressureOf(block) <= this.free.length
      );
    });
  }

  /** The block's instructions, without frame code and what follows an epilogue. */
  bodyOf(block: Block): Instr[] {
    const ends = this.code.epilogues.has(block);
    return block.instrs.filter((instr) => !this.isFrameCode(instr) && !(ends && instr.isTerminator));
  }

  private canExecute(instr: Instr): boolean {
    if (hasEffect(instr, Effect.call | Effect.opaque) || isDirective(instr)) return false;
    return instr.operands.every((operand) => {
      if (operand.kind !== 'register') return !isStackObject(operand);
      const reg = physicalOf(operand);
      if (this.wholeOf(reg)) return !this.needsSaving(reg) || constraintOf(operand) !== 'fixed';
      // A pair of general registers could not be moved as one.
      return !this.needsSaving(reg) && !this.general.some((whole) => whole.overlaps(reg));
    });
  }

  private pressureOf(block: Block): number {
    const live = new LiveUnits(this.fn).addLiveOuts(block);
    const count = () => this.general.reduce((total, whole) => total + Number(live.overlaps(whole)), 0);
    let most = 0;
    const ends = this.code.epilogues.has(block);
    for (let instr = block.last; instr; instr = instr.previous) {
      const isOwn = !instr.isDebug && !this.isFrameCode(instr) && !(ends && instr.isTerminator);
      if (isOwn) most = Math.max(most, count());
      live.stepBackward(instr);
      if (isOwn) most = Math.max(most, count());
    }
    return most;
  }
}
