import { dominators } from '../analysis/dominators';
import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import type { PhysicalRegister } from '../machine/target/registers';
import { forwardThroughCopy, isDebugValue, makeUndefined } from './debug-values';

/**
 * Moves an instruction down into `block`, before `position`, and puts `debugValues` after it. It keeps only as
 * much of its debug location as it shares with the code there, or stepping would jump back to its old line.
 */
export function sinkInstr(
  instr: Instr,
  block: Block,
  position: Instr | undefined,
  debugValues: readonly Instr[] = [],
): void {
  if (instr.debugLocation !== undefined) {
    let neighbour = position;
    while (neighbour?.isDebug) neighbour = neighbour.next;
    instr.update({
      debugLocation: block.fn.ir?.module.debugInfo.merge(instr.debugLocation, neighbour?.debugLocation),
    });
  }
  for (const moved of [instr, ...debugValues]) block.insert(moved, position);
  // Debug values that a definition no longer reaches use its source, or nothing.
  for (const { reg } of instr.defs) {
    if (!reg.isVirtual || !reg.firstDebugUse) continue;
    for (const { instr: user } of reg.debugUses) {
      if (!isDebugValue(user) || block.fn.get(dominators).dominates(block, user.block)) continue;
      if (!forwardThroughCopy(user, reg, instr)) makeUndefined(user);
    }
  }
}

const ALL_LANES = 2n ** 64n - 1n;

/**
 * Sinks an instruction, after allocation, to the start of each successor given, and keeps live-ins and kill flags
 * true. `kills` are the last uses that it passes. Unlike `updateLiveness`, it does not walk the blocks.
 */
export function sinkIntoSuccessors(
  instr: Instr,
  successors: readonly Block[],
  move: {
    results: readonly PhysicalRegister[];
    sources: readonly PhysicalRegister[];
    kills: readonly RegisterOperand[];
    debugValues: readonly Instr[];
  },
): void {
  for (const use of instr.uses) {
    takeOverKills(use, move.kills);
    // Another path may go on using what this one is done with.
    if (!instr.isCopy || successors.length > 1) use.isKill = false;
  }
  for (const to of successors) {
    const take = (moved: Instr) => (to === successors.at(-1) ? moved : moved.clone());
    sinkInstr(take(instr), to, startOf(to), move.debugValues.map(take));
    updateLiveIns(to, move.results, move.sources);
  }
}

function takeOverKills(use: RegisterOperand, kills: readonly RegisterOperand[]): void {
  const { reg } = use;
  for (const kill of kills) {
    if (!kill.isKill || kill.reg.isVirtual || reg.isVirtual || !kill.reg.overlaps(reg)) continue;
    kill.isKill = false;
    use.isKill ||= kill.reg.contains(reg);
  }
}

/** An epilogue may open with a directive, which must stay with the rest of it. */
function startOf(block: Block): Instr | undefined {
  const point = block.insertionPoint;
  for (let instr = block.first; instr && instr !== point; instr = instr.next)
    if (instr.flags.includes('frame-destroy')) return instr;
  return point;
}

/** A wider register than one that is written stays listed for its other lanes. */
function updateLiveIns(
  block: Block,
  written: readonly PhysicalRegister[],
  read: readonly PhysicalRegister[],
): void {
  const lanes = new Map<PhysicalRegister, bigint>();
  for (const { reg, laneMask = ALL_LANES } of block.liveIns) {
    let remaining = laneMask;
    for (const result of written.filter((other) => other.overlaps(reg)))
      remaining &= result.contains(reg) ? 0n : ~(reg.indexOf(result)?.laneMask ?? 0n);
    if (remaining !== 0n) lanes.set(reg, remaining | (lanes.get(reg) ?? 0n));
  }
  for (const reg of read) lanes.set(reg, ALL_LANES);
  const liveIns = [...lanes].map(([reg, mask]) => ({ reg, laneMask: mask === ALL_LANES ? undefined : mask }));
  block.setLiveIns(liveIns.sort((first, second) => first.reg.id - second.reg.id));
}
