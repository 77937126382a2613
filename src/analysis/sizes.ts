import { allocated } from '../edit/renaming';
import type { Instr } from '../machine/instr';
import type { Assignment } from '../machine/target/rules/sizes';

/** The target's estimate of an allocated instruction's code, with its own registers or with others. */
export function bytesOf(instr: Instr, registerOf: Assignment = allocated): number {
  if (instr.isDebug) return 0;
  const { sizes } = instr.fn.target;
  let bytes = instr.opcode.name === 'BUNDLE' ? 0 : sizes.bytesOf(instr, registerOf);
  for (let index = 0; index < instr.bundled.length; index++)
    bytes += sizes.bytesOf(instr.bundled[index], registerOf);
  return bytes;
}
