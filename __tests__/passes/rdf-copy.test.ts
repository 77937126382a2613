import { DEBUG_IR, debugValue, runOnBlocks } from '../support/allocated';
import { answering } from '../support/mir';

const PASS = 'rdf-copy';
const INPUTS = 'liveins: $r0, $r1, $r2, $r3, $p0';
const CALL = 'J2_call &g, hexagoncsr, implicit-def $r31, implicit $r0';
const RETURN = 'PS_jmpret $r31, implicit-def $pc';
const fork = (target) => `J2_jumpt $p0, %bb.${target}, implicit-def $pc`;
const store = (reg) => `S2_storer${reg.includes('$d') ? 'd' : 'i'}_io $r29, 0, ${reg}`;

async function run([first, ...others], { options = {}, ...config } = {}) {
  const result = await runOnBlocks(PASS, [`${INPUTS}; ${first}`, ...others], {
    mtriple: 'hexagon',
    options: { [PASS]: { coalesce: false, ...options } },
    ...config,
  });
  return { ...result, bare: result.code.map((code) => code.replaceAll('killed ', '')) };
}

/** `side` runs on one of the two paths from `above` to `below`. */
const diamond = (above, side, live, below, config?) =>
  run([`${above}; ${fork(2)}`, `liveins: ${live}; ${side}`, `liveins: ${live}; ${below}; ${RETURN}`], config);

describe('propagation', () => {
  test('crosses blocks, erases the copy, and repairs live-ins and kill flags', async () => {
    const { code, liveIns } = await diamond('$r4 = COPY killed $r1; A2_nop', 'A2_nop', '$r4', store('$r4'));
    expect(code[0]).toBe(`A2_nop; ${fork(2)}`);
    expect(code[2]).toBe(`${store('killed $r1')}; ${RETURN}`);
    expect(liveIns.slice(1)).toEqual(['$r1', '$r1']);
  });

  test.each([
    ['a part of a pair', '$d2 = COPY $d0', '$d2', '$r5', '$r1'],
    ['a pair that one instruction builds', '$d2 = A2_combinew $r3, $r2', '$d2', '$d2', '$d1'],
    ['a half of such a pair', '$d2 = A2_combinew $r0, $r3', '$d2', '$r5', '$r0'],
    ['a pair that two copies build', '$r4 = COPY $r2; $r5 = A2_tfr $r3', '$d2', '$d2', '$d1'],
    ['the end of a chain', '$r4 = COPY $r1; $r5 = A2_addi $r4, 0', '$r5', '$r5', '$r1'],
  ])('reaches %s', async (_, copies, live, used, source) => {
    const { bare } = await diamond(copies, 'A2_nop', live, store(used));
    expect([bare[0], bare[2]]).toEqual([fork(2), `${store(source)}; ${RETURN}`]);
  });

  test.each([
    ['one path overwrites the source', '$r4 = COPY $r1', '$r1 = A2_tfrsi 0', '$r4', store('$r4')],
    ['one path overwrites half the source', '$d2 = COPY $d0', '$r1 = A2_tfrsi 0', '$d2', store('$d2')],
    ['one path overwrites half the destination', '$d2 = COPY $d0', '$r5 = A2_tfrsi 0', '$d2', store('$d2')],
    ['one path calls', '$r16 = COPY $r1', CALL, '$r16, $r0', store('$r16')],
    ['the halves are crossed', '$d2 = A2_combinew $r2, $r3', 'A2_nop', '$d2', store('$d2')],
    ['the source is reserved', '$r4 = COPY $r29', 'A2_nop', '$r4', store('$r4')],
    ['the copy changes class', '$p1 = COPY $r1', 'A2_nop', '$p1', `$r4 = COPY $p1; ${store('$r4')}`],
    ['the use is tied', '$r4 = COPY $r1', 'A2_nop', '$r4', `$r4 = M2_accii $r4, $r29, 1; ${store('$r4')}`],
    ['the use is implicit', '$r0 = COPY $r1', 'A2_nop', '$r0', CALL],
    [
      'a predicated write may hide the copy',
      '$r4 = COPY $r1',
      'A2_nop',
      '$r4, $p0',
      `$r4 = C2_cmoveit $p0, 1; ${store('$r4')}`,
    ],
  ])('stops where %s', async (_, copy, side, live, use) => {
    expect((await diamond(copy, side, live, use)).isChanged).toBe(false);
  });

  test('does not enter a loop that later overwrites the source', async () => {
    const loop = `liveins: $r4, $p0; ${store('$r4')}; $r1 = A2_tfrsi 0; ${fork(1)}`;
    expect((await run(['$r4 = COPY $r1', loop, RETURN])).isChanged).toBe(false);
  });

  test('does not enter a landing pad', async () => {
    const blocks = [
      `successors: %bb.1, %bb.2; $r17 = A2_tfrsi 1; $r16 = COPY $r17; ${CALL}`,
      RETURN,
      `(landing-pad) liveins: $r16; ${store('$r16')}; ${RETURN}`,
    ];
    expect((await run(blocks)).isChanged).toBe(false);
  });

  test('can be kept within blocks', async () => {
    const config = { options: { acrossBlocks: false } };
    expect((await diamond('$r4 = COPY $r1', 'A2_nop', '$r4', store('$r4'), config)).isChanged).toBe(false);
  });
});

describe('erasing', () => {
  test('a copy back into a register that still holds the value goes, and with it the first', async () => {
    const { bare } = await diamond('$r16 = COPY $r0', 'A2_nop', '$r16', `$r0 = COPY $r16; ${CALL}`);
    expect(bare.join()).not.toContain('COPY');
  });

  test('copies that feed only each other round a loop go', async () => {
    const loop = `liveins: $r1, $r2, $p0; $r4 = COPY $r1; $r1 = COPY $r2; $r2 = COPY $r4; ${fork(1)}`;
    const { bare, liveIns } = await run(['A2_nop', loop, RETURN]);
    expect([bare[1], liveIns[1]]).toEqual([fork(1), '$p0']);
  });

  test('a copy that restores a callee-saved register stays', async () => {
    const header = `
      frameInfo: { isCalleeSavedInfoValid: true }
      fixedStack:
        - { id: 0, type: spill-slot, size: 4, callee-saved-register: '$r16' }
    `;
    expect((await run([`$r16 = COPY $r1; $r17 = COPY $r1; ${RETURN}`], { header })).bare).toEqual([
      `$r16 = COPY $r1; ${RETURN}`,
    ]);
  });

  test('debug values move to the source, or become undefined', async () => {
    const { bare } = await run(
      [`$r4 = COPY $r1; ${debugValue('$r4')}; $r1 = A2_tfrsi 0; ${debugValue('$r4', 2)}; ${RETURN}`],
      { ir: DEBUG_IR },
    );
    expect(bare[0]).toMatch(`${debugValue('$r1')}; dead $r1 = A2_tfrsi 0; ${debugValue('$noreg', 2)}`);
  });
});

describe('merging', () => {
  const arms = (first, second, config?) =>
    run(
      [fork(2), ...[first, second].map((lines) => `liveins: $r2, $r3; ${lines}; ${CALL}; ${RETURN}`)],
      config,
    );

  test('equal copies on both paths become one', async () => {
    const { bare, liveIns } = await arms('$r0 = COPY $r2', 'A2_nop; $r0 = COPY $r2');
    expect(bare.map((code) => code.includes('COPY'))).toEqual([true, false, false]);
    expect(liveIns.slice(1)).toEqual(['$r0', '$r0']);
  });

  test.each([
    ['their sources differ in value', '$r2 = A2_tfrsi 1; $r0 = COPY $r2'],
    ['the destination is used first', `$r0 = A2_tfrsi 1; ${store('$r0')}; $r0 = COPY $r2`],
    ['one will be combined with its neighbour', '$r0 = COPY $r2; $r1 = A2_tfrsi 1'],
  ])('they stay if %s', async (_, second) => {
    expect((await arms('$r0 = COPY $r2', second)).isChanged).toBe(false);
  });
});

describe('coalescing', () => {
  const blocks = [
    `~r4 = L2_loadri_io $r29, 0; ~r0 = A2_addi ~r4, 1; ${store('~r0')}`,
    `liveins: $r4; $r0 = COPY ~r4; ${CALL}; ${RETURN}`,
  ];

  test('gives a value the register that it is copied to, and moves another out of the way', async () => {
    const { bare, liveIns } = await run(blocks, { options: { coalesce: true } });
    expect(bare).toEqual([
      `~r0 = L2_loadri_io $r29, 0; ~r4 = A2_addi ~r0, 1; ${store('~r4')}`,
      `${CALL}; ${RETURN}`,
    ]);
    expect(liveIns[1]).toBe('$r0');
  });

  test.each([
    ['above the limit', { options: { coalesce: true, evictionLimit: 0 } }],
    [
      'if a plugin declines',
      { options: { coalesce: true }, plugins: [answering(PASS, 'coalesce', () => false)] },
    ],
    [
      'once the frame is laid out',
      { options: { coalesce: true }, header: 'frameInfo: { isCalleeSavedInfoValid: true }' },
    ],
  ])('moves nothing %s', async (_, config) => {
    expect((await run(blocks, config)).isChanged).toBe(false);
  });
});

describe('other targets', () => {
  const x86 = async (above, below) =>
    (await runOnBlocks(PASS, [`liveins: $rdi; ${above}`, `liveins: $rax, $rdi; ${below}`])).code
      .join('; ')
      .replaceAll('killed ', '');

  test('x86 propagates into renamable parts', async () => {
    expect(await x86('~rax = COPY ~rdi', '$ecx = MOVZX32rr8 ~al; RET 0, $ecx')).toBe(
      '; $ecx = MOVZX32rr8 ~dil; RET 0, $ecx',
    );
  });

  test.each([
    [
      'a use is wider than the copy',
      '~eax = COPY ~edi, implicit-def $rax',
      '$rcx = MOVSX64rr32 $eax; $rdx = MOV64rm ~rax, 1, $noreg, 0, $noreg; RET 0, $rdx',
    ],
  ])('x86 changes nothing where %s', async (_, above, below) => {
    expect(await x86(above, below)).toBe(`${above}; ${below}`);
  });

  test("x86 propagates into a move's source, but keeps a move that clears the top of a register", async () => {
    expect(await x86('$rax = COPY $rdi', '$edi = MOV32rr $eax; RET 0, $rdi')).toBe(
      '; $edi = MOV32rr $edi; RET 0, $rdi',
    );
  });

  test('AMDGPU leaves copies of vector registers, whose active lanes differ between blocks', async () => {
    const { code } = await runOnBlocks(
      PASS,
      [
        'liveins: $vgpr0, $sgpr4; ~vgpr1 = COPY ~vgpr0; ~sgpr5 = COPY ~sgpr4',
        'liveins: $vgpr1, $sgpr5; $vgpr2 = COPY ~vgpr1; $sgpr6 = S_MOV_B32 ~sgpr5; S_ENDPGM 0, implicit $vgpr2, implicit $sgpr6',
      ],
      { mtriple: 'amdgcn-amd-amdhsa', mcpu: 'gfx900' },
    );
    expect(code[0]).toBe('~vgpr1 = COPY ~vgpr0');
  });
});
