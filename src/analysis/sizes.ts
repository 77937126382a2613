import type { Instr } from '../mir/instr';
import type { Assignment } from '../target/rules/sizes';
import { allocated } from '../transform/renaming';

/** The target's estimate of an allocated instruction's code, with its own registers or with others. */
export function bytesOf(instr: Instr, registerOf: Assignment = allocated): number {
  if (instr.isDebug) return 0;
  const { sizes } = instr.fn.target;
  let bytes = instr.opcode.name === 'BUNDLE' ? 0 : sizes.bytesOf(instr, registerOf);
  for (let index = 0; index < instr.bundled.length; index++)
    bytes += sizes.bytesOf(instr.bundled[index], registerOf);
  return bytes;
}
