import type {
  Assignment,
  Block,
  BranchForm,
  Condition,
  Instr,
  MachineFunction,
  PhysicalRegister,
  SizeRules,
} from 'mirpipe';
import { physicalOf, Trait } from 'mirpipe/codegen';
import { ANY_DISTANCE, LOOP_PASSES } from 'mirpipe/target';
import { EQUAL, isPredicated, NOT_EQUAL } from './conditions';
import { isLow, NARROWINGS } from './narrowing';
import { instructionSetOf } from './subtarget';

/** Pseudo-instructions whose tables give no size, or one that llc will go below. An `IT` counts with its instruction. */
const PSEUDOS: Record<string, number> = {
  TCRETURNri: 2,
  tBX_RET: 2,
  t2MOVi32imm: 8,
  t2LDRpci_pic: 4,
  tLDRpci_pic: 4,
  t2MOVCCr: 4,
  t2MOVCCi: 4,
  // A table branch needs no address.
  t2LEApcrelJT: 0,
};
/** How far a search for the flags' next reader goes. */
const FLAG_WINDOW = 8;

const setOf = (fn: MachineFunction) => instructionSetOf(fn.target.subtarget);
const flagsOf = (fn: MachineFunction) => fn.target.tables.register('cpsr');

function areFlagsLiveAcross(instr: Instr): boolean {
  const flags = flagsOf(instr.fn);
  if (instr.writes(flags)) return false;
  let count = 0;
  for (let next = (instr.bundleHead ?? instr).next; next && count < FLAG_WINDOW; next = next.next) {
    if (next.isDebug) continue;
    if (next.reads(flags)) return true;
    if (next.writes(flags)) return false;
    count++;
  }
  return false;
}

/** Whether the block ends by comparing a register with zero, and a branch on equality is all that reads the flags. */
function zeroTestOf(block: Block): Instr | undefined {
  const { fn, terminators } = block;
  const code = terminators[0]?.isBranch ? terminators[0].immediateAt(1) : undefined;
  if ((code !== EQUAL && code !== NOT_EQUAL) || !fn.target.subtarget.has('v8m')) return undefined;
  const flags = flagsOf(fn);
  let test = terminators[0].previous;
  for (
    let count = 0;
    test && (test.isDebug || !(test.writes(flags) || test.reads(flags)));
    test = test.previous
  )
    if (!test.isDebug && ++count > FLAG_WINDOW) return undefined;
  if (!test || !/^t(2CMPri|CMPi8)$/.test(test.opcode.name) || test.immediateAt(1) !== 0) return undefined;
  return isPredicated(test) || block.successors.some((next) => next.hasLiveIn(flags)) ? undefined : test;
}

function bytesOf(instr: Instr, registerOf: Assignment): number {
  const { opcode, fn } = instr;
  if (instr.isCopy) {
    const [to, from] = [registerOf(instr.registerAt(0)), registerOf(instr.registerAt(1))];
    if (to === from) return 0;
    return setOf(fn) !== 'arm' && isCore(to.name) && isCore(from.name) ? 2 : 4;
  }
  if (instr.has(Trait.meta)) return 0;
  const narrowing = NARROWINGS.get(opcode.name);
  if (!narrowing) return PSEUDOS[opcode.name] ?? (opcode.size || 4);
  const form = narrowing(instr, (index) => registerOf(instr.registerAt(index)).encoding);
  if (form === 'wide' || (form === 'sets-flags' && !isPredicated(instr) && areFlagsLiveAcross(instr)))
    return 4;
  // About half of the tests for zero are near enough to their targets to vanish into a `cbz`.
  return opcode.name === 't2CMPri' && !instr.bundleHead && zeroTestOf(instr.block) === instr ? 1 : 2;
}

function flagsInTheWay(instr: Instr): PhysicalRegister | undefined {
  const form = NARROWINGS.get(instr.opcode.name)?.(
    instr,
    (index) => physicalOf(instr.registerAt(index)).encoding,
  );
  if (form !== 'sets-flags') return undefined;
  const flags = flagsOf(instr.fn);
  return !instr.reads(flags) && areFlagsLiveAcross(instr) ? flags : undefined;
}

const isCore = (name: string) => name[0] === 'r' || name === 'lr' || name === 'sp';

/** A branch's offset counts from four bytes after its start. */
const within = (bytes: number, limit: number): BranchForm => ({ bytes, reach: [4 - limit, limit + 2] });
const far = (bytes: number): BranchForm => ({ bytes, reach: ANY_DISTANCE });
const WORD = [far(4)];
const JUMP = [within(2, 2048), far(4)];
/** Beyond its reach, Thumb1's branch is turned round to skip a jump. */
const BRANCH = { thumb1: [within(2, 256), within(4, 2048), far(6)], thumb2: [within(2, 256), far(4)] };
/** `cbz` and `cbnz` go only forwards, and take the place of the comparison too. */
const ZERO_TEST: BranchForm = { bytes: 0, reach: [0, 126] };

function branchForms(fn: MachineFunction, condition: Condition | undefined, block?: Block): BranchForm[] {
  const set = setOf(fn);
  if (set === 'arm') return WORD;
  if (!condition) return JUMP;
  const test = block && zeroTestOf(block);
  const isFused = test && isLow(physicalOf(test.registerAt(0)).encoding);
  return isFused ? [ZERO_TEST, ...BRANCH[set]] : BRANCH[set];
}

export const sizes: Partial<SizeRules> = {
  areKnown: true,
  banks: ['rgpr'],
  dependsOnRegisters: ({ opcode }) => NARROWINGS.has(opcode.name),
  // A late scheduler parts the sequences that the outliner would find equal.
  enlargingPasses: [...LOOP_PASSES, 'post-RA-sched', 'postmisched'],
  bytesOf,
  flagsInTheWay,
  branchForms,
};
