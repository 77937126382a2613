import { type Instr, makeUndefined } from 'mirpipe';
import { debugOperands, debugVariable, isDebugValue, physicalOf } from 'mirpipe/codegen';
import type { Region } from './regions';

/**
 * The scheduled order, with the region's debug instructions among it. Each follows the instruction
 * that it followed, as nearly as its registers hold the same values there and its variable's
 * assignments keep their order. If there is no such place, the variable becomes unavailable.
 */
export function placeDebugInstrs({ instrs, end }: Region, scheduled: readonly Instr[]): readonly Instr[] {
  const original = [];
  for (let instr: Instr | undefined = instrs[0]; instr && instr !== end; instr = instr.next)
    original.push(instr);
  if (original.length === instrs.length) return scheduled;

  // Gap `n` is just before the instruction of rank `n`.
  const ranks = new Map(scheduled.map((instr, rank) => [instr, rank]));
  const latest = boundsOf(original.toReversed(), ranks, Math.min, scheduled.length);
  const earliest = boundsOf(original, ranks, Math.max, -1);
  const gaps: Instr[][] = Array.from({ length: scheduled.length + 1 }, () => []);
  const gapOfVariable = new Map<string, number>();
  let anchor = 0;
  for (const instr of original) {
    if (!instr.isDebug) {
      anchor = (ranks.get(instr) as number) + 1;
      continue;
    }
    const [first, last] = [(earliest.get(instr) as number) + 1, latest.get(instr) as number];
    let gap = Math.max(first, Math.min(anchor, last));
    if (isDebugValue(instr) || instr.opcode.name === 'DBG_INSTR_REF') {
      const variable = debugVariable(instr);
      gap = Math.max(gap, gapOfVariable.get(variable) ?? 0);
      gapOfVariable.set(variable, gap);
    }
    if (gap > last) makeUndefined(instr);
    gaps[gap].push(instr);
  }
  return gaps.flatMap((gap, rank) => (rank < scheduled.length ? [...gap, scheduled[rank]] : gap));
}

/** For each debug instruction, the extreme rank among the writers of its registers that `walk` meets first. */
function boundsOf(
  walk: readonly Instr[],
  ranks: ReadonlyMap<Instr, number>,
  extreme: (first: number, second: number) => number,
  none: number,
): Map<Instr, number> {
  const byUnit = new Map<number, number>();
  const bounds = new Map<Instr, number>();
  for (const instr of walk) {
    const rank = ranks.get(instr);
    const operands = rank === undefined ? debugOperands(instr) : instr.defs;
    let bound = none;
    for (const unit of operands.flatMap((operand) => physicalOf(operand).units)) {
      const known = byUnit.get(unit) ?? none;
      if (rank === undefined) bound = extreme(bound, known);
      else byUnit.set(unit, extreme(known, rank));
    }
    if (rank === undefined) bounds.set(instr, bound);
  }
  return bounds;
}
