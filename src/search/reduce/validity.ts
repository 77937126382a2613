import { verify } from '../../analysis/verify';
import type { Block } from '../../machine/block';
import { physicalRegisters } from '../../machine/physical-registers';
import type { TextFunction } from '../../mir/origin';
import { validateFunction } from '../../mir/validate/function';
import type { Draft } from './draft';
import { shapeOf } from './failure';

/** The kinds of thing for which llc would refuse a function of the draft. It throws if the reader does. */
export function flawsOf(draft: Draft, fn: TextFunction): string[] {
  validateFunction(fn, draft.file, { isStrict: true, checksFields: true });
  if (fn.blocks.length === 0) return ['it has no blocks'];
  const flaws = verify(fn).map(({ message }) => shapeOf(message));
  return [...flaws, ...fn.blocks.flatMap(flawsOfBlock), ...flawsOfHeader(fn)];
}

// What follows are the rules of LLVM's verifier that removing things can break, though no pass is likely to.

function flawsOfBlock(block: Block): string[] {
  const { fn } = block;
  const flaws = [];
  const { callFrameOpcodes } = fn.target.tables.mode;
  const frames = block.instrs.filter(({ opcode }) => callFrameOpcodes.includes(opcode.name));
  if (frames.length % 2 === 1 || frames.some(({ opcode }, at) => opcode.name !== callFrameOpcodes[at % 2]))
    flaws.push('a call frame is left open');
  const isSsa = fn.properties.isSsa !== false && fn.virtualRegisters.length > 0;
  if (frames.length > 0 && !fn.frame.facts.adjustsStack && !isSsa) flaws.push('adjustsStack is not set');
  const takesArguments = block === fn.entry || block.isSideEntry || !isSsa;
  if (!takesArguments && block.liveIns.some(({ reg }) => fn.get(physicalRegisters).isAllocatable(reg)))
    flaws.push('an allocatable register is live into a block');
  return flaws;
}

function flawsOfHeader({ origin: { header }, virtualRegisters }: TextFunction): string[] {
  const known = new Set([...header.ids('registers'), ...virtualRegisters.map(({ name }) => name)]);
  const named = `${header.text('liveins')}${header.text('registers')}`.match(/(?<=%)\d+/g) ?? [];
  const hasNoValue = header.records('constants').some(({ value }) => !value);
  return [
    ...(named.some((name) => !known.has(Number(name))) ? ['a register has no class'] : []),
    ...(hasNoValue ? ['a constant has no value'] : []),
  ];
}
