import { type Block, type LiveIn, liveParts, type PhysicalRegister } from 'mirpipe';

const ALL_LANES = 2n ** 64n - 1n;

export function isLiveIn(reg: PhysicalRegister, { liveIns }: Block): boolean {
  return liveIns.some(
    (liveIn) => liveIn.reg.overlaps(reg) && liveParts(liveIn).some((part) => part.overlaps(reg)),
  );
}

/** Updates a block's list for a new first instruction. A wider register stays listed for its other lanes. */
export function updateLiveIns(block: Block, written: PhysicalRegister[], read: PhysicalRegister[]): void {
  const lanes = new Map<PhysicalRegister, bigint>();
  for (const { reg, laneMask = ALL_LANES } of block.liveIns) {
    let remaining = laneMask;
    for (const result of written.filter((other) => other.overlaps(reg)))
      remaining &= result.contains(reg) ? 0n : ~(reg.indexOf(result)?.laneMask ?? 0n);
    if (remaining !== 0n) lanes.set(reg, remaining | (lanes.get(reg) ?? 0n));
  }
  for (const reg of read) lanes.set(reg, ALL_LANES);
  const liveIns = Array.from(
    lanes,
    ([reg, mask]): LiveIn => ({ reg, laneMask: mask === ALL_LANES ? undefined : mask }),
  );
  block.setLiveIns(liveIns.sort((first, second) => first.reg.id - second.reg.id));
}
