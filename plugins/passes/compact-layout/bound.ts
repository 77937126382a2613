import type { Layout, Piece } from './layout';

/**
 * No order is smaller than this. A piece needs a jump unless it falls into one of its targets, and only one piece
 * can fall into each. So where pieces join their targets into a group, those that outnumber the targets need jumps.
 */
export function leastBytesOf({ order, jumpForm }: Layout): number {
  const leaders = order.map((_, position) => position);
  /** For a leader, whether some piece can still fall into its group. None falls into the entry. */
  const hasRoom = order.map((_, position) => position > 0);
  const leaderOf = ({ position }: Piece) => {
    let at = position;
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  let bytes = 0;
  for (const piece of order) {
    bytes += piece.body + piece.leastExit;
    if (!piece.otherwise) continue;
    const one = leaderOf(piece.otherwise);
    const other = piece.inverse && piece.taken ? leaderOf(piece.taken) : one;
    if (!hasRoom[one] && !hasRoom[other]) bytes += piece.isGlued ? 0 : jumpForm.bytes;
    hasRoom[one] = one !== other && hasRoom[one] && hasRoom[other];
    leaders[other] = one;
  }
  return bytes;
}
