import { type Block, type Instr, LiveUnits, type MachineFunction, type Web, Webs } from 'mirpipe';
import { blocksWithFrame, physicalOf, prologueBlocks, shapesFrame } from 'mirpipe/codegen';
import { type Bank, banksOf } from './bank';
import type { Term } from './terms';

/** A web that could have another register. */
export class Value {
  color: number;
  /** Those of its bank that are live with it. */
  readonly neighbours: Value[] = [];
  /** The instructions whose size depends on it. */
  readonly terms: Term[] = [];
  /** The most that those could shrink by, as far as is known. */
  waste = 0;
  /** Tells whether a walk or a trial has visited it. */
  stamp = -1;
  /** The colors that have passed `admits`. */
  private proven: number;

  constructor(
    readonly web: Web,
    readonly bank: Bank,
    /** The color that its operands have. */
    public original: number,
    /** The colors that it may have, whatever other values do, unless `admits` finds otherwise. */
    public allowed: number,
  ) {
    this.color = original;
    this.proven = 1 << original;
  }

  /** Asking every operand is slow, so it waits until the value is about to take the color. */
  admits(color: number): boolean {
    const bit = 1 << color;
    if (this.allowed & bit & ~this.proven) {
      const { registers } = this.bank;
      if (this.web.fits(registers[this.original], registers[color])) this.proven |= bit;
      else this.allowed &= ~bit;
    }
    return (this.allowed & bit) !== 0;
  }
}

/** The colors of a bank that a function may use, where it has its frame and where it has none. */
interface Palette {
  readonly bank: Bank;
  readonly framed: number;
  readonly frameless: number;
}

/** The interference graph of a function whose frame is laid out. */
export class Graph {
  readonly values: Value[] = [];
  readonly webs: Webs;
  private readonly palettes: Palette[];
  private readonly framed: Set<Block>;

  /** Needs live-ins that are exact. */
  constructor(fn: MachineFunction) {
    this.webs = new Webs(fn, isPlainCopy);
    this.framed = blocksWithFrame(fn);
    for (const block of prologueBlocks(fn)) this.framed.add(block);
    const webs = this.webs.all;
    this.palettes = palettesOf(fn, webs);
    const byWeb = new Array<Value | undefined>((webs.at(-1)?.id ?? 0) + 1).fill(undefined);
    for (const web of webs) {
      const value = this.valueOf(web);
      byWeb[web.id] = value;
      if (value) this.values.push(value);
    }
    for (const value of this.values) connect(value, byWeb);
  }

  /** Undefined unless the web is free to go elsewhere. */
  private valueOf(web: Web): Value | undefined {
    const { operands, units, masks } = web;
    if (web.isPinned || operands.length === 0) return undefined;
    const palette = this.palettes.find(({ bank }) => bank.colorOf(units) >= 0);
    if (!palette) return undefined;
    const { bank } = palette;
    const color = bank.colorOf(units);
    const whole = bank.registers[color];
    let allowed = palette.framed;
    if (!(allowed & (1 << color))) return undefined;
    for (let index = 0; index < units.length; index++)
      if (!whole.units.includes(units[index])) return undefined;
    for (let index = 0; index < operands.length; index++) {
      const { instr } = operands[index];
      const reg = physicalOf(operands[index]);
      // Two values could share a register if one were in its upper part.
      if ((reg !== whole && whole.indexOf(reg)?.offset !== 0) || shapesFrame(instr)) return undefined;
      if (!this.framed.has(instr.block)) allowed = palette.frameless;
    }
    for (let index = 0; index < masks.length; index++)
      allowed &= bank.preservedBy(masks[index], physicalOf(operands[0]));
    return web.isMovable ? new Value(web, bank, color, allowed) : undefined;
  }
}

/** A neighbour that cannot move takes its colors away for good. */
function connect(value: Value, byWeb: readonly (Value | undefined)[]): void {
  const { web, bank } = value;
  // The search's stamps are positive.
  const stamp = -2 - web.id;
  value.stamp = stamp;
  for (let index = 0; index < web.neighbours.length; index++) {
    const { root } = web.neighbours[index];
    const other = byWeb[root.id];
    if (!other) value.allowed &= ~bank.colorsIn(root.units);
    else if (other.stamp !== stamp && other.bank === bank) {
      other.stamp = stamp;
      value.neighbours.push(other);
    }
  }
  value.allowed |= 1 << value.original;
}

/** A callee-saved register is free to use only if the allocator used it, so that the prologue saves it. */
function palettesOf(fn: MachineFunction, webs: readonly Web[]): Palette[] {
  const used = new LiveUnits(fn);
  for (const { operands } of webs)
    for (let index = 0; index < operands.length; index++)
      if (operands[index].isDef && operands[index].isRenamable) used.add(physicalOf(operands[index]));
  const pristine = new LiveUnits(fn).addPristines();
  const calleeSaved = new LiveUnits(fn).addCalleeSaved();
  return banksOf(fn).map((bank) => {
    const frameless = bank.colorsWhere((reg) => !calleeSaved.overlaps(reg));
    const saved = bank.colorsWhere((reg) => used.overlaps(reg) && !pristine.overlaps(reg));
    return { bank, frameless, framed: frameless | saved };
  });
}

function isPlainCopy(instr: Instr): boolean {
  return instr.isCopy && instr.operands.length === 2;
}
