// The instructions of a template, made and checked for one point of a function but not yet put there.

import { freeRegistersAt, isLiveAt } from '../analysis/live-registers';
import { cloneOperand } from '../edit/operands';
import { unquote } from '../ir/syntax';
import type { Block } from '../machine/block';
import type { Code } from '../machine/code';
import type { MachineFunction } from '../machine/function';
import { type Instr, overlap } from '../machine/instr';
import { type Operand, RegisterFlag, RegisterOperand } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';
import type { Register, VirtualRegister } from '../machine/register';
import { isGenericType } from '../machine/signature';
import { type Opcode, Trait } from '../machine/target/opcode';
import type { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import { messageOf } from '../support/errors';
import { suggest } from '../support/suggest';
import { readCode } from './code';
import { extendLiveRanges } from './live-ranges';
import { firstStage, isAllocated } from './stage';
import { type Line, slotOf, templateError } from './template';

/** What belongs to the value that an operand names, and so goes wherever that is used. */
const VALUE_FLAGS = RegisterFlag.undef | RegisterFlag.renamable;

/** Thrown if the code is right, but the registers at this point do not allow it. */
export class DoesNotFit extends Error {}

export class Draft {
  readonly instrs: Instr[] = [];
  /** The registers that the template's own names stand for. */
  readonly registers: Record<string, Register> = Object.create(null);
  /** The physical registers that it writes without naming them. */
  readonly clobbers: PhysicalRegister[] = [];
  private readonly fn: MachineFunction;
  private readonly lines: readonly Line[];
  private readonly holes: readonly (readonly Operand[])[];
  private readonly place: Error;
  /** What it has written so far, and under which of the template's names. */
  private readonly written: { reg: Register; name: string | undefined }[] = [];
  private readonly classes = new Map<VirtualRegister, RegisterClass>();

  /** `position` is the instruction that it will precede. `captured` are the operands that a pattern has named. */
  constructor(
    code: Code,
    private readonly block: Block,
    private readonly position: Instr | undefined,
    private readonly captured: ReadonlyMap<string, Operand> = new Map(),
  ) {
    this.fn = block.fn;
    ({ lines: this.lines, holes: this.holes, place: this.place } = readCode(code, this.fn.target));
    for (const line of this.lines) {
      try {
        this.instrs.push(...this.tie(this.make(line)));
      } catch (error) {
        throw error instanceof DoesNotFit ? error : this.error(messageOf(error), line.text);
      }
    }
  }

  error(message: string, line?: string): Error {
    return templateError(message, line, this.place);
  }

  /** Inserts the instructions, and keeps the classes and liveness flags around them true. */
  insert(debugLocation: string | undefined): void {
    const { block, position, instrs, fn } = this;
    for (const [reg, regClass] of this.classes) reg.constrain(regClass);
    for (const instr of instrs) {
      instr.update({ debugLocation: instr.debugLocation ?? debugLocation });
      block.insert(instr, position);
      if (instr.isPhi && fn.properties.hasNoPhis)
        fn.setParts({ properties: { ...fn.properties, hasNoPhis: false } });
      extendLiveRanges(instr);
    }
  }

  /** A use that is inserted later takes the flag away again. */
  markDeadResults(): void {
    for (const { defs, block, next } of this.instrs)
      for (const def of defs)
        if (!def.reg.isVirtual && !def.reg.isNone && !isLiveAt(def.reg, block, next)) def.isDead = true;
  }

  private make({ instr: written }: Line): Instr {
    const { fn } = this;
    const { opcode } = written;
    const fresh: RegisterOperand[] = [];
    const operands = written.operands.flatMap((operand): Operand | Operand[] => {
      if (operand.kind !== 'register') return operand;
      const slot = slotOf(operand);
      if (!slot) return operand.clone();
      if (slot.sigil === 'hole')
        return this.holes[Number(slot.name)].map((value) => inPlaceOf(operand, value));
      const known = this.captured.get(slot.name) ?? this.registers[slot.name];
      if (known && 'kind' in known && operand.isUse) this.requireIntact(slot.name, known);
      if (known) return inPlaceOf(operand, 'kind' in known ? known : new RegisterOperand(known));
      if (slot.sigil !== '%' || !operand.isDef) {
        const names = [...this.captured.keys(), ...Object.keys(this.registers)];
        throw new Error(`'${slot.sigil}${slot.name}' is not defined${suggest(slot.name, names)}`);
      }
      fresh.push(operand);
      return operand;
    });
    const unresolved = [...operands];
    for (const result of fresh) {
      const index = operands.indexOf(result);
      const { name } = result.reg;
      this.registers[name] ??= this.createRegister(
        result.reg as VirtualRegister,
        opcode,
        index,
        unresolved,
        fresh,
      );
      operands[index] = inPlaceOf(result, new RegisterOperand(this.registers[name]));
    }
    operands.forEach((operand, index) => {
      operands[index] = this.fit(operand, opcode, index);
    });
    fn.requireOwnOperands(operands);
    const instr = fn.createInstr(opcode.name, operands);
    instr.update({
      flags: written.flags,
      memoryOperands: written.memoryOperands,
      debugLocation: written.debugLocation,
      annotations: written.annotations,
    });
    this.check(instr, operands.length);
    const names = new Map(
      written.defs.map((def) => [this.captured.get(slotOf(def)?.name ?? ''), slotOf(def)?.name]),
    );
    for (const { reg } of instr.defs) {
      const capture = [...names.keys()].find((each) => each?.kind === 'register' && each.reg === reg);
      this.written.push({ reg, name: capture && names.get(capture) });
    }
    return instr;
  }

  /** Out of SSA form, two of a pattern's names may turn out to be one register. */
  private requireIntact(name: string, operand: Operand): void {
    if (operand.kind !== 'register') return;
    const last = this.written.findLast(
      ({ reg }) => overlap(reg, operand.reg) && (reg.isVirtual || !reg.isNone),
    );
    if (last && last.name !== name) throw new DoesNotFit(`%${name} is overwritten before it is read`);
  }

  /** Out of SSA form, a tied operand must be its result's register. A virtual one is copied there first. */
  private tie(instr: Instr): Instr[] {
    const stage = this.fn.get(firstStage);
    const copies = [];
    for (const use of stage === 'ssa' || stage === 'generic' ? [] : instr.uses) {
      const def = use.tiedOperand;
      if (!def || isSameRegister(def, use) || (!use.reg.isVirtual && use.reg.isNone)) continue;
      if (!def.reg.isVirtual || instr.reads(def.reg))
        throw new DoesNotFit(`operand ${use.index} of ${instr.opcode.name} is tied to ${def}, but is ${use}`);
      copies.push(this.fn.createInstr('COPY', [cloneOperand(def), cloneOperand(use)]));
      use.setRegister(def.reg, def.subReg);
    }
    return [...copies, instr];
  }

  private fit(operand: Operand, { operands, traits }: Opcode, index: number): Operand {
    if (operand.kind === 'global' && this.fn.ir && !/^@\d/.test(operand.value)) {
      if (this.fn.module.find(unquote(operand.value.slice(1))) === undefined)
        throw new Error(`the module has no '${operand.value}'; add it through fn.module`);
    }
    if (operand.kind !== 'register') return operand;
    let { flags } = operand;
    if (operands[index]?.isEarlyClobber && operand.isDef) flags |= RegisterFlag.earlyClobber;
    if (!operands[index]?.regClass || traits & (Trait.fixedSources | Trait.fixedResults))
      flags &= ~RegisterFlag.renamable;
    return Object.assign(operand, { flags });
  }

  /** Notes the classes that its registers need. Nothing is narrowed until the code is inserted. */
  private check(instr: Instr, writtenCount: number): void {
    const physical = this.fn.get(physicalRegisters);
    instr.operands.forEach((operand, index) => {
      if (operand.kind !== 'register') return;
      const { reg, subReg } = operand;
      if (!reg.isVirtual) {
        if (index >= writtenCount && operand.isDef && !physical.isReserved(reg)) this.clobbers.push(reg);
        return;
      }
      const present = this.classes.get(reg) ?? reg.regClass;
      if (subReg && present?.members[0]?.parts.has(subReg) === false)
        throw new Error(`${reg}, of class ${present}, has no ${subReg.name}`);
      const required = instr.opcode.operands[index]?.regClass;
      if (!present || !required || subReg) return;
      const narrowed = present.intersect(required);
      if (!narrowed) throw new Error(`${reg} cannot be both in class ${present} and in class ${required}`);
      this.classes.set(reg, narrowed);
    });
  }

  /** It is what the template says, or what the opcode requires, or else like the operand that it must agree with. */
  private createRegister(
    written: VirtualRegister,
    opcode: Opcode,
    index: number,
    operands: readonly Operand[],
    fresh: readonly Operand[],
  ): Register {
    const { fn } = this;
    const { regClass: required, type } = opcode.operands[index] ?? {};
    const agrees = (at: number) =>
      opcode.traits & (Trait.copy | Trait.phi) ||
      (isGenericType(type ?? 0) && opcode.operands[at]?.type === type);
    const others = operands.flatMap((other, at) =>
      other.kind === 'register' && other.reg.isVirtual && !other.subReg && !fresh.includes(other)
        ? { reg: other.reg, at }
        : [],
    );
    const model = others.find(({ at }) => agrees(at))?.reg;
    const regClass = written.regClass ?? required ?? (written.type ? undefined : model?.regClass);
    if (regClass)
      return isAllocated(fn)
        ? this.findFree(regClass, written)
        : fn.createRegister(allocatablePart(regClass));
    const generic = written.type ?? model?.type;
    if (!generic) {
      const example =
        opcode.traits & Trait.generic
          ? `a type, as in '${written}:_(s32)'`
          : `a class, as in '${written}:CLASS'`;
      throw new Error(`${written} needs ${example}`);
    }
    const given = [...operands, ...this.captured.values(), ...this.holes.flat()];
    const banks = given.flatMap(
      (other) => (other.kind === 'register' && other.reg.isVirtual && other.reg.bank) || [],
    );
    return fn.createRegister({ type: generic, bank: written.bank ?? model?.bank ?? banks[0] });
  }

  /** It is none that any line names or writes, and suits each operand that it will be. */
  private findFree(regClass: RegisterClass, written: VirtualRegister): PhysicalRegister {
    const { lines } = this;
    const operands = [
      ...lines.flatMap(({ instr }) => instr.operands),
      ...this.holes.flat(),
      ...this.captured.values(),
    ];
    const taken = [
      ...operands.flatMap((operand) => (operand.kind === 'register' ? operand.reg : [])),
      ...lines.flatMap(({ instr: { opcode } }) => [...opcode.implicitDefs, ...opcode.implicitUses]),
      ...Object.values(this.registers),
    ];
    const classes = lines.flatMap(({ instr }) =>
      instr.registerOperands.flatMap(
        (use) => (use.reg === written && !use.subReg && instr.opcode.operands[use.index]?.regClass) || [],
      ),
    );
    for (const reg of freeRegistersAt(regClass, this.block, this.position)) {
      const isTaken = taken.some((other) => !other.isVirtual && other.overlaps(reg));
      const isClobbered = operands.some((mask) => mask.kind === 'register-mask' && mask.value.clobbers(reg));
      if (!isTaken && !isClobbered && classes.every((each) => each.contains(reg))) return reg;
    }
    throw new DoesNotFit(`no register of class ${regClass} is free for ${written}`);
  }
}

function isSameRegister(first: RegisterOperand, second: RegisterOperand): boolean {
  return first.reg === second.reg && first.subReg === second.subReg;
}

function allocatablePart(regClass: RegisterClass): RegisterClass {
  return regClass.isAllocatable
    ? regClass
    : (regClass.subclasses.find(({ isAllocatable }) => isAllocatable) ?? regClass);
}

/** The value, with the flags and the sub-register that the template gives it there. */
function inPlaceOf(written: RegisterOperand, value: Operand): Operand {
  const { flags, subReg: part } = written;
  if (value.kind !== 'register') {
    if (written.isDef || part) throw new Error(`expected a register, but got ${value.kind} '${value.value}'`);
    return value;
  }
  if (part && value.subReg) throw new Error(`'${value}' is a sub-register already`);
  const reg = part && !value.reg.isVirtual ? value.reg.parts.get(part) : value.reg;
  if (!reg) throw new Error(`${value.reg} has no ${part?.name}`);
  // An operand that was made for the template keeps its role. One from an instruction gives only its value.
  const kept =
    value.instr === undefined ? value.flags : value.isDef === written.isDef ? value.flags & VALUE_FLAGS : 0;
  const operand = new RegisterOperand(
    reg,
    (flags | kept) & ~RegisterFlag.declaration,
    reg.isVirtual ? (part ?? value.subReg) : undefined,
  );
  operand.explicitTie = written.explicitTie;
  return operand;
}
