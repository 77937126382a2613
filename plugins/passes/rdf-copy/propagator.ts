import {
  type CopiedPart,
  type DataFlowGraph,
  type Definition,
  dataFlow,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  type ReachingDefinitions,
  type RegisterOperand,
  recomputeLiveIns,
  recomputeLivenessFlags,
} from 'mirpipe';
import {
  hasImplicitOperands,
  mayClearWiderRegister,
  physicalOf,
  reassign,
  redirectDebugOperand,
} from 'mirpipe/codegen';
import { Coalescer, isWholeCopy } from './coalescer';
import type { RdfCopyContext } from './definition';
import { Demand, type Value } from './demand';
import { Equalities, partsCopiedBy } from './equalities';
import { obstacleTo } from './legality';
import { Merger } from './merger';

/** A register, and what it holds at a debug instruction. */
interface Location {
  readonly reg: PhysicalRegister;
  readonly values: readonly Value[];
}

/**
 * Visits each block after its dominators. A use that only a copy reaches can read the copy's source
 * if the source has the same reaching definitions at both places:
 *
 *     bb.0:  $r16 = COPY $r0
 *     bb.1:  $r1 = ADD $r16, 1      ; becomes ADD $r0, 1
 *     bb.2:  $r0 = COPY $r16        ; redundant, after which the first copy is dead
 *
 * Only uses change until the end, so the graph's definitions stay true throughout.
 */
export class Propagator {
  private readonly graph: DataFlowGraph;
  private readonly equalities: Equalities;
  private readonly demand: Demand;
  private readonly merger: Merger;
  private readonly redundant: Instr[] = [];
  private readonly debugUses: { operand: RegisterOperand; own: Location; source: Location | undefined }[] =
    [];
  /** The registers whose live ranges have changed. */
  private readonly touched: LiveUnits;

  constructor(
    private readonly fn: MachineFunction,
    private readonly context: RdfCopyContext,
  ) {
    this.graph = fn.get(dataFlow);
    this.equalities = new Equalities(this.graph, context.options.joinParts);
    this.demand = new Demand(this.graph, this.equalities, fn.target.tables.unitCount);
    this.merger = new Merger(fn, context);
    this.touched = new LiveUnits(fn);
  }

  run(): void {
    const { fn, graph } = this;
    const { version } = fn;
    for (const block of graph.blocks) {
      const point = graph.enter(block);
      for (let instr = block.first; instr; instr = instr.next) {
        if (instr.isDebug) this.noteDebugUses(instr, point);
        else this.visit(instr, point);
      }
    }
    const erased = this.eraseCopies();
    const repairLiveIns = () => recomputeLiveIns(fn.blocks.slice(1));
    if (fn.version !== version) repairLiveIns();
    if (this.merger.run(this.touched)) repairLiveIns();
    this.repairDebugUses(erased);
    const coalesces =
      this.context.options.coalesce &&
      !fn.frame.isLaidOut &&
      fn.blocks.some(({ instrs }) => instrs.some(isWholeCopy));
    if (coalesces && new Coalescer(fn, this.context).run(this.touched)) repairLiveIns();
    if (fn.version === version) return;
    for (const block of fn.blocks) recomputeLivenessFlags(block, this.touched);
  }

  private visit(instr: Instr, point: ReachingDefinitions): void {
    const parts = partsCopiedBy(instr);
    if (parts && this.isRedundant(instr, parts, point)) {
      const earlier = this.equalities.definitionsOf(physicalOf(instr.registerAt(0)), point);
      point.pass(instr);
      this.equalities.skip(resultOf(instr, point), earlier);
      this.redundant.push(instr);
      return;
    }
    const { operands } = instr;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && operand.readsRegister && !operand.isImplicit)
        this.propagateInto(operand, point, parts !== undefined);
    }
    if (parts) this.recordCopy(instr, parts, point);
    else {
      this.needReads(instr, point);
      if (instr.isReturn)
        for (const unit of new LiveUnits(this.fn).addRestored().units) this.demand.need(point.of(unit), unit);
      point.pass(instr);
    }
  }

  private isRedundant(instr: Instr, parts: readonly CopiedPart[], point: ReachingDefinitions): boolean {
    const originOf = (reg: PhysicalRegister) => this.equalities.sourceOf(reg, point)?.reg;
    const isHeld = ({ destination: to, source }: CopiedPart) => {
      const from = physicalOf(source);
      if (source.isUndef) return false;
      const origin = originOf(from);
      const held = originOf(to);
      return from === to || origin === to || held === from || (held !== undefined && held === origin);
    };
    if (!parts.every(isHeld) || hasImplicitOperands(instr) || mayClearWiderRegister(instr)) return false;
    return this.context.decide('erase-redundant', true, { instr }, () => ({
      applied: 'RedundantCopy',
      refused: 'Declined',
      message: `${instr.registerAt(0).reg} holds the value already`,
      instr,
    }));
  }

  private propagateInto(operand: RegisterOperand, point: ReachingDefinitions, isInCopy: boolean): void {
    const { context } = this;
    const { instr } = operand;
    const reg = physicalOf(operand);
    const source = this.equalities.sourceOf(reg, point);
    if (!source) return;
    const { reg: replacement, equalities } = source;
    const obstacle = obstacleTo(operand, replacement, isInCopy);
    if (obstacle) {
      const message = `cannot read ${replacement} in place of ${reg}: ${obstacle}`;
      context.remark?.({ kind: 'refused', name: 'CannotPropagate', message, instr });
      return;
    }
    const copies = [...new Set(equalities.map(({ copy }) => copy))];
    const isWanted = context.options.acrossBlocks || copies.every(({ block }) => block === instr.block);
    const isApproved = context.decide('propagate', isWanted, { instr, operand, replacement, copies }, () => ({
      applied: 'Propagated',
      refused: 'Declined',
      message: `${replacement} holds the same value as ${reg}`,
      instr,
    }));
    if (!isApproved) return;
    reassign(operand, replacement, operand.isRenamable && equalities.every(({ isRenamable }) => isRenamable));
    this.touched.add(reg);
    this.touched.add(replacement);
    context.count('NumPropagated');
  }

  private recordCopy(instr: Instr, parts: readonly CopiedPart[], point: ReachingDefinitions): void {
    const equalities = this.equalities.describe(instr, parts, point);
    const reads: Value[] = [];
    for (const use of instr.operands)
      if (use.kind === 'register' && use.readsRegister) reads.push(...this.valuesOf(physicalOf(use), point));
    const overwritten = this.equalities.definitionsOf(physicalOf(instr.registerAt(0)), point);
    point.pass(instr);
    const result = resultOf(instr, point);
    if (equalities.length === parts.length && !result.isConditional && !hasImplicitOperands(instr))
      this.merger.add(
        instr,
        overwritten,
        reads.map(([definition]) => definition),
      );
    this.demand.unneeded.set(result.id, { instr, reads });
    if (!result.isConditional) this.equalities.add(result, equalities);
    // A copy that also declares a wider register live is what lets that register be read.
    const isWidening = instr.defs.some((def) => physicalOf(def).units.length !== result.units.length);
    if (result.isConditional || isWidening) this.demand.keep(result.id);
  }

  private needReads({ operands, bundled }: Instr, point: ReachingDefinitions): void {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind !== 'register' || !operand.readsRegister) continue;
      const { units } = physicalOf(operand);
      for (let at = 0; at < units.length; at++) this.demand.need(point.of(units[at]), units[at]);
    }
    for (let index = 0; index < bundled.length; index++) this.needReads(bundled[index], point);
  }

  private valuesOf(reg: PhysicalRegister, point: ReachingDefinitions): Value[] {
    const values: Value[] = [];
    for (const unit of reg.units) {
      const definition = this.equalities.resolve(point.of(unit), unit);
      if (definition) values.push([definition, unit]);
    }
    return values;
  }

  private noteDebugUses(instr: Instr, point: ReachingDefinitions): void {
    const locate = (reg: PhysicalRegister) => ({ reg, values: this.valuesOf(reg, point) });
    for (const operand of instr.registerOperands) {
      const source = this.equalities.sourceOf(physicalOf(operand), point)?.reg;
      this.debugUses.push({ operand, own: locate(physicalOf(operand)), source: source && locate(source) });
    }
  }

  /** Returns the units that dead copies wrote. */
  private eraseCopies(): LiveUnits {
    const { context, demand } = this;
    const message = 'nothing reads the result of the copy';
    demand.settle();
    // Last first, since a copy that stays keeps those that feed it.
    for (const [id, { instr }] of [...demand.unneeded].reverse()) {
      if (!demand.unneeded.has(id)) continue;
      if (context.decide('erase-dead', true, { instr }, () => ({ refused: 'Declined', message, instr })))
        continue;
      demand.keep(id);
      demand.settle();
    }
    const erased = new LiveUnits(this.fn);
    for (const { instr } of demand.unneeded.values()) {
      context.remark?.({ kind: 'applied', name: 'DeadCopy', message, instr });
      erased.addWrites(instr);
      this.erase(instr, 'NumDead');
    }
    for (const instr of this.redundant) this.erase(instr, 'NumRedundant');
    return erased;
  }

  private erase(instr: Instr, statistic: 'NumDead' | 'NumRedundant'): void {
    this.touched.accumulate(instr);
    instr.erase();
    this.context.count(statistic);
  }

  private repairDebugUses(erased: LiveUnits): void {
    for (const { operand, own, source } of this.debugUses) {
      const isLost = ([definition, unit]: Value) =>
        this.merger.hides(definition, operand.instr.block) ||
        (erased.units.has(unit) && this.demand.isAbandoned([definition, unit]));
      if (own.values.some(isLost))
        redirectDebugOperand(operand, source?.values.some(isLost) ? undefined : source?.reg);
    }
  }
}

/** The definition of a copy's destination, at the point just below it. */
function resultOf(copy: Instr, point: ReachingDefinitions): Definition {
  return point.of(physicalOf(copy.registerAt(0)).units[0]) as Definition;
}
