import type { LostState, MachineFunction } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';

/** A table can be shrunk unless its blocks lie 256 KB apart. Expanded pseudo-instructions need the margin. */
const SHRINKABLE_INSTRUCTIONS = 30_000;

const hasAttribute = ({ ir }: MachineFunction, pattern: RegExp) =>
  [...(ir?.attributes ?? [])].some((attribute) => pattern.test(attribute.join()));

export const lostState: readonly LostState[] = [
  {
    // Shrinking a table sets the size again, so only the tables that stay wide are affected.
    reason: "the size of its jump tables' entries is not in MIR",
    isIn: (fn) =>
      fn.jumpTables.all.size > 0 &&
      (hasAttribute(fn, /^optnone|exynos|32bit-jump-tables|jump-table-hardening/) ||
        fn.someInstr((instr) => instr.has(Trait.inlineAsm)) ||
        fn.instrCount > SHRINKABLE_INSTRUCTIONS),
  },
  {
    reason: 'it uses SME or tags its stack, and the state for that is not in MIR',
    isIn: (fn) =>
      hasAttribute(fn, /^(sanitize_memtag|aarch64_(pstate|\w+_z|za_))/) ||
      fn.ir?.calls('llvm.aarch64.irg.sp'),
  },
  {
    reason: 'its variables are found from the frame record, whose place is not in MIR',
    isIn: ({ frame }, { isFramed }) =>
      isFramed &&
      frame.facts.hasVariableSizedObjects &&
      frame.objects.some(({ savedRegister }) => /^[dqzp]\d/.test(savedRegister?.name ?? '')),
  },
];
