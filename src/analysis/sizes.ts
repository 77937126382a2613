import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { physicalOf } from '../machine/physical-operands';
import { Trait } from '../machine/target/opcode';
import type { Assignment } from '../machine/target/rules/sizes';

/** The target's estimate of an allocated instruction's code, with its own registers or with others. */
export function bytesOf(instr: Instr, registerOf: Assignment = physicalOf): number {
  if (instr.isDebug) return 0;
  const { sizes } = instr.fn.target;
  let bytes = instr.opcode.name === 'BUNDLE' ? 0 : sizes.bytesOf(instr, registerOf);
  for (let index = 0; index < instr.bundled.length; index++)
    bytes += sizes.bytesOf(instr.bundled[index], registerOf);
  return bytes;
}

/** The instructions that produce code. It stops counting once it is past `limit`. */
export function countInstrs(block: Block, limit = Infinity): number {
  let count = 0;
  for (let instr = block.first; instr && count <= limit; instr = instr.next) {
    if (instr.opcode.name === 'BUNDLE') count += instr.bundled.filter((member) => !member.isDebug).length;
    else if (!instr.has(Trait.phi | Trait.meta | Trait.debug)) count++;
  }
  return count;
}
