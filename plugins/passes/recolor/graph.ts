import {
  type Block,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterOperand,
  type Web,
  Webs,
} from 'mirpipe';
import { blocksWithFrame, matchingPart, physicalOf, prologueBlocks, shapesFrame } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { Term } from './terms';

/** The registers among which values move. A color is an index into them, and a set of colors is a 32-bit mask. */
export type Bank = readonly PhysicalRegister[];

/** A web that could have another register. */
export class Value {
  color: number;
  /** Those of its bank that are live with it. */
  neighbours: Value[] = [];
  /** The instructions whose size depends on it. */
  readonly terms: Term[] = [];
  /** Tells whether the search has visited it in this trial. */
  stamp = 0;

  constructor(
    readonly web: Web,
    readonly bank: Bank,
    readonly original: number,
    /** The colors that it may have, whatever other values do. */
    readonly allowed: number,
  ) {
    this.color = original;
  }
}

/** The interference graph of a function whose frame is laid out. */
export class Graph {
  readonly values: Value[] = [];
  readonly webs: Webs;
  private readonly banks: Bank[];
  private readonly calleeSaved: LiveUnits;
  private readonly framed: Set<Block>;
  /** For each bank, the colors that overlap a unit. */
  private readonly colorsByUnit: Map<number, number>[];

  /** Needs live-ins that are exact. */
  constructor(private readonly fn: MachineFunction) {
    this.webs = new Webs(fn, isPlainCopy);
    this.calleeSaved = new LiveUnits(fn).addCalleeSaved();
    this.framed = new Set([...blocksWithFrame(fn), ...prologueBlocks(fn)]);
    this.banks = this.findBanks();
    this.colorsByUnit = this.banks.map(
      (bank) => new Map(bank.flatMap((reg, color) => reg.units.map((unit) => [unit, 1 << color]))),
    );
    const homes = new Map(this.webs.all.map((web) => [web, this.homeOf(web)]));
    const values = new Map<Web, Value>();
    for (const [web, home] of homes) {
      if (!home) continue;
      let allowed = this.suitableColors(web, this.banks[home.bank], home.color);
      for (const { root } of web.neighbours)
        if (root !== web && !homes.get(root))
          for (const unit of root.units) allowed &= ~(this.colorsByUnit[home.bank].get(unit) ?? 0);
      values.set(web, new Value(web, this.banks[home.bank], home.color, allowed | (1 << home.color)));
    }
    for (const [web, value] of values) {
      const others = new Set(web.neighbours.map(({ root }) => values.get(root)));
      value.neighbours = [...others].filter(
        (other): other is Value => other !== value && other?.bank === value.bank,
      );
      this.values.push(value);
    }
  }

  /** A callee-saved register is free to use only if the allocator used it, so that the prologue saves it. */
  private findBanks(): Bank[] {
    const { fn } = this;
    const { tables, sizes } = fn.target;
    const used = new LiveUnits(fn);
    for (const block of fn.blocks)
      for (let instr = block.first; instr; instr = instr.next)
        for (const def of instr.operands)
          if (def.kind === 'register' && def.isDef && def.isRenamable) used.add(physicalOf(def));
    const pristine = new LiveUnits(fn).addPristines();
    const isUsable = (reg: PhysicalRegister) =>
      !reg.isConstant && !pristine.overlaps(reg) && (used.overlaps(reg) || !this.calleeSaved.overlaps(reg));
    return sizes.banks.map((name) =>
      fn.get(physicalRegisters).allocatable(tables.regClass(name)).filter(isUsable).slice(0, 32),
    );
  }

  /** Where the web is now, if it is free to go elsewhere. */
  private homeOf(web: Web): { bank: number; color: number } | undefined {
    if (web.isPinned || web.operands.length === 0) return undefined;
    const bank = this.colorsByUnit.findIndex((colors) => colors.has(web.units[0]));
    if (bank < 0 || !web.isMovable || web.operands.some(({ instr }) => shapesFrame(instr))) return undefined;
    const color = 31 - Math.clz32(this.colorsByUnit[bank].get(web.units[0]) as number);
    const whole = this.banks[bank][color];
    // Two values could share a register if one were in its upper part.
    const isLowPart = (operand: RegisterOperand) =>
      operand.reg === whole || whole.indexOf(physicalOf(operand))?.offset === 0;
    const fillsNoMore = web.units.every((unit) => whole.units.includes(unit));
    return fillsNoMore && web.operands.every(isLowPart) ? { bank, color } : undefined;
  }

  private suitableColors(web: Web, bank: Bank, original: number): number {
    const needsNoSave = web.operands.some(({ instr }) => !this.framed.has(instr.block));
    let colors = 0;
    for (let color = 0; color < bank.length; color++)
      if (!(needsNoSave && this.calleeSaved.overlaps(bank[color])) && web.fits(bank[original], bank[color]))
        colors |= 1 << color;
    return colors;
  }
}

const knownParts = new WeakMap<Bank, Map<PhysicalRegister, (PhysicalRegister | undefined)[]>>();

/** For each color, what is to its register as `part` is to the original one. */
export function partsLike(
  part: PhysicalRegister,
  bank: Bank,
  original: number,
): (PhysicalRegister | undefined)[] {
  const known = getOrCreate(knownParts, bank, () => new Map());
  return getOrCreate(known, part, () => bank.map((whole) => matchingPart(part, bank[original], whole)));
}

function isPlainCopy(instr: Instr): boolean {
  return instr.isCopy && instr.operands.length === 2;
}
