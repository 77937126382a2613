import type { IrInstr, IrRoutine } from 'mirpipe';
import { getOrCreate } from '../../../support';
import { allSame } from '../level';

/** Exception handling, stack allocation and atomic operations stay; opt leaves the other two alone. */
const UNMOVABLE =
  /^(?:phi|alloca|landingpad|catchpad|cleanuppad|fence|cmpxchg|atomicrmw|va_arg|extractvalue|freeze)$/;
const PINNING_ATTRIBUTES = ['convergent', 'nomerge', 'returns_twice'];
const NO_PHI_TYPE = /^(?:token|metadata|label|x86_amx)$|\btarget ?\(/;
/** These must be given a particular object, not just its address. */
const NAMING_INTRINSIC =
  /^@llvm\.(?:lifetime|invariant|threadlocal|gc|experimental\.gc|eh|seh|local|stackprotector|instrprof|coro|type|protected|call\.preallocated|callbr|icall)/;
const GPU_INTRINSIC = /^@llvm\.(?:amdgcn|nvvm|spv|dx|r600)\./;

export function findObstacle(row: readonly IrInstr[]): string | undefined {
  const [first] = row;
  if (UNMOVABLE.test(first.opcode)) return `'${first.opcode}' is never merged`;
  if (first.type === 'token') return 'its result is a token';
  if (/^\s*atomic\b/.test(first.operands[0].before)) return 'it is atomic';
  if (!allSame(row.map(operationOf))) return 'the instructions differ in type, alignment or attributes';
  if (!first.callee) return undefined;
  if (first.marker === 'musttail ') return 'it must stay before its return';
  const { module } = first.block.fn;
  const callee = calleeOf(first);
  const attributes = module.parseAttributes(first.suffix);
  // With bundles, the call's own attributes stand before their operands.
  const beforeBundles = module.parseAttributes(
    first.operands.find(({ role }) => role === 'bundled')?.before ?? '',
  );
  const pinning = PINNING_ATTRIBUTES.find(
    (name) => attributes.has(name) || beforeBundles.has(name) || callee?.attributes.has(name),
  );
  if (pinning) return `the call is '${pinning}'`;
  return GPU_INTRINSIC.test(first.callee) && !callee?.hasAttributeGroup
    ? 'the call may be convergent'
    : undefined;
}

/** All of an instruction but its operands and what can be weakened. */
function operationOf({ marker, operands, suffix, metadata }: IrInstr): string {
  const text = operands.map(({ before }) => before).join('\0') + suffix;
  const spelling = text.includes('"') ? text : text.replace(/\s+/g, '');
  return `${marker}${spelling}${metadata?.get('!llvm.preserve.access.index') ?? ''}`;
}

function calleeOf({ callee = '', block }: IrInstr) {
  return callee[0] === '@' ? block.fn.module.callee(Buffer.from(callee, 'latin1').toString()) : undefined;
}

export function canVary(row: readonly IrInstr[], index: number): boolean {
  const [first] = row;
  const { type, role } = first.operands[index];
  if (NO_PHI_TYPE.test(type) || NAMING_INTRINSIC.test(first.callee ?? '')) return false;
  if (row.some((instr) => isBoundToItsUse(instr, index))) return false;
  if (row.every(({ operands }) => operands[index].value[0] === '%')) return true;
  if (first.opcode === 'getelementptr') return index < firstFieldIndex(first);
  if (first.opcode === 'shufflevector') return index < 2;
  if (!first.callee) return true;
  // A direct call must not become an indirect one.
  if (role !== 'argument' || /^asm\b/.test(first.callee)) return false;
  return !first.callee.startsWith('@llvm.') || takesVariable(first, index - 1);
}

const hasBoundPointers = new WeakMap<IrRoutine, boolean>();

/** Pointers that only their own instructions may take. */
function isBoundToItsUse({ operands, block }: IrInstr, index: number): boolean {
  const { type, before } = operands[index];
  if (!type.startsWith('ptr')) return false;
  if (/\b(?:inalloca|preallocated)\b/.test(before)) return true;
  return getOrCreate(hasBoundPointers, block.fn, ({ text }) => /swifterror|protected\.field\.ptr/.test(text));
}

/** The first operand that may pick a structure's field. The pointer, its index and arrays' come before. */
function firstFieldIndex({ operands }: IrInstr): number {
  const arrays = /^\s*(?:[[<]\s*(?:vscale\s+x\s+)?\d+\s+x\s*)*/.exec(operands[0].before)?.[0] ?? '';
  return 2 + (arrays.match(/[[<]/g)?.length ?? 0);
}

/** LLVM adds `immarg` to a bare declaration itself, so only one that it has printed can be believed. */
function takesVariable(call: IrInstr, argument: number): boolean {
  const callee = calleeOf(call);
  const parameter = callee?.hasAttributeGroup ? callee.parameters[argument] : undefined;
  return parameter !== undefined && !/\bimmarg\b|^\.\.\./.test(parameter);
}
