import { type Block, exitOf, retarget, setExit } from 'mirpipe';
import { createJumpBlock } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { CompactLayoutContext } from './definition';
import { bytesAt, type Form, type Layout, type Piece } from './layout';

/** Sizes are estimates, so an island must be this many bytes within reach. */
const MARGIN = 4;
/** How many pieces around a long branch may offer it an island. */
const NEAR_PIECES = 48;

/** A branch or jump that is not in its shortest form. */
interface LongBranch {
  readonly piece: Piece;
  readonly address: number;
  readonly form: Form;
  readonly saving: number;
}

/** A branch island, which is a jump that others can borrow. It stands at the end of a piece that nothing falls out of. */
interface Island {
  readonly host: Piece;
  readonly users: LongBranch[];
  readonly saving: number;
}

/**
 * Sends long branches to a jump nearby that goes where they go. It may be there already, or be added
 * where control never falls through:
 *
 *     je far    (6 bytes)           je near   (2 bytes)
 *     ...                    =>     ...
 *     jmp far                 near: jmp far
 */
export class IslandPlacer {
  private readonly longBranches = new Map<Piece, LongBranch[]>();
  /** The pieces that end in a jump, each with its target until that becomes an island. */
  private readonly jumps = new Map<Piece, Piece | undefined>();

  /** The layout must be measured, and applied. */
  constructor(
    private readonly layout: Layout,
    private readonly context: CompactLayoutContext,
  ) {
    for (const piece of layout.order) this.survey(piece);
  }

  run(): void {
    const { context } = this;
    for (const [target, branches] of this.longBranches) {
      const pending = new Set(branches);
      const hosts = new Set<Piece>();
      for (const [index, branch] of branches.entries()) {
        if (!pending.has(branch) || hosts.has(branch.piece)) continue;
        const rivals = branches
          .slice(index, index + NEAR_PIECES)
          .filter((other) => pending.has(other) && !hosts.has(other.piece));
        const island = this.bestIsland(branch, rivals, target);
        if (!island) continue;
        const { host, users, saving } = island;
        const from = users.map(({ piece }) => piece.block);
        const isApproved = context.decide('relay', saving > 0, { from, to: target.block, saving }, () => ({
          applied: 'Relayed',
          refused: 'NotRelayed',
          message: `a jump after ${host.block} saves ${saving} bytes`,
          from: from[0],
          to: target.block,
        }));
        if (!isApproved) continue;
        this.build(island, target);
        hosts.add(host);
        for (const user of users) pending.delete(user);
        context.count('NumRelayed', users.length);
        context.count('NumBytesSaved', saving);
      }
    }
  }

  private survey(piece: Piece): void {
    const { layout } = this;
    if (!piece.otherwise || piece.isGlued || piece.taken === piece.otherwise) return;
    const isInverted = layout.isInverted(piece);
    const [first, second] = isInverted
      ? [piece.otherwise, piece.taken as Piece]
      : [piece.taken, piece.otherwise];
    let address = piece.address + piece.body;
    const note = (target: Piece, form: Form) => {
      const bytes = bytesAt(form, target.address - address);
      if (bytes > form.bytes)
        getOrCreate(this.longBranches, target, () => []).push({
          piece,
          address,
          form,
          saving: bytes - form.bytes,
        });
      address += bytes;
    };
    if (first) note(first, isInverted ? piece.inverseForm : piece.form);
    if (second === layout.order[piece.position + 1]) return;
    note(second, layout.jumpForm);
    this.jumps.set(piece, second);
  }

  /** The place within reach of `branch` that serves it and its rivals best. */
  private bestIsland(branch: LongBranch, rivals: readonly LongBranch[], target: Piece): Island | undefined {
    const { order, jumpForm } = this.layout;
    const { position } = branch.piece;
    let best: Island | undefined;
    for (const host of order.slice(Math.max(0, position - NEAR_PIECES), position + NEAR_PIECES)) {
      if (host === branch.piece && this.jumps.get(host) === target) continue;
      if ((host.otherwise && !this.jumps.has(host)) || !reaches(branch, host)) continue;
      const isThere = this.jumps.get(host) === target;
      const users = rivals.filter((other) => !(isThere && other.piece === host) && reaches(other, host));
      const price = isThere ? 0 : bytesAt(jumpForm, target.address - host.end);
      const saving = users.reduce((sum, user) => sum + user.saving, -price);
      if (saving > (best?.saving ?? 0) && this.hasFrameOf(host, target)) best = { host, users, saving };
    }
    return best;
  }

  private hasFrameOf(host: Piece, target: Piece): boolean {
    const { prologue } = this.layout;
    if (!prologue) return true;
    const [isAfter, isFramed] = [host.position >= prologue.position, this.layout.framed.has(target)];
    return isAfter === isFramed || (isAfter && !this.layout.fn.target.frames.keepsUnwindRow);
  }

  private build({ host, users }: Island, { block: target }: Piece): void {
    const exit = exitOf(host.block);
    const isShared = this.jumps.get(host)?.block === target;
    const previous = isShared ? host.block : lastAfter(host.block, this.layout.order[host.position + 1]);
    const island = createJumpBlock(target, previous);
    for (const { piece } of users) {
      retarget(piece.block, target, island);
      if (this.jumps.get(piece)?.block === target) this.jumps.set(piece, undefined);
    }
    if (!isShared) return;
    host.block.replaceSuccessor(target, island);
    setExit(host.block, { ...exit, otherwise: island });
    // The host now leads to the island, and still nothing falls out of the pair.
    this.jumps.set(host, undefined);
  }
}

function reaches({ address, form }: LongBranch, host: Piece): boolean {
  return host.end - address >= form.backward + 2 * MARGIN && host.end - address <= form.forward - MARGIN;
}

/** The last of a block and the islands that were put after it. */
function lastAfter(block: Block, next: Piece | undefined): Block {
  let last = block;
  while (last.next && last.next !== next?.block) last = last.next;
  return last;
}
