import { MEMORY_FLAG_NAMES, MemoryFlag, type MemoryOperand, prepositionFor } from '../memory-operand';
import { type AnyValueOperand, type Operand, RegisterFlag, type RegisterOperand } from '../operand';

const FLAG_NAMES: [RegisterFlag, string][] = [
  [RegisterFlag.internal, 'internal '],
  [RegisterFlag.dead, 'dead '],
  [RegisterFlag.kill, 'killed '],
  [RegisterFlag.undef, 'undef '],
  [RegisterFlag.earlyClobber, 'early-clobber '],
  [RegisterFlag.renamable, 'renamable '],
  [RegisterFlag.debugUse, 'debug-use '],
];

/** `isResult` is for the definitions left of the `=`. */
export function printOperand(operand: Operand, isResult = false): string {
  if (operand.kind === 'register') return printRegisterOperand(operand, isResult);
  let text = printValue(operand);
  if (operand.irName !== undefined) text += `.${operand.irName}`;
  if (operand.targetFlags !== undefined) text = `target-flags(${operand.targetFlags}) ${text}`;
  text += printOffset(operand.offset);
  return operand.comment === undefined ? text : `${text} ${operand.comment}`;
}

function printRegisterOperand(operand: RegisterOperand, isResult: boolean): string {
  const { reg, flags } = operand;
  let text = '';
  if (operand.isImplicit) text = operand.isDef ? 'implicit-def ' : 'implicit ';
  else if (operand.isDef && !isResult) text = 'def ';
  for (let index = 0; index < FLAG_NAMES.length; index++)
    if (flags & FLAG_NAMES[index][0]) text += FLAG_NAMES[index][1];
  text += reg.toString();
  if (operand.subReg) text += `.${operand.subReg.name}`;
  // As llc does: the class goes on results, and on every operand of a register that is never one.
  const declares =
    reg.isVirtual && (isResult || !reg.firstDef || (operand.isDeclaration && (operand.isDef || !reg.type)));
  if (declares) text += `:${reg.regClass?.name ?? reg.bank}`;
  if (operand.explicitTie >= 0) text += `(tied-def ${operand.explicitTie})`;
  else if (reg.isVirtual && reg.type && (declares || operand.isDef || operand.isDeclaration))
    text += `(${reg.type})`;
  return text;
}

function printValue({ kind, value }: AnyValueOperand): string {
  switch (kind) {
    case 'sub-register':
      return `%subreg.${value.name}`;
    case 'stack-object':
      return `%stack.${value}`;
    case 'fixed-stack-object':
      return `%fixed-stack.${value}`;
    case 'constant-pool':
      return `%const.${value}`;
    case 'jump-table':
      return `%jump-table.${value}`;
    default:
      return value.toString();
  }
}

function printOffset(offset: number | bigint): string {
  if (offset === 0) return '';
  return offset < 0 ? ` - ${-offset}` : ` + ${offset}`;
}

export function printMemoryOperand(access: MemoryOperand): string {
  const words = [];
  for (const [name, flag] of MEMORY_FLAG_NAMES) {
    if (flag === MemoryFlag.load) words.push(...access.targetFlags.map((name) => `"${name}"`));
    if (access.flags & flag) words.push(name);
  }
  if (access.syncScope !== undefined) words.push(`syncscope("${access.syncScope}")`);
  words.push(...access.orderings, access.type === undefined ? 'unknown-size' : `(${access.type})`);
  if (access.address !== undefined)
    words.push(prepositionFor(access.flags), access.address + printOffset(access.offset));
  const { alignment, baseAlignment, metadata, addressSpace } = access;
  const parts = [
    words.join(' '),
    alignment && `align ${alignment}`,
    baseAlignment && `basealign ${baseAlignment}`,
    ...metadata,
    addressSpace && `addrspace ${addressSpace}`,
  ];
  return `(${parts.filter(Boolean).join(', ')})`;
}
