import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import type { RegisterOperand } from '../../machine/operand';
import type { PhysicalRegister, RegisterMask } from '../../machine/target/registers';
import { NONE } from '../../support/collections';
import { clobberedUnits } from '../live-units';

/** Something that gives register units their values. */
export interface Definition {
  /** Dense, for side tables; see `graph.definitions`. */
  readonly id: number;
  /** The function's caller, the meeting of paths at a block, a defining operand, or a call's register mask. */
  readonly kind: 'entry' | 'phi' | 'operand' | 'clobber';
  readonly block: Block;
  /** The instruction in the block's list: for a member of a bundle, the head. */
  readonly instr: Instr | undefined;
  readonly operand: RegisterOperand | undefined;
  readonly units: readonly number[];
  /** Whether the earlier value may survive it, as it does when a predicate is false. */
  readonly isConditional: boolean;
}

/** Whether control may go from this instruction to a successor, though more of the block follows. */
function mayLeave(instr: Instr, hasLandingPad: boolean): boolean {
  return instr.isBranch || (hasLandingPad && instr.isCall) || instr.opcode.name === 'INLINEASM_BR';
}

/** Makes a function's definitions. Only the units of registers that the function names are followed. */
export class DefinitionList {
  readonly all: Definition[] = [];
  readonly units: readonly number[];
  private readonly named = new Set<PhysicalRegister>();
  private readonly masks = new Map<RegisterMask, [lost: number[], damaged: number[]]>();

  constructor(private readonly fn: MachineFunction) {
    for (const block of fn.blocks)
      for (let instr = block.first; instr; instr = instr.next) if (!instr.isDebug) this.addNames(instr);
    this.units = [...new Set([...this.named].flatMap((reg) => reg.units))].sort(
      (first, second) => first - second,
    );
  }

  add(
    kind: Definition['kind'],
    block: Block,
    units: readonly number[],
    instr?: Instr,
    operand?: RegisterOperand,
    isConditional = false,
  ): Definition {
    const definition = { id: this.all.length, kind, block, instr, operand, units, isConditional };
    this.all.push(definition);
    return definition;
  }

  /** Adds the definitions of the block's instructions, in the order in which they take effect. */
  addBlock(block: Block): void {
    const hasLandingPad = block.successors.some((successor) => successor.isLandingPad);
    let isPastExit = false;
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.isDebug) continue;
      this.addInstr(instr, isPastExit);
      // A bundle's head repeats its members' results, but cannot say which of them are predicated.
      for (let index = 0; index < instr.bundled.length; index++)
        this.addInstr(instr.bundled[index], isPastExit);
      isPastExit ||= mayLeave(instr, hasLandingPad);
    }
  }

  /** Masks come first, then implicit operands, so that the most exact definition of a unit is the last. */
  private addInstr(member: Instr, isPastExit: boolean): void {
    const { operands, block } = member;
    const instr = member.bundleHead ?? member;
    const isUncertain = isPastExit || member.bundled.length > 0 || this.fn.target.instrs.isPredicated(member);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'register-mask') continue;
      const [lost, damaged] = this.masks.get(operand.value) ?? this.unitsHitBy(operand.value);
      this.add('clobber', block, lost, instr, undefined, isUncertain);
      if (damaged.length > 0) this.add('clobber', block, damaged, instr, undefined, true);
    }
    const { hiddenDefs } = member;
    const hidden =
      hiddenDefs.length > 0
        ? this.units.filter((unit) => hiddenDefs.some(({ units }) => units.includes(unit)))
        : NONE;
    if (hidden.length > 0) this.add('clobber', block, hidden, instr, undefined, true);
    for (let index = operands.length - 1; index >= 0; index--) {
      const operand = operands[index];
      if (operand.kind !== 'register' || !operand.isDef) continue;
      const { reg } = operand;
      if (reg.isVirtual || reg.isNone || reg.isConstant) continue;
      const isConditional = isUncertain || (operand.isImplicit && onlyWidens(reg, member));
      this.add('operand', block, reg.units, instr, operand, isConditional);
    }
  }

  /** A register is damaged if the call keeps all its units but not all its bits, as it may a vector's. */
  private unitsHitBy(mask: RegisterMask): [lost: number[], damaged: number[]] {
    const lost = clobberedUnits(mask, this.fn.target.tables);
    const damaged = [...this.named].filter(
      (reg) => !reg.isConstant && mask.clobbers(reg) && !reg.units.some((unit) => lost.has(unit)),
    );
    const constant = [...this.named].filter((reg) => reg.isConstant).flatMap((reg) => reg.units);
    const hit: [number[], number[]] = [
      this.units.filter((unit) => lost.has(unit) && !constant.includes(unit)),
      [...new Set(damaged.flatMap((reg) => reg.units))],
    ];
    this.masks.set(mask, hit);
    return hit;
  }

  private addNames({ operands, bundled }: Instr): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && !operand.reg.isVirtual) this.named.add(operand.reg);
    }
    for (let index = 0; index < bundled.length; index++) this.addNames(bundled[index]);
  }
}

/** In `$r1 = MOV $r3, implicit-def $r0_r1`, the pair is only declared whole: `$r0` keeps its value. */
function onlyWidens(reg: PhysicalRegister, { operands: [result] }: Instr): boolean {
  if (result.kind !== 'register' || !result.isDef || result.isImplicit || result.reg.isVirtual) return false;
  return result.reg.units.length < reg.units.length && reg.overlaps(result.reg);
}
