import {
  type Block,
  type BranchRules,
  blockOperand,
  type Condition,
  type Exit,
  type Instr,
  immediate,
  type Operand,
} from 'mirpipe';

/** Condition codes come in pairs that differ in the lowest bit. */
export enum Code {
  equal = 4,
  notEqual = 5,
  parity = 10,
  noParity = 11,
  /** Floating-point inequality and equality. No one instruction tests these, so each takes two branches. */
  notEqualOrParity = 16,
  equalAndNoParity = 17,
}

const conditionOf = (code: number): Condition => ({ opcode: 'JCC_1', operands: [immediate(code)] });

export function codeOf({ operands: [code] }: Condition): number {
  return code.kind === 'immediate' ? Number(code.value) : -1;
}

function targetOf({ operands: [target] }: Instr): Block | undefined {
  return target?.kind === 'block' ? target.value : undefined;
}

function analyze(block: Block, fallthrough = block.next): Exit | undefined {
  const terminators = block.terminators;
  const jump = terminators.at(-1)?.opcode.name === 'JMP_1' ? terminators.pop() : undefined;
  const otherwise = jump && targetOf(jump);
  if (jump && !otherwise) return undefined;
  if (terminators.length === 0)
    return otherwise ? { kind: 'jump', target: otherwise } : { kind: 'fallthrough' };

  const isTest = (instr: Instr) => instr.opcode.name === 'JCC_1' && !instr.uses.some((use) => use.isUndef);
  const target = targetOf(terminators[terminators.length - 1]);
  if (!target || terminators.length > 2 || !terminators.every(isTest)) return undefined;
  const code =
    terminators.length === 1
      ? terminators[0].immediateAt(1)
      : combinedCode(terminators, otherwise ?? fallthrough);
  return code === undefined
    ? undefined
    : { kind: 'conditional', condition: conditionOf(code), target, otherwise };
}

function combinedCode([first, second]: Instr[], otherwise: Block | undefined): number | undefined {
  const are = (one: Code, other: Code) => first.immediateAt(1) === one && second.immediateAt(1) === other;
  if (targetOf(first) === targetOf(second)) {
    return are(Code.notEqual, Code.parity) || are(Code.parity, Code.notEqual)
      ? Code.notEqualOrParity
      : undefined;
  }
  const isEquality = are(Code.notEqual, Code.noParity) || are(Code.parity, Code.equal);
  return isEquality && targetOf(first) === otherwise ? Code.equalAndNoParity : undefined;
}

function build(block: Block, exit: Exit): Instr[] {
  const jump = (target: Block) => block.fn.createInstr('JMP_1', [blockOperand(target)]);
  const branch = (target: Block, code: number) =>
    block.fn.createInstr('JCC_1', [blockOperand(target), immediate(code)]);
  if (exit.kind !== 'conditional') return exit.kind === 'jump' ? [jump(exit.target)] : [];

  const { target, otherwise } = exit;
  const code = codeOf(exit.condition);
  const last = otherwise ? [jump(otherwise)] : [];
  if (code === Code.notEqualOrParity)
    return [branch(target, Code.notEqual), branch(target, Code.parity), ...last];
  if (code !== Code.equalAndNoParity) return [branch(target, code), ...last];
  return [branch(otherwise ?? (block.next as Block), Code.notEqual), branch(target, Code.noParity), ...last];
}

/** The table is the address of a jump through memory, or is added to an entry in position-independent code. */
function jumpTable(branch: Instr): number | undefined {
  const definitionOf = (operand: Operand) =>
    (operand.kind === 'register' && operand.reg.isVirtual && operand.reg.definition) || [];
  let holders = /^JMP(32|64)m$/.test(branch.opcode.name) ? [branch] : [];
  if (/^JMP(32|64)r$/.test(branch.opcode.name)) {
    holders = branch.operands
      .flatMap(definitionOf)
      .flatMap((sum) => (/^ADD(32|64)rr$/.test(sum.opcode.name) ? sum.uses.flatMap(definitionOf) : []))
      .filter((address) => /^LEA(32|64)r$/.test(address.opcode.name));
  }
  return holders.flatMap((instr) => instr.operands).find((operand) => operand.kind === 'jump-table')?.value;
}

export const branches: Partial<BranchRules> = {
  analyze,
  build,
  invert: (condition) => conditionOf(codeOf(condition) ^ 1),
  jumpTable,
};
