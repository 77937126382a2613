// What an opcode requires of its operands, so that a wrong instruction is refused as it is made.

import { isStackObject, type Operand, RegisterOperand } from './operand';
import { printOperand } from './print/operand';
import { type Opcode, type OperandConstraint, Trait } from './target/opcode';

/** Those of LLVM's `MCOI::OperandType` that all targets share. */
export enum OperandType {
  unknown = 0,
  immediate = 1,
  register = 2,
  memory = 3,
  label = 4,
  /** Six of them. Operands of one instruction that have the same of these have the same type. */
  firstGeneric = 6,
  lastGeneric = 11,
  genericImmediate = 12,
}

export function isGenericType(type: number): boolean {
  return type >= OperandType.firstGeneric && type <= OperandType.lastGeneric;
}

/** Such as `gr64 = SHL64ri gr64(tied-def 0), imm, implicit-def $eflags`. */
export function printSignature({
  name,
  operands,
  defCount,
  traits,
  implicitDefs,
  implicitUses,
}: Opcode): string {
  const words = operands.map((constraint) => {
    const { isEarlyClobber, isPredicate, isOptionalDef, tiedTo } = constraint;
    const role = isPredicate ? '(predicate)' : isOptionalDef ? '(optional def)' : '';
    const tie = tiedTo < 0 ? '' : `(tied-def ${tiedTo})`;
    return `${isEarlyClobber ? 'early-clobber ' : ''}${nameOf(constraint)}${role}${tie}`;
  });
  const rest = [
    ...words.slice(defCount),
    ...(traits & Trait.variadic ? ['...'] : []),
    ...implicitDefs.map((reg) => `implicit-def ${reg}`),
    ...implicitUses.map((reg) => `implicit ${reg}`),
  ];
  return `${defCount > 0 ? `${words.slice(0, defCount).join(', ')} = ` : ''}${name} ${rest.join(', ')}`.trim();
}

function nameOf({ regClass, type }: OperandConstraint): string {
  if (regClass) return regClass.name;
  if (isGenericType(type)) return `type${type - OperandType.firstGeneric}`;
  if (type === OperandType.label) return 'label';
  return type === OperandType.unknown ? 'any' : type === OperandType.register ? 'register' : 'imm';
}

/** A plugin's types are not checked before it runs. */
export function requireOperands(operands: readonly Operand[]): void {
  for (const operand of operands) {
    const isOperand =
      operand instanceof RegisterOperand
        ? operand.reg?.isVirtual !== undefined
        : operand?.value !== undefined;
    if (!isOperand)
      throw new Error(`expected an operand, such as useOf(reg) or immediate(1), but got '${operand}'`);
    if (operand.kind === 'immediate' && !fitsImmediate(operand.value))
      throw new Error(`an immediate must be an integer of at most 64 bits, but got ${operand.value}`);
  }
}

function fitsImmediate(value: number | bigint): boolean {
  return (typeof value === 'bigint' || Number.isInteger(value)) && value >= -(2 ** 63) && value < 2 ** 64;
}

/** Why the opcode cannot have these operands, with what it takes. A virtual register fits if its class can be narrowed. */
export function findMismatch(opcode: Opcode, operands: readonly Operand[]): string | undefined {
  // Its result is optional, so its operands have no fixed places.
  if (opcode.name === 'PATCHPOINT') return undefined;
  const problem = findWrongCount(opcode, operands) ?? findWrongOperand(opcode, operands);
  return problem && `${problem}; expected '${printSignature(opcode)}'`;
}

export function findWrongCount({ name, traits, operands: { length } }: Opcode, operands: readonly Operand[]) {
  let count = 0;
  for (const operand of operands)
    if (operand.kind === 'register' ? !operand.isImplicit : !isExtra(operand)) count++;
  return count < length || (count > length && !(traits & Trait.variadic))
    ? `${name} takes ${traits & Trait.variadic ? 'at least ' : ''}${length} operands, results included, but has ${count}`
    : undefined;
}

function isExtra({ kind }: Operand): boolean {
  return kind === 'register-mask' || kind === 'live-out';
}

function findWrongOperand(opcode: Opcode, operands: readonly Operand[]): string | undefined {
  for (let index = 0; index < opcode.operands.length; index++) {
    const wanted = findUnmet(opcode, index, operands[index]);
    if (wanted)
      return `operand ${index} of ${opcode.name} must be ${wanted}, but is '${describe(operands[index])}'`;
  }
  return undefined;
}

function findUnmet(opcode: Opcode, index: number, operand: Operand): string | undefined {
  const { regClass, type, isOptionalDef } = opcode.operands[index];
  const isResult = index < opcode.defCount && !isOptionalDef;
  if (operand.kind !== 'register') {
    if (isResult) return 'a result';
    const isAddress = isStackObject(operand) || operand.kind === 'constant-pool';
    const isCopied = (opcode.traits & Trait.copy) !== 0;
    const needsRegister =
      isCopied ||
      isGenericType(type) ||
      (!isAddress && (type === OperandType.register || (type === OperandType.memory && regClass)));
    return needsRegister ? `a register${regClass ? ` of class ${regClass}` : ''}` : undefined;
  }
  const { reg, subReg } = operand;
  if (operand.isImplicit) return 'explicit';
  // A list of registers, as ARM's `pop` has, starts at the last operand.
  const isList = opcode.traits & Trait.variadic && index === opcode.operands.length - 1 && !isResult;
  if (operand.isDef !== isResult && !isOptionalDef && !isList) return isResult ? 'a result' : 'a use';
  if (!reg.isVirtual && reg.isNone) return undefined;
  if (!mayBeRegister(opcode.operands[index]))
    return type === OperandType.label ? 'a block or a symbol' : 'an immediate';
  if (!regClass) return undefined;
  const fits = reg.isVirtual
    ? !reg.regClass || subReg !== undefined || reg.regClass.intersect(regClass) !== undefined
    : regClass.contains(reg);
  return fits ? undefined : `in class ${regClass}`;
}

export function mayBeRegister({ regClass, type, isPredicate }: OperandConstraint): boolean {
  return (
    regClass !== undefined ||
    type === OperandType.unknown ||
    type === OperandType.register ||
    isGenericType(type) ||
    isPredicate
  );
}

function describe(operand: Operand): string {
  if (operand.kind !== 'register') return printOperand(operand);
  const { reg } = operand;
  return reg.isVirtual && reg.regClass ? `${reg}:${reg.regClass}` : `${reg}`;
}
