import { DEBUG_IR, debugValue, runOnBlocks } from '../support/allocated';
import { X86 } from '../support/framed';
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

describe('with `computations`', () => {
  const options = { [PASS]: { computations: true } };
  const ADD = '$rbx = ADD64ri32 $rbx, 7, implicit-def dead $eflags';
  const LOAD = '$rbx = MOV64rm $rdi, 1, $noreg, 0, $noreg :: (load (s64))';
  const store = (base) => `MOV64mr ${base}, 1, $noreg, 0, $noreg, $rsi :: (store (s64))`;

  test.each([
    ['a constant', '$rbx = MOV64ri 1'],
    ['a load', LOAD],
    ['a chain', `${LOAD}; ${ADD}`],
  ])('%s moves, and otherwise stays', async (_, lines) => {
    expect((await sink(lines, { options, check: true })).code).toEqual([
      BRANCH,
      'RET 0',
      `${lines}; RET 0, $rbx`,
    ]);
    expect((await sink(lines)).isChanged).toBe(false);
  });

  test.each([
    ['a store that may alias follows a load', `${LOAD}; ${store('$rsi')}`, {}],
    ['a load is volatile', LOAD.replace('(load', '(volatile load'), {}],
    [
      'it would overwrite flags that are live',
      `${LOAD}; ${ADD}`,
      { target: 'liveins: $rbx, $eflags; RET 0, $rbx' },
    ],
    ['it writes a reserved register', '$rbx = POP64r implicit-def $rsp, implicit $rsp :: (load (s64))', {}],
    ['an asm goto enters the successor', LOAD, { target: `(inlineasm-br-indirect-target) ${NEEDS}` }],
  ])('nothing moves if %s', async (_, lines, settings) => {
    expect((await sink(lines, { ...settings, options })).isChanged).toBe(false);
  });

  test('two of three successors each get a copy', async () => {
    const branches = BRANCH.replace('; ', '; JCC_1 %bb.3, 8, implicit $eflags; ');
    const { code } = await runOnBlocks(
      PASS,
      [`liveins: $rdi, $rsi; ${LOAD}; ${branches}`, 'RET 0', NEEDS, NEEDS],
      { options },
    );
    expect(code).toEqual([branches, 'RET 0', `${LOAD}; RET 0, $rbx`, `${LOAD}; RET 0, $rbx`]);
  });
});

describe('once the frame is laid out', () => {
  const { header, prologue, epilogue } = X86;
  const config = { header, options: { [PASS]: { computations: true } } };
  const CONSTANT = '$rax = MOV64ri 1';
  const target = (lines) => `liveins: $rax, $rbx; ${lines}; RET 0, $rax`;

  test('an instruction lands above all of an epilogue', async () => {
    const lines = `frame-destroy CFI_INSTRUCTION def_cfa $rsp, 16; ${epilogue}`;
    expect((await sink(CONSTANT, { ...config, target: target(lines) })).code[2]).toBe(
      `${CONSTANT}; ${lines}; RET 0, $rax`,
    );
  });

  test.each([
    ['past an epilogue', `${CONSTANT}; ${epilogue}`, 'NOOP'],
    ['in front of a prologue', CONSTANT, `${prologue}; ${epilogue}`],
  ])('nothing moves %s', async (_, lines, below) => {
    expect((await sink(lines, { ...config, target: target(below) })).isChanged).toBe(false);
  });
});

describe('stack-store-sink', () => {
  const header = 'stack:\n  - { id: 0, size: 8 }\n  - { id: 1, type: spill-slot, size: 8 }';
  const ir = 'define void @f(ptr noalias %given) {\n  %own = alloca i64\n  ret void\n}';
  const ADDRESS = '$rsp, 1, $noreg, 0, $noreg';
  const store = (place) => `MOV64mr ${ADDRESS}, $rdi :: (store (s64) into ${place})`;
  const load = (place) => `$rax = MOV64rm ${ADDRESS} :: (load (s64)${place && ` from ${place}`})`;
  const run = (place, other, { below = '', ...config } = {}) =>
    runOnBlocks(
      'stack-store-sink',
      [`liveins: $rdi, $rsi; ${store(place)}; ${below}${BRANCH}`, `${other}RET 0`, `${X86.call('g')}; RET 0`],
      { header, ir, ...config },
    );

  test.each([
    ['%stack.0', 'returns', ''],
    ['%ir.own', 'takes the frame down', `${X86.epilogue}; `],
    ['%ir.own', 'reads only a spill slot and a parameter', `${load('%stack.1')}; ${load('%ir.given')}; `],
  ])('a store to %s leaves a path that %s', async (place, _, other) => {
    const { code, liveIns } = await run(place, other);
    expect([code[0], code[2], liveIns[2]]).toEqual([
      BRANCH,
      `${store(place)}; ${X86.call('g')}; RET 0`,
      '$rdi',
    ]);
  });

  test.each([
    ['the other path calls', '%ir.own', `${X86.call('g')}; `, {}],
    ['the other path loads through a pointer', '%ir.own', `${load('')}; `, {}],
    ["it is to the caller's memory", '%ir.given', '', {}],
    ['it is to a spill slot', '%stack.1', '', {}],
    ['the block itself reads it', '%ir.own', '', { below: `${load('%ir.own')}; ` }],
    ['its value is overwritten', '%ir.own', '', { below: '$rdi = MOV64ri 1; ' }],
    ['a plugin says so', '%ir.own', '', { plugins: [answering('stack-store-sink', 'sink', () => false)] }],
  ])('a store stays if %s', async (_, place, other, settings) => {
    expect((await run(place, other, settings)).isChanged).toBe(false);
  });
});
