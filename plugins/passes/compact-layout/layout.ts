import {
  type Block,
  type BlockExit,
  type BranchForm,
  dominators,
  exitOf,
  type MachineFunction,
  setExit,
} from 'mirpipe';
import { bytesOf, endsInBarrier, invertExit, normalSuccessors, prologueBlocks, Trait } from 'mirpipe/codegen';

/** A block, as the layout sees it. */
export class Piece {
  /** Where its condition sends it. */
  taken: Piece | undefined = undefined;
  /** Where it goes otherwise, by a jump or by falling. */
  otherwise: Piece | undefined = undefined;
  /** Whether it falls into `otherwise` in a way that cannot be rewritten. */
  isGlued = false;
  /** Its exit as it was found, and under the opposite condition. */
  straight: BlockExit | undefined = undefined;
  inverse: BlockExit | undefined = undefined;
  form = NO_BRANCH;
  inverseForm = NO_BRANCH;
  /** The bytes before the branches that layout decides, and of those. */
  body = 0;
  exit = 0;
  /** What it counts for, in the search's units, to fall into `taken` and into `otherwise`. */
  takenWeight = 0;
  otherwiseWeight = 0;
  position = 0;
  address = 0;

  constructor(readonly block: Block) {}

  /** Its branch in the shortest form, and no jump. */
  get leastExit(): number {
    return this.inverse ? Math.min(this.form.bytes, this.inverseForm.bytes) : this.form.bytes;
  }

  get end(): number {
    return this.address + this.body + this.exit;
  }
}

/** The shortest encoding of a branch, and the others after it. It holds only small integers, which are quick to compare. */
export interface Form {
  readonly bytes: number;
  readonly backward: number;
  readonly forward: number;
  /** Undefined if this one serves for any distance. */
  readonly longer: Form | undefined;
}

const NO_BRANCH: Form = { bytes: 0, backward: 0, forward: 0, longer: undefined };

function chained(forms: readonly BranchForm[], index = 0): Form {
  const { bytes, reach } = forms[index];
  if (index === forms.length - 1) return { bytes, backward: 0, forward: 0, longer: undefined };
  return { bytes, backward: reach[0] | 0, forward: reach[1] | 0, longer: chained(forms, index + 1) };
}

export function bytesAt(shortest: Form, distance: number): number {
  let form = shortest;
  while (form.longer !== undefined && (distance < form.backward || distance > form.forward))
    form = form.longer;
  return form.bytes;
}

/** Branches only grow as they are measured, and this many rounds settle all but contrived chains of them. */
const RELAXATION_ROUNDS = 8;

/** An order of a function's blocks, and the bytes that its branches take. The function changes only in `apply`. */
export class Layout {
  readonly jumpForm: Form;
  /**
   * A prologue that is not in the entry, and the pieces below it. llc can describe the frame to an unwinder
   * only in blocks that are laid out after the prologue.
   */
  readonly prologue: Piece | undefined;
  readonly framed = new Set<Piece>();
  /** The edges of jump tables that lie in the code. Those reach only forwards, so llc adds a jump for one that leads back. */
  readonly tableEdges: { readonly from: Piece; readonly to: Piece }[] = [];
  readonly longJumpBytes: number;
  order: Piece[];

  constructor(readonly fn: MachineFunction) {
    this.jumpForm = chained(fn.target.sizes.branchForms(fn, undefined));
    const pieces = new Array<Piece>(fn.blockIdBound);
    this.order = fn.blocks.map((block) => new Piece(block));
    for (const piece of this.order) pieces[piece.block.id] = piece;
    this.longJumpBytes = bytesAt(this.jumpForm, 2 ** 29);
    for (const from of this.order) {
      describe(from, pieces);
      if (endsInTable(from.block))
        for (const { id } of from.block.successors) this.tableEdges.push({ from, to: pieces[id] });
    }
    const [prologue = fn.entry] = prologueBlocks(fn);
    if (prologue === fn.entry) return;
    this.prologue = pieces[prologue.id];
    for (const piece of this.order)
      if (fn.get(dominators).dominates(prologue, piece.block)) this.framed.add(piece);
  }

  /** Gives every piece its place and its branches' sizes, as an assembler would. Returns the total. */
  measure(): number {
    const { order } = this;
    for (let position = 0; position < order.length; position++)
      order[position].exit = this.exitBytes(order[position], this.after(position), 0, 0);
    this.place(0, order.length);
    for (let round = 0; round < RELAXATION_ROUNDS && this.relax(); round++) this.place(0, order.length);
    const backward = this.tableEdges.filter(({ from, to }) => to.position < from.position);
    return order[order.length - 1].end + backward.length * this.longJumpBytes;
  }

  /** Reading past the end of an array would make the search's code slow. */
  after(position: number): Piece | undefined {
    return position + 1 < this.order.length ? this.order[position + 1] : undefined;
  }

  /** Brings the positions and addresses of a part of the order up to date. */
  place(start: number, end: number): void {
    let address = start === 0 ? 0 : this.order[start - 1].end;
    for (let position = start; position < end; position++) {
      const piece = this.order[position];
      piece.position = position;
      piece.address = address;
      address += piece.body + piece.exit;
    }
  }

  /** The bytes of a piece's branches if `next` follows it, and its targets are this far from its body's end. */
  exitBytes(piece: Piece, next: Piece | undefined, toTaken: number, toOtherwise: number): number {
    if (!piece.otherwise || piece.isGlued) return 0;
    const straight = this.straightBytes(piece, next, toTaken, toOtherwise);
    return piece.inverse
      ? Math.min(straight, this.invertedBytes(piece, next, toTaken, toOtherwise))
      : straight;
  }

  /** Makes the function's blocks and branches what was last measured. */
  apply(): void {
    const { fn, order } = this;
    if (order.some((piece) => piece.block !== fn.blocks[piece.position]))
      fn.reorderBlocks(order.map((piece) => piece.block));
    for (const piece of order) {
      const { block, straight, inverse } = piece;
      if (inverse && this.isInverted(piece)) setExit(block, inverse);
      // Its branches stay as they are unless it has gained or lost the need for a jump.
      else if (straight && endsInBarrier(block) === (straight.otherwise === block.next))
        setExit(block, straight);
    }
  }

  /** Whether the piece is shorter with its condition turned round. */
  isInverted(piece: Piece): boolean {
    if (!piece.inverse || !piece.taken || !piece.otherwise) return false;
    const start = piece.address + piece.body;
    const next = this.after(piece.position);
    const [toTaken, toOtherwise] = [piece.taken.address - start, piece.otherwise.address - start];
    return (
      this.invertedBytes(piece, next, toTaken, toOtherwise) <
      this.straightBytes(piece, next, toTaken, toOtherwise)
    );
  }

  /** Returns whether any branch grew. */
  private relax(): boolean {
    let hasGrown = false;
    for (let position = 0; position < this.order.length; position++) {
      const piece = this.order[position];
      const { otherwise, taken = otherwise } = piece;
      if (!otherwise || !taken) continue;
      const start = piece.address + piece.body;
      const bytes = this.exitBytes(
        piece,
        this.after(position),
        taken.address - start,
        otherwise.address - start,
      );
      if (bytes <= piece.exit) continue;
      piece.exit = bytes;
      hasGrown = true;
    }
    return hasGrown;
  }

  private straightBytes(piece: Piece, next: Piece | undefined, toTaken: number, toOtherwise: number): number {
    const branch = bytesAt(piece.form, toTaken);
    return piece.otherwise === next ? branch : branch + bytesAt(this.jumpForm, toOtherwise - branch);
  }

  private invertedBytes(piece: Piece, next: Piece | undefined, toTaken: number, toOtherwise: number): number {
    const branch = bytesAt(piece.inverseForm, toOtherwise);
    return piece.taken === next ? branch : branch + bytesAt(this.jumpForm, toTaken - branch);
  }
}

/** A jump that names a table, and loads nothing from it, is followed by the table. */
function endsInTable({ lastReal: last }: Block): boolean {
  return (
    last?.has(Trait.branch) === true &&
    !last.mayLoad &&
    last.operands.some(({ kind }) => kind === 'jump-table')
  );
}

function describe(piece: Piece, pieces: readonly Piece[]): void {
  const { block } = piece;
  const { fn } = block;
  const exit = exitOf(block);
  for (let instr = block.first; instr; instr = instr.next)
    if (!exit || !instr.isBranch) piece.body += bytesOf(instr);
  piece.isGlued = !exit && normalSuccessors(block).length > 0 && !!block.next && !endsInBarrier(block);
  const otherwise = piece.isGlued ? block.next : exit?.otherwise;
  piece.otherwise = otherwise && pieces[otherwise.id];
  piece.straight = exit;
  if (!exit?.condition) return;
  piece.taken = exit.taken && pieces[exit.taken.id];
  piece.form = chained(fn.target.sizes.branchForms(fn, exit.condition, block));
  piece.inverse = invertExit(exit);
  if (piece.inverse)
    piece.inverseForm = chained(fn.target.sizes.branchForms(fn, piece.inverse.condition, block));
}
