import {
  allocated,
  type Block,
  findCopyObstacle,
  type GeneralRegisters,
  getOrCreate,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  plainExitOf,
  type RegisterOperand,
  Trait,
} from 'mirpipe';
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
    this.managed = new LiveUnits(fn);
    this.scratch = new LiveUnits(fn);
    for (const reg of target.registers.calleeSaved(fn)) this.managed.add(reg);
    this.managed.add(target.frames.stackPointer(target) as PhysicalRegister);
    for (const reg of code.prologue.flatMap((instr) => instr.defs).map(allocated))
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
        const reg = allocated(operand);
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
        block.instrs.every((instr) => (ends && instr.isTerminator) || this.canExecute(instr)) &&
        this.pressureOf(block) <= this.free.length
      );
    });
  }

  /** Whether the instruction's opcode, or a convention, wants the operand where it is. */
  isPinned(operand: RegisterOperand): boolean {
    const { instr } = operand;
    const reg = allocated(operand);
    const { copies } = this.fn.target;
    const explicit = instr.registerOperands.filter((other) => !other.isImplicit);
    // A register with an encoding of its own, such as `$ah`, limits the others too.
    if (!explicit.every((other) => copies.canEncode(instr, allocated(other)))) return true;
    if (!operand.isImplicit) return !isPlainMove(instr) && copies.isFixed(operand);
    const { implicitDefs, implicitUses } = instr.opcode;
    return (
      [...implicitDefs, ...implicitUses].some((other) => other.overlaps(reg)) ||
      !explicit.some((other) => this.wholeOf(allocated(other)) === this.wholeOf(reg))
    );
  }

  private canExecute(instr: Instr): boolean {
    if (instr.isDebug || this.isFrameCode(instr)) return true;
    if (instr.has(Trait.call | Trait.inlineAsm) || isDirective(instr) || instr.bundled.length > 0)
      return false;
    return instr.operands.every((operand) => {
      if (operand.kind !== 'register') return !/stack-object|register-mask/.test(operand.kind);
      const reg = allocated(operand);
      if (this.wholeOf(reg)) return !this.needsSaving(reg) || !this.isPinned(operand);
      // A pair of general registers could not be moved as one.
      return !this.needsSaving(reg) && !this.general.some((whole) => whole.overlaps(reg));
    });
  }

  private pressureOf(block: Block): number {
    const live = new LiveUnits(this.fn).addLiveOuts(block);
    const count = () => this.general.filter((whole) => live.overlaps(whole)).length;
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

/** The target-independent moves, which take any register and whose operands need not be `renamable`. */
export function isPlainMove({ opcode }: Instr): boolean {
  return /^(COPY|KILL|IMPLICIT_DEF|SUBREG_TO_REG)$/.test(opcode.name);
}
