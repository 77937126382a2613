// A second spelling of a function, in which more of what passes do is a matter of moving values.

import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { overlap } from '../machine/instr';
import { MemoryFlag, MemoryOperand } from '../machine/memory-operand';
import { defOf, type RegisterOperand, useOf, type Writable } from '../machine/operand';
import type { VirtualRegister } from '../machine/register';
import { Trait } from '../machine/target/opcode';
import type { RegisterClass } from '../machine/target/registers';
import { getOrCreate } from '../support/collections';
import { isOrdered } from './roles';
import { snapshot } from './snapshot';
import type { Pair } from './verdict';

/** Copies with compound instructions taken apart, and spill slots made registers. Undefined if there are none. */
export function simplified(
  functions: Pair<MachineFunction>,
): (Pair<MachineFunction> & { hadSpills: boolean }) | undefined {
  const copies = [snapshot(functions.before), snapshot(functions.after)];
  const versions = copies.map((fn) => fn.version);
  for (const fn of copies) for (const block of fn.blocks) block.instrs.forEach(expand);
  const spills = copies.map(findSpills);
  const hadSpills = spills.every((each) => each !== undefined) && spills.flat().length > 0;
  if (hadSpills) spills.forEach(promote);
  return copies.some((fn, at) => fn.version !== versions[at])
    ? { before: copies[0], after: copies[1], hadSpills }
    : undefined;
}

const GOT_ENTRY = new MemoryOperand({ flags: MemoryFlag.load, addressKind: 'got' });

function expand(instr: Instr): void {
  const { fn, opcode } = instr;
  const steps = instr.bundled.length === 0 ? fn.target.checking.expand(instr) : undefined;
  if (!steps) return;
  const parts = steps.map(([name, ...operands]) => fn.createInstr(name, operands));
  for (const operand of instr.registerOperands) {
    const { reg, isImplicit, isDef } = operand;
    const isListed = !reg.isVirtual && (isDef ? opcode.implicitDefs : opcode.implicitUses).includes(reg);
    const leaves = instr.has(Trait.call | Trait.return);
    if (!isImplicit || (isListed && !leaves)) continue;
    const heir = leaves
      ? parts.at(-1)
      : parts.findLast((part) =>
          (isDef ? part.defs : part.registerOperands).some((other) => overlap(other.reg, reg)),
        );
    if (!heir) return;
    heir.setOperand(heir.operands.length, operand);
  }
  // A pseudo-instruction that hides its load reads something constant.
  const memoryOperands = instr.has(Trait.load | Trait.store) ? instr.memoryOperands : [GOT_ENTRY];
  for (const part of parts) {
    const own = memoryOperands.filter(
      (access) => (access.isLoad ? part.mayLoad : false) || (access.isStore && part.mayStore),
    );
    part.update({ flags: instr.flags, annotations: instr.annotations, memoryOperands: own });
  }
  replace(instr, parts);
}

function replace(instr: Instr, parts: readonly Instr[]): void {
  for (const part of parts) {
    (part as Writable<Instr>).sourceStart = instr.sourceStart;
    instr.block.insert(part, instr);
  }
  instr.erase();
}

interface Spill {
  readonly slot: number;
  readonly operand: RegisterOperand;
  readonly regClass: RegisterClass;
}

/** The spills and reloads; undefined if anything else may reach a spill slot. */
function findSpills(fn: MachineFunction): Spill[] | undefined {
  // A second return from `setjmp` finds registers as they were, but slots as they are.
  if (fn.frame.isLaidOut || fn.properties.exposesReturnsTwice) return undefined;
  const spills: Spill[] = [];
  for (const instr of fn.blocks.flatMap((block) => block.instrs.flatMap((each) => [each, ...each.bundled]))) {
    for (const named of instr.operands) {
      const slot = named.kind === 'stack-object' ? fn.frame.object(named.kind, named.value) : undefined;
      if (named.kind !== 'stack-object' || slot?.type !== 'spill-slot') continue;
      const isPlain =
        !instr.bundleHead && instr.bundled.length === 0 && !isOrdered(instr) && named.offset === 0;
      const operand = isPlain ? fn.target.checking.spilledRegister(instr) : undefined;
      const regClass = operand && instr.opcode.operands[operand.index].regClass;
      if (!operand || !regClass || regClass.bits > 8 * slot.size) return undefined;
      spills.push({ slot: slot.id, operand, regClass });
    }
  }
  return spills;
}

/** A slot gets a register for each width at which it is read. */
function promote(spills: readonly Spill[]): void {
  const views = new Map<number, Map<number, VirtualRegister>>();
  const viewsOf = (slot: number) => getOrCreate(views, slot, () => new Map<number, VirtualRegister>());
  for (const { slot, operand, regClass } of spills) {
    const { instr } = operand;
    if (!operand.isDef) continue;
    const view = getOrCreate(viewsOf(slot), regClass.bits, () => instr.fn.createRegister(regClass));
    const implicit = instr.registerOperands.filter(({ isImplicit }) => isImplicit);
    replace(instr, [instr.fn.createInstr('COPY', [operand, useOf(view), ...implicit])]);
  }
  for (const { slot, operand, regClass } of spills) {
    if (operand.isDef) continue;
    const { fn } = operand.instr;
    const stored = fn.createRegister(regClass);
    const copies = Array.from(viewsOf(slot), ([bits, view]) => {
      const [member] = regClass.members;
      const low = [...member.parts.keys()].find((index) => index.offset === 0 && index.bits === bits);
      // A register that nothing defines equals no other value.
      const source = bits > regClass.bits ? fn.declareRegister(`overwritten.${overwrittenCount++}`) : stored;
      source.regClass = regClass;
      return fn.createInstr('COPY', [defOf(view), useOf(source, 0, bits < regClass.bits ? low : undefined)]);
    });
    replace(operand.instr, [fn.createInstr('COPY', [defOf(stored), operand]), ...copies]);
  }
}

let overwrittenCount = 0;
