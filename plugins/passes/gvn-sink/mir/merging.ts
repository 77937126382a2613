import { type Instr, MemoryOperand } from 'mirpipe';

/** Leaves the row's first instruction with only the promises that all of them made. */
export function mergeDetails(row: readonly Instr[]): void {
  const [kept] = row;
  const debugInfo = kept.fn.ir?.module.debugInfo;
  for (const operand of kept.registerOperands) {
    const { index } = operand;
    operand.isDead &&= row.every((instr) => instr.registerAt(index).isDead);
    operand.isKill = false;
  }
  kept.update({
    flags: kept.flags.filter((flag) => row.every(({ flags }) => flags.includes(flag))),
    memoryOperands: kept.memoryOperands.map((_, index) =>
      mergeAccesses(row.map((instr) => instr.memoryOperands[index])),
    ),
    debugLocation: row.reduce(
      (merged, instr) => debugInfo?.merge(merged, instr.debugLocation),
      kept.debugLocation,
    ),
  });
}

/** The accesses are known to agree in kind and size. */
function mergeAccesses(accesses: readonly MemoryOperand[]): MemoryOperand {
  const [first] = accesses;
  const { flags, targetFlags, atomicity, type, addressKind, address, offset } = first;
  const isSamePlace = accesses.every((other) => other.address === address && other.offset === offset);
  if (isSamePlace && accesses.every((other) => `${other.attributes}` === `${first.attributes}`)) return first;
  const shared = first.attributes.filter(
    (text) => !/^(?:base)?align/.test(text) && accesses.every(({ attributes }) => attributes.includes(text)),
  );
  const alignment = accesses.reduce(
    (least, access) => Math.min(least, alignmentOf(access)),
    alignmentOf(first),
  );
  const attributes = [`align ${alignment}`, ...shared];
  return isSamePlace && offset === 0
    ? new MemoryOperand(flags, targetFlags, atomicity, type, addressKind, address, offset, attributes)
    : new MemoryOperand(flags, targetFlags, atomicity, type, 'unknown', undefined, 0, attributes);
}

/** MIR leaves out an alignment that equals the size. */
function alignmentOf(access: MemoryOperand): number {
  const stated = access.attributes.find((text) => text.startsWith('align '));
  const bytes = stated ? Number(stated.slice('align '.length)) : (access.size(() => 8) ?? 1);
  return bytes > 0 ? bytes & -bytes : 1;
}
