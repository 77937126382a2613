import { makeUndefined } from '../edit/debug-values';
import { allocated, isPinned, matchingPart } from '../edit/renaming';
import type { Block, LiveIn } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import type { PhysicalRegister, RegisterMask } from '../machine/target/registers';
import { getOrCreate, NONE } from '../support/collections';
import { LiveUnits, liveParts } from './live-units';
import { physicalRegisters } from './physical-registers';

/** Definitions and the uses that they reach, which must all change register together or not at all. */
export class Web {
  operands: RegisterOperand[] = [];
  debugOperands: RegisterOperand[] = [];
  /** The units that it occupies, until it moves. */
  units: readonly number[] = NONE;
  /** The webs that are live where it is written, or the reverse. Some may have been absorbed since. */
  neighbours: Web[] = [];
  /** The calls that it lives across. */
  masks: readonly RegisterMask[] = NONE;
  /** Whether something outside the function's operands expects it where it is. */
  isPinned = false;
  private absorber: Web | undefined = undefined;

  get root(): Web {
    let web: Web = this;
    while (web.absorber) web = web.absorber;
    if (web !== this) this.absorber = web;
    return web;
  }

  /** Both must be roots. Returns the one that is left. */
  join(other: Web): Web {
    if (other === this) return this;
    if (other.size > this.size) return other.join(this);
    other.absorber = this;
    for (const operand of other.operands) this.operands.push(operand);
    for (const operand of other.debugOperands) this.debugOperands.push(operand);
    for (const neighbour of other.neighbours) this.neighbours.push(neighbour);
    for (const unit of other.units) this.units = including(this.units, unit);
    for (const mask of other.masks) this.masks = including(this.masks, mask);
    this.isPinned ||= other.isPinned;
    return this;
  }

  /** Changes each operand from its part of one register to the same part of another. */
  move(from: PhysicalRegister, to: PhysicalRegister): void {
    for (const operand of this.operands)
      operand.setRegister(matchingPart(allocated(operand), from, to) as PhysicalRegister);
    for (const operand of this.debugOperands) {
      if (allocated(operand).isNone) continue;
      const part = matchingPart(allocated(operand), from, to);
      if (part) operand.setRegister(part);
      else makeUndefined(operand.instr);
    }
  }

  /** Leaves out debug operands, which must not change the order of a joined web's lists. */
  private get size(): number {
    return this.operands.length + this.neighbours.length;
  }
}

/** A copy's two webs are not neighbours on its account: they may share a register, since they share a value. */
export interface WebCopy {
  readonly instr: Instr;
  readonly destination: Web;
  readonly source: Web;
}

/** Finds the webs of a function, walking up each block from what its successors list as live. */
export class Webs {
  readonly copies: WebCopy[] = [];
  private readonly created: Web[] = [];
  /** Debug operands that name a register where it is not live. */
  private readonly strayDebugOperands: RegisterOperand[] = [];
  /** By block id, the units that are live on entry, and the web of each once a neighbouring block has made one. */
  private readonly entries: { units: readonly number[]; webs: (Web | undefined)[] }[];
  /** By unit. */
  private readonly live: (Web | undefined)[];
  /** The first `liveCount` are the units that are live. */
  private readonly liveUnits: number[] = [];
  private liveCount = 0;
  /** By id, whether a register has a part that could be allocated. Others are in nobody's way. */
  private readonly relevant: (boolean | undefined)[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly isCopy: (instr: Instr) => boolean,
  ) {
    this.live = new Array(fn.target.tables.unitCount).fill(undefined);
    this.entries = new Array(fn.blockIdBound);
    // Many blocks share one list.
    const unitsByList = new Map<readonly LiveIn[], readonly number[]>();
    for (const block of fn.blocks) {
      const units = getOrCreate(unitsByList, block.liveIns, unitsOf);
      this.entries[block.id] = { units, webs: new Array(units.length).fill(undefined) };
    }
    for (const block of fn.blocks.toReversed()) this.walk(block);
  }

  get all(): Web[] {
    return this.created.filter((web) => web.root === web);
  }

  /** Call it once webs have moved: a dead register that a debug value names may now hold something else. */
  forgetDeadValuesIn(changed: LiveUnits): void {
    for (const operand of this.strayDebugOperands)
      if (changed.overlaps(allocated(operand))) makeUndefined(operand.instr);
  }

  private create(): Web {
    const web = new Web();
    this.created.push(web);
    return web;
  }

  /** The registers that the epilogue has restored are the caller's again. */
  private handBack(): void {
    for (const unit of new LiveUnits(this.fn).addRestored().units) {
      const web = this.live[unit]?.root ?? this.create();
      web.isPinned = true;
      this.makeLive(unit, web);
    }
  }

  private walk(block: Block): void {
    for (const successor of block.successors) this.connect(successor);
    for (let instr = block.last; instr; instr = instr.previous) {
      if (instr.isDebug) this.noteDebugOperands(instr);
      else this.visit(instr);
      if (instr.isReturn) this.handBack();
    }
    const { units } = this.entries[block.id];
    const isEnteredFromOutside = block === this.fn.entry || block.isLandingPad;
    this.connect(block);
    while (this.liveCount > 0) {
      const unit = this.liveUnits[--this.liveCount];
      if (isEnteredFromOutside || !units.includes(unit)) (this.live[unit] as Web).root.isPinned = true;
      this.live[unit] = undefined;
    }
  }

  /** Makes what is live here the same webs as are live on entry to the block. */
  private connect(block: Block): void {
    const { units, webs } = this.entries[block.id];
    for (let index = 0; index < units.length; index++) {
      const here = this.live[units[index]]?.root;
      const there = webs[index]?.root;
      const web = here && there ? here.join(there) : (here ?? there ?? this.create());
      webs[index] = web;
      this.makeLive(units[index], web);
    }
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
      else if (operand.kind === 'register' && this.isRelevant(allocated(operand)))
        (operand.isDef ? defs : operand.isUndef ? holes : uses).push(operand);
    }
    const isCopy = defs.length === 1 && uses.length === 1 && this.isCopy(instr);
    const results = this.enterAll(defs);
    if (defs.length > 0) this.passWrites(defs, results, isCopy ? allocated(uses[0]).units : NONE);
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
      if (overwrites(defs[index], defs)) this.makeDead(allocated(defs[index]));
  }

  private passCall(masks: readonly RegisterMask[]): void {
    for (const mask of masks) {
      for (let index = 0; index < this.liveCount; index++) {
        const web = (this.live[this.liveUnits[index]] as Web).root;
        web.masks = including(web.masks, mask);
      }
    }
  }

  private enterAll(operands: readonly RegisterOperand[]): readonly Web[] {
    const webs = new Array(operands.length);
    for (let index = 0; index < operands.length; index++) webs[index] = this.enter(operands[index]);
    return webs;
  }

  private isRelevant(reg: PhysicalRegister): boolean {
    this.relevant[reg.id] ??= hasAllocatablePart(reg, this.fn);
    return this.relevant[reg.id] === true;
  }

  /** Adds the operand to the web that is live in its register, and makes all of the register live. */
  private enter(operand: RegisterOperand): Web {
    const { units } = allocated(operand);
    let web: Web | undefined;
    for (let index = 0; index < units.length; index++) {
      const other = this.live[units[index]]?.root;
      if (other) web = web?.join(other) ?? other;
    }
    if (web) web.operands.push(operand);
    else {
      web = this.create();
      web.operands = [operand];
      web.units = units;
    }
    // A predicated instruction lists the old value of its result as a tied implicit use.
    web.isPinned ||= operand.isImplicit && (operand.isDef || !operand.tiedOperand) && isPinned(operand);
    for (let index = 0; index < units.length; index++) this.makeLive(units[index], web);
    return web;
  }

  private makeLive(unit: number, web: Web): void {
    if (!this.live[unit]) this.liveUnits[this.liveCount++] = unit;
    this.live[unit] = web;
    web.units = including(web.units, unit);
  }

  private makeDead({ units }: PhysicalRegister): void {
    const { live, liveUnits } = this;
    for (let index = 0; index < units.length; index++) {
      if (!live[units[index]]) continue;
      live[units[index]] = undefined;
      liveUnits[liveUnits.indexOf(units[index])] = liveUnits[--this.liveCount];
    }
  }

  /** A pinned web needs no list of neighbours. */
  private meetLive(web: Web, exceptUnits: readonly number[]): void {
    const { live, liveUnits } = this;
    let last = web;
    for (let index = 0; index < this.liveCount; index++) {
      const other = (live[liveUnits[index]] as Web).root;
      if (other === web || other === last || exceptUnits.includes(liveUnits[index])) continue;
      last = other;
      if (!web.isPinned) web.neighbours.push(other);
      if (!other.isPinned) other.neighbours.push(web);
    }
  }

  private noteDebugOperands(instr: Instr): void {
    for (const operand of instr.registerOperands) {
      const [web, ...others] = new Set(allocated(operand).units.map((unit) => this.live[unit]?.root));
      if (web && others.length === 0) web.debugOperands.push(operand);
      else this.strayDebugOperands.push(operand);
    }
  }
}

/** An undefined operand is no value. It only follows the other operands that it overlaps. */
function attachHole(hole: RegisterOperand, others: readonly RegisterOperand[], webs: readonly Web[]): void {
  const leaders = webs.filter((_, at) => allocated(others[at]).overlaps(allocated(hole)));
  if (leaders.length > 0) leaders.reduce((all, web) => all.root.join(web.root)).root.operands.push(hole);
}

function hasAllocatablePart({ aliases }: PhysicalRegister, fn: MachineFunction): boolean {
  return aliases.some((alias) => fn.get(physicalRegisters).isAllocatable(alias));
}

/** These lists are short and seldom grow, so they are shared until they do. */
function including<Item>(items: readonly Item[], item: Item): readonly Item[] {
  return items.includes(item) ? items : [...items, item];
}

function unitsOf(liveIns: readonly LiveIn[]): readonly number[] {
  const units = [];
  for (const liveIn of liveIns) for (const reg of liveParts(liveIn)) units.push(...reg.units);
  return units;
}

/**
 * The index among `defs` of one that must keep the use's register, or -1. They may be tied; or the
 * instruction may be a `KILL`, which moves nothing; or the use may carry the rest of a partly written register.
 */
function keptDefOf(use: RegisterOperand, defs: readonly RegisterOperand[]): number {
  const { instr } = use;
  const reg = allocated(use);
  const isInPlace = instr.opcode.name === 'KILL' || (use.isImplicit && !isPinned(use));
  for (let index = 0; index < defs.length; index++) {
    const def = defs[index];
    if (isInPlace ? allocated(def).overlaps(reg) : def.reg === reg && use.tiedOperand === def) return index;
  }
  return -1;
}

/** An implicit definition of a register that the instruction writes only part of may leave the rest alone. */
function overwrites(def: RegisterOperand, defs: readonly RegisterOperand[]): boolean {
  const { meaning } = def.instr.fn.target;
  const reg = allocated(def);
  if (!def.isImplicit || !meaning.buildsRegistersInParts || meaning.isWrittenWhole(reg)) return true;
  return !defs.some((other) => !other.isImplicit && reg.overlaps(allocated(other)));
}
