import {
  type Block,
  definePass,
  definePlugin,
  type Instr,
  LiveUnits,
  type MachineFunction,
  onlyComputes,
  type PhysicalRegister,
} from 'mirpipe';
import {
  forgetValuesInDeadResults,
  forgetValuesPassedBy,
  shapesFrame,
  whyHardeningForbids,
} from 'mirpipe/codegen';
import { areIndependent, isBarrier } from '../share-code/dependence';
import { decisions, type ShortenContext, statistics } from './definition';

/** The most instructions that one is lifted past. */
const WINDOW = 8;

function run(fn: MachineFunction, context: ShortenContext): void {
  for (const block of fn.blocks) shortenBlock(block, context);
}

function shortenBlock(block: Block, context: ShortenContext): void {
  const { fn } = block;
  // Most blocks raise no question, so liveness is followed up the block only as far as one is asked.
  let live: LiveUnits | undefined;
  let lastPassed: Instr | undefined;
  let instr = block.last;
  const isDead = (reg: PhysicalRegister) => {
    live ??= new LiveUnits(fn).addLiveOuts(block).addPristines();
    for (
      let other = lastPassed ? lastPassed.previous : block.last;
      other && other !== instr;
      other = other.previous
    ) {
      live.stepBackward(other);
      if (!other.isDebug) lastPassed = other;
    }
    return !live.overlaps(reg);
  };
  while (instr) {
    const { previous } = instr;
    const flags = fn.target.sizes.flagsInTheWay(instr);
    instr =
      flags && lift(instr, flags, context) ? previous : (respell(instr, isDead, context) ?? instr).previous;
  }
}

/** Returns the instruction that now stands in its place. */
function respell(
  instr: Instr,
  isDead: (reg: PhysicalRegister) => boolean,
  context: ShortenContext,
): Instr | undefined {
  const shorter = instr.fn.target.sizes.respell(instr, isDead);
  if (!shorter || shorter.replaced.some(shapesFrame)) return undefined;
  const { replaced, replacement, saving } = shorter;
  const isApproved = context.decide('respell', true, { instrs: replaced, saving }, () => ({
    applied: 'Respelt',
    refused: 'NotRespelt',
    message: `${replacement.opcode.name} saves ${saving} bytes`,
    instr,
  }));
  if (!isApproved) return undefined;
  replacement.update({ debugLocation: instr.debugLocation });
  instr.block.insert(replacement, instr);
  for (const old of replaced) old.erase();
  forgetValuesInDeadResults(replacement);
  context.count('NumRespelt');
  return replacement;
}

/**
 * Moves an instruction above the one that sets the flags:
 *
 *     cmp   r1, #3              movs  r0, #1
 *     mov.w r0, #1      =>      cmp   r1, #3
 *     bne   other               bne   other
 */
function lift(instr: Instr, flags: PhysicalRegister, context: ShortenContext): boolean {
  if (!onlyComputes(instr) || isBarrier(instr)) return false;
  for (let passed = instr.previous, count = 0; passed && count < WINDOW; passed = passed.previous) {
    if (passed.isDebug) continue;
    if (isBarrier(passed) || passed.isCall || passed.isTerminator || !areIndependent(passed, instr)) break;
    count++;
    if (!passed.writes(flags) || passed.reads(flags)) continue;
    const above = passed;
    const isApproved = context.decide('lift', true, { instr, above }, () => ({
      applied: 'Lifted',
      refused: 'NotLifted',
      message: `above ${above.opcode.name} it may set the flags`,
      instr,
    }));
    if (!isApproved) break;
    forgetValuesPassedBy(instr, 'previous');
    for (const use of instr.uses) use.isKill = false;
    instr.block.insert(instr, above);
    context.count('NumLifted');
    return true;
  }
  return false;
}

const shorten = definePass({
  name: 'shorten',
  description: 'Uses the short instructions that are right only where a register or the flags are dead',
  stages: { framed: 'fentry-insert' },
  decisions,
  statistics,
  supports: (target) => target.sizes.areKnown,
  needsLiveness: true,
  skip: (fn) => whyHardeningForbids(fn, 'rename'),
  run,
});

declare module 'mirpipe' {
  interface Passes {
    shorten: typeof shorten;
  }
}

export default definePlugin({ name: 'shorten', apply: (pipeline) => pipeline.addPass(shorten) });
