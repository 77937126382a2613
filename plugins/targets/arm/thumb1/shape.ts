// Which registers a Thumb1 frame saves, and which pointers it keeps. From the top down it holds: the
// arguments that arrived in registers but must lie in memory, lr, r7 to r4, r11 to r8, the stack
// objects, and outgoing arguments.

import {
  type Block,
  type FrameNeeds,
  LiveUnits,
  type MachineFunction,
  needsFramePointer,
  type PhysicalRegister,
  physicalRegisters,
  realignsStack,
} from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { LARGE_CALL_FRAME } from '../registers';
import { LOW_REACH, MOST_IN_STEPS, STACK_REACH } from './emitter';

export const STACK_ALIGNMENT = 8;
/** A branch reaches 2 KB, and a longer one is a `bl`. Later passes may add code, hence the margin. */
const NEAR_BRANCH_BYTES = 1800;

export const ARGUMENTS = ['r0', 'r1', 'r2', 'r3'];
const LOW = ['r4', 'r5', 'r6', 'r7'];
const HIGH = ['r8', 'r9', 'r10', 'r11'];
export const SAVEABLE = [...LOW, ...HIGH, 'lr'];

export interface Shape {
  readonly fn: MachineFunction;
  readonly argumentsSize: number;
  readonly savesLink: boolean;
  /** Each of these lists ascends. */
  readonly low: readonly PhysicalRegister[];
  readonly high: readonly PhysicalRegister[];
  /** The saved low registers that prologue and epilogue may overwrite. */
  readonly freeRegisters: readonly PhysicalRegister[];
  /** r7, which points at its own saved value. */
  readonly hasFramePointer: boolean;
  /** r6, which stands in for the stack pointer when that moves. */
  readonly hasBasePointer: boolean;
  readonly realigns: boolean;
  /** Whether a return can be `pop {pc}`. On ARMv4T that cannot go back to ARM code. */
  readonly canPopIntoPc: boolean;
}

export const named = (fn: MachineFunction, names: readonly string[]) =>
  names.map((name) => fn.target.tables.register(name));

/** What is live where the epilogue goes. */
export const liveAtEnd = (block: Block) => new LiveUnits(block.fn).addLiveAboveTerminators(block);

export const liveAtStart = (block: Block) => new LiveUnits(block.fn).addLiveIns(block);

export const idleArguments = (fn: MachineFunction, live: LiveUnits) =>
  named(fn, ARGUMENTS).filter((reg) => !live.overlaps(reg));

/** Whether llc may have to turn a branch into a `bl`, which overwrites lr. */
export function mayBranchFar(fn: MachineFunction): boolean {
  const referenceGrowth = fn.frame.facts.localFrameSize > LOW_REACH ? 8 : 0;
  let bytes = 4 * [...fn.jumpTables.all.values()].flat().length;
  for (const block of fn.blocks) {
    for (let instr = block.first; instr && bytes < NEAR_BRANCH_BYTES; instr = instr.next) {
      if (instr.has(Trait.inlineAsm)) {
        const [text] = instr.operands;
        const source = text.kind === 'external-symbol' ? text.value : '';
        // A directive can stand for any amount of code.
        bytes += /\.(space|zero|skip|fill|rept)/.test(source) ? NEAR_BRANCH_BYTES : source.length;
      } else if (!instr.has(Trait.meta | Trait.debug)) bytes += instr.opcode.size || (instr.isCopy ? 2 : 12);
      if (instr.isDebug) continue;
      for (const { kind } of instr.operands)
        bytes += kind === 'constant-pool' ? 4 : kind.endsWith('stack-object') ? referenceGrowth : 0;
    }
  }
  return bytes >= NEAR_BRANCH_BYTES;
}

/** MIR omits the size of this area, but each argument in it is a fixed object below the caller's stack pointer. */
function argumentsSizeOf({ frame }: MachineFunction): number {
  return frame.objects.reduce((size, { isFixed, offset }) => (isFixed ? Math.max(size, -offset) : size), 0);
}

export function chooseShape(fn: MachineFunction, needs: FrameNeeds): Shape {
  const { frame, target } = fn;
  const { saves, restores } = needs.blocks;
  const argumentsSize = argumentsSizeOf(fn);
  const hasFramePointer = needsFramePointer(fn, STACK_ALIGNMENT);
  const hasBasePointer =
    frame.facts.hasVariableSizedObjects || needs.callFrameSize >= LARGE_CALL_FRAME.thumb1;
  const realigns = realignsStack(fn, STACK_ALIGNMENT);
  const canPopIntoPc = argumentsSize === 0 && target.subtarget.has('v5t');
  const returnsByPop = canPopIntoPc && restores.every((block) => block.lastReal?.opcode.name === 'tBX_RET');
  const isR7Taken = hasFramePointer || fn.get(physicalRegisters).isReserved(target.tables.register('r7'));
  const usable = isR7Taken ? LOW.slice(0, -1) : LOW;

  const saved = new Set(needs.clobbered.map(({ name }) => name));
  const among = (names: readonly string[]) => names.filter((name) => saved.has(name));
  const saveMore = (count: number) => {
    const unsaved = usable.filter((name) => !saved.has(name)).reverse();
    for (const name of unsaved.slice(0, Math.max(count, 0))) saved.add(name);
  };
  if (hasFramePointer) saved.add('r7').add('lr');
  if (hasBasePointer) saved.add('r6');
  // r4 computes the stack pointer where a few steps cannot. The margin is for padding.
  const bodySize = needs.objectsSize + needs.callFrameSize;
  if (frame.facts.hasVariableSizedObjects || realigns || bodySize > MOST_IN_STEPS - 64) saved.add('r4');
  // A store that cannot reach its slot needs a register for the address.
  if (bodySize > (hasBasePointer ? LOW_REACH : STACK_REACH)) saveMore(1);
  if (!saved.has('lr') && ((returnsByPop && among(SAVEABLE).length > 0) || mayBranchFar(fn))) saved.add('lr');

  // High registers travel through low ones: with enough of those, one push and one pop move them all.
  const highCount = among(HIGH).length;
  const needsCarrier = highCount > 0 || (saved.has('lr') && !returnsByPop);
  if (needsCarrier) {
    const link = target.tables.register('lr');
    const idle = Math.min(
      ...saves.map(
        (block) =>
          idleArguments(fn, liveAtStart(block)).length + Number(saved.has('lr') && !block.hasLiveIn(link)),
      ),
      restores.reduce((least, block) => Math.min(least, idleArguments(fn, liveAtEnd(block)).length), 4),
    );
    saveMore(Math.max(highCount, 1) - idle - among(usable).length);
  }

  const padding = LOW.findLast((name) => !saved.has(name));
  const isOdd = (argumentsSize / 4 + saved.size) % 2 === 1;
  if (padding && isOdd && among([...LOW, 'lr']).length > 0) {
    if (needs.pushesExtra(true, { purpose: 'alignment', registers: named(fn, [padding]) }))
      saved.add(padding);
  }

  return {
    fn,
    argumentsSize,
    savesLink: saved.has('lr'),
    low: named(fn, among(LOW)),
    high: named(fn, among(HIGH)),
    freeRegisters: named(fn, among(usable)),
    hasFramePointer,
    hasBasePointer,
    realigns,
    canPopIntoPc,
  };
}

/** The saved registers, from the top of the frame down. */
export function savesOf({ fn, savesLink, low, high, argumentsSize }: Shape) {
  const registers = [...named(fn, savesLink ? ['lr'] : []), ...low.toReversed(), ...high.toReversed()];
  return registers.map((reg, index) => ({ reg, offset: -argumentsSize - 4 * (index + 1), size: 4 }));
}

/** A shape whose objects have been placed. */
export interface Frame extends Shape {
  readonly size: number;
  /** The bytes below the saved registers. */
  readonly localsSize: number;
  /** Registers whose push makes those bytes; empty if the stack pointer is moved. */
  readonly fillers: readonly PhysicalRegister[];
}

/** How far below the caller's stack pointer r7 points: past the arguments, lr and itself. */
export const framePointerDepth = ({ argumentsSize }: Shape) => argumentsSize + 8;
