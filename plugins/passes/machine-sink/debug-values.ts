import {
  type Block,
  debugOperands,
  debugVariable,
  dominators,
  forwardThroughCopy,
  getOrCreate,
  type Instr,
  isDebugValue,
  makeUndefined,
  type VirtualRegister,
} from 'mirpipe';

/** The debug values below the instruction being looked at, in one block's bottom-up walk. */
export class DebugValuesBelow {
  private readonly variables = new Set<string>();
  /** `isOverridden` if a later one describes the same variable: sinking it would put them out of order. */
  private readonly users = new Map<VirtualRegister, { debugValue: Instr; isOverridden: boolean }[]>();

  add(debugValue: Instr): void {
    const variable = debugVariable(debugValue);
    const isOverridden = this.variables.has(variable);
    this.variables.add(variable);
    for (const reg of new Set(debugOperands(debugValue).map((operand) => operand.reg))) {
      if (reg.isVirtual) getOrCreate(this.users, reg, () => []).push({ debugValue, isOverridden });
    }
  }

  /** Detaches the debug values from an instruction that is about to move. Returns copies that go with it. */
  release(instr: Instr, results: readonly VirtualRegister[]): Instr[] {
    const copies = [];
    for (const reg of results) {
      for (const { debugValue, isOverridden } of this.users.get(reg)?.toReversed() ?? []) {
        if (!debugValue.reads(reg)) continue;
        if (!isOverridden) copies.push(debugValue.clone());
        if (!forwardThroughCopy(debugValue, reg, instr)) makeUndefined(debugValue);
      }
    }
    return copies;
  }
}

/** Debug values in other blocks that the moved definition no longer reaches use its source, or nothing. */
export function salvageStrandedUsers(instr: Instr, results: readonly VirtualRegister[], to: Block): void {
  for (const reg of results) {
    if (!reg.firstDebugUse) continue;
    for (const { instr: user } of reg.debugUses) {
      if (!isDebugValue(user) || to.fn.get(dominators).dominates(to, user.block)) continue;
      if (!forwardThroughCopy(user, reg, instr)) makeUndefined(user);
    }
  }
}
