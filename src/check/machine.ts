import type { Block } from '../mir/block';
import type { Instr } from '../mir/instr';
import type { Operand, RegisterOperand } from '../mir/operand';
import { Trait } from '../target/opcode';
import type { PhysicalRegister, SubRegisterIndex } from '../target/registers';
import type { Condition } from '../target/rules';
import { type Fork, inputFrom } from './control';
import { evaluate, noteIfZero } from './formulas';
import type { Names } from './names';
import { insert, part, widen } from './parts';
import { type RegisterSetting, Registers } from './registers';
import { isAnnotation, isEffect, isPinned, isUntied, membersOf } from './roles';
import { type Access, Kind, offset, Term, UNDEFINED, ZERO } from './term';

/** What holds throughout one function. */
export interface Setting extends RegisterSetting {
  readonly names: Names;
  /** Registers that other code sees, though no operand says so. */
  readonly seenByCallees: readonly PhysicalRegister[];
  readonly seenByCaller: readonly PhysicalRegister[];
}

/** An instruction, with the values that it is given. */
interface Application {
  readonly label: string;
  readonly args: readonly Term[];
  /** For messages: what each argument was read from, where one register says. */
  readonly sources: readonly (RegisterOperand | PhysicalRegister | string)[];
}

/** Something that must happen in both functions. */
export interface Effect extends Application, Access {}

/** An `undef` operand that repeats an earlier one: `XOR undef $eax, undef $eax` is no unknown value. */
const REPEATED = new Term(Kind.apply, 'the same undefined value');
const COMMUTATIVE = { name: '', commutes: true };

/** Runs instructions on symbolic values. */
export class Machine {
  readonly registers: Registers;
  readonly effects: Effect[] = [];
  readonly loads: Term[] = [];

  constructor(private readonly setting: Setting) {
    this.registers = new Registers(setting);
  }

  /** PHIs all read before any writes. */
  enter(block: Block, from: Block): void {
    if (!block.first?.has(Trait.phi | Trait.debug)) return;
    const phis = block.instrs.filter((instr) => instr.isPhi);
    const values = phis.map((phi) => {
      const input = inputFrom(phi, from);
      return input ? this.read(input) : UNDEFINED;
    });
    for (const [at, phi] of phis.entries()) this.write(phi.registerAt(0), values[at]);
  }

  execute(instr: Instr, fork: Fork | undefined): void {
    const { target, seenByCallees, seenByCaller } = this.setting;
    const isAlone = instr.bundled.length === 0;
    if (isAlone && !fork && (this.move(instr) || target.meaning.isHint(instr))) return;

    const transfer =
      isAlone && instr.has(Trait.load | Trait.store) ? target.meaning.transfer(instr) : undefined;
    let application: Application;
    if (fork?.condition) {
      application = { label: 'branch', args: [this.test(instr, fork.condition)], sources: ['the condition'] };
    } else if (transfer) {
      const args = [evaluate(transfer.address, instr, this.read)];
      if (instr.mayStore) args.push(this.read(instr.operands[0]));
      application = { label: transfer.name, args, sources: ['the address', 'the value'] };
    } else {
      const unspoken = instr.isReturn ? seenByCaller : instr.isCall ? seenByCallees : undefined;
      application = this.apply(instr, unspoken);
    }

    const { label, args, sources } = application;
    const position = this.effects.length;
    if (fork || isEffect(instr)) {
      this.effects.push({ label, args, sources, instr, position, bytes: transfer?.bytes });
      this.define(instr, () => {
        const outcome = new Term(Kind.outcome, '', undefined, instr);
        outcome.amount = position;
        return outcome;
      });
      return;
    }
    const access = instr.mayLoad ? { instr, position, bytes: transfer?.bytes } : undefined;
    const operation = isAlone && target.meaning.commutes(instr.opcode.name) ? COMMUTATIVE : undefined;
    const result = () => {
      const term = new Term(access ? Kind.load : Kind.apply, label, args, instr);
      term.access = access;
      term.operation = operation;
      return term;
    };
    if (access) this.loads.push(result());
    const first = isAlone && !access && instr.opcode.defCount === 1 ? this.formulaOf(instr) : undefined;
    this.define(instr, result, first);
  }

  private readonly read = (operand: Operand): Term => {
    if (operand.kind !== 'register') {
      const isSmall = operand.kind === 'immediate' && Math.abs(Number(operand.value)) <= 2 ** 32;
      if (isSmall && operand.targetFlags === undefined) return offset(ZERO, Number(operand.value), undefined);
      return new Term(Kind.apply, this.setting.names.of(operand));
    }
    if (operand.isUndef) return UNDEFINED;
    const { reg, subReg } = operand;
    const whole = this.registers.read(reg);
    return subReg ? part(whole, subReg, this.setting.geometry.shapeOf(reg, subReg)) : whole;
  };

  private write({ reg, subReg, isUndef }: RegisterOperand, value: Term, isLoose = false): void {
    const { registers, setting } = this;
    if (!subReg) registers.write(reg, value, isLoose);
    else {
      const rest = isUndef ? UNDEFINED : registers.read(reg);
      registers.write(reg, insert(value, rest, subReg, setting.geometry.shapeOf(reg, subReg)));
    }
  }

  private formulaOf(instr: Instr): Term | undefined {
    const formula = this.setting.target.meaning.formula(instr.opcode.name, instr.operands.slice(1), instr);
    return formula === undefined ? undefined : noteIfZero(evaluate(formula, instr, this.read));
  }

  /** Handles the instructions that only move values, or parts of them. */
  private move(instr: Instr): boolean {
    const value = this.movedValue(instr);
    if (!value) return false;
    const destination = instr.registerAt(0);
    const { reg } = destination;
    const source = instr.operands[1];
    const { name } = instr.opcode;
    // Neither leaves any code behind.
    const isIdentity =
      source?.kind === 'register' && source.reg === reg && name === 'COPY' && !source.isUndef;
    if (!reg.isVirtual && (isIdentity || name === 'KILL')) return true;
    // What a `COPY` leaves in the rest of a wider register is undefined, unless it is said to define that too.
    const isLoose = (name === 'COPY' || value === UNDEFINED) && !instr.defs.some((def) => def.isImplicit);
    this.define(instr, () => UNDEFINED, value, isLoose);
    return true;
  }

  private movedValue(instr: Instr): Term | undefined {
    const { geometry, target } = this.setting;
    const { operands } = instr;
    const indexAt = (at: number): SubRegisterIndex => {
      const operand = operands[at];
      return operand.kind === 'sub-register'
        ? operand.value
        : target.tables.subRegisterAt(instr.immediateAt(at) ?? 0);
    };
    const shapeAt = (at: number, index: SubRegisterIndex) =>
      geometry.shapeOf(instr.registerAt(at).reg, index);
    switch (instr.opcode.name) {
      case 'COPY':
        return this.copied(instr);
      case 'KILL':
        return operands[0]?.kind === 'register' && operands[0].isDef && operands[1]
          ? this.read(operands[1])
          : undefined;
      case 'IMPLICIT_DEF':
        return UNDEFINED;
      case 'EXTRACT_SUBREG':
        return part(this.read(operands[1]), indexAt(2), shapeAt(1, indexAt(2)));
      case 'INSERT_SUBREG':
        return insert(this.read(operands[2]), this.read(operands[1]), indexAt(3), shapeAt(0, indexAt(3)));
      case 'SUBREG_TO_REG':
        return instr.immediateAt(1) === 0
          ? widen(this.read(operands[2]), indexAt(3), shapeAt(0, indexAt(3)))
          : undefined;
      case 'REG_SEQUENCE': {
        let value = UNDEFINED;
        for (let at = 1; at + 1 < operands.length; at += 2)
          value = insert(this.read(operands[at]), value, indexAt(at + 1), shapeAt(0, indexAt(at + 1)));
        return value;
      }
    }
    const move = target.instrs.asMove(instr);
    if (!move || move.destination !== operands[0] || target.instrs.isPredicated(instr)) return undefined;
    if (instr.opcode.implicitDefs.length > 0 || instr.opcode.implicitUses.length > 0) return undefined;
    // Before allocation, a narrow move may be there to clear the bits that a `SUBREG_TO_REG` then claims are zero.
    const mayExtend = [move.destination.reg, move.source.reg].some(
      (reg) => reg.isVirtual && geometry.hasWiderForm(reg),
    );
    return mayExtend ? undefined : this.read(move.source);
  }

  /** A copy into a narrower class loses bits, which a copy back does not restore. */
  private copied(copy: Instr): Term {
    const [destination, source] = [copy.registerAt(0), copy.registerAt(1)];
    const value = this.read(source);
    const bitsOf = ({ reg, subReg }: RegisterOperand) =>
      reg.isVirtual && !subReg ? reg.regClass?.bits : undefined;
    const bits = bitsOf(destination) ?? Infinity;
    return bits < (bitsOf(source) ?? 0) ? new Term(Kind.apply, `the low ${bits} bits`, [value], copy) : value;
  }

  private test(branch: Instr, { opcode, operands }: Condition): Term {
    const formula = this.setting.target.meaning.formula(opcode, operands, branch);
    if (formula !== undefined) return evaluate(formula, branch, this.read);
    const args = [
      ...operands.filter(({ kind }) => kind !== 'block'),
      ...branch.uses.filter((use) => use.isImplicit),
    ];
    const spelled = args.map((arg) => (arg.kind === 'register' ? '_' : this.setting.names.of(arg)));
    const registers = args.filter((arg) => arg.kind === 'register');
    return new Term(Kind.apply, [opcode, ...spelled].join(' '), registers.map(this.read), branch);
  }

  /** The instruction as an unknown function, named by everything in it but its choice of registers. */
  private apply(instr: Instr, unspoken: readonly PhysicalRegister[] | undefined): Application {
    const { names, target } = this.setting;
    const members = membersOf(instr);
    let label = '';
    const args: Term[] = [];
    const sources: (RegisterOperand | PhysicalRegister)[] = [];
    for (const member of members) {
      const { operands } = member;
      const isPredicated = target.instrs.isPredicated(member);
      label += member.opcode.name;
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind !== 'register') {
          label += operand.kind === 'block' && member.has(JUMPS) ? ' block' : ` ${names.of(operand)}`;
          continue;
        }
        const { reg } = operand;
        if (!reg.isVirtual && reg.isNone) label += ' none';
        else if (operand.isInternal) label += ` result ${producerOf(operand, members)}`;
        else {
          if (operand.isUse || !operand.isImplicit) label += isPinned(operand, at) ? ` ${reg}` : ' _';
          if (isUntied(operand, at)) label += ' untied';
          // When its condition fails, a predicated instruction leaves what was there.
          if (operand.isDef && !isPredicated) continue;
          const isRepeated = operand.isUndef && sources.some((other) => 'reg' in other && other.reg === reg);
          args.push(isRepeated ? REPEATED : this.read(operand));
          sources.push(operand);
        }
      }
    }
    for (const reg of unspoken ?? []) {
      args.push(this.registers.read(reg));
      sources.push(reg);
    }
    return { label, args, sources };
  }

  /** Gives every register that the instruction writes a term from `create`; or the first one `first`. */
  private define(instr: Instr, create: () => Term, first?: Term, isLoose = false): void {
    const result = (output: number | string) => {
      const term = create();
      if (term !== UNDEFINED) term.output = output;
      return term;
    };
    let count = 0;
    for (const member of membersOf(instr)) {
      const { operands } = member;
      if (member.isCall) {
        for (const operand of operands)
          if (operand.kind === 'register-mask')
            this.registers.clobber(operand.value, instr, this.effects.length - 1);
      }
      // The hardware writes these even if a pass forgot the operands.
      for (const reg of member.opcode.implicitDefs) this.registers.write(reg, result(reg.name));
      for (let at = 0; at < operands.length; at++) {
        const operand = operands[at];
        if (operand.kind === 'register-mask' && !member.isCall)
          this.registers.clobber(operand.value, instr, this.effects.length - 1);
        if (operand.kind !== 'register' || !operand.isDef) continue;
        if (!operand.isImplicit) this.write(operand, (count++ === 0 && first) || result(count), isLoose);
        else if (!isAnnotation(operand))
          this.write(operand, result(operand.reg.isVirtual ? at : operand.reg.name));
      }
    }
  }
}

const JUMPS = Trait.branch | Trait.terminator | Trait.inlineAsm;

/** Which of a bundle's results an `internal` operand reads, and which part of it. */
function producerOf(use: RegisterOperand, members: readonly Instr[]): string {
  const { reg } = use;
  const earlier = members.slice(0, members.indexOf(use.instr)).flatMap((member) => member.defs);
  const places = earlier.map(({ reg: written }) => {
    if (written === reg) return 'all';
    return !reg.isVirtual && !written.isVirtual && written.overlaps(reg) ? `${reg} of ${written}` : '';
  });
  return places.join();
}
