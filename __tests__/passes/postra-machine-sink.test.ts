import { DEBUG_IR, debugValue, runOnBlocks } from '../support/allocated';
import { answering } from '../support/mir';

const PASS = 'postra-machine-sink';
const COPY = '~rbx = COPY $rdi';
const BRANCH = 'TEST32rr $esi, $esi, implicit-def $eflags; JCC_1 %bb.2, 4, implicit $eflags';
const NEEDS = 'liveins: $rbx; RET 0, $rbx';

const sink = (lines, { other = 'RET 0', target = NEEDS, ...config } = {}) =>
  runOnBlocks(PASS, [`liveins: $rdi, $rsi; ${lines}; ${BRANCH}`, other, target], config);

test('a copy moves to the successor that needs it, which lists the source instead', async () => {
  const { code, liveIns, report } = await sink(COPY);
  expect(code).toEqual([BRANCH, 'RET 0', `${COPY}; RET 0, $rbx`]);
  expect(liveIns[2]).toBe('$rdi');
  expect(report.statistics).toEqual({ NumPostRACopySink: 1 });
});

test('a copy that feeds another follows it', async () => {
  const { code } = await sink('~rax = COPY $rdi; ~rbx = COPY ~rax');
  expect(code[2]).toBe('~rax = COPY $rdi; ~rbx = COPY ~rax; RET 0, $rbx');
});

test('it takes over the kill flag of its source', async () => {
  const { code } = await sink(`${COPY}; NOOP implicit killed $rdi`);
  expect([code[0], code[2]]).toEqual([
    `NOOP implicit $rdi; ${BRANCH}`,
    '~rbx = COPY killed $rdi; RET 0, $rbx',
  ]);
});

test('the other half of a pair stays live', async () => {
  const { liveIns } = await runOnBlocks(
    PASS,
    [
      'liveins: $r0, $r3, $p0; ~r2 = COPY $r0; J2_jumpt $p0, %bb.2, implicit-def $pc',
      'PS_jmpret $r31, implicit-def $pc',
      'liveins: $d1; PS_jmpret $r31, implicit-def $pc, implicit $d1',
    ],
    { mtriple: 'hexagon' },
  );
  expect(liveIns[2]).toMatch(/^\$d1:0xFFFFFFFFFFFFFFF[DE], \$r0$/);
});

test.each([
  ['it is not renamable', '$rbx = COPY $rdi', {}],
  ['part of its result is read below', `${COPY}; NOOP implicit $bh`, {}],
  ['part of its result is overwritten below', `${COPY}; $bl = MOV8ri 1`, {}],
  ['part of its source is overwritten below', `${COPY}; $dil = MOV8ri 1`, {}],
  ['a call follows', '~rbx = COPY $rsp; CALL64pcrel32 &g, csr_64, implicit $rsp, implicit-def $esi', {}],
  ['both successors need part of it', COPY, { other: 'liveins: $bl; RET 0, $bl' }],
  ['the successor has another predecessor', COPY, { other: '$rbx = MOV64ri 1' }],
  ['the successor is a landing pad', COPY, { target: `(landing-pad) ${NEEDS}` }],
  ['a plugin says so', COPY, { plugins: [answering(PASS, 'sink', () => false)] }],
])('a copy stays if %s', async (_, lines, settings) => {
  expect((await sink(lines, settings)).isChanged).toBe(false);
});

describe('debug values', () => {
  test('do not hold a copy back: they go with it, and those left use its source or nothing', async () => {
    const { code } = await sink(`${COPY}; ${debugValue('$rbx')}; ${debugValue('$bx', 2)}`, { ir: DEBUG_IR });
    expect(code[0]).toBe(`${debugValue('$rdi')}; ${debugValue('$noreg', 2)}; ${BRANCH}`);
    expect(code[2]).toBe(`${COPY}; ${debugValue('$bx', 2)}; ${debugValue('$rbx')}; RET 0, $rbx`);
  });

  test('do not go past a later value of the same variable', async () => {
    const { code } = await sink(`${COPY}; ${debugValue('$rbx')}; ${debugValue('$rsi')}`, { ir: DEBUG_IR });
    expect(code[2]).toBe(`${COPY}; RET 0, $rbx`);
  });

  test('by the thousand, among thousands of copies, are not multiplied', async () => {
    const count = 2000;
    const piece = `~rax = COPY ~rbx; ${debugValue('$rax')}; ~rbx = COPY ~rax; ${debugValue('$rbx', 2)}`;
    const { code } = await sink([COPY, ...Array(count).fill(piece)].join('; '), { ir: DEBUG_IR });
    expect(code[2].match(/COPY/g)).toHaveLength(2 * count + 1);
    expect(code[2].match(/DBG_VALUE/g)).toHaveLength(2);
  });
});

test("it takes AMDGPU's functions, whose headers list the saved registers before the frame is laid out", async () => {
  const { code } = await runOnBlocks(
    PASS,
    [
      'liveins: $sgpr4; ~sgpr5 = COPY $sgpr4; S_CBRANCH_SCC1 %bb.2, implicit undef $scc',
      'S_ENDPGM 0',
      'liveins: $sgpr5; S_ENDPGM 0, implicit $sgpr5',
    ],
    { mtriple: 'amdgcn-amd-amdhsa', mcpu: 'gfx900', header: 'frameInfo: { isCalleeSavedInfoValid: true }' },
  );
  expect(code[2]).toBe('~sgpr5 = COPY $sgpr4; S_ENDPGM 0, implicit $sgpr5');
});
