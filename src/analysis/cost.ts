import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { frequencies } from './frequencies';

const FREE = Trait.meta | Trait.debug | Trait.position | Trait.phi;

/** How many instructions one call of the function is expected to execute, not counting those of its callees. */
export function estimateCost(fn: MachineFunction): number {
  if (fn.blocks.length === 0) return 0;
  const frequency = fn.get(frequencies);
  let cost = 0;
  for (const block of fn.blocks) {
    let count = 0;
    for (let instr = block.first; instr; instr = instr.next) count += weightOf(instr);
    cost += count * frequency.of(block);
  }
  // Frequencies have seven digits, and what lies beyond must not pass for a gain.
  return Number(cost.toPrecision(6));
}

function weightOf(instr: Instr): number {
  if (instr.bundled.length > 0) return instr.bundled.filter((member) => !member.has(FREE)).length;
  return instr.has(FREE) ? 0 : 1;
}
