import {
  allocated,
  type Block,
  getOrCreate,
  type Instr,
  LiveUnits,
  type PhysicalRegister,
  type RegisterOperand,
} from 'mirpipe';
import type { Region } from './region';
import { type Frameless, isPlainMove } from './registers';

/** A stretch of one general register's life within the region. All of it moves to another, or none. */
export class Value {
  readonly operands: RegisterOperand[] = [];
  readonly debugOperands: RegisterOperand[] = [];
  readonly neighbours = new Set<Value>();
  readonly blocks = new Set<Block>();
  isPinned = false;

  constructor(readonly home: PhysicalRegister) {}
}

/** A piece of a value, as seen from one block. */
interface Piece {
  readonly home: PhysicalRegister;
  readonly block: Block;
  joined?: Piece;
}

/** The values of a region, and which of them are live together. */
export class Values {
  /** In order of their blocks. */
  readonly all: Value[] = [];
  readonly copies: { instr: Instr; destination: Value; source: Value }[] = [];
  /** What each exit expects, each value in its home. */
  readonly atExits = new Map<Block, Value[]>();

  private readonly entries = new Map<Block, Map<PhysicalRegister, Piece>>();
  private readonly pieces: Piece[] = [];
  private readonly pinned: Piece[] = [];
  private readonly meetings: [Piece, Piece][] = [];
  private readonly owners = new Map<RegisterOperand, Piece>();

  constructor(
    private readonly frameless: Frameless,
    private readonly region: Region,
  ) {
    for (const block of region.blocks) this.walk(block);
    const values = new Map<Piece, Value>();
    const valueAround = (piece: Piece) => getOrCreate(values, rootOf(piece), () => new Value(piece.home));
    for (const piece of this.pieces) valueAround(piece).blocks.add(piece.block);
    for (const piece of this.pinned) valueAround(piece).isPinned = true;
    for (const [first, second] of this.meetings) {
      valueAround(first).neighbours.add(valueAround(second));
      valueAround(second).neighbours.add(valueAround(first));
    }
    for (const [operand, piece] of this.owners) {
      const { instr } = operand;
      const value = valueAround(piece);
      (instr.isDebug ? value.debugOperands : value.operands).push(operand);
      const source = operand.index === 0 && this.copiedOperand(instr);
      if (source)
        this.copies.push({
          instr,
          destination: value,
          source: valueAround(this.owners.get(source) as Piece),
        });
    }
    for (const exit of region.exits)
      this.atExits.set(exit, Array.from(this.entries.get(exit)?.values() ?? [], valueAround));
    this.all = [...values.values()];
  }

  /** The source of a copy that would do nothing if its two values shared a register. */
  private copiedOperand(instr: Instr): RegisterOperand | undefined {
    if (!instr.isCopy || this.widens(instr)) return undefined;
    const [to, from] = [allocated(instr.registerAt(0)), allocated(instr.registerAt(1))];
    const [toWhole, fromWhole] = [this.frameless.wholeOf(to), this.frameless.wholeOf(from)];
    const isSamePart = toWhole && fromWhole && toWhole.indexOf(to) === fromWhole.indexOf(from);
    return isSamePart ? instr.registerAt(1) : undefined;
  }

  /** Whether a copy defines more than it names. As a real move it clears the rest, which it would not in place. */
  private widens(copy: Instr): boolean {
    return copy.isCopy && copy.defs.length > 1;
  }

  private walk(block: Block): void {
    const { frameless } = this;
    const units = new LiveUnits(block.fn).addLiveOuts(block);
    const live = new Map<PhysicalRegister, Piece>();
    const pieceOf = (home: PhysicalRegister) => getOrCreate(live, home, () => this.create(home, block));
    const liveHomes = () => frameless.general.filter((home) => units.overlaps(home));
    const epilogue = frameless.code.epilogues.get(block);
    const start = this.pieces.length;

    let instr = block.last;
    if (epilogue) {
      for (; instr && instr !== epilogue[0].previous; instr = instr.previous) units.stepBackward(instr);
      for (const home of liveHomes()) this.pinned.push(pieceOf(home));
    }
    for (const successor of this.region.onward(block))
      for (const [home, piece] of this.entryOf(successor)) join(pieceOf(home), piece);

    for (; instr && !frameless.isFrameCode(instr); instr = instr.previous) {
      const operands = instr.registerOperands.flatMap((operand) => {
        const home = frameless.wholeOf(allocated(operand));
        return home ? { operand, home } : [];
      });
      if (instr.isDebug) {
        for (const { operand, home } of operands) if (live.has(home)) this.owners.set(operand, pieceOf(home));
        continue;
      }
      const own = ({ operand, home }: (typeof operands)[number]) => {
        this.owners.set(operand, pieceOf(home));
        if (frameless.isPinned(operand)) this.pinned.push(pieceOf(home));
        return pieceOf(home);
      };
      const defs = operands.filter(({ operand }) => operand.isDef);
      const results = defs.map(own);
      const source = this.copiedOperand(instr);
      const spared = source && frameless.wholeOf(allocated(source));
      units.deleteWrites(instr);
      for (const result of results) {
        // A copy into one part of a value does not make the whole of it equal to the source.
        const isWhole = !units.overlaps(result.home);
        for (const [home, other] of live)
          if (other !== result && !(isWhole && home === spared)) this.meetings.push([result, other]);
      }
      for (const { operand, home } of defs)
        if (!units.overlaps(home) && !this.continuesThrough(operand, home)) live.delete(home);
      const inputs = operands.filter(({ operand }) => operand.isUse).map(own);
      for (const [at, result] of results.entries())
        if (defs[at].operand.isEarlyClobber || this.widens(instr))
          for (const input of inputs) if (input.home !== result.home) this.meetings.push([result, input]);
      units.addReads(instr);
      for (const home of live.keys()) if (!units.overlaps(home)) live.delete(home);
    }

    if (block === frameless.code.root) this.pinned.push(...live.values());
    else for (const [home, piece] of this.entryOf(block)) join(pieceOf(home), piece);
    // Upwards is the order of the walk, but colouring goes best in the order of the code.
    this.pieces.push(...this.pieces.splice(start).reverse());
  }

  /** Whether the result must be in the register of one of the instruction's inputs. */
  private continuesThrough(def: RegisterOperand, home: PhysicalRegister): boolean {
    const { instr } = def;
    const isLabel = isPlainMove(instr) || def.isImplicit;
    return instr.uses.some(
      (use) => home.overlaps(allocated(use)) && (isLabel || use.isImplicit || use.tiedOperand !== undefined),
    );
  }

  private entryOf(block: Block): Map<PhysicalRegister, Piece> {
    return getOrCreate(this.entries, block, () => {
      const homes = this.frameless.general.filter((home) => block.hasLiveIn(home));
      return new Map(homes.map((home) => [home, { home, block }]));
    });
  }

  private create(home: PhysicalRegister, block: Block): Piece {
    const piece = { home, block };
    this.pieces.push(piece);
    return piece;
  }
}

function rootOf(piece: Piece): Piece {
  let root = piece;
  while (root.joined) root = root.joined;
  if (root !== piece) piece.joined = root;
  return root;
}

function join(first: Piece, second: Piece): void {
  const [one, other] = [rootOf(first), rootOf(second)];
  if (one !== other) one.joined = other;
}
