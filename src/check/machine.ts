import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import type { Operand } from '../machine/operand';
import { Trait } from '../machine/target/opcode';
import type { Transfer } from '../machine/target/rules/meaning';
import { NONE } from '../support/collections';
import { type Application, apply, applyBranch } from './application';
import { type Fork, inputFrom } from './control';
import { evaluate, noteIfZero } from './formulas';
import { isLoose, movedValue, vanishes } from './moves';
import { Registers, type Setting } from './registers';
import {
  isAnnotation,
  isEffect,
  isLifetimeMarker,
  membersOf,
  readsThroughUndef,
  runsOtherCode,
} from './roles';
import { type Access, Kind, Term, UNDEFINED } from './term';
import { directiveOf } from './unwinding';

/** Something that must happen in both functions. */
export interface Effect extends Readonly<Application>, Access {}

const COMMUTATIVE = { name: '', commutes: true };

/** Runs instructions on symbolic values. */
export class Machine {
  readonly registers: Registers;
  readonly effects: Effect[] = [];
  readonly loads: Term[] = [];
  /** How many explicit results the current instruction has been given. */
  private resultCount = 0;

  constructor(private readonly setting: Setting) {
    this.registers = new Registers(setting);
  }

  /** PHIs all read before any writes. */
  enter(block: Block, from: Block): void {
    const values = [];
    for (let instr = block.first; instr?.has(Trait.phi | Trait.debug); instr = instr.next) {
      const input = instr.isPhi && inputFrom(instr, from);
      values.push(input ? this.registers.valueOf(input) : UNDEFINED);
    }
    for (let at = 0, instr = block.first; instr && at < values.length; at++, instr = instr.next)
      if (instr.isPhi) this.registers.assign(instr.registerAt(0), values[at], true);
  }

  execute(instr: Instr, fork: Fork | undefined): void {
    const { target, unwinding, heedsLifetimes } = this.setting;
    const { meaning } = target;
    const isAlone = instr.bundled.length === 0;
    if (instr.has(Trait.position) && unwinding?.repairs.has(instr)) return;
    if (isLifetimeMarker(instr)) {
      if (heedsLifetimes) this.perform(instr, undefined, undefined);
      return;
    }
    if (isAlone && !fork && (this.move(instr) || (instr.opcode.defCount === 0 && meaning.isHint(instr))))
      return;
    const transfer = isAlone && instr.has(Trait.load | Trait.store) ? meaning.transfer(instr) : undefined;
    if (fork || isEffect(instr)) this.perform(instr, fork, transfer);
    else this.compute(instr, transfer);
  }

  /** Returns whether the instruction is only a move. */
  private move(instr: Instr): boolean {
    const exchange = this.setting.target.meaning.exchangeAsMove(instr);
    if (exchange) {
      const moved = this.registers.valueOf(exchange.source);
      this.define(instr, new Term(Kind.apply, 'what an exchange leaves', [], instr));
      this.registers.assign(exchange.destination, moved);
      return true;
    }
    const value = movedValue(instr, this.registers);
    if (value && !vanishes(instr)) this.define(instr, UNDEFINED, value, isLoose(instr));
    else if (value && !this.setting.registerLayout.buildsRegistersInParts) this.forgetUnread(instr);
    return value !== undefined;
  }

  /** `$al = KILL $al, implicit-def $eax` changes no bit, but says that nothing depends on the other parts. */
  private forgetUnread(move: Instr): void {
    for (const { reg, isImplicit } of move.defs) {
      if (reg.isVirtual || !isImplicit) continue;
      for (const part of reg.parts.values()) if (!move.reads(part)) this.registers.write(part, UNDEFINED);
    }
  }

  protected perform(instr: Instr, fork: Fork | undefined, transfer: Transfer | undefined): void {
    const { registers, setting } = this;
    const { label, args, sources } = fork?.condition
      ? applyBranch(instr, fork.condition, registers)
      : transfer
        ? this.applyTransfer(instr, transfer)
        : apply(instr, registers, true);
    if (instr.has(Trait.call | Trait.return)) {
      for (const reg of instr.isReturn ? setting.seenByCaller : setting.seenByCallees) {
        // A return that pops registers hands on what it loads, not what they held.
        if (!instr.isCall && instr.defs.some((def) => def.reg === reg)) continue;
        if (membersOf(instr).some((member) => setting.target.meaning.discards(member, reg))) continue;
        args.push(registers.read(reg));
        sources?.push(reg);
      }
    } else if (runsOtherCode(instr)) {
      args.push(...setting.globals.map((reg) => registers.read(reg)));
      sources?.push(...setting.globals);
    }
    // An unwinder may start anywhere, so what a row is given from must not change on one side of a branch only.
    const unwinding = setting.comparesRows ? setting.unwinding : undefined;
    const base = fork?.condition
      ? unwinding?.base
      : directiveOf(instr) !== undefined && unwinding?.subjectOf(instr);
    if (base) {
      args.push(registers.read(base));
      sources?.push(`${base}, which the unwind table relies on,`);
    }
    const position = this.effects.length;
    const checkedType = instr.annotations?.get('cfi-type') ?? '';
    this.effects.push({ label: label + checkedType, args, sources, instr, position, bytes: transfer?.bytes });
    const outcome = new Term(Kind.outcome, '', undefined, instr);
    outcome.amount = position;
    const scratch = instr.isBranch ? setting.target.instrs.scratchRegisters(instr) : NONE;
    for (const reg of runsOtherCode(instr) ? setting.globals : scratch)
      registers.write(reg, outcome.variant(reg.name));
    this.define(instr, outcome);
  }

  protected compute(instr: Instr, transfer: Transfer | undefined): void {
    const { registers } = this;
    const { meaning } = this.setting.target;
    const { opcode, operands } = instr;
    const isAlone = instr.bundled.length === 0;
    const hasFormula = isAlone && !instr.mayLoad && opcode.defCount === 1 && !readsThroughUndef(instr);
    const formula = hasFormula ? meaning.formula(opcode.name, operands.slice(1), instr) : undefined;
    const first = formula === undefined ? undefined : noteIfZero(evaluate(formula, instr, registers));
    const { label, args } = transfer ? this.applyTransfer(instr, transfer) : apply(instr, registers, false);
    const result = new Term(instr.mayLoad ? Kind.load : Kind.apply, label, args, instr);
    if (isAlone && args.length > 1 && meaning.commutes(opcode.name)) result.operation = COMMUTATIVE;
    if (instr.mayLoad) {
      result.access = { instr, position: this.effects.length, bytes: transfer?.bytes };
      this.loads.push(result);
    }
    this.define(instr, result, first ?? result);
  }

  private applyTransfer(instr: Instr, { name, address }: Transfer): Application {
    const args = [evaluate(address, instr, this.registers)];
    if (instr.mayStore) args.push(this.registers.valueOf(instr.operands[0]));
    return { label: name, args, sources: ['the address', 'the value'] };
  }

  /** Gives the first explicit result `first`, and each other register written its own variant of `model`. */
  protected define(instr: Instr, model: Term, first = model, isFirstLoose = false): void {
    this.resultCount = 0;
    if (instr.bundled.length === 0) this.defineResults(instr, model, first, isFirstLoose);
    else for (const member of membersOf(instr)) this.defineResults(member, model, first, isFirstLoose);
  }

  private defineResults(instr: Instr, model: Term, first: Term, isFirstLoose: boolean): void {
    const { registers } = this;
    const { operands, opcode } = instr;
    for (let at = 0; model.kind === Kind.outcome && at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind === 'register-mask') registers.clobber(operand.value, model);
    }
    if (!this.setting.registerLayout.buildsRegistersInParts && !instr.has(Trait.meta))
      for (let at = opcode.operands.length; at < operands.length; at++) this.forgetRest(operands[at]);
    // The hardware writes these even if a pass forgot the operands.
    for (let at = 0; at < opcode.implicitDefs.length; at++)
      registers.write(opcode.implicitDefs[at], model.variant(opcode.implicitDefs[at].name));
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      if (operand.kind !== 'register' || !operand.isDef) continue;
      const { reg } = operand;
      if (!operand.isImplicit) {
        const count = this.resultCount++;
        registers.assign(operand, count === 0 ? first : model.variant(count), count === 0 && isFirstLoose);
      } else if ((reg.isVirtual || !opcode.implicitDefs.includes(reg)) && !isAnnotation(operand)) {
        registers.assign(operand, model.variant(reg.isVirtual ? `operand ${at}` : reg.name));
      }
    }
  }

  /** In `$al = ..., implicit-def $eax`, the rest of `$eax` is undefined, whatever the register held. */
  private forgetRest(def: Operand): void {
    if (def.kind !== 'register' || !def.isDef || def.reg.isVirtual || !isAnnotation(def)) return;
    const { reg, instr } = def;
    const isCarried = instr.uses.some((use) => use.isImplicit && !use.reg.isVirtual && use.reg.overlaps(reg));
    if (!isCarried && !instr.opcode.implicitDefs.includes(reg)) this.registers.write(reg, UNDEFINED);
  }
}
