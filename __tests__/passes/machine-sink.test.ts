import { answering, mirFile, runPasses } from '../support/mir';

const sink = (body, { config = {}, ...file } = {}) => runPasses('machine-sink', mirFile(body, file), config);
const withOptions = (options) => ({ options: { 'machine-sink': options } });
const PRODUCT = '%2:gr64 = IMUL64rr %0, %1, implicit-def dead $eflags';
const LOAD = '%2:gr64 = MOV64rm %0, 1, $noreg, 0, $noreg :: (load (s64) from %ir.p)';
const ARGUMENTS = `liveins: $rdi, $rsi
    %0:gr64 = COPY $rdi
    %1:gr64 = COPY $rsi`;
const TEST = 'TEST64rr %1, %1, implicit-def $eflags';

/** bb.0 branches to bb.1 or bb.2, and only bb.1 uses %2. */
const fork = (above, { uses = '$rax = COPY %2', other = '' } = {}) => `
  bb.0:
    ${ARGUMENTS}
    ${above}
    ${TEST}
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    ${uses}
    RET 0
  bb.2:
    ${other}
    RET 0`;

/** bb.0 goes to bb.2 directly or through bb.1. */
const triangle = (above, side, join, weights = '%bb.1(1), %bb.2(1)') => `
  bb.0:
    successors: ${weights}
    ${ARGUMENTS}
    ${above}
    ${TEST}
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    ${side}
  bb.2:
    ${join}
    RET 0`;

describe('what moves', () => {
  test('an instruction moves to the one successor that uses it, and its inputs follow', async () => {
    const { blocks, report } = await sink(fork(`%3:gr64 = NOT64r %0\n    %2:gr64 = NOT64r killed %3`));
    expect(blocks[1].slice(0, 2)).toEqual(['%3:gr64 = NOT64r %0', '%2:gr64 = NOT64r %3']);
    expect(report.statistics).toEqual({ NumSunk: 2 });
  });

  test('it stays when both successors use it', async () => {
    const { report } = await sink(fork(PRODUCT, { other: '$rax = COPY %2' }));
    expect(report.changed).toBe(false);
  });

  test('it stays when every path needs it anyway', async () => {
    const { report } = await sink(triangle(PRODUCT, 'NOOP', '$rax = COPY %2'));
    expect(report.changed).toBe(false);
  });

  test('a definition follows a use that left another block in an earlier round', async () => {
    const { blocks } = await sink(`
      bb.0:
        ${ARGUMENTS.replaceAll('\n    ', '\n        ')}
        %3:gr64 = NOT64r %0
        ${TEST}
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        NOOP
      bb.2:
        %2:gr64 = NOT64r %3
        ${TEST}
        JCC_1 %bb.4, 8, implicit $eflags
      bb.3:
        $rax = COPY %2
        RET 0
      bb.4:
        RET 0`);
    expect(blocks[3].slice(0, 2)).toEqual(['%3:gr64 = NOT64r %0', '%2:gr64 = NOT64r %3']);
  });

  test('a copy that is the only use of its source is coalesced', async () => {
    const { blocks, report } = await sink(fork('%3:gr64 = NOT64r %0\n    %2:gr64 = COPY %3'));
    expect(blocks[1]).toEqual(['%3:gr64 = NOT64r %0', '$rax = COPY %3', 'RET 0']);
    expect(report.statistics.NumCoalesces).toBe(1);
  });

  test('an optnone function is left alone', async () => {
    const { report } = await sink(fork(PRODUCT), {
      ir: 'define void @f() noinline optnone {\n  ret void\n}',
    });
    expect(report).toMatchObject({ changed: false, skipped: 'it is marked optnone' });
  });
});

describe('legality, with a plugin that always says yes', () => {
  const eager = { plugins: [answering('machine-sink', 'sink', () => true)] };
  const ir = 'define void @f(ptr %p, ptr %q) {\n  ret void\n}';

  test.each([
    ['a load above a store', `${LOAD}\n    MOV64mr %1, 1, $noreg, 0, $noreg, %1 :: (store (s64) into %ir.q)`],
    ['a load above a call', `${LOAD}\n    CALL64r %1, csr_64, implicit $rsp, implicit $ssp`],
    ['a volatile load', LOAD.replace('(load', '(volatile load')],
    ['an atomic load', LOAD.replace('(load', '(load acquire')],
    ['a load with no memory operand', LOAD.replace(/ ::.*/, '')],
    ['a copy of a physical register', '%2:gr64 = COPY $rdi'],
    [
      'a live definition of the flags',
      `${PRODUCT.replace('dead ', '')}\n    %4:gr8 = SETCCr 0, implicit $eflags`,
    ],
    ['inline assembly', 'INLINEASM &"", 0, 10, def %2:gr64'],
  ])('%s stays', async (_, above) => {
    const { blocks } = await sink(fork(above), { ir, config: eager });
    expect(blocks[1]).toEqual(['$rax = COPY %2', 'RET 0']);
  });

  test('an invariant load passes a store', async () => {
    const load = LOAD.replace('(load', '(dereferenceable invariant load');
    const { blocks } = await sink(fork(`${load}\n    MOV64mi32 %1, 1, $noreg, 0, $noreg, 0`), { ir });
    expect(blocks[1][0]).toBe(load);
  });

  test('a dead definition of the flags does not move to where they are live', async () => {
    const uses = 'liveins: $eflags\n    $al = SETCCr 0, implicit $eflags\n    $rdx = COPY %2';
    expect((await sink(fork(PRODUCT, { uses }), { config: eager })).blocks[0]).toContain(PRODUCT);
  });

  test('nothing moves into a landing pad', async () => {
    const { report } = await sink(fork(PRODUCT).replace('bb.1:', 'bb.1 (landing-pad):'), { config: eager });
    expect(report.changed).toBe(false);
  });

  test.each([
    ['may alias', '%ir.q', false],
    ['is to another field', '%ir.p + 8', true],
  ])(
    'a load passes a store in another block only if it cannot alias: one that %s',
    async (_, address, moves) => {
      const store = `MOV64mr %1, 1, $noreg, 0, $noreg, %1 :: (store (s64) into ${address})`;
      const { blocks } = await sink(triangle(LOAD, store, '$rax = COPY %2'), { ir, config: eager });
      expect(blocks[2].includes(LOAD)).toBe(moves);
    },
  );

  const STORE = 'MOV64mr %0, 1, $noreg, 0, $noreg, %1 :: (store (s64) into %ir.p)';
  const overLoop = (loop, exit) => `
  bb.0:
    ${ARGUMENTS}
    ${LOAD}
    ${TEST}
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    ${STORE}
    ${loop}
    ${TEST}
    JCC_1 %bb.1, 5, implicit $eflags
  bb.2:
    ${exit}
    RET 0`;

  test('a load is not sunk into a loop that stores to its memory', async () => {
    const { blocks } = await sink(overLoop('$rax = COPY %2', 'NOOP'), { ir, config: eager });
    expect(blocks[1]).not.toContain(LOAD);
    expect(blocks[3]).toEqual([LOAD]);
  });

  test('a load is not sunk across a loop that stores to its memory', async () => {
    const { blocks } = await sink(overLoop('NOOP', '$rax = COPY %2'), { ir, config: eager });
    expect(blocks[0]).toContain(LOAD);
  });
});

describe('critical edges', () => {
  const PHI = '%4:gr64 = PHI %2, %bb.0, %0, %bb.1\n    $rax = COPY %4';
  const CHEAP = '%2:gr64 = MOV64ri32 7';

  test('a value that only a PHI uses moves onto a new block', async () => {
    const { blocks, report } = await sink(triangle(PRODUCT, 'NOOP', PHI));
    expect(blocks[0].at(-1)).toBe('JCC_1 %bb.1, 5, implicit $eflags');
    expect(blocks[3]).toEqual([PRODUCT, 'JMP_1 %bb.2']);
    expect(blocks[2][0]).toBe('%4:gr64 = PHI %2, %bb.3, %0, %bb.1');
    expect(report.statistics).toEqual({ NumSplit: 1, NumSunk: 1 });
  });

  test.each([
    ['an even edge', '%bb.1(50), %bb.2(50)', {}, false],
    ['an edge at the threshold', '%bb.1(60), %bb.2(40)', {}, true],
    [
      'an even edge, with a higher threshold',
      '%bb.1(50), %bb.2(50)',
      { splitProbabilityThreshold: 50 },
      true,
    ],
    ['a cold edge, with splitting off', '%bb.1(99), %bb.2(1)', { splitEdges: false }, false],
  ])('a cheap instruction and %s', async (_, weights, options, isSplit) => {
    const { report } = await sink(triangle(CHEAP, 'NOOP', PHI, weights), { config: withOptions(options) });
    expect(report.changed).toBe(isSplit);
  });

  test('a plugin can refuse the split', async () => {
    const config = { plugins: [answering('machine-sink', 'split-edge', () => false)] };
    expect((await sink(triangle(PRODUCT, 'NOOP', PHI), { config })).report.changed).toBe(false);
  });

  test('the two branches of a floating-point inequality are inverted together', async () => {
    const body = triangle(PRODUCT, 'NOOP', PHI).replace(
      'JCC_1 %bb.2, 4, implicit $eflags',
      'JCC_1 %bb.2, 5, implicit $eflags\n    JCC_1 %bb.2, 10, implicit $eflags',
    );
    expect((await sink(body)).blocks[0].slice(-2)).toEqual([
      'JCC_1 %bb.3, 5, implicit $eflags',
      'JCC_1 %bb.1, 11, implicit $eflags',
    ]);
  });

  test('an edge out of a jump table is split in the table', async () => {
    const header =
      "jumpTable:\n  kind: block-address\n  entries:\n    - id: 0\n      blocks: [ '%bb.1', '%bb.2', '%bb.2' ]";
    const body = triangle(PRODUCT, 'NOOP', PHI)
      .replace(/JCC_1.*/, 'JMP64m $noreg, 8, %5, %jump-table.0, $noreg')
      .replace(TEST, '%5:gr64_nosp = COPY %1');
    const { text, blocks } = await sink(body, { header });
    expect(text).toContain("[ '%bb.1', '%bb.3', '%bb.3' ]");
    expect(blocks[3]).toEqual([PRODUCT, 'JMP_1 %bb.2']);
  });
});

describe('the order of successors', () => {
  const unused = fork(PRODUCT, { uses: 'NOOP' }).replace(
    'bb.0:',
    'bb.0:\n    successors: %bb.1(9), %bb.2(1)',
  );

  test('the coldest comes first', async () => {
    expect((await sink(unused)).blocks[2]).toContain(PRODUCT);
  });

  test('a plugin can reverse it', async () => {
    const config = {
      plugins: [answering('machine-sink', 'successor-order', (blocks) => blocks.toReversed())],
    };
    expect((await sink(unused, { config })).blocks[1]).toContain(PRODUCT);
  });
});

describe('debug values', () => {
  const ir = `
    define void @f() !dbg !1 {
      ret void
    }
    !1 = distinct !DISubprogram(name: "f")
    !2 = !DILocalVariable(name: "x", scope: !1)
    !3 = distinct !DILexicalBlock(scope: !1)
    !4 = !DILocation(line: 4, column: 2, scope: !1)
    !5 = !DILocation(line: 5, scope: !3)`;
  const describes = (value) => `DBG_VALUE ${value}, $noreg, !2, !DIExpression(), debug-location !4`;

  test('one goes with its value, and leaves the variable undefined behind', async () => {
    const { blocks } = await sink(fork(`${PRODUCT}\n    ${describes('%2')}`), { ir });
    expect(blocks[0]).toContain(describes('$noreg'));
    expect(blocks[1].slice(0, 2)).toEqual([PRODUCT, describes('%2')]);
  });

  test('one that a later value overrides does not move', async () => {
    const { blocks } = await sink(fork(`${PRODUCT}\n    ${describes('%2')}\n    ${describes('7')}`), { ir });
    expect(blocks[0].filter((line) => line.startsWith('DBG'))).toEqual([describes('$noreg'), describes('7')]);
    expect(blocks[1]).toEqual([PRODUCT, '$rax = COPY %2', 'RET 0']);
  });

  test("those of a sunk copy are salvaged from the copy's source", async () => {
    const { blocks } = await sink(
      fork(`%2:gr64 = COPY %1\n    ${describes('%2')}`, { other: describes('%2') }),
      { ir },
    );
    expect(blocks[0]).toContain(describes('%1'));
    expect(blocks[2]).toContain(describes('%1'));
  });

  test('a debug use in the other successor does not keep the instruction back', async () => {
    const { blocks } = await sink(fork(PRODUCT, { other: describes('%2') }), { ir });
    expect(blocks[1]).toContain(PRODUCT);
    expect(blocks[2]).toContain(describes('$noreg'));
  });

  test('the location keeps only what it shares with the code at the destination', async () => {
    const { blocks } = await sink(
      fork(`${PRODUCT}, debug-location !4`, { uses: '$rax = COPY %2, debug-location !5' }),
      { ir },
    );
    expect(blocks[1][0]).toBe(`${PRODUCT}, debug-location !DILocation(line: 0, scope: !1)`);
  });
});

test('sinkIntoCycles recomputes a copy in the loop that uses it', async () => {
  const body = `
  bb.0:
    ${ARGUMENTS}
    %2:gr32 = COPY %0.sub_32bit
  bb.1:
    $eax = COPY %2
    ${TEST}
    JCC_1 %bb.1, 5, implicit $eflags
  bb.2:
    RET 0`;
  expect((await sink(body)).report.changed).toBe(false);
  const { blocks } = await sink(body, { config: withOptions({ sinkIntoCycles: true }) });
  expect(blocks[0]).toHaveLength(2);
  expect(blocks[1].slice(0, 2)).toEqual(['%3:gr32 = COPY %0.sub_32bit', '$eax = COPY %3']);
});
