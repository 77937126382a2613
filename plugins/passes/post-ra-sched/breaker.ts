// The aggressive anti-dependence breaker. It walks up a block, and where a web starts
// by overwriting a register that an earlier instruction uses, moves the web to a free register:
//
//   r1 = load a          r1 = load a
//   store r1, b          store r1, b
//   r1 = load c    =>    r7 = load c      ; may now start with the first load
//   store r1, d          store r7, d

import {
  type Block,
  type Instr,
  type MachineFunction,
  makeUndefined,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterClass,
  type RegisterOperand,
  UsageError,
  type Web,
} from 'mirpipe';
import { isGenericMove, physicalOf, requiredClass } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { FalseDependence, SchedulingContext } from './definition';
import { criticalPath, type Edge, type Node } from './graph';
import type { GraphBuilder } from './graph-builder';
import { LiveRanges } from './live-ranges';
import type { Region } from './regions';

const NO_EDGES: readonly Edge[] = [];

export class Breaker {
  private readonly ranges: LiveRanges;
  private readonly criticalClasses: RegisterClass[];
  private readonly needsCriticalPath: boolean;
  private readonly critical = new Set<Instr>();
  /** For each class, the allocatable members, and the one that was taken last. */
  private readonly orders = new Map<RegisterClass, PhysicalRegister[]>();
  private readonly lastTaken = new Map<RegisterClass, PhysicalRegister>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly graphs: GraphBuilder,
    private readonly context: SchedulingContext,
  ) {
    const { tables, scheduling, name: target } = fn.target;
    const { criticalPathClasses, breakAntiDependencies } = context.options;
    this.ranges = new LiveRanges(fn);
    this.criticalClasses = [...scheduling.criticalPathClasses, ...criticalPathClasses].map((name) => {
      const regClass = tables.findClass(name);
      if (regClass) return regClass;
      throw new UsageError(`post-RA-sched.criticalPathClasses: ${target} has no register class '${name}'`);
    });
    this.needsCriticalPath =
      breakAntiDependencies === 'critical' ||
      this.criticalClasses.length > 0 ||
      context.isTapped('break') ||
      context.isTapped('register');
  }

  run(block: Block, regions: readonly Region[]): void {
    this.critical.clear();
    this.lastTaken.clear();
    const nodes = regions.flatMap((region) => this.nodesOf(region));
    if (!nodes.some(({ incoming }) => incoming.some(({ reg }) => reg))) return;
    this.ranges.startAtEndOf(block);
    let instr = block.last;
    const onComplete = (web: Web, edge: Edge) => this.consider(web, edge, instr as Instr);
    for (; instr && nodes.length > 0; instr = instr.previous) {
      const node = nodes[nodes.length - 1].instr === instr ? nodes.pop() : undefined;
      this.ranges.stepOver(instr, node?.incoming ?? NO_EDGES, onComplete);
    }
  }

  private nodesOf(region: Region): readonly Node[] {
    if (this.needsCriticalPath)
      for (const { instr } of criticalPath(this.graphs.build(region))) this.critical.add(instr);
    return this.graphs.registersOnly(region);
  }

  /** `start` is the web's first instruction. */
  private consider(web: Web, edge: Edge, start: Instr): void {
    const { context } = this;
    const { operands } = web;
    let end = -Infinity;
    if (!web.isPinned) for (const operand of operands) end = Math.max(end, this.ranges.timeOf(operand));
    const reg = this.renamableRegister(web, end);
    if (typeof reg === 'string') {
      this.refuse(edge, 'Pinned', reg);
      return;
    }
    const regClass = this.classOf(reg, operands);
    const candidates = regClass ? this.freeRegisters(web, reg, regClass, start, end) : [];
    if (!regClass || candidates.length === 0) {
      this.refuse(edge, 'NoFreeRegister', 'no register is free');
      return;
    }

    const isCritical = this.critical.has(edge.to.instr);
    const isRestricted =
      context.options.breakAntiDependencies === 'critical' ||
      this.criticalClasses.some((restricted) => restricted.contains(reg));
    const question: FalseDependence = {
      kind: edge.kind === 'anti' ? 'anti' : 'output',
      earlier: edge.from.instr,
      instr: edge.to.instr,
      reg,
      operands,
      isCritical,
      candidates,
    };
    const { instr } = question;
    const isApproved = context.decide('break', isCritical || !isRestricted, question, () => ({
      refused: 'NotWorthwhile',
      message: `${edge.reg} stays: the dependence is not worth breaking`,
      instr,
    }));
    if (!isApproved) return;
    const replacement = context.decide('register', candidates[0], question, (chosen) => ({
      applied: 'Renamed',
      message: `${reg} becomes ${chosen} in ${operands.length} operands, to break an ${question.kind} dependence`,
      instr,
    }));
    this.lastTaken.set(regClass, replacement);
    this.move(web, reg, replacement);
    context.count('NumFixedAnti');
  }

  /** The register that holds all of the web, or else why the web must stay where it is. */
  private renamableRegister(web: Web, end: number): PhysicalRegister | string {
    // A generic move has no class to draw a register from.
    if (!web.isMovable || web.operands.some(({ instr }) => isGenericMove(instr)))
      return 'it leaves the block, or an operand is fixed';
    if (this.ranges.crossesOpaque(end)) return 'it lives across a call, a bundle or inline assembly';
    const regs = [...new Set(web.operands.map(physicalOf))];
    return (
      regs.find((outer) => regs.every((inner) => outer.contains(inner))) ?? 'no one register holds all of it'
    );
  }

  private refuse({ reg, to }: Edge, name: string, reason: string): void {
    this.context.remark?.({ kind: 'refused', name, message: `${reg} stays: ${reason}`, instr: to.instr });
  }

  /** A class to draw from. Each operand's own is checked afterwards. */
  private classOf(reg: PhysicalRegister, operands: readonly RegisterOperand[]): RegisterClass | undefined {
    const named = operands.find((operand) => operand.reg === reg && !operand.isImplicit);
    if (named) return requiredClass(named);
    return this.fn.target.tables.allClasses.find(
      (regClass) => regClass.isAllocatable && regClass.contains(reg),
    );
  }

  /** Round robin, from the end of the allocation order, so that neighbouring webs get different registers. */
  private freeRegisters(
    web: Web,
    reg: PhysicalRegister,
    regClass: RegisterClass,
    start: Instr,
    end: number,
  ): PhysicalRegister[] {
    const physical = this.fn.get(physicalRegisters);
    const order = getOrCreate(this.orders, regClass, () => physical.allocatable(regClass).toReversed());
    const first = order.indexOf(this.lastTaken.get(regClass) as PhysicalRegister) + 1;
    const isEarly = web.operands.some((operand) => operand.isEarlyClobber && operand.instr === start);
    const wantsAll = this.context.isTapped('break') || this.context.isTapped('register');
    const { lengthensCode } = this.fn.target.scheduling;
    const wantsShort = !lengthensCode(reg);
    const preferred = [];
    const others = [];
    for (let step = 0; step < order.length && (wantsAll || preferred.length === 0); step++) {
      const other = order[(first + step) % order.length];
      const isPreferred = lengthensCode(other) !== wantsShort;
      if (!isPreferred && !wantsAll && others.length > 0) continue;
      if (!this.ranges.isFreeUntil(other, end) || other.overlaps(reg)) continue;
      if ((isEarly && start.reads(other)) || !web.fits(reg, other)) continue;
      if (isPreferred) preferred.push(other);
      else others.push(other);
    }
    return [...preferred, ...others];
  }

  private move(web: Web, from: PhysicalRegister, to: PhysicalRegister): void {
    const { ranges } = this;
    // What these described is now overwritten.
    for (const operand of ranges.takeWatchers(to)) makeUndefined(operand.instr);
    web.debugOperands = [...new Set(web.debugOperands)];
    web.move(from, to);
    for (const operand of web.debugOperands)
      if (!ranges.isFreeUntil(physicalOf(operand), ranges.timeOf(operand))) makeUndefined(operand.instr);
    ranges.noteWrite(
      to,
      web.operands.some((operand) => operand.isEarlyClobber),
    );
  }
}
