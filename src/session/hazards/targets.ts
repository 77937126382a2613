import {
  afterFrame,
  beforeFrame,
  calls,
  type Hazard,
  hasDynamicFrame,
  isLongerThan,
  mentions,
  type PrintedFunction,
} from './hazard';

export const X86 = /^(x86_64h?|amd64|i[3-9]86)\b/;
export const AARCH64 = /^(aarch64|arm64)/;
export const RISCV = /^riscv/;
const ARM = /^(arm(?!64)|thumb)/;
export const HEXAGON = /^hexagon/;
export const AMDGPU = /^amdgcn/;

function pushesArguments({ header, frame, body }: PrintedFunction): boolean {
  return (
    header.flag('isSSA') !== true &&
    frame.facts.adjustsStack === true &&
    !frame.facts.hasVariableSizedObjects &&
    /ADJCALLSTACKDOWN(?:32|64) [1-9]\d*, \d+, [1-9]/.test(body)
  );
}

const X86_HAZARDS: Hazard[] = [
  {
    reason: 'it pushes arguments onto a realigned stack, and MIR does not tell `prologepilog` so',
    affects: beforeFrame,
    inMir: (fn) =>
      (fn.frame.facts.maxAlignment > 16 || ['stackrealign', 'alignstack'].some((name) => fn.ir?.has(name))) &&
      pushesArguments(fn),
  },
  {
    reason: 'it pushes arguments, and MIR does not tell `prologepilog` so',
    hasRemedy: true,
    affects: beforeFrame,
    inMir: pushesArguments,
  },
  {
    reason: 'it keeps data in the red zone, which llc would overwrite with a push',
    hasRemedy: true,
    affects: afterFrame,
    inMir: ({ ir, frame, header, body }) =>
      ir?.has('minsize') === true &&
      !frame.facts.adjustsStack &&
      header.text('stack').includes('id:') &&
      body.includes('ImmSExti8'),
  },
  {
    reason: 'its inline assembly clobbers the base pointer, and the stand-in for that is not in MIR',
    affects: beforeFrame,
    inMir: ({ frame, body }) =>
      (frame.facts.hasVariableSizedObjects || frame.facts.hasOpaqueStackAdjustment === true) &&
      /\bPLEA(32|64)r\b/.test(body),
  },
  {
    reason: 'it makes a call whose effect on the frame is not in MIR',
    affects: beforeFrame,
    inIr: (fn) => calls(fn, 'llvm.call.preallocated.setup') || mentions(fn, 'ghccc ', 'cc11 ', '_nonecc '),
  },
  {
    reason: 'it probes a dynamic allocation, and llc would forget to expand that',
    inMir: ({ frame, body }) => frame.facts.hasVariableSizedObjects && body.includes('DYN_ALLOCA_'),
  },
];

/** A table can be shrunk unless its blocks lie 256 KB apart. Expanded pseudo-instructions need the margin. */
const SHRINKABLE_INSTRUCTIONS = 30_000;

const AARCH64_HAZARDS: Hazard[] = [
  {
    // Shrinking a table sets the size again, so only the tables that stay wide are affected.
    reason: "the size of its jump tables' entries is not in MIR",
    inMir: (fn) =>
      fn.header.has('jumpTable') &&
      (fn.body.includes('INLINEASM') ||
        isLongerThan(fn, SHRINKABLE_INSTRUCTIONS) ||
        /exynos|32bit-jump-tables|jump-table-hardening/.test([...(fn.ir?.attributes ?? [])].join())),
  },
  {
    reason: "the size of its jump tables' entries is not in MIR",
    affects: ({ isOptimized }) => !isOptimized,
    inMir: ({ header }) => header.has('jumpTable'),
  },
  {
    reason: 'it uses SME or tags its stack, and the state for that is not in MIR',
    inIr: (fn) => fn.has('sanitize_memtag') || mentions(fn, 'llvm.aarch64.irg.sp') || usesSme(fn.attributes),
  },
  {
    reason: 'its variables are found from the frame record, whose place is not in MIR',
    affects: afterFrame,
    inMir: (fn) => hasDynamicFrame(fn) && /callee-saved-register: '\$[dqzp]\d/.test(fn.header.text('stack')),
  },
];

function usesSme(attributes: ReadonlyMap<string, string>): boolean {
  for (const name of attributes.keys()) if (/^aarch64_(pstate|\w+_z|za_)/.test(name)) return true;
  return false;
}

/** llc keeps a slot for long jumps once a function may pass 512 KB. */
const NEAR_JUMP_INSTRUCTIONS = 100_000;

const RISCV_HAZARDS: Hazard[] = [
  {
    reason: 'it probes a dynamic allocation, and MIR does not tell `prologepilog` so',
    affects: beforeFrame,
    inMir: ({ ir, frame }) => ir?.has('probe-stack') === true && frame.facts.hasVariableSizedObjects,
  },
  {
    reason: 'the size of its vector stack is not in MIR',
    affects: afterFrame,
    inMir: ({ header }) => header.text('stack').includes('scalable-vector'),
  },
  {
    reason: 'it may need a slot for long jumps, which is not in MIR',
    affects: afterFrame,
    inMir: (fn) => isLongerThan(fn, NEAR_JUMP_INSTRUCTIONS),
  },
];

const ARM_HAZARDS: Hazard[] = [
  {
    // Varargs, or a structure passed by value, part of which arrives in registers.
    reason: 'it saves argument registers, and the size of their area is not in MIR',
    affects: ({ leavesFrameToLlc }) => leavesFrameToLlc,
    inIr: (fn) => fn.parameters.at(-1) === '...' && fn.text.includes('@llvm.va_start'),
    inMir: ({ header }) => /\boffset: +-/.test(header.text('fixedStack')),
  },
  {
    reason: 'its variables are found from the frame pointer, whose place is not in MIR',
    affects: afterFrame,
    inMir: (fn) =>
      hasDynamicFrame(fn) ||
      (fn.frame.facts.maxAlignment > 8 && fn.header.text('fixedStack').includes('id:')),
  },
  {
    reason: 'it has IT blocks, and MIR does not tell tail merging so',
    affects: afterFrame,
    inMir: ({ body }) => body.includes(' t2IT '),
  },
];

const HEXAGON_HAZARDS: Hazard[] = [
  {
    reason: 'the register that points at its aligned stack is not in MIR',
    inMir: ({ frame }) => frame.facts.hasVariableSizedObjects,
  },
  {
    reason: 'its inline assembly clobbers the return address, and MIR does not tell `prologepilog` so',
    inIr: (fn) => mentions(fn, '{r31}', '{lr}'),
  },
];

const MUSL_VARARGS: Hazard = {
  reason: 'it saves argument registers, and their area is not in MIR',
  triples: /^hexagon.*musl/,
  affects: beforeFrame,
  inIr: (fn) => fn.parameters.at(-1) === '...',
};

const on = (triples: RegExp, hazards: Hazard[]) => hazards.map((hazard) => ({ ...hazard, triples }));

export const TARGET_HAZARDS: readonly Hazard[] = [
  ...on(X86, X86_HAZARDS),
  ...on(AARCH64, AARCH64_HAZARDS),
  ...on(RISCV, RISCV_HAZARDS),
  ...on(ARM, ARM_HAZARDS),
  ...on(HEXAGON, HEXAGON_HAZARDS),
  MUSL_VARARGS,
];
