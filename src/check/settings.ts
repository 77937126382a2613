// Works out, from both functions, which registers other code can see and what else holds throughout.

import type { MachineFunction } from '../machine/function';
import type { VirtualRegister } from '../machine/register';
import { Trait } from '../machine/target/opcode';
import type { PhysicalRegister } from '../machine/target/registers';
import { isFounded } from './moves';
import { namesOf } from './names';
import { RegisterLayout } from './register-layout';
import type { Summary } from './summary';
import { createInput, Kind, Term } from './term';
import { type Pair, pairOf } from './verdict';

export function settingsFor(summaries: Pair<Summary>, lacksFrameCode: boolean) {
  const { before: old, after: fresh } = summaries;
  const functions = pairOf((side) => summaries[side].fn);
  const { before } = functions;
  const { target } = before;
  const written = new Map(old.written);
  for (const [reg, isRead] of fresh.written) if (!written.get(reg)) written.set(reg, isRead);
  const hasPrologue = (old.hasPrologue || fresh.hasPrologue) && before.frame.isLaidOut !== false;
  const reserved = new Set(target.registers.reserved(before));
  const globals = globalsOf(before, reserved, old.assigned).filter((reg) =>
    reg.aliases.some((alias) => old.named.has(alias) || fresh.named.has(alias)),
  );
  // Any call may write them, and what it runs may read them.
  for (const reg of globals) written.set(reg, true);
  const changing = [...written.keys()].filter((reg) => !reg.isConstant && !reg.isNone);
  const isWritten = (reg: PhysicalRegister) => changing.some((other) => other.overlaps(reg));
  // llc gives up a base pointer that inline assembly overwrites, and then allocates it like any other.
  const isGivenUp = (reg: PhysicalRegister) =>
    old.earlyClobbers.some(
      (instr) =>
        instr.has(Trait.inlineAsm) && instr.defs.some((def) => !def.reg.isVirtual && def.reg.overlaps(reg)),
    ) && reg.aliases.some((alias) => fresh.allocated.has(alias));
  const seenByCallees = changing.filter((reg) => reserved.has(reg) && written.get(reg) && !isGivenUp(reg));
  // Until the frame is laid out, callee-saved registers are free to use: the saves come later.
  const saved =
    (before.frame.isLaidOut && !lacksFrameCode) || hasPrologue ? target.registers.calleeSaved(before) : [];
  const seenByCaller = [...new Set([...seenByCallees, ...saved.filter(isWritten)])];
  const shared = {
    target,
    registerLayout: RegisterLayout.of(target),
    reserved,
    globals,
    seenByCallees,
    seenByCaller,
    comparesRows: old.unwinding !== undefined && fresh.unwinding !== undefined,
    heedsLifetimes: fresh.lifetimeMarkers.length > 0,
  };
  const [claimed, reclaimed] = [old, fresh].map(({ widenings }) =>
    widenings.filter((instr) => !isFounded(instr)),
  );
  const names = namesOf(functions);
  const settings = pairOf((side) => ({
    ...shared,
    unwinding: summaries[side].unwinding,
    unfounded: new Set(side === 'after' && reclaimed.length > claimed.length ? reclaimed : []),
    names: names[side],
    inputs: functions[side].virtualRegisters.map(startingValueOf),
  }));
  const isUnchanging = (reg: PhysicalRegister) => reg.isConstant || (reserved.has(reg) && !isWritten(reg));
  return { settings, isUnchanging };
}

/** To the list that passes go by, this adds what the features reserve and what the function itself assigns. */
function globalsOf(
  fn: MachineFunction,
  reserved: ReadonlySet<PhysicalRegister>,
  assigned: ReadonlySet<PhysicalRegister>,
): PhysicalRegister[] {
  const { registers, subtarget, tables } = fn.target;
  const stackPointer = tables.registerAt(tables.mode.stackPointer);
  const isVariable = (reg: PhysicalRegister) =>
    reserved.has(reg) && reg.isInAllocatableClass && !reg.isConstant && !reg.overlaps(stackPointer);
  return [
    ...new Set([
      ...registers.globals(fn),
      ...subtarget.reservedNames.flatMap((name) => tables.findRegister(name) ?? []),
      ...(fn.ir?.calls('llvm.write_register.i64') || fn.ir?.calls('llvm.write_register.i32')
        ? [...assigned].filter(isVariable)
        : []),
    ]),
  ];
}

/** A register that nothing writes is an unknown constant, as in a fragment written by hand. */
function startingValueOf(reg: VirtualRegister): Term {
  return reg.firstDef ? createInput(reg) : new Term(Kind.apply, `${reg}, which nothing defines`);
}
