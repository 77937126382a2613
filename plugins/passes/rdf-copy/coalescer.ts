import {
  type Block,
  type CopiedPart,
  dominators,
  frequencies,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  physicalRegisters,
  type RegisterClass,
  type RegisterOperand,
  type Web,
  type WebCopy,
  Webs,
} from 'mirpipe';
import {
  canCopyDirectly,
  depthFirst,
  hasImplicitOperands,
  isGenericMove,
  mayClearWiderRegister,
  physicalOf,
  requiredClass,
} from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { RdfCopyContext, Reassignment } from './definition';
import { partsCopiedBy } from './equalities';

/** How often a web's neighbours may be searched, which keeps the time linear. */
const SEARCHES_PER_WEB = 8;

/** What is known of a web that could change register. */
interface Movable {
  reg: PhysicalRegister;
  readonly original: PhysicalRegister;
  searchesLeft: number;
}

/**
 * Removes a copy by giving all the definitions and uses of one end the register of the other.
 * Whatever is in the way moves to a register that is free:
 *
 *     $r2 = LOAD ...                $r1 = LOAD ...
 *     $r1 = ADD $r2, 1       =>     $r2 = ADD $r1, 1
 *     STORE $r1                     STORE $r2
 *     $r1 = COPY $r2
 *     CALL implicit $r1             CALL implicit $r1
 */
export class Coalescer {
  private readonly webs: Webs;
  private readonly movables = new Map<Web, Movable | undefined>();
  private readonly copiesOf = new Map<Web, WebCopy[]>();
  private readonly calleeSaved: LiveUnits;
  private framed: Set<Block> | undefined = undefined;
  private readonly allocationOrders = new Map<RegisterClass, PhysicalRegister[]>();

  /** Needs live-ins that leave nothing out, and a frame that can still save any register. */
  constructor(
    private readonly fn: MachineFunction,
    private readonly context: RdfCopyContext,
  ) {
    this.webs = new Webs(fn, isWholeCopy);
    this.calleeSaved = new LiveUnits(fn).addCalleeSaved();
    for (const copy of this.webs.copies)
      for (const { root } of [copy.destination, copy.source])
        getOrCreate(this.copiesOf, root, () => []).push(copy);
  }

  /** Returns whether it removed any copy, and adds the registers concerned to `touched`. */
  run(touched: LiveUnits): boolean {
    const { fn } = this;
    const { version } = fn;
    const frequencyOf = ({ instr }: WebCopy) => fn.get(frequencies).of(instr.block);
    for (const copy of this.webs.copies.toSorted((first, second) => frequencyOf(second) - frequencyOf(first)))
      this.coalesce(copy);
    const changed = new LiveUnits(fn);
    for (const [web, movable] of this.movables) {
      if (!movable || movable.reg === movable.original) continue;
      changed.add(movable.original);
      changed.add(movable.reg);
      web.move(movable.original, movable.reg);
    }
    if (fn.version === version) return false;
    this.webs.forgetDeadValuesIn(changed);
    for (const { instr } of this.webs.copies) {
      if (instr.registerAt(0).reg !== sourceOf(instr).reg || !changed.overlaps(physicalOf(sourceOf(instr))))
        continue;
      instr.erase();
      this.context.count('NumCoalesced');
    }
    touched.units.addAll(changed.units);
    return true;
  }

  private coalesce(copy: WebCopy): void {
    const { context } = this;
    const { instr } = copy;
    const [destination, source] = [copy.destination.root, copy.source.root];
    const [to, from] = this.endsOf(copy);
    if (to === from || destination === source) return;
    for (const [web, partner, reg] of [
      [source, destination, to],
      [destination, source, from],
    ] as const) {
      const moves = this.plan(web, partner, reg);
      if (!moves) continue;
      const isWanted =
        moves.length - 1 <= context.options.evictionLimit && !this.widensFrame(web, reg, instr);
      const reassignments = moves.map(
        ([moved, previous]): Reassignment => ({
          operands: moved.operands,
          from: previous,
          to: this.movable(moved)?.reg ?? previous,
        }),
      );
      const isApproved = context.decide('coalesce', isWanted, { instr, reassignments }, () => ({
        applied: 'Coalesced',
        refused: 'Declined',
        message: `the copy can go if ${reassignments.map((move) => `${move.from} becomes ${move.to}`).join(' and ')}`,
        instr,
      }));
      if (isApproved) {
        // They must stay together now.
        destination.isPinned = source.isPinned = true;
        return;
      }
      this.undo(moves);
    }
  }

  /** Moves the web to `reg`, and others out of its way. Returns each with the register that it had. */
  private plan(web: Web, partner: Web, reg: PhysicalRegister): [Web, PhysicalRegister][] | undefined {
    const movable = this.movable(web);
    if (!movable || web.masks.some((mask) => mask.clobbers(reg)) || !this.startSearch(web, movable))
      return undefined;
    const rivals = new Set<Web>();
    for (const { root } of web.neighbours) if (root !== web && this.occupies(root, reg)) rivals.add(root);
    if (rivals.has(partner) || !this.suits(web, reg)) return undefined;
    if ([...rivals].some((rival) => rival.isPinned || !this.movable(rival))) return undefined;
    const vacated = movable.reg;
    const moves: [Web, PhysicalRegister][] = [[web, vacated]];
    movable.reg = reg;
    for (const rival of rivals) {
      const state = this.movable(rival) as Movable;
      const free = this.startSearch(rival, state) ? this.freeRegisterFor(rival, vacated) : undefined;
      if (!free) return this.undo(moves);
      moves.push([rival, state.reg]);
      state.reg = free;
    }
    return moves;
  }

  /** Whether the web would take a callee-saved register on a path that has so far needed no prologue. */
  private widensFrame(web: Web, reg: PhysicalRegister, copy: Instr): boolean {
    if (!this.calleeSaved.overlaps(reg)) return false;
    this.framed ??= blocksBelowCalls(this.fn);
    const { framed } = this;
    return web.operands.some(({ instr: { block } }) => block !== copy.block && !framed.has(block));
  }

  private undo(moves: [Web, PhysicalRegister][]): undefined {
    for (const [web, reg] of moves) (this.movable(web) as Movable).reg = reg;
  }

  private startSearch(web: Web, movable: Movable): boolean {
    return !web.isPinned && movable.searchesLeft-- > 0;
  }

  /** A free register that the function need not save. One that removes another copy comes first. */
  private freeRegisterFor(web: Web, vacated: PhysicalRegister): PhysicalRegister | undefined {
    const taken = new LiveUnits(this.fn);
    for (const { root } of web.neighbours)
      if (root !== web) for (const unit of this.unitsOf(root)) taken.units.add(unit);
    const partners = new Set((this.copiesOf.get(web) ?? []).flatMap((copy) => this.endsOf(copy)));
    const regClass = web.operands.map(requiredClass).find((required) => required !== undefined);
    const others = regClass
      ? getOrCreate(this.allocationOrders, regClass, () =>
          this.fn.get(physicalRegisters).allocatable(regClass),
        )
      : [];
    return [...partners, vacated, ...others].find(
      (reg) => !taken.overlaps(reg) && !this.calleeSaved.overlaps(reg) && this.suits(web, reg),
    );
  }

  /** Whether the web fits `reg`, and its copies could still be made. */
  private suits(web: Web, reg: PhysicalRegister): boolean {
    const { tables } = this.fn.target;
    const { original } = this.movable(web) as Movable;
    if (reg.units.length !== original.units.length || !canCopyDirectly(original, reg, tables)) return false;
    const isClean = (copy: WebCopy) => {
      const other = this.endsOf(copy)[copy.destination.root === web ? 1 : 0];
      return other === reg || (!other.overlaps(reg) && canCopyDirectly(other, reg, tables));
    };
    return web.fits(original, reg) && (this.copiesOf.get(web) ?? []).every(isClean);
  }

  private occupies(web: Web, reg: PhysicalRegister): boolean {
    const units = this.unitsOf(web);
    for (let index = 0; index < units.length; index++) if (reg.units.includes(units[index])) return true;
    return false;
  }

  private unitsOf(web: Web): readonly number[] {
    return this.movables.get(web)?.reg.units ?? web.units;
  }

  /** The registers of the copy's destination and source, as now planned. */
  private endsOf({ instr, destination, source }: WebCopy): [PhysicalRegister, PhysicalRegister] {
    return [
      this.movables.get(destination.root)?.reg ?? physicalOf(instr.registerAt(0)),
      this.movables.get(source.root)?.reg ?? physicalOf(sourceOf(instr)),
    ];
  }

  private movable(web: Web): Movable | undefined {
    return getOrCreate(this.movables, web, () => {
      const reg = web.operands[0] && physicalOf(web.operands[0]);
      const isFree =
        reg && web.operands.every((operand) => operand.reg === reg && isPlain(operand)) && web.isMovable;
      return isFree ? { reg, original: reg, searchesLeft: SEARCHES_PER_WEB } : undefined;
    });
  }
}

/** The blocks that make a call, or are dominated by one that does. */
function blocksBelowCalls(fn: MachineFunction): Set<Block> {
  const blocks = new Set<Block>();
  for (const block of fn.get(depthFirst).preorder) {
    const dominator = fn.get(dominators).parentOf(block);
    if ((dominator && blocks.has(dominator)) || block.instrs.some(({ isCall }) => isCall)) blocks.add(block);
  }
  return blocks;
}

export function isWholeCopy(instr: Instr): boolean {
  if (instr.bundled.length > 0 || hasImplicitOperands(instr)) return false;
  const parts = partsCopiedBy(instr);
  if (parts?.length !== 1 || mayClearWiderRegister(instr)) return false;
  const [{ destination, source }] = parts;
  return !source.isUndef && canCopyDirectly(physicalOf(source), destination, instr.fn.target.tables);
}

function sourceOf(copy: Instr): RegisterOperand {
  return (partsCopiedBy(copy) as readonly CopiedPart[])[0].source;
}

/** Coalescing leaves alone the operands that tell of the liveness of a register's parts. */
function isPlain(operand: RegisterOperand): boolean {
  if (operand.isImplicit) return operand.tiedOperand?.isImplicit === false;
  return !isGenericMove(operand.instr) || isWholeCopy(operand.instr);
}
