import type { Instr, Operand } from 'mirpipe';
import { isSameOperand } from 'mirpipe/codegen';
import { isKind, Kind } from './kinds';

type Memory = 'shared' | 'global' | 'scratch' | 'buffer' | 'scalar';

/** The pairs of memories that the hardware keeps apart, in the order in which LLVM recognizes them. */
const SEPARATE: Record<Memory, readonly Memory[]> = {
  shared: ['global', 'scratch', 'buffer', 'scalar'],
  global: ['scratch'],
  scratch: ['global'],
  buffer: ['shared', 'scratch'],
  scalar: ['shared', 'scratch'],
};

/** Undefined if it could be any: a plain flat access, or a transfer from one memory to another. */
function memoryOf(instr: Instr): Memory | undefined {
  if (isKind(instr, Kind.dataShare)) return 'shared';
  if (isKind(instr, Kind.vectorAlu)) return undefined;
  if (isKind(instr, Kind.flatGlobal)) return 'global';
  if (isKind(instr, Kind.flatScratch)) return 'scratch';
  if (isKind(instr, Kind.buffer)) return 'buffer';
  return isKind(instr, Kind.scalarMemory) ? 'scalar' : undefined;
}

/**
 * Plain loads and stores: the operands of the address, then a byte offset and one more operand. A
 * store's data is among the address operands, at the index given.
 */
const FORMS: readonly [name: RegExp, dataIndex: number][] = [
  [/^DS_(READ|WRITE)_[BUI]\d+(_gfx9)?$/, 1],
  [/^(FLAT|GLOBAL)_(LOAD|STORE)_([US]?(BYTE|SHORT)|DWORD(X\d)?)(_SADDR)?$/, 1],
  [/^SCRATCH_(LOAD|STORE)_([US]?(BYTE|SHORT)|DWORD(X\d)?)$/, 0],
];

function placeOf(instr: Instr): { base: Operand[]; start: number; end: number } | undefined {
  const { opcode, memoryOperands } = instr;
  const form = FORMS.find(([name]) => name.test(opcode.name));
  const offsetIndex = opcode.operands.length - 2;
  const start = instr.immediateAt(offsetIndex);
  const size = memoryOperands.length === 1 ? memoryOperands[0].size(() => Number.NaN) : undefined;
  if (!form || start === undefined || !size) return undefined;
  const base = instr.operands.slice(0, offsetIndex).toSpliced(instr.mayStore ? form[1] : 0, 1);
  // A load lists its scalar base first, and a store last.
  return { base: instr.mayStore ? base.reverse() : base, start, end: start + size };
}

export function areAccessesDisjoint(first: Instr, second: Instr): boolean {
  if (
    [first, second].some(
      (instr) => instr.hasSideEffects || instr.hasOrderedAccess || instr.bundled.length > 0,
    )
  )
    return false;
  const [memory, otherMemory] = [memoryOf(first), memoryOf(second)];
  if (memory !== otherMemory) return Boolean(memory && otherMemory && SEPARATE[memory].includes(otherMemory));
  const [one, other] = [placeOf(first), placeOf(second)];
  if (!one || !other || one.base.length !== other.base.length) return false;
  const hasSameBase = one.base.every((operand, index) => isSameOperand(operand, other.base[index]));
  return hasSameBase && (one.end <= other.start || other.end <= one.start);
}
