import { type Instr, type PhysicalRegister, useOf, valueOperand } from 'mirpipe';

const EXPRESSION = /^!DIExpression\((.*)\)$/s;
const FRAGMENT = 'DW_OP_LLVM_fragment';
const STACK_VALUE = 'DW_OP_stack_value';

export interface Address {
  readonly base: PhysicalRegister;
  readonly offset: number;
}

/** Describes a variable by a register and an offset in place of the stack object that is operand `index`. */
export function rebaseDebugValue(
  instr: Instr,
  index: number,
  address: Address | undefined,
  size: number,
): void {
  const { noRegister } = instr.fn.target.tables;
  const isList = instr.opcode.name === 'DBG_VALUE_LIST';
  const expressionIndex = isList ? 1 : 3;
  const expression = instr.operands[expressionIndex];
  const text = expression?.kind === 'metadata' ? EXPRESSION.exec(expression.value)?.[1] : undefined;
  const isKnown = address !== undefined && text !== undefined;
  instr.setOperand(index, useOf(isKnown ? address.base : noRegister));
  if (!isKnown) return;

  const { offset } = address;
  const shift =
    offset > 0 ? ['DW_OP_plus_uconst', offset] : offset < 0 ? ['DW_OP_constu', -offset, 'DW_OP_minus'] : [];
  let steps: (string | number)[] = text.split(/\s*,\s*/).filter(Boolean);
  if (isList) {
    steps = steps.flatMap((step, at, all) =>
      all[at - 1] === 'DW_OP_LLVM_arg' && Number(step) === index - 2 ? [step, ...shift] : [step],
    );
  } else {
    const isIndirect = instr.operands[1].kind === 'immediate';
    if (isIndirect && steps.includes(STACK_VALUE)) {
      // A computed value cannot also be a memory location, so the load becomes part of the computation.
      steps.unshift('DW_OP_deref_size', size);
      instr.setOperand(1, useOf(noRegister));
    } else if (!isIndirect && shift.length > 0 && (steps[0] ?? FRAGMENT) === FRAGMENT) {
      // The variable is the address itself, which arithmetic would otherwise turn into its location.
      steps.unshift(STACK_VALUE);
    }
    steps = [...shift, ...steps];
  }
  instr.setOperand(expressionIndex, valueOperand('metadata', `!DIExpression(${steps.join(', ')})`));
}
