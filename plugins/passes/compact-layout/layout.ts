import {
  type Block,
  type BlockExit,
  type BranchForm,
  dominators,
  exitOf,
  type MachineFunction,
  setExit,
} from 'mirpipe';
import { bytesOf, endsInBarrier, invertExit, normalSuccessors, prologueBlocks } from 'mirpipe/codegen';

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
  forms: readonly BranchForm[] = [];
  inverseForms: readonly BranchForm[] = [];
  /** The bytes before the branches that layout decides, and of those. */
  body = 0;
  exit = 0;
  position = 0;
  address = 0;

  constructor(readonly block: Block) {}

  get end(): number {
    return this.address + this.body + this.exit;
  }
}

export function bytesAt(forms: readonly BranchForm[], distance: number): number {
  let index = 0;
  while (index < forms.length - 1 && (distance < forms[index].reach[0] || distance > forms[index].reach[1]))
    index++;
  return forms[index].bytes;
}

/** Branches only grow as they are measured, and this many rounds settle all but contrived chains of them. */
const RELAXATION_ROUNDS = 8;

/** An order of a function's blocks, and the bytes that its branches take. The function changes only in `apply`. */
export class Layout {
  readonly jumpForms: readonly BranchForm[];
  /**
   * A prologue that is not in the entry, and the pieces below it. llc can describe the frame to an unwinder
   * only in blocks that are laid out after the prologue.
   */
  readonly prologue: Piece | undefined;
  readonly framed = new Set<Piece>();
  order: Piece[];

  constructor(readonly fn: MachineFunction) {
    this.jumpForms = fn.target.sizes.branchForms(fn, undefined);
    const pieces = new Map(fn.blocks.map((block) => [block, new Piece(block)]));
    this.order = [...pieces.values()];
    for (const piece of this.order) describe(piece, pieces);
    const [prologue = fn.entry] = prologueBlocks(fn);
    if (prologue === fn.entry) return;
    this.prologue = pieces.get(prologue);
    for (const [block, piece] of pieces)
      if (fn.get(dominators).dominates(prologue, block)) this.framed.add(piece);
  }

  /** Gives every piece its place and its branches' sizes, as an assembler would. Returns the total. */
  measure(): number {
    const { order } = this;
    for (const [position, piece] of order.entries()) {
      piece.position = position;
      piece.exit = this.exitBytes(piece, order[position + 1], 0, 0);
    }
    for (let round = 0, hasGrown = true; hasGrown && round < RELAXATION_ROUNDS; round++) {
      this.place(0, order.length);
      hasGrown = false;
      for (const piece of order) {
        const start = piece.address + piece.body;
        const [taken, otherwise] = [piece.taken?.address ?? 0, piece.otherwise?.address ?? 0];
        const bytes = this.exitBytes(piece, order[piece.position + 1], taken - start, otherwise - start);
        hasGrown ||= bytes > piece.exit;
        piece.exit = Math.max(piece.exit, bytes);
      }
    }
    this.place(0, order.length);
    return order[order.length - 1].end;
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
    const next = this.order[piece.position + 1];
    const [toTaken, toOtherwise] = [piece.taken.address - start, piece.otherwise.address - start];
    return (
      this.invertedBytes(piece, next, toTaken, toOtherwise) <
      this.straightBytes(piece, next, toTaken, toOtherwise)
    );
  }

  private straightBytes(piece: Piece, next: Piece | undefined, toTaken: number, toOtherwise: number): number {
    const branch = piece.taken ? bytesAt(piece.forms, toTaken) : 0;
    return piece.otherwise === next ? branch : branch + bytesAt(this.jumpForms, toOtherwise - branch);
  }

  private invertedBytes(piece: Piece, next: Piece | undefined, toTaken: number, toOtherwise: number): number {
    const branch = bytesAt(piece.inverseForms, toOtherwise);
    return piece.taken === next ? branch : branch + bytesAt(this.jumpForms, toTaken - branch);
  }
}

function describe(piece: Piece, pieces: ReadonlyMap<Block | undefined, Piece>): void {
  const { block } = piece;
  const { fn } = block;
  const exit = exitOf(block);
  for (let instr = block.first; instr; instr = instr.next)
    if (!exit || !instr.isBranch) piece.body += bytesOf(instr);
  piece.isGlued = !exit && normalSuccessors(block).length > 0 && !!block.next && !endsInBarrier(block);
  piece.otherwise = pieces.get(piece.isGlued ? block.next : exit?.otherwise);
  piece.straight = exit;
  if (!exit?.condition) return;
  piece.taken = pieces.get(exit.taken);
  piece.forms = fn.target.sizes.branchForms(fn, exit.condition, block);
  piece.inverse = invertExit(exit);
  if (piece.inverse) piece.inverseForms = fn.target.sizes.branchForms(fn, piece.inverse.condition, block);
}
