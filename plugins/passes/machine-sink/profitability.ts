import {
  type Block,
  cycles,
  type Instr,
  postDominators,
  pressure,
  type RegisterClass,
  type VirtualRegister,
} from 'mirpipe';
import { getOrCreate } from '../../support';

/** LLVM's verdict on a legal move, with its reason. */
export interface Judgement {
  readonly isGood: boolean;
  readonly reason: string;
}

const SKIPS_PATHS = { isGood: true, reason: 'some paths do not need it' };
const LEAVES_CYCLE = { isGood: true, reason: 'it leaves a cycle' };
const USED_LATER = { isGood: true, reason: 'its uses are further down' };
const SHORTENS_RANGE = { isGood: true, reason: 'it shortens a live range in a cycle' };
const ALWAYS_RUNS = { isGood: false, reason: 'it would run just as often there' };
const RAISES_PRESSURE = {
  isGood: false,
  reason: 'its operands would raise register pressure past the limit',
};
const KEEPS_NULL_TEST = { isGood: false, reason: 'it can replace the null test above it' };
const TARGET_OBJECTS = { isGood: false, reason: 'the target keeps it next to its operands' };

/** Judges the moves out of one block. Like LLVM, it measures each destination's pressure once for them all. */
export class Profitability {
  private peaks: Map<Block, readonly number[]> | undefined = undefined;

  get hasMeasuredPressure(): boolean {
    return this.peaks !== undefined;
  }

  judge(instr: Instr, result: VirtualRegister, to: Block): Judgement {
    if (instr.fn.target.sinking.prefersToStay(instr)) return TARGET_OBJECTS;
    if (couldReplaceNullTest(instr)) return KEEPS_NULL_TEST;
    return this.judgeMove(instr, result, to);
  }

  wouldSaturate(block: Block, regClass: RegisterClass, count = 1): boolean {
    const measure = block.fn.get(pressure);
    this.peaks ??= new Map();
    return measure.wouldSaturate(
      getOrCreate(this.peaks, block, () => measure.peak(block)),
      regClass,
      count,
    );
  }

  private judgeMove(instr: Instr, result: VirtualRegister, to: Block): Judgement {
    const { fn, block: from } = instr;
    if (!fn.get(postDominators).dominates(to, from)) return SKIPS_PATHS;
    const forest = fn.get(cycles);
    if (forest.depthOf(from) > forest.depthOf(to)) return LEAVES_CYCLE;
    if (!isUsedIn(result, to)) return USED_LATER;

    // It is used in `to`, so it can go no further. Outside a cycle that gains nothing.
    const cycle = forest.innermost(from);
    if (!cycle) return ALWAYS_RUNS;
    for (const { reg: input } of instr.uses) {
      const definition = input.isVirtual ? input.definition : undefined;
      // Values from outside the cycle, or from its header's PHIs, are live all through it anyway.
      if (!input.isVirtual || !definition || forest.innermost(definition.block) !== cycle) continue;
      if (definition.isPhi && cycle.isReducible && definition.block === cycle.header) continue;
      if (input.regClass && this.wouldSaturate(to, input.regClass)) return RAISES_PRESSURE;
    }
    return SHORTENS_RANGE;
  }
}

function isUsedIn(reg: VirtualRegister, block: Block): boolean {
  for (let use = reg.firstUse; use; use = use.nextInChain)
    if (use.instr.block === block && !use.instr.isPhi) return true;
  return false;
}

/** Front ends mark null tests that a faulting load may replace; the load must then stay near the test. */
function couldReplaceNullTest(instr: Instr): boolean {
  const { predecessors, fn } = instr.block;
  if (!instr.mayLoad || predecessors.length !== 1 || !fn.ir?.module.mentions('!make.implicit')) return false;
  const [tester] = predecessors;
  const branch = fn.ir.body.blocks.get(tester.irBlock ?? '')?.at(-1);
  return branch?.includes('!make.implicit') === true && fn.target.sinking.canReplaceNullTest(instr, tester);
}
