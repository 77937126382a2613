// A fingerprint is of a function's code alone. It leaves out what `-g` adds, and whatever is numbered
// across the module, so that an edit to one function leaves the others' as they were.

import type { IrRoutine } from '../ir/code/routine';
import type { EmbeddedFunction } from '../ir/function';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { Operand } from '../machine/operand';
import { isCode } from '../pipeline/features';
import type { AnyFunction } from '../pipeline/hooks';
import { getOrCreate } from '../support/collections';
import { digest } from '../support/digest';

/** Gives each thing the next number when it is first met. */
type Numbering = (thing: unknown) => number;

export function fingerprintOf(fn: AnyFunction): string {
  const numbers = new Map<unknown, number>();
  const numberOf: Numbering = (thing) => getOrCreate(numbers, thing, () => numbers.size);
  return digest(fn.isIr ? describeIr(fn, numberOf) : describeMir(fn, numberOf));
}

/** LLVM's own passes are known by the function's IR, as LLVM takes it up. */
export function fingerprintForLlvm({ module, name }: EmbeddedFunction): string {
  return module.answer({ kind: 'hash', name }) ?? '';
}

function describeMir(fn: MachineFunction, numberOf: Numbering): string {
  // Stored fingerprints were made from these spellings.
  const constants = fn.constants.map(
    ({ value }) => `value:           ${/[^\w ^.,-]/.test(value) ? `'${value}'` : value}`,
  );
  const sized = fn.frame.objects.filter(({ isFixed, type }) => !isFixed && type !== 'variable-sized');
  const objectSizes = new Set(sized.map(({ size }) => `size: ${size}`));
  let text = withoutNumbering([...constants, ...objectSizes].join());
  const add = ({ opcode, operands }: Instr) => {
    text += `\n${opcode.name}`;
    for (const operand of operands) text += ` ${describeOperand(operand, numberOf)}`;
  };
  for (const block of fn.blocks) {
    text += `\n${numberOf(block)}: ${block.successors.map(numberOf)}`;
    for (let instr = block.first; instr; instr = instr.next) {
      if (!isCode(instr)) continue;
      add(instr);
      for (const member of instr.bundled) if (isCode(member)) add(member);
    }
  }
  return text;
}

function describeOperand(operand: Operand, numberOf: Numbering): string {
  switch (operand.kind) {
    case 'register':
      return `${operand.reg.isVirtual ? numberOf(operand.reg) : operand.reg}.${operand.subReg?.name ?? ''}`;
    case 'block':
      return `bb${numberOf(operand.value)}`;
    case 'sub-register':
      return operand.value.name;
    case 'global':
      return `${withoutNumbering(operand.value)}+${operand.offset}`;
    case 'metadata':
    case 'mc-symbol':
    case 'block-address':
      return operand.kind;
    default:
      return `${operand.value}+${operand.offset}`;
  }
}

function describeIr(fn: IrRoutine, numberOf: Numbering): string {
  const describe = (value: string) => (value[0] === '%' ? numberOf(value) : value[0] === '!' ? '!' : value);
  let text = '';
  for (const block of fn.blocks) {
    text += `\n${numberOf(block.name)}:`;
    for (const { isDebug, name, opcode, type, operands } of block.instrs) {
      if (isDebug) continue;
      text += `\n${name && numberOf(name)} ${opcode} ${type}`;
      // A comparison's predicate stands before its first operand.
      if (opcode.endsWith('cmp')) text += operands[0].before.trim();
      for (const operand of operands) text += `, ${operand.type} ${describe(operand.value)}`;
    }
  }
  return withoutNumbering(text);
}

/** Strings and types are told from their namesakes by a count, as in `@.str.12`. */
function withoutNumbering(text: string): string {
  return text.replace(/([@%]"?[-\w$.:]*?)(?:\.\d+)+\b/g, '$1');
}
