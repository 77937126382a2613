import { type Block, defOf, immediate, type PhysicalRegister, useOf } from 'mirpipe';
import { RegisterFlag } from 'mirpipe/codegen';
import { Emitter, killed } from './emitter';
import {
  type Frame,
  framePointerDepth,
  idleArguments,
  liveAtStart,
  named,
  STACK_ALIGNMENT,
  savesOf,
} from './shape';

export function addPrologue(frame: Frame, block: Block): void {
  const { fn, low, high, fillers, hasFramePointer } = frame;
  const [sp, lr, r4, r6, r7] = named(fn, ['sp', 'lr', 'r4', 'r6', 'r7']);
  const start = block.first;
  // llc makes the unwind tables from the instructions that have this flag.
  const code = new Emitter(block, start, ['frame-setup']);
  const live = liveAtStart(block);
  const lastUse = (reg: PhysicalRegister) => (live.overlaps(reg) ? useOf(reg) : killed(reg));

  let depth = 0;
  let isAnchored = false;
  const grown = (bytes: number) => {
    depth += bytes;
    if (bytes > 0 && !isAnchored) code.cfi(`def_cfa_offset ${depth}`);
  };
  const describe = (registers: readonly PhysicalRegister[]) => {
    for (const { reg, offset } of savesOf(frame))
      if (registers.includes(reg)) code.cfi(`offset $${reg.name}, ${offset}`);
  };

  code.moveStackPointer(-frame.argumentsSize);
  grown(frame.argumentsSize);

  const pushed = frame.savesLink ? [...low, lr] : low;
  if (pushed.length > 0) {
    code.push([...fillers.map((reg) => useOf(reg, RegisterFlag.undef)), ...pushed.map(lastUse)]);
    grown(4 * (fillers.length + pushed.length));
    describe(pushed);
  }
  if (hasFramePointer) {
    code.emit('tADDrSPi', [defOf(r7), useOf(sp), immediate((depth - framePointerDepth(frame)) / 4)]);
    code.cfi(`def_cfa $r7, ${framePointerDepth(frame)}`);
    isAnchored = true;
  }

  const carriers = [
    ...idleArguments(fn, live),
    ...frame.freeRegisters,
    ...(frame.savesLink ? [lr] : []),
  ].filter((reg) => !live.overlaps(reg));
  if (high.length > 0 && carriers.length === 0)
    throw fn.error('no low register is free to save the high ones', block);
  for (let end = high.length; end > 0; end -= carriers.length) {
    const batch = high.slice(Math.max(0, end - carriers.length), end);
    const used = carriers.slice(-batch.length);
    for (let index = batch.length - 1; index >= 0; index--) code.move(used[index], lastUse(batch[index]));
    code.push(used.map(killed));
    grown(4 * batch.length);
    describe(batch);
  }

  if (fillers.length === 0) {
    code.moveStackPointer(
      -frame.localsSize,
      frame.freeRegisters.find((reg) => !live.overlaps(reg)),
    );
    grown(frame.localsSize);
  }

  // The unwinder has no part in the rest.
  const rest = new Emitter(block, start);
  if (frame.realigns) {
    const bits = immediate(Math.log2(Math.max(fn.frame.facts.maxAlignment, STACK_ALIGNMENT)));
    rest.move(r4, useOf(sp));
    rest.compute('tLSRri', r4, killed(r4), bits);
    rest.compute('tLSLri', r4, killed(r4), bits);
    rest.move(sp, killed(r4));
  }
  if (frame.hasBasePointer) rest.move(r6, useOf(sp));
}
