import { freeRegistersAt, isLiveAt } from '../analysis/live-registers';
import { splitBlock } from '../edit/split-block';
import type { Block } from '../machine/block';
import type { Code } from '../machine/code';
import type { Instr } from '../machine/instr';
import { physicalRegisters } from '../machine/physical-registers';
import type { Register, VirtualRegister } from '../machine/register';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import { type Argument, insertCall } from './call';
import { Draft } from './draft';
import { extendLiveRanges } from './live-ranges';
import { isAllocated } from './stage';

/** A point between two instructions. What is inserted there goes after all that was inserted before. */
export class Builder {
  private constructor(
    readonly block: Block,
    /** The instruction that follows the point, unless the block ends there. */
    readonly position: Instr | undefined,
    /** New instructions get this one's debug location. */
    private readonly neighbour = position ?? block.lastReal,
  ) {
    if (position?.bundleHead) throw new Error(`'${position}' is inside a bundle`);
  }

  static before(instr: Instr): Builder {
    return new Builder(blockOf(instr), instr);
  }

  /** After a PHI, it is after all of them. */
  static after(instr: Instr): Builder {
    const block = blockOf(instr);
    return new Builder(block, instr.isPhi ? block.insertionPoint : (instr.bundleHead ?? instr).next, instr);
  }

  /** Past PHIs and labels. Before allocation it is also past the instructions that take the arguments out of their registers. */
  static atStart(block: Block): Builder {
    const { fn } = block;
    let position = block.insertionPoint;
    const physical = fn.get(physicalRegisters);
    const { flagsRegister } = fn.target.calls;
    let incoming = isAllocated(fn)
      ? []
      : block.liveIns
          .map(({ reg }) => reg)
          .filter((reg) => physical.isAllocatable(reg) && reg.name !== flagsRegister);
    for (
      let next = position;
      next && incoming.length > 0 && !next.isTerminator && !next.isCall;
      next = next.next
    ) {
      const instr = next;
      if (instr.isDebug) continue;
      if (incoming.some((reg) => instr.reads(reg))) position = instr.next;
      incoming = incoming.filter((reg) => !instr.writes(reg));
    }
    return new Builder(block, position, firstReal(position));
  }

  /** Before the terminators. Before allocation it is also above the copies that put a result in its register. */
  static atEnd(block: Block): Builder {
    let position: Instr | undefined = block.terminators[0];
    const isGlue = (instr: Instr) => instr.isCopy && !instr.registerAt(0).reg.isVirtual;
    if (position?.isReturn && !isAllocated(block.fn))
      for (let above = position.previous; above && (above.isDebug || isGlue(above)); above = above.previous)
        if (!above.isDebug) position = above;
    return new Builder(block, position);
  }

  /**
   * Returns the registers that the code defines, by their names. After allocation each is a free physical one.
   * It throws if an instruction would overwrite a live register that it does not name, such as the flags.
   */
  insert(code: Code): Readonly<Record<string, Register>> {
    const { block, position } = this.checked();
    const draft = new Draft(code, block, position);
    const clobbered = draft.clobbers.find((reg) => this.isLive(reg));
    if (clobbered)
      throw draft.error(`${clobbered} is live in ${block} here, and the code would overwrite it`);
    draft.insert(firstReal(this.neighbour)?.debugLocation);
    draft.markDeadResults();
    return draft.registers;
  }

  /**
   * Moves an instruction here, unless it would overwrite a live register. That its operands have their values here is
   * the caller's to know. In another block it loses its debug location, since a debugger would jump about.
   */
  move(instr: Instr): boolean {
    const { block, position } = this.checked();
    if (instr === position) return true;
    if (instr.defs.some(({ reg }) => !reg.isVirtual && !reg.isNone && !reg.isConstant && this.isLive(reg)))
      return false;
    const isFar = blockOf(instr) !== block;
    block.insert(instr, position);
    if (isFar && !instr.isDebug) instr.update({ debugLocation: undefined });
    extendLiveRanges(instr);
    // Its results may now have to last through a loop.
    for (const { reg } of instr.defs) if (reg.isVirtual) reg.clearKillFlags();
    return true;
  }

  /**
   * Calls a C function, before allocation. Each argument is an integer, a register that holds one or a pointer, or the
   * spelling of a global, for its address. Returns the register that gets the function's result, if it has one.
   * After a call that can unwind, it splits the block first.
   */
  call(callee: string, ...parameters: Argument[]): VirtualRegister | undefined {
    const { block, position } = this.checked();
    // LLVM takes a block's last call to be the one that unwinds to its landing pad.
    if (block.successors.some(({ isLandingPad }) => isLandingPad) && !isCallAhead(position))
      Object.assign(this, { block: splitBlock(block, position) });
    return insertCall(this, callee, parameters);
  }

  /** Whether any part of a physical register holds a value that is needed. A reserved register always does. */
  isLive(reg: PhysicalRegister | string): boolean {
    const { block, position } = this.checked();
    return isLiveAt(
      typeof reg === 'string' ? block.fn.target.tables.register(reg.replace('$', '')) : reg,
      block,
      position,
    );
  }

  get areFlagsLive(): boolean {
    const { flagsRegister } = this.block.fn.target.calls;
    return flagsRegister !== undefined && this.isLive(flagsRegister);
  }

  /** A physical register that may be overwritten here, if there is one. */
  freeRegister(regClass: RegisterClass | string): PhysicalRegister | undefined {
    const { block, position } = this.checked();
    const given = typeof regClass === 'string' ? block.fn.target.tables.regClass(regClass) : regClass;
    const [first] = freeRegistersAt(given, block, position);
    return first;
  }

  /** Moves all that follows to a new block, and returns it. The builder is then at the end of the old one, which falls through. */
  splitBlock(): Block {
    const { block, position } = this.checked();
    const rest = splitBlock(block, position);
    Object.assign(this, { position: undefined });
    return rest;
  }

  private checked(): this {
    const { block, position } = this;
    block.fn.requireOwn(block);
    if (position && position.block !== block)
      throw new Error(`the builder stood before '${position}', which has left ${block}`);
    return this;
  }
}

function isCallAhead(position: Instr | undefined): boolean {
  let instr = position;
  while (instr && !instr.isCall) instr = instr.next;
  return instr !== undefined;
}

function blockOf(instr: Instr): Block {
  instr.fn.requireOwn(instr.block);
  return instr.block;
}

/** Where debug instructions stand must not matter. */
function firstReal(start: Instr | undefined): Instr | undefined {
  let instr = start;
  while (instr?.isDebug) instr = instr.next;
  return instr;
}
