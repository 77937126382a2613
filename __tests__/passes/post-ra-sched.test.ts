import fc from 'fast-check';
import { definePlugin, transform } from 'mirpipe';
import { answering, mirFile, runPasses } from '../support/mir';

const PASS = 'post-RA-sched';
const HEXAGON = { mtriple: 'hexagon-unknown-elf', mcpu: 'hexagonv60' };
const X86 = { mtriple: 'x86_64-linux-gnu' };
const FRAMED = 'frameInfo:\n  isCalleeSavedInfoValid: true\n';
const RETURN = 'PS_jmpret $r31, implicit-def dead $pc';
const CALL = 'J2_call &g, hexagoncsr, implicit-def dead $pc, implicit-def dead $r31, implicit $r29';

const load = (to, base, offset = 0) => `$${to} = L2_loadri_io $${base}, ${offset} :: (load (s32))`;
const store = (from, base, offset = 0) => `S2_storeri_io $${base}, ${offset}, $${from} :: (store (s32))`;
/** Two words copied through one register. */
const COPIES = [
  '$r1 = L2_loadri_io $r0, 0 :: (load (s32))',
  'S2_storeri_io $r0, 8, $r1 :: (store (s32))',
  '$r1 = L2_loadri_io $r0, 4 :: (load (s32))',
  'S2_storeri_io $r0, 12, $r1 :: (store (s32))',
];
const PRODUCTS = [
  '$r1 = M2_mpyi $r2, $r2',
  '$r4 = A2_add $r1, $r0',
  '$r1 = M2_mpyi $r3, $r3',
  '$r5 = A2_add $r1, $r0',
];

function file(lines, { liveIns = '$r0, $r2, $r3, $p0', end = RETURN, header = '', ir = '' } = {}) {
  const indent = (line) => (line.startsWith('bb.') ? line : `  ${line}`);
  const body = ['bb.0:', `liveins: ${liveIns}`, ...lines, end].map(indent).join('\n');
  return mirFile(body, { header: FRAMED + header, ir });
}

async function run(text, options = {}, config = {}) {
  const result = await runPasses(PASS, text, {
    ...HEXAGON,
    check: true,
    options: { [PASS]: options },
    ...config,
  });
  const lines = result.blocks[0].slice(0, -1).map((line) => line.replace(/\b(killed|dead|renamable) /g, ''));
  return { ...result, lines };
}

const renamed = async (lines, parts?, options?, config?) =>
  (await run(file(lines, parts), { schedule: false, ...options }, config)).lines;
const offering = (name) => ({
  plugins: [
    answering(
      PASS,
      'register',
      (first, { candidates }) => candidates.find((reg) => reg.name === name) ?? first,
    ),
  ],
});

/** The names of the registers offered for the lowest group. */
async function candidatesFor(lines, parts?, config = {}) {
  const offers = [];
  const note = (first, { candidates }) => {
    offers.push(candidates.map(({ name }) => name));
    return first;
  };
  await renamed(lines, parts, {}, { ...config, plugins: [answering(PASS, 'register', note)] });
  return offers[0];
}

/** The order that results if every instruction goes as early as legality lets it, the last first. */
async function reversed(lines, parts?, config = {}) {
  const plugins = [
    definePlugin({
      name: 'reverse',
      apply(pipeline) {
        pipeline.decision(PASS, 'priority').tap('reverse', (_, { instr }) => instr.sourceStart);
        pipeline.decision(PASS, 'reorder').tap('reverse', () => true);
      },
    }),
  ];
  return (await run(file(lines, parts), { breakAntiDependencies: 'none' }, { ...config, plugins })).lines;
}

describe('the breaker', () => {
  test('renames a live range, which lets the scheduler overlap two products', async () => {
    const { lines, report } = await run(file(PRODUCTS), {}, offering('r7'));
    expect(lines).toEqual([PRODUCTS[0], '$r7 = M2_mpyi $r3, $r3', PRODUCTS[1], '$r5 = A2_add $r7, $r0']);
    expect(report.statistics).toMatchObject({ NumFixedAnti: 1, NumReordered: 1 });
    expect((await run(file(PRODUCTS), { breakAntiDependencies: 'none' })).lines).toEqual(PRODUCTS);
  });

  test('takes free registers in turn', async () => {
    const lines = await renamed([...COPIES, ...COPIES]);
    expect(
      new Set(lines.filter((line) => line.includes('load')).map((line) => line.split(' ')[0])).size,
    ).toBe(4);
  });

  test('renames the halves of a pair with the pair', async () => {
    const pair = (low, high, both) => [
      `$${low} = A2_tfrsi 1`,
      `$${high} = A2_tfrsi 2`,
      `S2_storerd_io $r0, 0, $${both} :: (store (s64))`,
    ];
    const first = 'S2_storeri_io $r0, 8, $r2 :: (store (s32))';
    expect(await renamed([first, ...pair('r2', 'r3', 'd1')], {}, {}, offering('d3'))).toEqual([
      first,
      ...pair('r6', 'r7', 'd3'),
    ]);
  });

  test.each([
    ['a tied', (reg) => `$${reg} = M2_acci $${reg}, $r2, $r3`],
    ['a predicated', (reg) => `$${reg} = A2_tfrt $p0, $r2, implicit $${reg}`],
  ])('carries the new register through %s definition', async (_, update) => {
    const lines = await renamed(COPIES.toSpliced(3, 0, update('r1')), {}, {}, offering('r7'));
    expect(lines.slice(2)).toEqual([
      '$r7 = L2_loadri_io $r0, 4 :: (load (s32))',
      update('r7'),
      'S2_storeri_io $r0, 12, $r7 :: (store (s32))',
    ]);
  });

  test('follows a range into the next region', async () => {
    const lines = await renamed(COPIES, {}, { maxRegion: 3 }, offering('r7'));
    expect(lines[3]).toBe('S2_storeri_io $r0, 12, $r7 :: (store (s32))');
  });

  test.each([
    ['is returned', COPIES, { end: `${RETURN}, implicit $r1` }],
    ['is an argument', [...COPIES, `${CALL}, implicit $r1`], {}],
    [
      'is live in a successor',
      COPIES,
      { end: `J2_jump %bb.1, implicit-def $pc\nbb.1:\n  liveins: $r1\n  ${RETURN}` },
    ],
    ['lives across inline assembly', COPIES.toSpliced(3, 0, 'INLINEASM &"", 1'), {}],
  ])('leaves a register that %s', async (_, lines, parts) => {
    expect((await run(file(lines, parts), { schedule: false })).report.changed).toBe(false);
  });

  test('offers no register that is live, written in the range, reserved or unsaved', async () => {
    const lines = [
      ...COPIES.toSpliced(3, 0, '$r5 = A2_tfrsi 0'),
      'S2_storeri_io $r0, 16, $r2 :: (store (s32))',
    ];
    const offers = [];
    const note = (first, { reg, candidates }) => {
      offers.push([reg.name, candidates.map(({ name }) => Number(name.slice(1))).sort((a, b) => a - b)]);
      return first;
    };
    await renamed(lines, {}, {}, { plugins: [answering(PASS, 'register', note)] });
    expect(offers).toEqual([['r1', [3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 28]]]);
  });

  test('offers a callee-saved register only between its save and its restore', async () => {
    const header =
      "fixedStack:\n  - { id: 0, type: spill-slot, offset: -8, size: 8, callee-saved-register: '$d8' }";
    const save = 'S2_storerd_io $r29, 0, $d8 :: (store (s64) into %fixed-stack.0)';
    const restore = '$d8 = L2_loadrd_io $r29, 0 :: (load (s64) from %fixed-stack.0)';
    const parts = { header, liveIns: '$r0, $d8' };
    expect(await candidatesFor([save, ...COPIES, restore], parts)).toContain('r16');
    expect(await candidatesFor([save, restore, ...COPIES], parts)).not.toContain('r16');
    expect(await candidatesFor([...COPIES, save, restore], parts)).not.toContain('r16');
  });

  test('keeps an early clobber apart from what its instruction reads', async () => {
    const lines = (flag) => [...COPIES.slice(0, 2), `${flag}$r1 = A2_add $r2, $r3`, COPIES[3]];
    expect(await candidatesFor(lines(''))).toContain('r2');
    expect(await candidatesFor(lines('early-clobber '))).not.toContain('r2');
    const reader = (flag) => [
      ...COPIES.slice(0, 3),
      `${flag}$r4 = A2_add $r1, $r1`,
      'S2_storeri_io $r0, 0, $r4 :: (store (s32))',
    ];
    expect(await candidatesFor(reader(''))).toContain('r4');
    expect(await candidatesFor(reader('early-clobber '))).not.toContain('r4');
  });

  test('keeps an early clobber apart from an undefined input too', async () => {
    const offers = await candidatesFor([
      '$r1 = L2_loadri_io $r0, 0 :: (load (s32))',
      'S2_storeri_io $r0, 8, $r1 :: (store (s32))',
      'early-clobber $r1 = A2_add undef $r7, $r3',
      'S2_storeri_io $r0, 12, $r1 :: (store (s32))',
    ]);
    expect(offers).toContain('r6');
    expect(offers).not.toContain('r7');
  });

  test('renames both undefined operands of an instruction that clears a register', async () => {
    const lines = [
      'MOV32mr $rdi, 1, $noreg, 0, $noreg, $ecx :: (store (s32))',
      'renamable $ecx = MOV32ri 5',
      'MOV32mr $rdi, 1, $noreg, 4, $noreg, renamable $ecx :: (store (s32))',
      'renamable $ecx = XOR32rr undef renamable $ecx, undef renamable $ecx, implicit-def dead $eflags',
      'MOV32mr $rdi, 1, $noreg, 8, $noreg, renamable $ecx :: (store (s32))',
    ];
    const config = { ...X86, mcpu: 'x86-64', ...offering('edx') };
    const result = await renamed(lines, { liveIns: '$rdi, $ecx', end: 'RET64' }, {}, config);
    expect(result[3]).toBe('$edx = XOR32rr undef $edx, undef $edx, implicit-def $eflags');
  });

  test('renames some classes only on the critical path', async () => {
    const chain = Array(6).fill('$r2 = M2_mpyi $r2, $r2');
    const offPath = file([...COPIES, ...chain], { end: `${RETURN}, implicit $r2` });
    const broken = async (text, options) => (await run(text, options)).report.statistics.NumFixedAnti ?? 0;
    expect(await broken(offPath, {})).toBe(1);
    expect(await broken(offPath, { criticalPathClasses: ['predregs'] })).toBe(1);
    expect(await broken(offPath, { criticalPathClasses: ['intregs'] })).toBe(0);
    expect(await broken(offPath, { breakAntiDependencies: 'critical' })).toBe(0);
    expect(await broken(file(PRODUCTS), { breakAntiDependencies: 'critical' })).toBe(1);
    await expect(broken(offPath, { criticalPathClasses: ['gpr'] })).rejects.toThrow(
      "no register class 'gpr'",
    );
  });

  test('on x86-64, renames every view of a register, and only what the allocator chose', async () => {
    const lines = (mark, narrow = 'ecx', wide = 'rcx') => [
      'MOV32mr $rdi, 1, $noreg, 0, $noreg, $ecx :: (store (s32))',
      `${mark}$${narrow} = MOV32ri 5, implicit-def $${wide}`,
      `MOV64mr $rdi, 1, $noreg, 8, $noreg, ${mark}$${wide} :: (store (s64))`,
    ];
    const parts = { liveIns: '$rdi, $ecx', end: 'RET64' };
    const config = { ...X86, mcpu: 'x86-64', ...offering('r8') };
    expect(await renamed(lines('renamable '), parts, {}, config)).toEqual(lines('', 'r8d', 'r8'));
    expect(await renamed(lines(''), parts, {}, config)).toEqual(lines(''));
  });
});

describe('the scheduler', () => {
  test.each([
    ['loads', ['$r4 = L2_loadri_io $r0, 0 :: (load (s32))', '$r5 = L2_loadri_io $r2, 0 :: (load (s32))']],
    [
      'accesses at different offsets',
      ['S2_storeri_io $r0, 0, $r2 :: (store (s32))', '$r5 = L2_loadri_io $r0, 4 :: (load (s32))'],
    ],
  ])('may swap %s', async (_, lines) => {
    expect(await reversed(lines)).toEqual(lines.toReversed());
  });

  test.each([
    [
      'a store and a load that may overlap',
      ['S2_storeri_io $r0, 0, $r2 :: (store (s32))', '$r5 = L2_loadri_io $r3, 0 :: (load (s32))'],
    ],
    [
      'volatile loads',
      [
        '$r4 = L2_loadri_io $r0, 0 :: (volatile load (s32))',
        '$r5 = L2_loadri_io $r2, 0 :: (volatile load (s32))',
      ],
    ],
    [
      'a read of a half and a write of the pair',
      ['S2_storeri_io $r0, 0, $r3 :: (store (s32))', '$d1 = A2_tfrpi 0'],
    ],
    ['two writes', ['$r4 = A2_tfrsi 0', '$r4 = A2_tfrt $p0, $r2']],
    [
      'a load and the release of the stack',
      ['$r4 = L2_loadri_io $r0, 0 :: (load (s32))', '$r29 = A2_addi $r29, 8'],
    ],
    ['anything around a call', ['$r4 = A2_tfrsi 0', CALL, '$r5 = A2_tfrsi 0']],
  ])('never swaps %s', async (_, lines) => {
    expect(await reversed(lines)).toEqual(lines.map((line) => line.replaceAll('dead ', '')));
  });

  test("in a loop, does not trust the distance between two of a pointer's values", async () => {
    const ir = 'define void @f(ptr %p) {\n  ret void\n}';
    const lines = [
      'S2_storeri_io $r0, 4, $r2 :: (store (s32) into %ir.p + 4)',
      '$r4 = L2_loadri_io $r3, 0 :: (load (s32) from %ir.p)',
    ];
    expect(await reversed(lines, { ir })).toEqual(lines.toReversed());
    expect(await reversed(lines, { ir, end: 'J2_jump %bb.0, implicit-def $pc' })).toEqual(lines);
  });

  test('swaps dead writes of the flags, but keeps them from between a test and its use', async () => {
    const add = (reg) => `$${reg} = ADD32ri $${reg}, 1, implicit-def dead $eflags`;
    const lines = [
      add('eax'),
      add('ecx'),
      'TEST32rr $edi, $edi, implicit-def $eflags',
      '$dl = SETCCr 4, implicit $eflags',
      add('esi'),
    ];
    const parts = { liveIns: '$eax, $ecx, $esi, $edi', end: 'RET64' };
    const result = await reversed(lines, parts, { ...X86, mcpu: 'x86-64' });
    expect(result).toEqual([1, 0, 2, 3, 4].map((at) => lines[at].replace('dead ', '')));
  });

  test.each([
    ['four words', Array.from({ length: 8 }, (_, n) => `$r${n + 4} = A2_tfrsi 1`), 3],
    ['an extender as a word', Array.from({ length: 8 }, (_, n) => `$r${n + 4} = A2_tfrsi 100000`), 5],
    ['two loads', Array.from({ length: 8 }, (_, n) => load(`r${n + 4}`, 'r0')), 4],
  ])('fits a packet with %s', async (_, lines, packets) => {
    let estimate: unknown;
    const note = (verdict, { before }) => {
      estimate = before;
      return verdict;
    };
    const plugins = [
      answering(PASS, 'priority', (_, { instr }) => instr.sourceStart),
      answering(PASS, 'reorder', note),
    ];
    await run(file(lines), {}, { plugins });
    expect(estimate).toEqual({ cycles: packets, groups: packets });
  });
});

describe('debug values', () => {
  const ir = `
    define void @f() !dbg !3 {
      ret void
    }
    !llvm.dbg.cu = !{!0}
    !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
    !1 = !DIFile(filename: "f.c", directory: "")
    !3 = distinct !DISubprogram(name: "f", unit: !0)
    !4 = !DILocalVariable(name: "x", scope: !3)
    !5 = !DILocation(line: 1, scope: !3)`;
  const value = (reg) => `DBG_VALUE $${reg}, $noreg, !4, !DIExpression(), debug-location !5`;

  test('follow a renamed value, even past its last use, until it is overwritten', async () => {
    const lines = [...COPIES, value('r1'), CALL, value('r1')];
    const result = await renamed(lines, { ir }, {}, offering('r7'));
    expect([result[4], result[6]]).toEqual([value('r7'), value('noreg')]);
  });

  test('give up a dead value whose register is taken', async () => {
    expect((await renamed([...COPIES, value('r3')], { ir }, {}, offering('r3')))[4]).toBe(value('noreg'));
  });

  test('stay after their definition and before the next', async () => {
    const lines = ['$r4 = A2_tfrsi 1', '$r5 = A2_tfrsi 2', value('r4'), '$r4 = A2_tfrsi 3'];
    expect(await reversed(lines, { ir })).toEqual([1, 0, 2, 3].map((at) => lines[at]));
  });

  test('do not change the code', async () => {
    const { lines } = await run(
      file(
        COPIES.flatMap((line) => [line, value('r1')]),
        { ir },
      ),
    );
    expect(lines.filter((line) => !line.startsWith('DBG'))).toEqual((await run(file(COPIES))).lines);
  });
});

test('remarks say what was renamed, what was not, and what the order gains', async () => {
  const names = async (text, plugins = []) =>
    (await run(text, {}, { reporters: ['remarks'], plugins })).report.remarks.map(({ name }) => name);
  expect(await names(file(PRODUCTS))).toEqual(['Renamed', 'Reordered']);
  expect(await names(file(COPIES, { end: `${RETURN}, implicit $r1` }))).toEqual(['Pinned']);
  expect(await names(file(COPIES), [answering(PASS, 'break', () => false)])).toEqual(['NotWorthwhile']);
});

test('the llvm preset runs it on Hexagon alone', async () => {
  const passesRun = async (text, target) =>
    (await transform(text, { ...target, presets: ['llvm'] })).functions[0].passes.map(({ pass }) => pass);
  expect(await passesRun(file(COPIES), HEXAGON)).toContain(PASS);
  expect(await passesRun(file([], { liveIns: '$edi', end: 'RET64' }), X86)).toEqual([
    'tailduplication',
    'machine-cp',
  ]);
});

test('a trap is written without the memory operand that llc cannot read', async () => {
  const trap = '$d13 = PS_loadrdabs 3134984174';
  const { lines } = await run(
    file([`${trap} :: (volatile load (s64) from custom "MisalignedCrash", align 1)`]),
  );
  expect(lines).toEqual([trap]);
});

test('no answers change what a random block computes', async () => {
  const reg = fc.integer({ min: 1, max: 5 }).map((n) => `r${n}`);
  const pair = fc.constantFrom('d1', 'd2');
  const offset = fc.constantFrom(0, 4, 8);
  const line = fc.oneof(
    fc.tuple(reg, fc.oneof(reg, fc.constant('r0')), offset).map((parts) => load(...parts)),
    fc.tuple(reg, fc.oneof(reg, fc.constant('r0')), offset).map((parts) => store(...parts)),
    fc.tuple(reg, reg, reg).map(([a, b, c]) => `$${a} = A2_sub $${b}, $${c}`),
    fc.tuple(reg, reg).map(([a, b]) => `$${a} = M2_acci $${a}, $${b}, $r0`),
    fc.tuple(reg, reg).map(([a, b]) => `$${a} = A2_tfrt $p0, $${b}, implicit $${a}`),
    fc.tuple(reg, reg).map(([a, b]) => `$p0 = C2_cmpgt $${a}, $${b}`),
    fc.tuple(pair, pair).map(([a, b]) => `$${a} = A2_notp $${b}`),
    pair.map((both) => `S2_storerd_io $r0, 0, $${both} :: (store (s64))`),
  );
  let changed = 0;
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 6, maxLength: 24, size: 'max' }),
    fc.infiniteStream(fc.nat(999)),
    async (lines, draws) => {
      const draw = () => draws.next().value;
      const plugins = [
        answering(PASS, 'break', () => draw() > 200),
        answering(PASS, 'register', (_, { candidates }) => {
          const crowded = candidates.filter(({ name }) => /^(r[1-6]|d[1-3]|p\d)$/.test(name));
          return crowded[draw() % crowded.length] ?? candidates[0];
        }),
        answering(PASS, 'priority', draw),
        answering(PASS, 'reorder', () => true),
      ];
      const parts = { liveIns: '$d0, $d1, $d2, $p0', end: `${RETURN}, implicit $r1` };
      const { report } = await run(file(lines, parts), { maxRegion: 4 + (draw() % 20) }, { plugins });
      if (report.changed) expect(report.check.verdict).toBe('same');
      changed += Number(report.changed);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
  expect(changed).toBeGreaterThan(80);
});
