import { DEBUG_IR, FRAMED, linesOf, runOnBody } from '../support/bodies';
import { answering } from '../support/mir';

const PASS = 'postra-machine-sink';
const COMPUTATIONS = { [PASS]: { computations: true } };
const COPY = 'renamable $rbx = COPY $rdi';
const CALL = 'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp';
const BRANCH = ['TEST32rr $esi, $esi, implicit-def $eflags', 'JCC_1 %bb.2, 4, implicit $eflags'];

/** Only bb.2 needs `$rbx`, unless `other` is given. */
const sink = (code, { other = 'RET 0', label = 'bb.2', needs = '$rbx', below = '', ...config } = {}) =>
  runOnBody(
    PASS,
    `bb.0:
       liveins: $rdi, $rsi
       ${code}
       TEST32rr $esi, $esi, implicit-def $eflags
       JCC_1 %bb.2, 4, implicit $eflags
     bb.1:
       ${other}
     ${label}:
       liveins: ${needs}
       ${below}
       RET 0, $rbx`,
    config,
  );

test('a copy moves to the successor that needs it, which lists the source instead', async () => {
  const { blocks, liveIns, report } = await sink(COPY);
  expect(blocks).toEqual({ 0: BRANCH, 1: ['RET 0'], 2: [COPY, 'RET 0, $rbx'] });
  expect(liveIns[2]).toBe('$rdi');
  expect(report.statistics).toEqual({ NumPostRACopySink: 1 });
});

test('a copy that feeds another follows it', async () => {
  const copies = `
    renamable $rax = COPY $rdi
    renamable $rbx = COPY renamable $rax`;
  expect((await sink(copies)).blocks[2]).toEqual([...linesOf(copies), 'RET 0, $rbx']);
});

test('it takes over the kill flag of its source', async () => {
  const { blocks } = await sink(`
    renamable $rbx = COPY $rdi
    NOOP implicit killed $rdi`);
  expect([blocks[0][0], blocks[2][0]]).toEqual(['NOOP implicit $rdi', 'renamable $rbx = COPY killed $rdi']);
});

test('the other half of a pair stays live', async () => {
  const body = `
    bb.0:
      liveins: $r0, $r3, $p0
      renamable $r2 = COPY $r0
      J2_jumpt $p0, %bb.2, implicit-def $pc
    bb.1:
      PS_jmpret $r31, implicit-def $pc
    bb.2:
      liveins: $d1
      PS_jmpret $r31, implicit-def $pc, implicit $d1`;
  const { liveIns } = await runOnBody(PASS, body, { mtriple: 'hexagon' });
  expect(liveIns[2]).toMatch(/^\$d1:0xFFFFFFFFFFFFFFF[DE], \$r0$/);
});

test.each([
  ['it is not renamable', '$rbx = COPY $rdi', {}],
  ['part of its result is read below', `${COPY}\nNOOP implicit $bh`, {}],
  ['part of its result is overwritten below', `${COPY}\n$bl = MOV8ri 1`, {}],
  ['part of its source is overwritten below', `${COPY}\n$dil = MOV8ri 1`, {}],
  ['a call follows', `renamable $rbx = COPY $rsp\n${CALL}, implicit-def $esi`, {}],
  ['both successors need part of it', COPY, { other: 'liveins: $bl\nRET 0, $bl' }],
  ['the successor has another predecessor', COPY, { other: '$rbx = MOV64ri 1' }],
  ['the successor is a landing pad', COPY, { label: 'bb.2 (landing-pad)' }],
  ['a plugin says so', COPY, { plugins: [answering(PASS, 'sink', () => false)] }],
])('a copy stays if %s', async (_, code, settings) => {
  expect((await sink(code, settings)).changed).toBe(false);
});

describe('debug values', () => {
  const ir = DEBUG_IR;

  test('do not hold a copy back: they go with it, and those left use its source or nothing', async () => {
    const code = `
      renamable $rbx = COPY $rdi
      DBG_VALUE $rbx, $noreg, !1, !DIExpression()
      DBG_VALUE $bx, $noreg, !2, !DIExpression()`;
    const { blocks } = await sink(code, { ir });
    expect(blocks[0]).toEqual([
      'DBG_VALUE $rdi, $noreg, !1, !DIExpression()',
      'DBG_VALUE $noreg, $noreg, !2, !DIExpression()',
      ...BRANCH,
    ]);
    expect(blocks[2]).toEqual([
      COPY,
      'DBG_VALUE $bx, $noreg, !2, !DIExpression()',
      'DBG_VALUE $rbx, $noreg, !1, !DIExpression()',
      'RET 0, $rbx',
    ]);
  });

  test('do not go past a later value of the same variable', async () => {
    const code = `
      renamable $rbx = COPY $rdi
      DBG_VALUE $rbx, $noreg, !1, !DIExpression()
      DBG_VALUE $rsi, $noreg, !1, !DIExpression()`;
    expect((await sink(code, { ir })).blocks[2]).toEqual([COPY, 'RET 0, $rbx']);
  });

  test("become undefined if the source of a target's move sinks too", async () => {
    const body = `
      bb.0:
        liveins: $x1
        $x8 = MOVi64imm 1
        $x0 = ORRXrs $xzr, $x8, 0
        DBG_VALUE $x0, $noreg, !1, !DIExpression()
        CBZX $x1, %bb.2
      bb.1:
        RET_ReallyLR
      bb.2:
        liveins: $x0
        RET_ReallyLR implicit $x0`;
    const { blocks } = await runOnBody(PASS, body, { ir, mtriple: 'aarch64', options: COMPUTATIONS });
    expect(blocks[0]).toEqual(['DBG_VALUE $noreg, $noreg, !1, !DIExpression()', 'CBZX $x1, %bb.2']);
  });

  test('by the thousand, among thousands of copies, are not multiplied', async () => {
    const piece = `
      renamable $rax = COPY renamable $rbx
      DBG_VALUE $rax, $noreg, !1, !DIExpression()
      renamable $rbx = COPY renamable $rax
      DBG_VALUE $rbx, $noreg, !2, !DIExpression()`;
    const { blocks } = await sink(COPY + piece.repeat(2000), { ir });
    expect(blocks[2].filter((line) => line.includes('COPY'))).toHaveLength(4001);
    expect(blocks[2].filter((line) => line.includes('DBG_VALUE'))).toHaveLength(2);
  });
});

test("it takes AMDGPU's functions, whose headers list the saved registers before the frame is laid out", async () => {
  const body = `
    bb.0:
      liveins: $sgpr4
      renamable $sgpr5 = COPY $sgpr4
      S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
      S_ENDPGM 0
    bb.2:
      liveins: $sgpr5
      S_ENDPGM 0, implicit $sgpr5`;
  const { blocks } = await runOnBody(PASS, body, {
    mtriple: 'amdgcn-amd-amdhsa',
    mcpu: 'gfx900',
    header: FRAMED,
  });
  expect(blocks[2]).toEqual(['renamable $sgpr5 = COPY $sgpr4', 'S_ENDPGM 0, implicit $sgpr5']);
});

describe('with `computations`', () => {
  const options = COMPUTATIONS;
  const ADD = '$rbx = ADD64ri32 $rbx, 7, implicit-def dead $eflags';
  const LOAD = '$rbx = MOV64rm $rdi, 1, $noreg, 0, $noreg :: (load (s64))';

  test.each([
    ['a constant', '$rbx = MOV64ri 1'],
    ['a load', LOAD],
    ['a chain', `${LOAD}\n${ADD}`],
  ])('%s moves, and otherwise stays', async (_, code) => {
    const { blocks } = await sink(code, { options, check: true });
    expect(blocks).toEqual({ 0: BRANCH, 1: ['RET 0'], 2: [...linesOf(code), 'RET 0, $rbx'] });
    expect((await sink(code)).changed).toBe(false);
  });

  test.each([
    [
      'a store that may alias follows a load',
      `${LOAD}\nMOV64mr $rsi, 1, $noreg, 0, $noreg, $rsi :: (store (s64))`,
      {},
    ],
    ['a load is volatile', '$rbx = MOV64rm $rdi, 1, $noreg, 0, $noreg :: (volatile load (s64))', {}],
    ['it would overwrite flags that are live', `${LOAD}\n${ADD}`, { needs: '$rbx, $eflags' }],
    ['it writes a reserved register', '$rbx = POP64r implicit-def $rsp, implicit $rsp :: (load (s64))', {}],
    ['a symbol marks it', '$rbx = MOV64ri 1, pre-instr-symbol <mcsymbol here>', {}],
    ['an asm goto enters the successor', LOAD, { label: 'bb.2 (inlineasm-br-indirect-target)' }],
  ])('nothing moves if %s', async (_, code, settings) => {
    expect((await sink(code, { ...settings, options })).changed).toBe(false);
  });

  test('two of three successors each get a copy', async () => {
    const body = `
      bb.0:
        liveins: $rdi, $eflags
        ${LOAD}
        JCC_1 %bb.3, 8, implicit $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        RET 0
      bb.2:
        liveins: $rbx
        RET 0, $rbx
      bb.3:
        liveins: $rbx
        RET 0, $rbx`;
    const { blocks } = await runOnBody(PASS, body, { options });
    expect([0, 1, 2, 3].map((number) => blocks[number].includes(LOAD))).toEqual([false, false, true, true]);
  });
});

const EPILOGUE = `
  $rbx = frame-destroy POP64r implicit-def $rsp, implicit $rsp
  frame-destroy CFI_INSTRUCTION def_cfa_offset 8`;

describe('once the frame is laid out', () => {
  const header = `
    ${FRAMED}
    fixedStack:
      - { id: 0, type: spill-slot, offset: -16, size: 8, callee-saved-register: '$rbx' }`;
  const config = { header, options: COMPUTATIONS, needs: '$rax, $rbx' };
  const CONSTANT = '$rax = MOV64ri 1';

  test('an instruction lands above all of an epilogue', async () => {
    const below = `frame-destroy CFI_INSTRUCTION def_cfa $rsp, 16${EPILOGUE}`;
    const { blocks } = await sink(CONSTANT, { ...config, below });
    expect(blocks[2]).toEqual([CONSTANT, ...linesOf(below), 'RET 0, $rbx']);
  });

  test.each([
    ['past an epilogue', CONSTANT + EPILOGUE, 'NOOP'],
    [
      'in front of a prologue',
      CONSTANT,
      `frame-setup PUSH64r killed $rbx, implicit-def $rsp, implicit $rsp${EPILOGUE}`,
    ],
  ])('nothing moves %s', async (_, code, below) => {
    expect((await sink(code, { ...config, below })).changed).toBe(false);
  });
});

describe('stack-store-sink', () => {
  const header = 'stack:\n  - { id: 0, size: 8 }\n  - { id: 1, type: spill-slot, size: 8 }';
  const ir = 'define void @f(ptr noalias %given) {\n  %own = alloca i64\n  ret void\n}';
  const store = (place) => `MOV64mr $rsp, 1, $noreg, 0, $noreg, $rdi :: (store (s64) into ${place})`;
  const load = (place) =>
    `$rax = MOV64rm $rsp, 1, $noreg, 0, $noreg :: (load (s64)${place && ` from ${place}`})`;
  const run = (place, other, { below = '', ...config } = {}) =>
    runOnBody(
      'stack-store-sink',
      `bb.0:
         liveins: $rdi, $rsi
         ${store(place)}
         ${below}
         TEST32rr $esi, $esi, implicit-def $eflags
         JCC_1 %bb.2, 4, implicit $eflags
       bb.1:
         ${other}
         RET 0
       bb.2:
         ${CALL}
         RET 0`,
      { header, ir, ...config },
    );

  test.each([
    ['%stack.0', 'returns', ''],
    ['%ir.own', 'takes the frame down', EPILOGUE],
    ['%ir.own', 'reads only a spill slot and a parameter', `${load('%stack.1')}\n${load('%ir.given')}`],
  ])('a store to %s leaves a path that %s', async (place, _, other) => {
    const { blocks, liveIns } = await run(place, other);
    expect([blocks[0], blocks[2], liveIns[2]]).toEqual([BRANCH, [store(place), CALL, 'RET 0'], '$rdi']);
  });

  test.each([
    ['the other path calls', '%ir.own', CALL, {}],
    ['the other path loads through a pointer', '%ir.own', load(''), {}],
    ["it is to the caller's memory", '%ir.given', '', {}],
    ['it is to a spill slot', '%stack.1', '', {}],
    ['the block itself reads it', '%ir.own', '', { below: load('%ir.own') }],
    ['its value is overwritten', '%ir.own', '', { below: '$rdi = MOV64ri 1' }],
    ['a plugin says so', '%ir.own', '', { plugins: [answering('stack-store-sink', 'sink', () => false)] }],
  ])('a store stays if %s', async (_, place, other, settings) => {
    expect((await run(place, other, settings)).changed).toBe(false);
  });
});
