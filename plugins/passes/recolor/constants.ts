import {
  type Block,
  dominators,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type Operand,
  onlyComputes,
} from 'mirpipe';
import {
  bytesOf,
  depthFirst,
  isPinned,
  isStableUse,
  operationOf,
  physicalOf,
  Trait,
  whyNeverMerged,
} from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { RecolorContext } from './definition';
import type { Graph, Value } from './graph';

/** The most instructions that a constant is kept alive across, and that are walked to learn what else is live. */
const LONGEST_RANGE = 300;
/** How many earlier instructions that make a constant are considered. */
const RECENT_MAKERS = 4;

/** An instruction that makes a constant, and the values that get theirs from it. */
interface Maker {
  readonly instr: Instr;
  readonly values: Value[];
}

/** Where a constant would be live. */
interface Range {
  readonly liveInto: Set<Block>;
  /** What the code there writes. */
  readonly written: LiveUnits;
  readonly calls: Instr[];
}

/**
 * Erases an instruction that makes a constant or an address again, if a register can keep it from an
 * earlier one. llc repeats them to save registers, before it knows how many are free.
 */
export class ConstantKeeper {
  /** The registers that now hold something else than they did. */
  readonly changed: LiveUnits;
  private readonly made = new Map<Instr, Value>();

  constructor(
    private readonly fn: MachineFunction,
    graph: Graph,
    private readonly context: RecolorContext,
  ) {
    this.changed = new LiveUnits(fn);
    for (const value of graph.values) {
      const maker = makerOf(value);
      if (maker) this.made.set(maker, value);
    }
  }

  /** Returns whether it erased anything. The graph is then out of date. */
  run(): boolean {
    const { fn } = this;
    const { version } = fn;
    if (this.made.size < 2) return false;
    const makers = new Map<string, Maker[]>();
    for (const block of fn.get(depthFirst).postorder.toReversed()) {
      for (const instr of block.instrs) {
        const value = this.made.get(instr);
        if (!value) continue;
        const earlier = getOrCreate(makers, operationOf(instr, isPinned), () => []);
        const maker = earlier
          .slice(-RECENT_MAKERS)
          .findLast((other) => fn.get(dominators).dominates(other.instr.block, block));
        if (!maker || !this.reuse(maker, instr, value)) earlier.push({ instr, values: [value] });
      }
    }
    return fn.version !== version;
  }

  private reuse(maker: Maker, instr: Instr, value: Value): boolean {
    const { context } = this;
    const values = [...maker.values, value];
    const range = values[0].bank === value.bank ? this.rangeOf(maker.instr, values, instr) : undefined;
    const color = range ? this.colorFor(maker.instr, values, range) : -1;
    if (!range || color < 0) return false;
    const isApproved = context.decide(
      'reuse',
      context.options.reuseConstants,
      {
        instr,
        earlier: maker.instr,
      },
      () => ({
        applied: 'Reused',
        refused: 'NotReused',
        message: `${value.bank.registers[color]} can keep it from ${maker.instr.block}`,
        instr,
      }),
    );
    if (!isApproved) return false;
    context.count('NumReused');
    context.count('NumBytesSaved', bytesOf(instr));
    // The value may move again, and by then its erased operands cannot be asked.
    value.bank.colorsWhere((_, other) => value.admits(other));
    instr.erase();
    maker.values.push(value);
    const whole = value.bank.registers[color];
    for (const moved of values) {
      this.changed.add(value.bank.registers[moved.color]);
      moved.web.move(value.bank.registers[moved.color], whole);
      moved.color = moved.original = color;
    }
    this.changed.add(whole);
    for (const block of range.liveInto)
      block.setLiveIns([...block.liveIns, { reg: whole, laneMask: undefined }]);
    return true;
  }

  /** Walks up from every use to the maker. Undefined if that is too far, or leads through an unusual edge. */
  private rangeOf(maker: Instr, values: readonly Value[], erased: Instr): Range | undefined {
    const range: Range = { liveInto: new Set(), written: new LiveUnits(this.fn), calls: [] };
    const passed = new Set<Instr>();
    const pending: [Block, Instr | undefined][] = [];
    for (const { instr, isUse } of values.flatMap(({ web }) => web.operands)) {
      if (!isUse) continue;
      pending.push([instr.block, instr.previous]);
      for (const def of instr.defs) if (def.isEarlyClobber) range.written.add(physicalOf(def));
    }
    for (const [block, last] of pending) {
      let instr = last;
      for (; instr && instr !== maker && !passed.has(instr); instr = instr.previous) {
        if (instr.isDebug) continue;
        if (passed.add(instr).size + pending.length > LONGEST_RANGE) return undefined;
        if (instr !== erased) range.written.addWrites(instr);
        if (instr.operands.some(({ kind }) => kind === 'register-mask')) range.calls.push(instr);
      }
      if (instr || range.liveInto.has(block)) continue;
      if (block === this.fn.entry || block.isLandingPad || block.isInlineAsmTarget) return undefined;
      range.liveInto.add(block);
      for (const from of block.predecessors) pending.push([from, from.last]);
    }
    return range;
  }

  /** The maker's own color if that will do; -1 if none will. */
  private colorFor(maker: Instr, values: readonly Value[], { written, calls }: Range): number {
    const [{ bank, color: own }] = values;
    const survives = (color: number) =>
      maker.defs.every((def) => {
        const part = bank.registers[own].contains(physicalOf(def))
          ? bank.partsLike(physicalOf(def))[color]
          : undefined;
        return !part || !calls.some((call) => call.writes(part));
      });
    const isClear = (color: number) =>
      !written.overlaps(bank.registers[color]) &&
      values.every((value) => value.admits(color)) &&
      survives(color);
    if (isClear(own)) return own;
    const live = liveAfter(maker);
    return bank.registers.findIndex((whole, color) => live && isClear(color) && !live.overlaps(whole));
  }
}

/** The value's only definition, if that makes a constant. */
function makerOf({ web: { operands } }: Value): Instr | undefined {
  const instr = operands.find((operand) => operand.isDef)?.instr;
  // An implicit operand may be a mode, such as the rounding, that a call can change.
  const isFixed = (operand: Operand) =>
    operand.kind !== 'register' ||
    (operand.isDef
      ? operand.isDead || operands.includes(operand)
      : !operand.isImplicit && isStableUse(operand));
  const makesConstant =
    instr?.operands.every(isFixed) &&
    operands.every((operand) => operand.isUse || operand.instr === instr) &&
    onlyComputes(instr) &&
    (!instr.mayLoad || loadsFromPool(instr)) &&
    !instr.has(Trait.meta) &&
    !whyNeverMerged(instr);
  return makesConstant ? instr : undefined;
}

function loadsFromPool({ memoryOperands }: Instr): boolean {
  return memoryOperands.length === 1 && memoryOperands[0].addressKind === 'constant-pool';
}

/** Undefined if the end of the block is too far off. */
function liveAfter(instr: Instr): LiveUnits | undefined {
  const live = new LiveUnits(instr.fn).addLiveOuts(instr.block);
  for (let other = instr.block.last as Instr, count = 0; other !== instr; other = other.previous as Instr) {
    if (!other.isDebug && ++count > 8 * LONGEST_RANGE) return undefined;
    live.stepBackward(other);
  }
  return live;
}
