import type { LiveUnits } from '../analysis/live-units';
import type { Instr } from '../machine/instr';
import type { Register } from '../machine/register';
import { getOrCreate } from '../support/collections';
import {
  debugOperands,
  debugVariable,
  forwardThroughCopy,
  isDebugValue,
  makeUndefined,
} from './debug-values';

interface DebugUser {
  readonly instr: Instr;
  /** Its place in the walk: higher in the block is greater. */
  readonly height: number;
  /** Whether it already describes its variable by the source of a copy that has gone. */
  isForwarded: boolean;
}

/** The debug instructions that a walk up one block has passed, in SSA form or after allocation. */
export class DebugValuesBelow {
  private readonly instrs: Instr[] = [];
  private readonly users = new Map<Register, DebugUser[]>();
  /** The block's last word on each variable, which alone still holds in a successor. */
  private readonly finals = new Map<string, Instr>();
  private finalsKnownTo = 0;

  add(instr: Instr): void {
    this.file({ instr, height: this.instrs.push(instr), isForwarded: false });
  }

  /**
   * Makes the users of an instruction that is about to sink name the source that it copies, or nothing.
   * Returns duplicates that go with it, one at most for each variable, in the order that llc gives them.
   */
  release(sunk: Instr, results: readonly Register[], writtenBelow?: LiveUnits): Instr[] {
    if (this.users.size === 0) return [];
    const isResult = (reg: Register) =>
      results.some((result) => (result.isVirtual || reg.isVirtual ? result === reg : result.overlaps(reg)));
    const isSsa = results.every((reg) => reg.isVirtual);
    const affected = new Set<DebugUser>();
    for (const reg of isSsa ? results : [...this.users.keys()].filter(isResult)) {
      for (const user of this.users.get(reg) ?? []) affected.add(user);
      this.users.delete(reg);
    }
    const duplicates = [];
    for (const user of [...affected].sort((first, second) => first.height - second.height)) {
      const { instr, isForwarded } = user;
      const regs = debugOperands(instr).map(({ reg }) => reg);
      if (!regs.some(isResult)) continue;
      const isStale = regs.some((reg) => !reg.isVirtual && writtenBelow?.overlaps(reg));
      if (!isForwarded && !isStale && this.isFinal(instr)) duplicates.push(instr.clone());
      // Following every copy of a long chain would take quadratic time.
      user.isForwarded =
        !isForwarded && regs.every((reg) => !isResult(reg) || forwardThroughCopy(instr, reg, sunk));
      if (!user.isForwarded) makeUndefined(instr);
      // A virtual register has a list of its debug uses, which `sinkInstr` goes by.
      else if (!isSsa) this.file(user);
    }
    return isSsa ? duplicates.reverse() : duplicates;
  }

  private file(user: DebugUser): void {
    const { operands } = user.instr;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && (operand.reg.isVirtual || !operand.reg.isNone))
        getOrCreate(this.users, operand.reg, () => []).push(user);
    }
  }

  /** Variables are told apart only once something sinks, since that takes reading the IR's metadata. */
  private isFinal(instr: Instr): boolean {
    for (; this.finalsKnownTo < this.instrs.length; this.finalsKnownTo++) {
      const passed = this.instrs[this.finalsKnownTo];
      getOrCreate(this.finals, debugVariable(passed), () => passed);
    }
    return isDebugValue(instr) && this.finals.get(debugVariable(instr)) === instr;
  }
}
