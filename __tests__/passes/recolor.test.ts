import { DEBUG_IR, FRAMED } from '../support/allocated';
import { answering } from '../support/mir';
import { expectationsOf } from '../support/rewrites';

const PASS = 'recolor';
const SAVES_X9_X18 = `
  frameInfo:
    isCalleeSavedInfoValid: true
  stack:
    - { id: 0, type: spill-slot, size: 8, callee-saved-register: '$x9' }
    - { id: 1, type: spill-slot, size: 8, callee-saved-register: '$x18' }
`;
const { rewrites, keeps } = expectationsOf(PASS, { check: true, header: FRAMED });

test('a value moves to a register that compresses, in every block', async () => {
  const report = await rewrites(
    `
    bb.0:
      liveins: $x10
      renamable $x28 = LD $x10, 0 :: (load (s64))
    bb.1:
      liveins: $x10, $x28
      SD renamable $x28, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    `
    bb.0:
      liveins: $x10
      renamable $x12 = LD $x10, 0 :: (load (s64))
    bb.1:
      liveins: $x10, $x12
      SD killed renamable $x12, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    { mtriple: 'riscv64', mattr: '+c' },
  );
  expect(report.statistics).toEqual({ NumRecolored: 1, NumBytesSaved: 4 });
});

test('nothing moves where nothing compresses, or if a plugin says no', async () => {
  await keeps(
    `
    bb.0:
      liveins: $x10
      renamable $x28 = LD $x10, 0 :: (load (s64))
      SD renamable $x28, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    { mtriple: 'riscv64' },
  );
  await keeps(
    `
    bb.0:
      liveins: $x10
      renamable $x28 = LD $x10, 0 :: (load (s64))
      SD renamable $x28, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    { mtriple: 'riscv64', mattr: '+c', plugins: [answering(PASS, 'recolor', () => false)] },
  );
});

test('a register that is not renamable stays', async () => {
  await keeps(
    `
    bb.0:
      liveins: $x10
      renamable $x28 = LD $x10, 0 :: (load (s64))
      SD $x28, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    { mtriple: 'riscv64', mattr: '+c' },
  );
});

test('no callee-saved register is taken that the prologue does not save', async () => {
  await keeps(
    `
    bb.0:
      liveins: $x10, $x11, $x12, $x13, $x14, $x15
      renamable $x28 = LD $x10, 0 :: (load (s64))
      SD renamable $x28, $x10, 8 :: (store (s64))
      PseudoRET implicit $x11, implicit $x12, implicit $x13, implicit $x14, implicit $x15
    `,
    { mtriple: 'riscv64', mattr: '+c' },
  );
});

describe('with saved registers', () => {
  test('values that live across a call change places, and the saves stay', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $x9, $x10, $x18
        frame-setup SD $x9, $x2, 0
        frame-setup SD $x18, $x2, 8
        renamable $x18 = LD $x10, 0 :: (load (s64))
        renamable $x9 = LB $x10, 0
        PseudoCALL &g, csr_ilp32_lp64, implicit-def $x10
        SD renamable $x18, $x10, 8 :: (store (s64))
        SB renamable $x9, $x10, 0
        $x9 = frame-destroy LD $x2, 0
        $x18 = frame-destroy LD $x2, 8
        PseudoRET
      `,
      `
      bb.0:
        liveins: $x9, $x10, $x18
        frame-setup SD killed $x9, $x2, 0
        frame-setup SD killed $x18, $x2, 8
        renamable $x9 = LD $x10, 0 :: (load (s64))
        renamable $x18 = LB $x10, 0
        PseudoCALL &g, csr_ilp32_lp64, implicit-def $x10
        SD killed renamable $x9, $x10, 8 :: (store (s64))
        SB killed renamable $x18, $x10, 0
        $x9 = frame-destroy LD $x2, 0
        $x18 = frame-destroy LD $x2, 8
        PseudoRET
      `,
      { mtriple: 'riscv64', mattr: '+c', header: SAVES_X9_X18 },
    );
  });

  test('none is taken once it is restored', async () => {
    await keeps(
      `
      bb.0:
        liveins: $x9, $x10, $x18, $x11, $x12, $x13, $x14, $x15
        frame-setup SD $x9, $x2, 0
        frame-setup SD $x18, $x2, 8
        renamable $x9 = LB $x10, 0
        SB renamable $x9, $x10, 0
        $x9 = frame-destroy LD $x2, 0
        $x18 = frame-destroy LD $x2, 8
        renamable $x28 = LD $x10, 0 :: (load (s64))
        SD renamable $x28, $x10, 8 :: (store (s64))
        PseudoRET implicit $x11, implicit $x12, implicit $x13, implicit $x14, implicit $x15
      `,
      { mtriple: 'riscv64', mattr: '+c', header: SAVES_X9_X18 },
    );
  });
});

test('a debug value follows its register', async () => {
  await rewrites(
    `
    bb.0:
      liveins: $x10
      renamable $x28 = LD $x10, 0 :: (load (s64))
      DBG_VALUE $x28, $noreg, !1, !DIExpression()
      SD renamable $x28, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    `
    bb.0:
      liveins: $x10
      renamable $x12 = LD $x10, 0 :: (load (s64))
      DBG_VALUE $x12, $noreg, !1, !DIExpression()
      SD killed renamable $x12, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    { mtriple: 'riscv64', mattr: '+c', ir: DEBUG_IR },
  );
});

test('an interrupt handler keeps to the registers that it saves', async () => {
  const report = await keeps(
    `
    bb.0:
      liveins: $x10
      renamable $x28 = LD $x10, 0 :: (load (s64))
      SD renamable $x28, $x10, 8 :: (store (s64))
      PseudoRET
    `,
    { mtriple: 'riscv64', mattr: '+c', ir: 'define void @f() "interrupt"="machine" { ret void }' },
  );
  expect(report.skipped).toMatch(/which registers it uses/);
});

test('a copy goes if its source can be made where it is wanted', async () => {
  await rewrites(
    `
    bb.0:
      liveins: $x1
      renamable $x8 = LDRXui $x1, 0
      $x0 = COPY renamable $x8
      RET_ReallyLR implicit $x0
    `,
    `
    bb.0:
      liveins: $x1
      renamable $x0 = LDRXui $x1, 0
      RET_ReallyLR implicit killed $x0
    `,
    { mtriple: 'aarch64' },
  );
});

describe('on x86', () => {
  test('a value that is written in parts moves whole, and loses its REX prefixes', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $edi, $rsi
        renamable $r9d = MOV32r0 implicit-def $eflags
        TEST32rr $edi, $edi, implicit-def $eflags
        renamable $r9b = SETCCr 4, implicit $eflags, implicit $r9d, implicit-def $r9d
        MOV32mr $rsi, 1, $noreg, 0, $noreg, renamable $r9d
        RET 0
      `,
      `
      bb.0:
        liveins: $edi, $rsi
        renamable $eax = MOV32r0 implicit-def $eflags
        TEST32rr $edi, $edi, implicit-def $eflags
        renamable $al = SETCCr 4, implicit $eflags, implicit killed $eax, implicit-def $eax
        MOV32mr $rsi, 1, $noreg, 0, $noreg, killed renamable $eax
        RET 0
      `,
      { mtriple: 'x86_64' },
    );
  });

  test('a copy that clears the top of a register stays a copy', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi
        renamable $r8 = MOV64rm $rdi, 1, $noreg, 0, $noreg
        $eax = COPY renamable $r8d, implicit-def $rax
        RET 0, $rax
      `,
      `
      bb.0:
        liveins: $rdi
        renamable $rcx = MOV64rm $rdi, 1, $noreg, 0, $noreg
        $eax = COPY killed renamable $ecx, implicit-def $rax
        RET 0, $rax
      `,
      { mtriple: 'x86_64' },
    );
  });

  test('32-bit code gets no byte register that it lacks', async () => {
    await keeps(
      `
      bb.0:
        renamable $cl = MOV8ri 1, implicit-def $ecx
        $esi = COPY renamable $ecx
        RET 0, $esi
      `,
      { mtriple: 'i386' },
    );
  });
});

describe('a constant that is made again', () => {
  test('is kept in a register that nothing on the way writes', async () => {
    await rewrites(
      `
      bb.0:
        renamable $x8 = ADRP target-flags(aarch64-page) &g
        renamable $x8 = LDRXui renamable $x8, 0
        STRXui renamable $x8, $sp, 0
      bb.1:
        $x9 = MOVi64imm 1
        STRXui $x9, $sp, 1
      bb.2:
        renamable $x9 = ADRP target-flags(aarch64-page) &g
        renamable $x0 = LDRXui renamable $x9, 0
        RET_ReallyLR implicit $x0
      `,
      `
      bb.0:
        renamable $x10 = ADRP target-flags(aarch64-page) &g
        renamable $x8 = LDRXui renamable $x10, 0
        STRXui killed renamable $x8, $sp, 0
      bb.1:
        liveins: $x10
        $x9 = MOVi64imm 1
        STRXui killed $x9, $sp, 1
      bb.2:
        liveins: $x10
        renamable $x0 = LDRXui killed renamable $x10, 0
        RET_ReallyLR implicit $x0
      `,
      { mtriple: 'aarch64' },
    );
  });

  test('is not kept across a call, or if that is turned off', async () => {
    await keeps(
      `
      bb.0:
        renamable $x8 = ADRP target-flags(aarch64-page) &g
        renamable $x8 = LDRXui renamable $x8, 0
        STRXui renamable $x8, $sp, 0
      bb.1:
        BL &g, csr_aarch64_aapcs, implicit-def $lr
      bb.2:
        renamable $x9 = ADRP target-flags(aarch64-page) &g
        renamable $x0 = LDRXui renamable $x9, 0
        RET_ReallyLR implicit $x0
      `,
      { mtriple: 'aarch64' },
    );
    await keeps(
      `
      bb.0:
        renamable $x8 = ADRP target-flags(aarch64-page) &g
        renamable $x8 = LDRXui renamable $x8, 0
        STRXui renamable $x8, $sp, 0
      bb.1:
        NOP
      bb.2:
        renamable $x9 = ADRP target-flags(aarch64-page) &g
        renamable $x0 = LDRXui renamable $x9, 0
        RET_ReallyLR implicit $x0
      `,
      { mtriple: 'aarch64', options: { [PASS]: { reuseConstants: false } } },
    );
  });
});

test('the rounding mode is no constant', async () => {
  await keeps(
    `
    bb.0:
      liveins: $x10
      renamable $x11 = ReadFRM implicit $frm
      SB renamable $x11, $x10, 0
      renamable $x12 = ReadFRM implicit $frm
      SB renamable $x12, $x10, 0
      PseudoRET
    `,
    { mtriple: 'riscv64', mattr: '+c' },
  );
});

test('an early clobber does not take the register of an undefined input', async () => {
  await keeps(
    `
    bb.0:
      liveins: $x1
      early-clobber renamable $w8 = STXRW undef renamable $w0, renamable $x1
      $w0 = COPY renamable $w8
      RET_ReallyLR implicit $w0
    `,
    { mtriple: 'aarch64' },
  );
});
