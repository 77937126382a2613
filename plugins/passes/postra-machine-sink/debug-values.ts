import {
  allocated,
  debugOperands,
  debugVariable,
  forwardThroughCopy,
  getOrCreate,
  type Instr,
  isDebugValue,
  type LiveUnits,
  makeUndefined,
  type PhysicalRegister,
} from 'mirpipe';

interface DebugUser {
  readonly instr: Instr;
  /** Its place in the walk: higher in the block is greater. */
  readonly height: number;
  /** Whether it is the block's last word on its variable, and so still holds in the successor. */
  readonly isFinal: boolean;
  /** Whether it already describes its variable by the source of a copy that has gone. */
  isForwarded: boolean;
}

/** The debug instructions below the one being looked at. They are indexed only once a copy sinks. */
export class DebugUsersBelow {
  private readonly instrs: Instr[] = [];
  private indexed = 0;
  private readonly variables = new Set<string>();
  private readonly users = new Map<PhysicalRegister, DebugUser[]>();

  add(instr: Instr): void {
    this.instrs.push(instr);
  }

  /**
   * Makes the users of a copy that is about to move name its source, or nothing.
   * Returns duplicates that go with it, one at most for each variable.
   */
  release(copy: Instr, results: readonly PhysicalRegister[], writtenBelow: LiveUnits): Instr[] {
    this.index();
    const isResult = (reg: PhysicalRegister) => results.some((result) => result.overlaps(reg));
    const affected = new Set<DebugUser>();
    for (const [reg, users] of this.users) {
      if (!isResult(reg)) continue;
      for (const user of users) affected.add(user);
      this.users.delete(reg);
    }
    const duplicates = [];
    for (const user of [...affected].sort((first, second) => first.height - second.height)) {
      const { instr, isFinal, isForwarded } = user;
      const regs = debugOperands(instr).map(allocated);
      if (!regs.some(isResult)) continue;
      if (isFinal && !isForwarded && !regs.some((reg) => writtenBelow.overlaps(reg)))
        duplicates.push(instr.clone());
      // Following every copy of a long chain would take quadratic time.
      if (isForwarded || !regs.filter(isResult).every((reg) => forwardThroughCopy(instr, reg, copy))) {
        makeUndefined(instr);
      } else {
        user.isForwarded = true;
        this.file(user, allocated(copy.registerAt(1)));
      }
    }
    return duplicates;
  }

  private index(): void {
    for (; this.indexed < this.instrs.length; this.indexed++) {
      const instr = this.instrs[this.indexed];
      const variable = debugVariable(instr);
      const isFinal = isDebugValue(instr) && !this.variables.has(variable);
      this.variables.add(variable);
      const user = { instr, height: this.indexed, isFinal, isForwarded: false };
      for (const operand of debugOperands(instr)) this.file(user, allocated(operand));
    }
  }

  private file(user: DebugUser, reg: PhysicalRegister): void {
    getOrCreate(this.users, reg, () => []).push(user);
  }
}
