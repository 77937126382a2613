import { DEBUG_IR, FRAMED } from '../support/allocated';
import { answering } from '../support/mir';
import { expectationsOf } from '../support/rewrites';

const PASS = 'rdf-copy';
const SAVES_R16 = `
  frameInfo: { isCalleeSavedInfoValid: true }
  fixedStack:
    - { id: 0, type: spill-slot, size: 4, callee-saved-register: '$r16' }
`;
const { rewrites, keeps } = expectationsOf(PASS, {
  mtriple: 'hexagon',
  options: { [PASS]: { coalesce: false } },
});

describe('propagation', () => {
  test('crosses blocks, erases the copy, and repairs live-ins and kill flags', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY killed $r1
        A2_nop
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r4
        A2_nop
      bb.2:
        liveins: $r4
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        A2_nop
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r1
        A2_nop
      bb.2:
        liveins: $r1
        S2_storeri_io $r29, 0, killed $r1
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('reaches a part of a pair', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $d2 = COPY $d0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        A2_nop
      bb.2:
        liveins: $d2
        S2_storeri_io $r29, 0, $r5
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r1
        A2_nop
      bb.2:
        liveins: $r1
        S2_storeri_io $r29, 0, killed $r1
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('reaches a pair that one instruction builds', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $d2 = A2_combinew $r3, $r2
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        A2_nop
      bb.2:
        liveins: $d2
        S2_storerd_io $r29, 0, $d2
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d1
        A2_nop
      bb.2:
        liveins: $d1
        S2_storerd_io $r29, 0, killed $d1
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('reaches a half of such a pair', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $d2 = A2_combinew $r0, $r3
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        A2_nop
      bb.2:
        liveins: $d2
        S2_storeri_io $r29, 0, $r5
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r0
        A2_nop
      bb.2:
        liveins: $r0
        S2_storeri_io $r29, 0, killed $r0
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('reaches a pair that two copies build', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r2
        $r5 = A2_tfr $r3
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        A2_nop
      bb.2:
        liveins: $d2
        S2_storerd_io $r29, 0, $d2
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d1
        A2_nop
      bb.2:
        liveins: $d1
        S2_storerd_io $r29, 0, killed $d1
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('reaches the end of a chain', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
        $r5 = A2_addi $r4, 0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r5
        A2_nop
      bb.2:
        liveins: $r5
        S2_storeri_io $r29, 0, $r5
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r1
        A2_nop
      bb.2:
        liveins: $r1
        S2_storeri_io $r29, 0, killed $r1
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('stops where one path overwrites the source', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r4
        $r1 = A2_tfrsi 0
      bb.2:
        liveins: $r4
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where one path overwrites half the source', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $d2 = COPY $d0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        $r1 = A2_tfrsi 0
      bb.2:
        liveins: $d2
        S2_storerd_io $r29, 0, $d2
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where one path overwrites half the destination', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $d2 = COPY $d0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        $r5 = A2_tfrsi 0
      bb.2:
        liveins: $d2
        S2_storerd_io $r29, 0, $d2
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where one path calls', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r16 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r16, $r0
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
      bb.2:
        liveins: $r16, $r0
        S2_storeri_io $r29, 0, $r16
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where the halves are crossed', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $d2 = A2_combinew $r2, $r3
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $d2
        A2_nop
      bb.2:
        liveins: $d2
        S2_storerd_io $r29, 0, $d2
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where the source is reserved', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r29
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r4
        A2_nop
      bb.2:
        liveins: $r4
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where the copy changes class', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $p1 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $p1
        A2_nop
      bb.2:
        liveins: $p1
        $r4 = COPY $p1
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where the use is tied', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r4
        A2_nop
      bb.2:
        liveins: $r4
        $r4 = M2_accii $r4, $r29, 1
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where the use is implicit', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r0 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r0
        A2_nop
      bb.2:
        liveins: $r0
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('stops where a predicated write may hide the copy', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r4, $p0
        A2_nop
      bb.2:
        liveins: $r4, $p0
        $r4 = C2_cmoveit $p0, 1
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('does not enter a loop that later overwrites the source', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
      bb.1:
        liveins: $r4, $p0
        S2_storeri_io $r29, 0, $r4
        $r1 = A2_tfrsi 0
        J2_jumpt $p0, %bb.1, implicit-def $pc
      bb.2:
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('does not enter a landing pad', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        successors: %bb.1, %bb.2
        $r17 = A2_tfrsi 1
        $r16 = COPY $r17
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
      bb.1:
        PS_jmpret $r31, implicit-def $pc
      bb.2 (landing-pad):
        liveins: $r16
        S2_storeri_io $r29, 0, $r16
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('can be kept within blocks', async () => {
    await keeps(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r4
        A2_nop
      bb.2:
        liveins: $r4
        S2_storeri_io $r29, 0, $r4
        PS_jmpret $r31, implicit-def $pc
      `,
      { options: { [PASS]: { coalesce: false, acrossBlocks: false } } },
    );
  });
});

describe('erasing', () => {
  test('a copy back into a register that still holds the value goes, and with it the first', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r16 = COPY $r0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r16
        A2_nop
      bb.2:
        liveins: $r16
        $r0 = COPY $r16
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r0
        A2_nop
      bb.2:
        liveins: $r0
        J2_call &g, hexagoncsr, implicit-def $r31, implicit killed $r0
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('copies that feed only each other round a loop go', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        A2_nop
      bb.1:
        liveins: $r1, $r2, $p0
        $r4 = COPY $r1
        $r1 = COPY $r2
        $r2 = COPY $r4
        J2_jumpt $p0, %bb.1, implicit-def $pc
      bb.2:
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        A2_nop
      bb.1:
        liveins: $p0
        J2_jumpt $p0, %bb.1, implicit-def $pc
      bb.2:
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('a copy that restores a callee-saved register stays', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r16 = COPY $r1
        $r17 = COPY $r1
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r16 = COPY killed $r1
        PS_jmpret $r31, implicit-def $pc
      `,
      { header: SAVES_R16 },
    );
  });

  test('debug values move to the source, or become undefined', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r4 = COPY $r1
        DBG_VALUE $r4, $noreg, !1, !DIExpression()
        $r1 = A2_tfrsi 0
        DBG_VALUE $r4, $noreg, !2, !DIExpression()
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        DBG_VALUE $r1, $noreg, !1, !DIExpression()
        dead $r1 = A2_tfrsi 0
        DBG_VALUE $noreg, $noreg, !2, !DIExpression()
        PS_jmpret $r31, implicit-def $pc
      `,
      { ir: DEBUG_IR },
    );
  });
});

describe('merging', () => {
  test('equal copies on both paths become one', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r2, $r3
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      bb.2:
        liveins: $r2, $r3
        A2_nop
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        $r0 = COPY killed $r2
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r0
        J2_call &g, hexagoncsr, implicit-def $r31, implicit killed $r0
        PS_jmpret $r31, implicit-def $pc
      bb.2:
        liveins: $r0
        A2_nop
        J2_call &g, hexagoncsr, implicit-def $r31, implicit killed $r0
        PS_jmpret $r31, implicit-def $pc
      `,
    );
  });

  test('they stay if their sources differ in value', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r2, $r3
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      bb.2:
        liveins: $r2, $r3
        $r2 = A2_tfrsi 1
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('they stay if the destination is used first', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r2, $r3
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      bb.2:
        liveins: $r2, $r3
        $r0 = A2_tfrsi 1
        S2_storeri_io $r29, 0, $r0
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `);
  });

  test('they stay if one will be combined with its neighbour', async () => {
    await keeps(`
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        J2_jumpt $p0, %bb.2, implicit-def $pc
      bb.1:
        liveins: $r2, $r3
        $r0 = COPY $r2
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      bb.2:
        liveins: $r2, $r3
        $r0 = COPY $r2
        $r1 = A2_tfrsi 1
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `);
  });
});

describe('coalescing', () => {
  test('gives a value the register that it is copied to, and moves another out of the way', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        renamable $r4 = L2_loadri_io $r29, 0
        renamable $r0 = A2_addi renamable $r4, 1
        S2_storeri_io $r29, 0, renamable $r0
      bb.1:
        liveins: $r4
        $r0 = COPY renamable $r4
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        renamable $r0 = L2_loadri_io $r29, 0
        renamable $r4 = A2_addi renamable $r0, 1
        S2_storeri_io $r29, 0, killed renamable $r4
      bb.1:
        liveins: $r0
        J2_call &g, hexagoncsr, implicit-def $r31, implicit killed $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      { options: { [PASS]: { coalesce: true } } },
    );
  });

  test('moves nothing above the limit', async () => {
    await keeps(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        renamable $r4 = L2_loadri_io $r29, 0
        renamable $r0 = A2_addi renamable $r4, 1
        S2_storeri_io $r29, 0, renamable $r0
      bb.1:
        liveins: $r4
        $r0 = COPY renamable $r4
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      { options: { [PASS]: { coalesce: true, evictionLimit: 0 } } },
    );
  });

  test('moves nothing if a plugin declines', async () => {
    await keeps(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        renamable $r4 = L2_loadri_io $r29, 0
        renamable $r0 = A2_addi renamable $r4, 1
        S2_storeri_io $r29, 0, renamable $r0
      bb.1:
        liveins: $r4
        $r0 = COPY renamable $r4
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      { options: { [PASS]: { coalesce: true } }, plugins: [answering(PASS, 'coalesce', () => false)] },
    );
  });

  test('moves nothing once the frame is laid out', async () => {
    await keeps(
      `
      bb.0:
        liveins: $r0, $r1, $r2, $r3, $p0
        renamable $r4 = L2_loadri_io $r29, 0
        renamable $r0 = A2_addi renamable $r4, 1
        S2_storeri_io $r29, 0, renamable $r0
      bb.1:
        liveins: $r4
        $r0 = COPY renamable $r4
        J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0
        PS_jmpret $r31, implicit-def $pc
      `,
      { options: { [PASS]: { coalesce: true } }, header: FRAMED },
    );
  });
});

describe('other targets', () => {
  test('x86 propagates into renamable parts', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi
        renamable $rax = COPY renamable $rdi
      bb.1:
        liveins: $rax, $rdi
        $ecx = MOVZX32rr8 renamable $al
        RET 0, $ecx
      `,
      `
      bb.0:
        liveins: $rdi
      bb.1:
        liveins: $dil
        $ecx = MOVZX32rr8 killed renamable $dil
        RET 0, $ecx
      `,
      { mtriple: 'x86_64', options: {} },
    );
  });

  test('x86 changes nothing where a use is wider than the copy', async () => {
    await keeps(
      `
      bb.0:
        liveins: $rdi
        renamable $eax = COPY renamable $edi, implicit-def $rax
      bb.1:
        liveins: $rax, $rdi
        $rcx = MOVSX64rr32 $eax
        $rdx = MOV64rm renamable $rax, 1, $noreg, 0, $noreg
        RET 0, $rdx
      `,
      { mtriple: 'x86_64', options: {} },
    );
  });

  test("x86 propagates into a move's source, but keeps a move that clears the top of a register", async () => {
    await rewrites(
      `
      bb.0:
        liveins: $rdi
        $rax = COPY $rdi
      bb.1:
        liveins: $rax, $rdi
        $edi = MOV32rr $eax
        RET 0, $rdi
      `,
      `
      bb.0:
        liveins: $rdi
      bb.1:
        liveins: $edi
        $edi = MOV32rr killed $edi
        RET 0, killed $rdi
      `,
      { mtriple: 'x86_64', options: {} },
    );
  });

  test('AMDGPU leaves copies of vector registers, whose active lanes differ between blocks', async () => {
    await rewrites(
      `
      bb.0:
        liveins: $vgpr0, $sgpr4
        renamable $vgpr1 = COPY renamable $vgpr0
        renamable $sgpr5 = COPY renamable $sgpr4
      bb.1:
        liveins: $vgpr1, $sgpr5
        $vgpr2 = COPY renamable $vgpr1
        $sgpr6 = S_MOV_B32 renamable $sgpr5
        S_ENDPGM 0, implicit $vgpr2, implicit $sgpr6
      `,
      `
      bb.0:
        liveins: $vgpr0, $sgpr4
        renamable $vgpr1 = COPY renamable $vgpr0
      bb.1:
        liveins: $sgpr4, $vgpr1
        $vgpr2 = COPY renamable $vgpr1
        $sgpr6 = S_MOV_B32 killed renamable $sgpr4
        S_ENDPGM 0, implicit $vgpr2, implicit $sgpr6
      `,
      { mtriple: 'amdgcn-amd-amdhsa', mcpu: 'gfx900', options: {} },
    );
  });
});
