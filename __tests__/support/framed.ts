// Functions with a frame, in the notation of allocated.ts.

export const X86 = {
  header:
    "frameInfo: { isCalleeSavedInfoValid: true }\nfixedStack:\n  - { id: 0, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$rbx' }",
  prologue:
    'frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp; frame-setup CFI_INSTRUCTION def_cfa_offset 16; CFI_INSTRUCTION offset $rbx, -16',
  epilogue:
    '$rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp; frame-destroy CFI_INSTRUCTION def_cfa_offset 8',
  call: (name) => `CALL64pcrel32 &${name}, csr_64, implicit $rsp, implicit $ssp`,
  fork: (reg, target) =>
    `TEST64rr ${reg}, ${reg}, implicit-def $eflags; JCC_1 %bb.${target}, 4, implicit $eflags`,
};

export const RISCV = {
  mtriple: 'riscv64-linux-gnu',
  header: `frameInfo: { isCalleeSavedInfoValid: true }
stack:
  - { id: 0, type: spill-slot, offset: -8, size: 8, callee-saved-register: '$x1' }
  - { id: 1, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$x8' }`,
  prologue:
    '$x2 = frame-setup ADDI $x2, -16; frame-setup CFI_INSTRUCTION def_cfa_offset 16; frame-setup SD killed $x1, $x2, 8; frame-setup SD killed $x8, $x2, 0',
  epilogue: '$x1 = frame-destroy LD $x2, 8; $x8 = frame-destroy LD $x2, 0; $x2 = frame-destroy ADDI $x2, 16',
  call: (name) => `PseudoCALL &${name}, csr_ilp32_lp64, implicit-def dead $x1`,
};

/** Each block of a result's text as its opcodes, without unwind directives, in the order of the layout. */
export function outlineOf(text) {
  const opcodeOf = (line) => /\b[A-Z]\w+/.exec(line)?.[0] ?? [];
  return text
    .slice(text.lastIndexOf('\nbody:'))
    .split(/^ *bb\.\d+.*$/m)
    .slice(1)
    .map((block) =>
      block
        .split('\n')
        .filter((line) => !/successors|liveins|CFI_/.test(line))
        .flatMap(opcodeOf)
        .join(' '),
    );
}
