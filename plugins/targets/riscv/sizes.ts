import type { Assignment, BranchForm, Condition, Instr, MachineFunction, SizeRules } from 'mirpipe';
import { physicalOf, Trait } from 'mirpipe/codegen';
import { ANY_DISTANCE, LOOP_PASSES } from 'mirpipe/target';

const [ZERO, STACK] = [0, 2];

/** Whether an instruction has a 16-bit form, given its registers' numbers and its immediate. Absent ones are NaN. */
type Test = (first: number, second: number, third: number, constant: number) => boolean;

/** Most 16-bit forms have three bits for a register. */
const isPopular = (number: number) => number >= 8 && number < 16;
const isSmall = (constant: number) => constant >= -32 && constant < 32;
const isScaled = (constant: number, scale: number, count: number) =>
  constant >= 0 && constant < scale * count && constant % scale === 0;

const access =
  (bytes: number): Test =>
  (value, base, _, offset) =>
    base === STACK
      ? isScaled(offset, bytes, 64)
      : isPopular(value) && isPopular(base) && isScaled(offset, bytes, 32);
const inPlace: Test = (result, left, right) => result === left && isPopular(left) && isPopular(right);
const commuting: Test = (result, left, right, constant) =>
  inPlace(result, left, right, constant) || inPlace(result, right, left, constant);
const unary: Test = (result, source) => result === source && isPopular(source);

const addImmediate: Test = (result, source, _, constant) => {
  if (constant === 0 || ((source === ZERO || source === result) && isSmall(constant))) return true;
  if (source !== STACK) return false;
  return result === STACK
    ? isScaled(constant + 512, 16, 64)
    : isPopular(result) && isScaled(constant, 4, 256);
};

const each = <const Value>(opcodes: string, value: Value) =>
  Object.fromEntries(opcodes.split(' ').map((name) => [name, value]));

const COMPRESSIBLE = new Map<string, Test>(
  Object.entries({
    ADDI: addImmediate,
    ADDIW: (result, source, _, constant) => (source === ZERO || source === result) && isSmall(constant),
    ADD: (result, left, right) => result === left || result === right || left === ZERO || right === ZERO,
    ANDI: (result, source, _, constant) => result === source && isPopular(source) && isSmall(constant),
    LUI: (result, _, __, constant) => result !== STACK && (constant < 32 || constant >= 2 ** 20 - 32),
    SLLI: (result, source) => result === source,
    SRLI: unary,
    SRAI: unary,
    SUB: inPlace,
    SUBW: inPlace,
    ...each('AND OR XOR ADDW', commuting),
    ...each('LW SW', access(4)),
    ...each('LD SD', access(8)),
    BEQ: (left, right) => isPopular(left) && right === ZERO,
    BNE: (left, right) => isPopular(left) && right === ZERO,
    ...each('PseudoRET PseudoBR PseudoBRIND PseudoCALLIndirect PseudoTAILIndirect', () => true),
  } satisfies Record<string, Test>),
);

const narrowAccess =
  (bytes: number): Test =>
  (value, base, _, offset) =>
    isPopular(value) && isPopular(base) && isScaled(offset, bytes, 4 / bytes);
const unaryWith =
  (wanted: number): Test =>
  (result, source, third, constant) =>
    constant === wanted && unary(result, source, third, constant);

/** The forms that other extensions add, by the feature that each needs. */
const EXTENSIONS = new Map<string, readonly [feature: string, Test]>(
  Object.entries({
    ...each('LBU SB', ['zcb', narrowAccess(1)]),
    ...each('LH LHU SH', ['zcb', narrowAccess(2)]),
    ...each('SEXT_B SEXT_H ZEXT_H_RV32 ZEXT_H_RV64', ['zcb', unary]),
    ANDI: ['zcb', unaryWith(255)],
    XORI: ['zcb', unaryWith(-1)],
    MUL: ['zcb', commuting],
    ...each('FLW FSW', ['zcf', access(4)]),
    ...each('FLD FSD', ['zcd', access(8)]),
  } satisfies Record<string, readonly [string, Test]>),
);

const compresses = ({ target: { subtarget } }: MachineFunction) => subtarget.has('zca');

/** `c` stands for the floating-point forms too. */
function hasFeature({ target: { subtarget } }: MachineFunction, feature: string): boolean {
  const isImplied = feature === 'zcd' || (feature === 'zcf' && !subtarget.has('64bit'));
  return subtarget.has(feature) || (isImplied && subtarget.has('c'));
}

function numberAt({ operands }: Pick<Condition, 'operands'>, index: number, registerOf: Assignment): number {
  const operand = operands[index];
  return operand?.kind === 'register' ? registerOf(operand).encoding : Number.NaN;
}

function bytesOf(instr: Instr, registerOf: Assignment): number {
  const { opcode, fn } = instr;
  if (instr.isCopy) {
    const [to, from] = [registerOf(instr.registerAt(0)), registerOf(instr.registerAt(1))];
    return to === from ? 0 : compresses(fn) && to.name.startsWith('x') ? 2 : 4;
  }
  if (instr.has(Trait.meta)) return 0;
  const passes = (test: Test | undefined) =>
    test?.(
      numberAt(instr, 0, registerOf),
      numberAt(instr, 1, registerOf),
      numberAt(instr, 2, registerOf),
      instr.immediateAt(opcode.operands.length - 1) ?? Number.NaN,
    );
  const extension = EXTENSIONS.get(opcode.name);
  const isShort =
    compresses(fn) &&
    (passes(COMPRESSIBLE.get(opcode.name)) ||
      (extension && hasFeature(fn, extension[0]) && passes(extension[1])));
  return isShort ? 2 : opcode.size || 4;
}

const within = (bytes: number, limit: number): BranchForm => ({ bytes, reach: [-limit, limit - 2] });
const JUMP = [within(2, 2048), { bytes: 4, reach: ANY_DISTANCE }];
/** Beyond its reach, a branch is turned round to skip a jump. */
const BRANCH = [within(2, 256), within(4, 4096), { bytes: 8, reach: ANY_DISTANCE }];

function branchForms(fn: MachineFunction, condition: Condition | undefined): BranchForm[] {
  if (!condition) return compresses(fn) ? JUMP : JUMP.slice(1);
  const [left, right] = [0, 1].map((index) => numberAt(condition, index, physicalOf));
  const isShort = compresses(fn) && COMPRESSIBLE.get(condition.opcode)?.(left, right, Number.NaN, Number.NaN);
  return isShort ? BRANCH : BRANCH.slice(1);
}

export const sizes: Partial<SizeRules> = {
  areKnown: true,
  banks: ['gpr', 'fpr64'],
  dependsOnRegisters: ({ opcode: { name }, fn }) =>
    compresses(fn) && (COMPRESSIBLE.has(name) || EXTENSIONS.has(name)),
  // Schedulers keep more values live than there are registers with short encodings.
  enlargingPasses: [...LOOP_PASSES, 'machine-scheduler', 'postmisched', 'block-placement'],
  bytesOf,
  branchForms,
};
