import {
  type Block,
  type Instr,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterOperand,
} from 'mirpipe';
import {
  fitsOperand,
  hasImplicitOperands,
  isIndependent,
  isRenamable,
  matchingPart,
  physicalOf,
  reassign,
  redirectDebugOperand,
} from 'mirpipe/codegen';
import { asPlainCopy, type PlainCopy } from './copies';
import { approves, type CopyContext } from './definition';

/** A copy below the instruction being looked at, with nothing in between that uses its destination. */
interface Candidate extends PlainCopy {
  /** The operands in between that read its source. */
  readonly uses: RegisterOperand[];
  /** The debug operands in between that name part of either register. */
  readonly debugUses: RegisterOperand[];
}

/**
 * Walks up a block. Where a copy is the last use of its source, the instruction that computes the
 * source can write to the destination, and the copy can go:
 *
 *     $a = LOAD ...             $b = LOAD ...
 *     STORE $a           =>     STORE $b
 *     $b = COPY killed $a
 */
export class BackwardPropagation {
  /** No two share a unit, and there are seldom more than a few. */
  private candidates: Candidate[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: CopyContext,
  ) {}

  run(block: Block): void {
    const { useTargetMoves } = this.context.options;
    for (let instr = block.last; instr; instr = instr.previous) {
      const candidate = instr.isCopy || useTargetMoves ? this.asCandidate(instr) : undefined;
      if (candidate) {
        this.dropOverlapping(candidate.from);
        this.dropOverlapping(candidate.to);
        this.candidates.push(candidate);
      } else if (this.candidates.length > 0) {
        if (instr.isDebug) this.noteDebugUses(instr);
        else this.visit(instr);
      }
    }
    this.candidates.length = 0;
  }

  private asCandidate(instr: Instr): Candidate | undefined {
    const copy = asPlainCopy(instr, this.context);
    if (!copy?.source.isKill || !isRenamable(copy.source) || hasImplicitOperands(instr)) return undefined;
    const physical = this.fn.get(physicalRegisters);
    if (physical.isReserved(copy.to) || physical.isReserved(copy.from)) return undefined;
    const { destination, source, to, from } = copy;
    return { instr, destination, source, to, from, uses: [], debugUses: [] };
  }

  private visit(instr: Instr): void {
    const isBundle = instr.bundled.length > 0;
    const defs = isBundle ? [] : instr.defs;
    for (const def of defs) if (def.isEarlyClobber) this.dropOverlapping(physicalOf(def));
    for (const def of defs) {
      const candidate = this.candidates.find(({ from }) => from === def.reg);
      if (candidate) this.propagate(def, candidate);
    }
    for (const { operands } of [instr, ...instr.bundled]) {
      for (const operand of operands) {
        if (operand.kind === 'register-mask') {
          const mask = operand.value;
          this.candidates = this.candidates.filter(
            ({ to, from }) => !mask.clobbers(to) && !mask.clobbers(from),
          );
        } else if (operand.kind === 'register') {
          const candidate = this.candidates.find(({ from }) => from === operand.reg);
          if (candidate && operand.isUse && !isBundle && canBecome(operand, candidate.to))
            candidate.uses.push(operand);
          else if (operand.isDef || operand.readsRegister) this.dropOverlapping(physicalOf(operand));
        }
      }
    }
  }

  private propagate(def: RegisterOperand, candidate: Candidate): void {
    const { context } = this;
    const { instr } = def;
    const { instr: copy, destination, to, from, uses, debugUses } = candidate;
    if (def.isUndef || !canBecome(def, to) || instr.defs.some((other) => physicalOf(other).overlaps(to))) {
      context.remark?.({
        kind: 'refused',
        name: 'CannotPropagateBackward',
        message: `cannot write ${to} in place of ${from}: the operand is fixed, tied or of another class`,
        instr,
      });
      return;
    }
    const action = () => `write ${to} in place of ${from}, and erase '${copy}'`;
    if (!approves(context, 'backward', { instr, operand: def, replacement: to, copy }, instr, action)) return;
    for (const operand of [def, ...uses]) reassign(operand, to, destination.isRenamable);
    for (const operand of debugUses)
      redirectDebugOperand(operand, matchingPart(physicalOf(operand), from, to));
    copy.erase();
    context.count('NumCopyBackwardPropagated');
    context.count('NumDeletes');
  }

  private noteDebugUses(instr: Instr): void {
    for (const operand of instr.registerOperands)
      for (const candidate of this.candidates)
        if (involves(candidate, physicalOf(operand))) candidate.debugUses.push(operand);
  }

  private dropOverlapping(reg: PhysicalRegister): void {
    for (let index = this.candidates.length - 1; index >= 0; index--)
      if (involves(this.candidates[index], reg)) this.candidates.splice(index, 1);
  }
}

function involves({ to, from }: PlainCopy, reg: PhysicalRegister): boolean {
  return to.overlaps(reg) || from.overlaps(reg);
}

function canBecome(operand: RegisterOperand, reg: PhysicalRegister): boolean {
  return isRenamable(operand) && isIndependent(operand) && fitsOperand(reg, operand);
}
