import type { Block, LiveIn } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import type { Instr } from '../../machine/instr';
import type { RegisterOperand } from '../../machine/operand';
import { physicalOf, redirectDebugOperand } from '../../machine/physical-operands';
import { physicalRegisters } from '../../machine/physical-registers';
import type { PhysicalRegister, RegisterMask } from '../../machine/target/registers';
import { getOrCreate, NONE } from '../../support/collections';
import { isPinned } from '../constraints';
import { LiveUnits, liveParts } from '../live-units';
import { LiveWebs } from './live-webs';
import { including, type Web } from './web';

/** A copy's two webs are not neighbours on its account: they may share a register, since they share a value. */
export interface WebCopy {
  readonly instr: Instr;
  readonly destination: Web;
  readonly source: Web;
}

/** A part of a function. A web that leaves it is not pinned: whoever moves it must copy it back on the way out. */
export interface WebRegion {
  /** Control enters at the first. */
  readonly blocks: readonly Block[];
  /** The registers to follow. All that is live in one of them at a time is one web. */
  readonly registers: readonly PhysicalRegister[];
}

/** Finds the webs of a function or a region, walking up each block from what its successors list as live. */
export class Webs {
  readonly copies: WebCopy[] = [];
  /** Debug operands that name a register where it is not live. */
  private readonly strayDebugOperands: RegisterOperand[] = [];
  /** By block id, the units that are live on entry, and the web of each once a neighbouring block has made one. */
  private readonly entries: { units: readonly number[]; webs: (Web | undefined)[] }[];
  private readonly live: LiveWebs;
  /** By unit, all the units of its register among the region's. */
  private readonly wholes: (readonly number[] | undefined)[] = [];
  /** By unit, the last block that was seen to list it as live on entry. */
  private readonly lastListers: (Block | undefined)[];
  /** By id, whether a register has a part that could be allocated. Others are in nobody's way. */
  private readonly relevant: (boolean | undefined)[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly isCopy: (instr: Instr) => boolean,
    private readonly region?: WebRegion,
  ) {
    this.live = new LiveWebs(fn);
    this.lastListers = new Array(fn.target.tables.unitCount);
    for (const { units } of region?.registers ?? NONE) for (const unit of units) this.wholes[unit] = units;
    const blocks = region?.blocks ?? fn.blocks;
    this.entries = new Array(fn.blockIdBound);
    // Many blocks share one list.
    const unitsByList = new Map<readonly LiveIn[], readonly number[]>();
    for (const block of region ? blocks.flatMap((inside) => [inside, ...inside.successors]) : blocks) {
      const units = getOrCreate(unitsByList, block.liveIns, unitsOf);
      this.entries[block.id] = { units, webs: new Array(units.length).fill(undefined) };
    }
    for (const block of blocks.toReversed()) this.walk(block, block === blocks[0] || block.isLandingPad);
  }

  get all(): Web[] {
    return this.live.created.filter((web) => web.root === web);
  }

  /** The web that is in a part of `reg` on entry to the block. */
  liveInto(block: Block, reg: PhysicalRegister): Web | undefined {
    const { units, webs } = this.entries[block.id];
    return webs[units.findIndex((unit) => reg.units.includes(unit))]?.root;
  }

  /** Call it once webs have moved: a dead register that a debug value names may now hold something else. */
  forgetDeadValuesIn(changed: LiveUnits): void {
    for (const operand of this.strayDebugOperands)
      if (changed.overlaps(physicalOf(operand))) redirectDebugOperand(operand, undefined);
  }

  private walk(block: Block, isEnteredFromOutside: boolean): void {
    const { live } = this;
    for (const successor of block.successors) this.connect(successor);
    for (let instr = block.last; instr; instr = instr.previous) {
      if (instr.isDebug) this.noteDebugOperands(instr);
      else this.visit(instr);
      // The registers that the epilogue has restored are the caller's again.
      if (instr.isReturn)
        for (const unit of new LiveUnits(this.fn).addRestored().units)
          live.occupy(alone(unit)).isPinned = true;
    }
    const { units } = this.entries[block.id];
    for (let index = 0; index < units.length; index++) this.lastListers[units[index]] = block;
    const isListed = (unit: number) => this.lastListers[unit] === block;
    this.connect(block);
    for (let index = 0; index < live.count; index++) {
      const unit = live.units[index];
      if (isEnteredFromOutside || !(isListed(unit) || this.wholes[unit]?.some(isListed)))
        (live.at(unit) as Web).isPinned = true;
    }
    live.clear();
  }

  /** Makes what is live here the same webs as are live on entry to the block. */
  private connect(block: Block): void {
    const { units, webs } = this.entries[block.id];
    for (let index = 0; index < units.length; index++) {
      const web = webs[index]?.root;
      const unit = alone(units[index]);
      if (!web || web !== this.live.at(unit[0])) webs[index] = this.live.occupy(unit, web);
      if (this.region) this.live.joinAt(this.wholeOf(unit));
    }
  }

  /** The units that go with these. */
  private wholeOf(units: readonly number[]): readonly number[] {
    return this.region ? (this.wholes[units[0]] ?? units) : units;
  }

  private visit(instr: Instr): void {
    const operands =
      instr.bundled.length > 0
        ? [instr, ...instr.bundled].flatMap((member) => member.operands)
        : instr.operands;
    const defs: RegisterOperand[] = [];
    const uses: RegisterOperand[] = [];
    const holes: RegisterOperand[] = [];
    let masks: readonly RegisterMask[] = NONE;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register-mask') masks = [...masks, operand.value];
      else if (operand.kind === 'register' && this.isRelevant(physicalOf(operand)))
        (operand.isDef ? defs : operand.isUndef ? holes : uses).push(operand);
    }
    const isCopy = defs.length === 1 && uses[0]?.isImplicit === false && this.isCopy(instr);
    const results = this.enterAll(defs);
    if (defs.length > 0)
      this.passWrites(defs, results, isCopy ? this.wholeOf(physicalOf(uses[0]).units) : NONE);
    if (masks.length > 0) this.passCall(masks);
    const inputs = this.enterAll(uses);
    for (let index = 0; index < uses.length && defs.length > 0; index++) {
      const kept = keptDefOf(uses[index], defs);
      if (kept >= 0) results[kept].root.join(inputs[index].root);
    }
    for (let index = 0; index < holes.length; index++)
      attachHole(holes[index], [...uses, ...defs], [...inputs, ...results]);
    // A copy that defines a wider register may be clearing the rest of it, which it would not do in place.
    const staysApart = defs.length > 1 && instr.isCopy;
    for (let index = 0; index < defs.length; index++)
      if (staysApart || defs[index].isEarlyClobber) this.meetLive(results[index].root, NONE);
    if (isCopy) this.copies.push({ instr, destination: results[0], source: inputs[0] });
  }

  private passWrites(
    defs: readonly RegisterOperand[],
    results: readonly Web[],
    copied: readonly number[],
  ): void {
    for (let index = 0; index < defs.length; index++) this.meetLive(results[index].root, copied);
    if (this.fn.target.instrs.isPredicated(defs[0].instr.bundleHead ?? defs[0].instr)) return;
    for (let index = 0; index < defs.length; index++)
      if (overwrites(defs[index], defs)) this.live.end(physicalOf(defs[index]));
  }

  private passCall(masks: readonly RegisterMask[]): void {
    for (const mask of masks) {
      for (let index = 0; index < this.live.count; index++) {
        const web = this.live.at(this.live.units[index]) as Web;
        web.masks = including(web.masks, mask);
      }
    }
  }

  private enterAll(operands: readonly RegisterOperand[]): readonly Web[] {
    if (operands.length === 0) return NONE;
    const webs = new Array(operands.length);
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      webs[index] = this.live.enter(operand);
      // A predicated instruction lists the old value of its result as a tied implicit use.
      webs[index].isPinned ||=
        operand.isImplicit && (operand.isDef || !operand.tiedOperand) && isPinned(operand);
      if (this.region) this.live.joinAt(this.wholeOf(physicalOf(operand).units));
    }
    return webs;
  }

  private isRelevant(reg: PhysicalRegister): boolean {
    if (this.region) return this.wholes[reg.units[0]] !== undefined;
    this.relevant[reg.id] ??= hasAllocatablePart(reg, this.fn);
    return this.relevant[reg.id] === true;
  }

  /** A pinned web needs no list of neighbours. */
  private meetLive(web: Web, exceptUnits: readonly number[]): void {
    const { live } = this;
    let last = web;
    for (let index = 0; index < live.count; index++) {
      const other = live.at(live.units[index]) as Web;
      if (
        other === web ||
        other === last ||
        (exceptUnits !== NONE && exceptUnits.includes(live.units[index]))
      )
        continue;
      last = other;
      if (!web.isPinned) web.neighbours.push(other);
      if (!other.isPinned) other.neighbours.push(web);
    }
  }

  private noteDebugOperands(instr: Instr): void {
    for (const operand of instr.registerOperands) {
      const webs = this.wholeOf(physicalOf(operand).units).map((unit) => this.live.at(unit));
      const web = webs.find((other) => other !== undefined);
      if (web && (this.region || webs.every((other) => other === web))) web.debugOperands.push(operand);
      else this.strayDebugOperands.push(operand);
    }
  }
}

/** An undefined operand is no value. It only follows the other operands that it overlaps. */
function attachHole(hole: RegisterOperand, others: readonly RegisterOperand[], webs: readonly Web[]): void {
  const leaders = webs.filter((_, at) => physicalOf(others[at]).overlaps(physicalOf(hole)));
  if (leaders.length > 0) leaders.reduce((all, web) => all.root.join(web.root)).root.operands.push(hole);
  // With no web to meet, nothing else would keep an early clobber out of its register.
  else for (const [at, other] of others.entries()) webs[at].root.isPinned ||= other.isEarlyClobber;
}

function hasAllocatablePart({ aliases }: PhysicalRegister, fn: MachineFunction): boolean {
  return aliases.some((alias) => fn.get(physicalRegisters).isAllocatable(alias));
}

const singleUnits: (readonly number[])[] = [];

function alone(unit: number): readonly number[] {
  singleUnits[unit] ??= [unit];
  return singleUnits[unit];
}

function unitsOf(liveIns: readonly LiveIn[]): readonly number[] {
  const units: number[] = [];
  for (const liveIn of liveIns)
    for (const reg of liveParts(liveIn)) for (const unit of reg.units) units.push(unit);
  return units;
}

/**
 * The index among `defs` of one that must keep the use's register, or -1. They may be tied; or the
 * instruction may be a `KILL`, which moves nothing; or the use may carry the rest of a partly written register.
 */
function keptDefOf(use: RegisterOperand, defs: readonly RegisterOperand[]): number {
  const { instr } = use;
  const reg = physicalOf(use);
  const isInPlace = instr.opcode.name === 'KILL' || (use.isImplicit && !isPinned(use));
  for (let index = 0; index < defs.length; index++) {
    const def = defs[index];
    if (isInPlace ? physicalOf(def).overlaps(reg) : def.reg === reg && use.tiedOperand === def) return index;
  }
  return -1;
}

/** An implicit definition of a register that the instruction writes only part of may leave the rest alone. */
function overwrites(def: RegisterOperand, defs: readonly RegisterOperand[]): boolean {
  const { meaning } = def.instr.fn.target;
  const reg = physicalOf(def);
  if (!def.isImplicit || !meaning.buildsRegistersInParts || meaning.isWrittenWhole(reg)) return true;
  return !defs.some((other) => !other.isImplicit && reg.overlaps(physicalOf(other)));
}
