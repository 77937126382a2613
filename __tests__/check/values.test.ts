import { compareBodies, edited, moved, testEdits } from '../support/check';

const FLAGS = 'implicit-def dead $eflags';

describe('values in SSA form', () => {
  const product = `%2:gr64 = IMUL64rr %0, %1, ${FLAGS}`;
  const difference = `%4:gr64 = SUB64rr %3, %1, ${FLAGS}`;
  const sum = `%6:gr64 = ADD64rr %2, %5, ${FLAGS}`;
  testEdits(
    `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi
      ${product}
    bb.1:
      %3:gr64 = PHI %0, %bb.0, %5, %bb.1
      ${difference}
      %5:gr64 = ADD64ri32 %4, 1, ${FLAGS}
      CMP64rr %5, %1, implicit-def $eflags
      JCC_1 %bb.1, 5, implicit $eflags
      JMP_1 %bb.2
    bb.2:
      ${sum}
      $rax = COPY %6
      RET 0, $rax`,
    {},
    [
      ['a value sinks past a loop', 'same', ...moved(product, sum)],
      ['a value sinks into a loop', 'same', ...moved(product, difference)],
      [
        'a value is recomputed',
        'same',
        [sum, `%7:gr64 = IMUL64rr %0, %1, ${FLAGS}\n  ${sum.replace('%2', '%7')}`],
      ],
      [
        'it is recomputed from the last trip',
        'differs',
        [sum, `%7:gr64 = IMUL64rr %3, %1, ${FLAGS}\n  ${sum.replace('%2', '%7')}`],
      ],
      ['commutative operands swap', 'same', ['IMUL64rr %0, %1', 'IMUL64rr %1, %0'], ['%2, %5', '%5, %2']],
      ['other operands swap', 'differs', ['SUB64rr %3, %1', 'SUB64rr %1, %3']],
      ['the operands of a test for equality swap', 'same', ['CMP64rr %5, %1', 'CMP64rr %1, %5']],
      ['an opcode changes, and no sample leaves the loop', 'unchecked', ['SUB64rr', 'ADD64rr']],
      ['an increment is respelt', 'same', ['ADD64ri32 %4, 1,', 'INC64r %4,']],
      ['an immediate changes', 'differs', ['%4, 1,', '%4, 2,']],
      ['the first input of a PHI changes', 'differs', ['PHI %0', 'PHI %1']],
      ["a PHI's input from the loop changes", 'differs', ['%5, %bb.1', '%4, %bb.1']],
      ['a condition is inverted', 'differs', ['%bb.1, 5', '%bb.1, 4']],
      [
        'it is inverted with its targets',
        'same',
        ['JCC_1 %bb.1, 5', 'JCC_1 %bb.2, 4'],
        ['JMP_1 %bb.2', 'JMP_1 %bb.1'],
      ],
      ['a jump becomes a fall-through', 'same', ['  JMP_1 %bb.2\n', '']],
      ['the flags are overwritten', 'differs', ['JCC_1', '%8:gr32 = MOV32r0 implicit-def $eflags\n  JCC_1']],
      [
        'dead code and a no-op come in',
        'same',
        ['$rax = COPY', `%8:gr64 = NEG64r %0, ${FLAGS}\n  NOOP\n  $rax = COPY`],
      ],
      [
        'the result goes in another register',
        'differs',
        ['$rax = COPY', '$rdx = COPY'],
        ['0, $rax', '0, $rdx'],
      ],
      ['an input becomes undefined', 'differs', ['%2, %5', 'undef %2, %5']],
    ],
  );

  const rotating = `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi
    bb.1:
      %2:gr64 = PHI %0, %bb.0, %3, %bb.1
      %3:gr64 = PHI %0, %bb.0, %4, %bb.1
      %4:gr64 = PHI %0, %bb.0, %1, %bb.1
      MOV64mr %0, 1, $noreg, 0, $noreg, %2 :: (store (s64))
      JMP_1 %bb.1`;

  test('a fault that shows only on the fourth trip is found', async () => {
    expect((await compareBodies(rotating, rotating)).verdict).toBe('same');
    expect((await compareBodies(rotating, edited(rotating, ['%1, %bb.1', '%0, %bb.1']))).verdict).toBe(
      'differs',
    );
  });

  test('a chain as long as the function needs no stack', async () => {
    const chain = Array.from(
      { length: 20_000 },
      (_, at) => `  %${at + 1}:gr64 = NEG64r %${at}, ${FLAGS}\n`,
    ).join('');
    const start = 'bb.0:\n  liveins: $rdi\n  %0:gr64 = COPY $rdi\n';
    const fork = '  TEST64rr %0, %0, implicit-def $eflags\n  JCC_1 %bb.2, 4, implicit $eflags\nbb.1:\n';
    const end = '  $rax = COPY %20000\n  RET 0, $rax\nbb.2:\n  RET 0\n';
    expect((await compareBodies(start + chain + fork + end, start + fork + chain + end)).verdict).toBe(
      'same',
    );
  });
});

describe('sub-registers in SSA form', () => {
  testEdits(
    `
    bb.0:
      liveins: $rdi
      %0:gr64 = COPY $rdi
      %1:gr32 = COPY %0.sub_32bit
      %2:gr32 = MOV32rr %1
      %3:gr64 = SUBREG_TO_REG 0, %2, %subreg.sub_32bit
      %4:gr8 = COPY %1.sub_8bit
      %5:gr32 = COPY %3.sub_32bit
      $rax = COPY %3
      $dl = COPY %4
      $ecx = COPY %5
      RET 0, $rax, $dl, $ecx`,
    {},
    [
      ['a part of a part is taken at once', 'same', ['%1.sub_8bit', '%0.sub_8bit']],
      ['another part is taken', 'differs', ['%1.sub_8bit', '%1.sub_8bit_hi']],
      ['a part is taken from before the extension', 'same', ['%3.sub_32bit', '%2']],
      ['the move that clears the top half goes', 'differs', ['0, %2,', '0, %1,']],
      ['the extension goes', 'differs', ['$rax = COPY %3', '$rax = COPY %0']],
    ],
  );
});

describe('physical registers', () => {
  const call =
    'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit $rdi, implicit-def $rsp, implicit-def $ssp';
  testEdits(
    `
    bb.0:
      liveins: $rdi, $rsi, $rdx
      $rbx = COPY $rsi
      $ecx = MOV32r0 ${FLAGS}
      CMP32rr $ebx, $edx, implicit-def $eflags
      $cl = SETCCr 4, implicit $eflags, implicit $ecx, implicit-def $ecx
      $edi = MOV32rr $ecx, implicit-def $rdi
      $r12d = MOV32rr $ebx, implicit-def $r12
      ${call}
      $rax = LEA64r $rbx, 1, $r12, 0, $noreg
      RET 0, $rax`,
    {},
    [
      ["a copy's source is read in part", 'same', ['CMP32rr $ebx', 'CMP32rr $esi']],
      ['it is read after a call', 'differs', ['LEA64r $rbx', 'LEA64r $rsi']],
      [
        'a value moves to another preserved register',
        'same',
        ['$r12d', '$r13d'],
        ['def $r12', 'def $r13'],
        ['1, $r12', '1, $r13'],
      ],
      [
        'it moves to one that calls overwrite',
        'differs',
        ['$r12d', '$r8d'],
        ['def $r12', 'def $r8'],
        ['1, $r12', '1, $r8'],
      ],
      [
        'the top half is no longer cleared',
        'differs',
        ['$r12d = MOV32rr $ebx, implicit-def $r12', '$r12 = COPY $rbx'],
      ],
      ['the bits around a byte change', 'differs', [`MOV32r0 ${FLAGS}`, 'MOV32ri 256']],
      ['a constant is respelt', 'same', [`MOV32r0 ${FLAGS}`, 'MOV32ri 0']],
      ['another byte is written', 'differs', ['$cl =', '$ch =']],
      ['a live byte is overwritten', 'differs', [call, `$bh = MOV8ri 0\n  ${call}`]],
      ['another function is called', 'differs', ['&g', '&h']],
      [
        'the argument goes in another register',
        'differs',
        ['$edi = MOV32rr $ecx, implicit-def $rdi', '$esi = MOV32rr $ecx, implicit-def $rsi'],
        ['implicit $rdi', 'implicit $rsi'],
      ],
    ],
  );
});

describe('a function with its frame laid out', () => {
  testEdits(
    `
    bb.0:
      liveins: $rbx, $rdi
      frame-setup PUSH64r $rbx, implicit-def $rsp, implicit $rsp
      $rsp = frame-setup SUB64ri32 $rsp, 16, ${FLAGS}
      $rbx = MOV64rr $rdi
      LD_F0 implicit-def $fpsw, implicit $fpcw
      $xmm0 = PXORrr undef $xmm0, undef $xmm0
      $rsp = frame-destroy ADD64ri32 $rsp, 16, ${FLAGS}
      $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
      RET64 implicit $xmm0`,
    { header: 'frameInfo:\n  isCalleeSavedInfoValid: true' },
    [
      [
        'a callee-saved register is not restored',
        'differs',
        ['$rbx = frame-destroy', '$rcx = frame-destroy'],
      ],
      ['one that is not saved is overwritten', 'differs', ['$rbx = MOV64rr', '$r12 = MOV64rr']],
      ['a scratch register is', 'same', ['$rbx = MOV64rr', '$r11 = MOV64rr']],
      ['the stack pointer ends elsewhere', 'differs', ['ADD64ri32 $rsp, 16', 'ADD64ri32 $rsp, 8']],
      ['a push on the x87 stack goes', 'differs', ['  LD_F0 implicit-def $fpsw, implicit $fpcw\n', '']],
      ['a zeroing idiom reads two registers', 'differs', ['undef $xmm0\n', 'undef $xmm1\n']],
    ],
  );
});

describe('AArch64', () => {
  testEdits(
    `
    bb.0:
      liveins: $x0, $x1, $w2
      %0:gpr64common = COPY $x0
      %1:gpr64 = COPY $x1
      %2:gpr32 = COPY $w2
      %3:gpr64sp = ADDXri %0, 16, 0
      %4:gpr64common = ADDXrs %0, %1, 3
      %5:gpr32 = ORRWrs $wzr, %2, 0
      %6:gpr64 = SUBREG_TO_REG 0, %5, %subreg.sub_32
      CBZX %1, %bb.2
    bb.1:
      %7:gpr64 = LDRXui %3, 1 :: (load (s64))
      STRXui %7, %4, 0 :: (store (s64))
      STRBBroX %2, %6, %0, 0, 0 :: (store (s8))
    bb.2:
      RET_ReallyLR`,
    { mtriple: 'aarch64' },
    [
      ['an offset is folded', 'same', ['LDRXui %3, 1', 'LDURXi %0, 24']],
      ['it is folded unscaled', 'differs', ['LDRXui %3, 1', 'LDURXi %0, 17']],
      ['an index is folded', 'same', ['STRXui %7, %4, 0', 'STRXroX %7, %0, %1, 0, 1']],
      ['it loses its shift', 'differs', ['STRXui %7, %4, 0', 'STRXroX %7, %0, %1, 0, 0']],
      ['its shift is no single bit', 'unchecked', ['STRXui %7, %4, 0', 'STRXroX %7, %0, %1, 0, 2']],
      [
        'a sum is split into an offset that fits',
        'same',
        ['%0, 16, 0', '%0, 280, 0'],
        ['LDRXui %3, 1', 'LDURXi %3, -256'],
      ],
      [
        'it is split into one that does not',
        'unchecked',
        ['%0, 16, 0', '%0, 281, 0'],
        ['LDRXui %3, 1', 'LDURXi %3, -257'],
      ],
      ['an extension is folded', 'same', ['STRBBroX %2, %6, %0, 0, 0', 'STRBBroW %2, %0, %2, 0, 0']],
      ['it becomes signed', 'differs', ['STRBBroX %2, %6, %0, 0, 0', 'STRBBroW %2, %0, %2, 1, 0']],
      ['a store gets wider', 'differs', ['STRBBroX', 'STRHHroX']],
      ['a test is inverted', 'differs', ['CBZX', 'CBNZX']],
    ],
  );

  testEdits(
    `
    bb.0:
      liveins: $x0, $x1, $q0, $q1
      $w0 = ORRWrs $wzr, $w0, 0, implicit-def $x0
      $q2 = COPY $q0
      $q3 = COPY $q1
      ST1Twov2d $q2_q3, $x0 :: (store (s256))
      RET_ReallyLR`,
    { mtriple: 'aarch64' },
    [
      [
        'a move that clears the top half goes',
        'differs',
        ['  $w0 = ORRWrs $wzr, $w0, 0, implicit-def $x0\n', ''],
      ],
      ['a tuple is read from its sources', 'same', ['$q2_q3', '$q0_q1']],
      ['it is copied whole', 'same', ['$q2 = COPY $q0\n  $q3 = COPY $q1', '$q2_q3 = COPY $q0_q1']],
      ['half of it is wrong', 'differs', ['$q3 = COPY $q1', '$q3 = COPY $q0']],
    ],
  );
});

describe.each(['W', 'X'])('an ORR%srs of a zero from another block, on AArch64', (width) => {
  const [zero, result, first, second] = ['zr', 0, 1, 2].map((name) => `$${width.toLowerCase()}${name}`);
  const or = (left) => `${result} = ORR${width}rs ${left}, ${second}, 0`;
  testEdits(
    `
    bb.0:
      ${first} = ORR${width}rs ${zero}, ${zero}, 0
      CBZX $x3, %bb.2
    bb.1:
      STRXui $x5, $x4, 1
      ${second} = LDR${width}ui $x4, 0
      ${or(first)}
    bb.2:
      RET undef $lr, implicit ${result}`,
    { mtriple: 'aarch64' },
    [
      ['it names the zero register', 'same', [or(first), or(zero)]],
      ['it moves the wrong input', 'differs', [or(first), or(zero).replace(second, first)]],
    ],
  );
});

test('an ORR is no move if its input from another block is not zero', async () => {
  const body = (left) =>
    `bb.0:\n  $x1 = MOVZXi 1, 0\n  CBZX $x3, %bb.2\nbb.1:\n  $x0 = ORRXrs ${left}, $x2, 0\nbb.2:\n  RET undef $lr, implicit $x0`;
  expect(await compareBodies(body('$x1'), body('$xzr'), { mtriple: 'aarch64' })).toMatchObject({
    verdict: 'differs',
  });
});

describe('implicit operands on AArch64', () => {
  testEdits(
    `
    bb.0:
      liveins: $x0, $w1, $w2, $q4
      $q3 = ADDv2i64 $q4, $q4
      $q2 = NEGv2i64 $q4, implicit $q2_q3, implicit-def $q2_q3
      $x3 = ORRXrs $xzr, undef $x1, 0, implicit $w1
      STRQui $q2, $x0, 0 :: (store (s128))
      RET_ReallyLR implicit $w3`,
    { mtriple: 'aarch64' },
    [
      ['the dead half of a tuple changes', 'same', ['$q3 = ADD', '$q5 = ADD']],
      [
        'a move through an undefined register reads another',
        'differs',
        ['$x1, 0, implicit $w1', '$x2, 0, implicit $w2'],
      ],
    ],
  );
});

describe('RISC-V', () => {
  testEdits(
    `
    bb.0:
      liveins: $x10, $x11
      $x12 = COPY $x0
      $x13 = ADDW $x12, $x10
      $x14 = SUB $x12, $x11
      $x15 = ADDI $x10, 8
      SD $x13, $x15, 4 :: (store (s64))
      BLTU $x12, $x14, %bb.2
    bb.1:
      PseudoRET
    bb.2:
      EBREAK`,
    { mtriple: 'riscv64' },
    [
      ['an addition of zero is simplified', 'same', ['ADDW $x12, $x10', 'ADDIW $x10, 0']],
      ['it loses its sign extension', 'differs', ['ADDW $x12, $x10', 'ADDI $x10, 0']],
      ['a negation that is only compared with zero is dropped', 'same', ['SUB $x12, $x11', 'ADDI $x11, 0']],
      ['a branch is mirrored', 'same', ['BLTU $x12, $x14', 'BNE $x14, $x0']],
      ['it is mirrored wrongly', 'differs', ['BLTU $x12, $x14', 'BEQ $x14, $x0']],
      ['an offset is folded', 'same', ['$x15, 4', '$x10, 12']],
      ['it outgrows its field', 'differs', ['$x10, 8', '$x10, -2036'], ['$x15, 4', '$x15, 2048']],
      ['it is dropped', 'differs', ['$x15, 4', '$x10, 4']],
    ],
  );
});

describe('Thumb2', () => {
  const AL = '14, $noreg';
  const conditionalMove = (oldValue) => `
    bb.0:
      liveins: $r1, $cpsr
      $r0 = t2MOVi 1, ${AL}, $noreg
      BUNDLE implicit-def dead $itstate, implicit-def $r0, implicit $r1, implicit $cpsr${oldValue} {
        t2IT 0, 8, implicit-def $itstate
        $r0 = tMOVr $r1, 0, $cpsr, implicit internal $itstate${oldValue}
      }
      tBX_RET ${AL}, implicit $r0`;
  const mtriple = 'thumbv7m-none-eabi';
  const edit = ['t2MOVi 1', 't2MOVi 2'];
  testEdits(conditionalMove(', implicit $r0'), { mtriple }, [
    ['the value that a predicated move may leave changes', 'differs', edit],
  ]);
  testEdits(conditionalMove(''), { mtriple }, [['a value that is not live into it changes', 'same', edit]]);

  for (const [exit, verdict] of [
    [`tBX_RET ${AL}`, 'differs'],
    [`tPOP_RET ${AL}, def $pc`, 'same'],
  ]) {
    testEdits(
      `
      bb.0:
        liveins: $lr
        frame-setup tPUSH ${AL}, $lr, implicit-def $sp, implicit $sp
        $lr = t2MOVi 1, ${AL}, $noreg
        ${exit}`,
      { mtriple },
      [[`lr changes before ${exit}`, verdict, edit]],
    );
  }
});

describe('a KILL that widens a value', () => {
  testEdits(
    `bb.0:
      liveins: $rdi, $rsi
      $eax = MOV32rm $rsi, 1, $noreg, 0, $noreg
      MOV32mr $rsi, 1, $noreg, 4, $noreg, $eax
      $al = MOV8rm $rdi, 1, $noreg, 0, $noreg
      $al = KILL $al, implicit-def $eax
      MOV32mr $rdi, 1, $noreg, 8, $noreg, $eax
      RET 0`,
    {},
    [
      [
        'the undefined rest holds something else',
        'same',
        ['$eax = MOV32rm', '$ecx = MOV32rm'],
        ['4, $noreg, $eax', '4, $noreg, $ecx'],
      ],
      ['the low part is another value', 'differs', ['$al = MOV8rm $rdi', '$al = MOV8rm $rsi']],
    ],
  );
});

describe("RISC-V's move of a float, which names its source twice", () => {
  testEdits(
    `
    bb.0:
      liveins: $f10_d, $f11_d
      $f8_d = FSGNJ_D $f10_d, $f10_d
      $f10_d = FSGNJ_D $f8_d, $f8_d
      PseudoRET implicit $f10_d`,
    { mtriple: 'riscv64' },
    [
      ['one operand is an equal register', 'same', ['$f8_d, $f8_d', '$f10_d, $f8_d']],
      ['one operand is another value', 'differs', ['$f8_d, $f8_d', '$f11_d, $f8_d']],
    ],
  );
});

test('in SSA form, a conditional move does not read what its result held in the last iteration', async () => {
  const step = (next, value) => `
      tCMPi8 ${value}, 9, 14, $noreg, implicit-def $cpsr
      ${next}:rgpr = t2MOVCCi ${value}, 1, 0, $cpsr
      t2STRi12 ${next}, %0, 0, 14, $noreg :: (volatile store (s32))`;
  const loop = (above, first) => `
    bb.0:
      liveins: $r0
      %0:tgpr = COPY $r0
      ${above}
    bb.1:
      %1:tgpr = PHI ${first}, %bb.0, %3, %bb.1
      ${step('%2', '%1')}
      %3:tgpr = COPY %2
      t2B %bb.1, 14, $noreg`;
  const peeled = loop(`${step('%4', '%0')}\n      %5:tgpr = COPY %4`, '%5');
  expect(await compareBodies(loop('', '%0'), peeled, { mtriple: 'thumbv7m' })).toMatchObject({
    verdict: 'same',
  });
});

describe('a zero that is widened in another block, on AArch64', () => {
  const [zero, copy] = ['$s2 = FMOVWSr $wzr', '$s4 = COPY $s2, implicit-def $q4'];
  testEdits(
    `
    bb.0:
      ${zero}
      TBNZW $w9, 7, %bb.2
    bb.1:
      ${copy}
      $q5 = nofpexcept FMULv4i32_indexed $q5, $q4, 0, implicit $fpcr
      STURDi $d5, $x8, 28
    bb.2:
      RET undef $lr`,
    { mtriple: 'aarch64' },
    [
      ['it is sunk', 'same', ...moved(zero, copy)],
      ['another value is sunk', 'unchecked', ...moved(zero, copy), ['$wzr', '$w9']],
    ],
  );
});
