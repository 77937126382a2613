import {
  defOf,
  type Instr,
  immediate,
  type MachineFunction,
  type Operand,
  useOf,
  valueOperand,
} from 'mirpipe';
import type { CheckingRules, FrameClobbers, Step } from 'mirpipe/target';

const ADDS_OFFSET = /^(ADDI|F?[LS][BHWD]U?)$/;
const LARGEST_IMMEDIATE = 2047;

type Address = Extract<Operand, { kind: 'global' | 'constant-pool' | 'jump-table' | 'block-address' }>;

const isAddress = (operand: Operand | undefined): operand is Address =>
  ['global', 'constant-pool', 'jump-table', 'block-address'].includes(operand?.kind ?? '');
const bare = ({ kind, value }: Address) => valueOperand(kind, value) as Operand;

/** The symbol whose upper bits the base holds, if the offset gives the lower bits of the same. */
function symbolOf({ operands: [, base, low] }: Instr): Address | undefined {
  const upper = base?.kind === 'register' && base.reg.isVirtual ? base.reg.definition : undefined;
  const high = upper?.operands[1];
  if (!upper || !isAddress(high) || !low || low.kind === 'register') return undefined;
  if (upper.opcode.name === 'AUIPC') {
    const isLabel = low.targetFlags === 'riscv-pcrel-lo' && low.offset === 0;
    return isLabel && upper.annotations?.get('pre-instr-symbol') === `${low.value}` ? high : undefined;
  }
  const isSame = low.kind === high.kind && low.value === high.value && low.offset === high.offset;
  return upper.opcode.name === 'LUI' && isSame && low.targetFlags === 'riscv-lo' ? high : undefined;
}

/** However an address is built, it becomes `PseudoLLA` of the bare symbol, and additions. */
function expand(instr: Instr): Step[] | undefined {
  const { opcode, operands, fn } = instr;
  const [first, second, third] = operands;
  const { name } = opcode;
  if (name === 'PseudoMovAddr' && first.kind === 'register' && !first.reg.isVirtual)
    return [
      ['LUI', first, second],
      ['ADDI', first, useOf(first.reg), third],
    ];
  const isWhole =
    isAddress(second) &&
    (name === 'PseudoLLA' ||
      (name === 'PseudoMovAddr' &&
        isAddress(third) &&
        third.value === second.value &&
        third.offset === second.offset));
  const symbol = isWhole ? second : ADDS_OFFSET.test(name) ? symbolOf(instr) : undefined;
  if (!symbol) return undefined;
  if (symbol.targetFlags === 'riscv-got-hi')
    return name === (fn.target.subtarget.architecture === 'riscv64' ? 'LD' : 'LW') && symbol.offset === 0
      ? [['PseudoLGA', first, bare(symbol)]]
      : undefined;
  const offset = Number(symbol.offset);
  const isPlain = [undefined, 'riscv-hi', 'riscv-pcrel-hi'].includes(symbol.targetFlags);
  if (!isPlain || Math.abs(offset) > LARGEST_IMMEDIATE) return undefined;
  const address = fn.createRegister(fn.target.tables.regClass('gpr'));
  return [
    ['PseudoLLA', defOf(address), bare(symbol)],
    [isWhole ? 'ADDI' : name, first, useOf(address), immediate(offset)],
  ];
}

function frameClobbers({ ir, frame, target: { subtarget } }: MachineFunction): FrameClobbers {
  const callsRoutine = subtarget.has('save-restore');
  const size = frame.objects.reduce((sum, object) => sum + object.size, 0);
  // A loop of probes keeps its end in t1 and its step in t2. Up to four pages need no loop.
  const probes = ir?.has('probe-stack') ? ['x6', 'x7'] : [];
  return {
    surely: !ir?.has('stack-probe-size') && size > 6 * 4096 ? probes : [],
    perhaps: [
      ...probes,
      // The routine that saves registers is called through t0, and works in t1.
      ...(callsRoutine ? ['x5', 'x6'] : []),
      ...(subtarget.has('prefer-vsetvli-over-read-vlenb') ? ['vl', 'vtype'] : []),
    ],
    whyFixed:
      callsRoutine && frame.restorePoints.some((block) => !block.successors.every(onlyReturns))
        ? 'the routine that restores registers may return to the caller'
        : undefined,
  };
}

const onlyReturns = ({ instrs }: Instr['block']) =>
  instrs.every((instr) => instr.isDebug || instr.isReturn) && instrs.length > 0;

export const checking: Partial<CheckingRules> = {
  expand,
  spilledRegister(instr) {
    const whole =
      instr.fn.target.subtarget.architecture === 'riscv64' ? /^(F[LS][HWD]|[LS]D)$/ : /^(F[LS][HWD]|[LS]W)$/;
    return whole.test(instr.opcode.name) && instr.immediateAt(2) === 0 ? instr.registerAt(0) : undefined;
  },
  // `lpad` is spelt so.
  isBranchTarget: (instr) => instr.opcode.name === 'AUIPC' && instr.registerAt(0).reg.name === 'x0',
  frameClobbers,
};
