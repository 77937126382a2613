import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { Operand, RegisterOperand } from '../machine/operand';
import { Trait } from '../machine/target/opcode';

export const MOVES = /^(COPY|PHI|KILL|IMPLICIT_DEF|CFI_INSTRUCTION|LIFETIME_START|LIFETIME_END)$/;

/** What kinds of instruction a function has. */
export class Inventory {
  readonly forkCount: number;
  /** How many instructions only put a constant in a register. */
  readonly constantCount: number;
  readonly objectCount: number;
  private readonly counts = new Map<string, number>();
  private readonly entries = new Map<Instr, Spelling>();

  constructor(fn: MachineFunction) {
    const all = fn.instrs.filter((instr) => !instr.isDebug);
    for (const instr of all) {
      const isJump = instr.isBranch && instr.has(Trait.barrier) && !instr.has(Trait.indirectBranch);
      if (isJump || MOVES.test(instr.opcode.name)) continue;
      const spelling = spell(instr);
      this.entries.set(instr, spelling);
      for (const key of Object.values(spelling)) this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    }
    const isConstantUse = ({ reg, isUndef }: RegisterOperand) =>
      isUndef || (!reg.isVirtual && reg.isConstant);
    this.constantCount = all.filter(
      (instr) => instr.opcode.defCount === 1 && instr.uses.every(isConstantUse),
    ).length;
    this.forkCount = [...this.entries.keys()].filter((instr) => instr.isBranch).length;
    const operands = all.flatMap((instr) => instr.operands);
    this.objectCount = new Set(
      operands.flatMap((each) => (each.kind === 'stack-object' ? each.value : [])),
    ).size;
  }

  /** Those of a kind that the other has fewer of, unless it has one just like them. */
  missingFrom(other: Inventory, kind: keyof Spelling): Set<Instr> {
    const missing = new Set<Instr>();
    for (const [instr, spelling] of this.entries) {
      const [own, others] = [this, other].map(({ counts }) => counts.get(spelling[kind]) ?? 0);
      if (others < own && !other.counts.has(spelling.withRegisters)) missing.add(instr);
    }
    return missing;
  }
}

/** An instruction in more and more detail. */
interface Spelling {
  readonly operation: string;
  readonly withConstants: string;
  readonly withRegisters: string;
}

export function spell(instr: Instr): Spelling {
  const { branches } = instr.fn.target;
  // A branch and its opposite are spelt alike.
  const exit = instr.isBranch && !instr.previous?.isBranch ? branches.analyze(instr.block) : undefined;
  const forms =
    exit?.kind === 'conditional'
      ? [exit.condition, branches.invert(exit.condition) ?? exit.condition]
      : [{ opcode: instr.opcode.name, operands: instr.operands }];
  const [[name, constants]] = forms
    .map(({ opcode, operands }) => [opcode, `${operands.flatMap(constantIn)}`])
    .sort();
  // With a zero for an input, `MADD` is another operation.
  const zeros = instr.isBranch
    ? ''
    : instr.uses
        .map(({ reg }) => Number(!reg.isVirtual && reg.isConstant))
        .join('')
        .replace(/0+$/, '');
  const operation = `${name} ${zeros}`;
  // Every branch on the flags reads the same register.
  const inputs = `${instr.uses.map(({ reg }) => reg)} ${instr.isBranch ? instr.block : ''}`;
  const withConstants = `${operation} with ${constants}`;
  return {
    operation,
    withConstants,
    withRegisters: `${withConstants} on ${inputs}`,
  };
}

function constantIn(operand: Operand): string | [] {
  if (operand.kind === 'register' || operand.kind === 'block') return [];
  // llc numbers these afresh.
  return operand.kind.endsWith('stack-object') ? operand.kind : `${operand.value}+${operand.offset}`;
}
