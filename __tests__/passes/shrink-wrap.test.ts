import { frameBlocks } from 'mirpipe';
import { answering, mirFile, runPasses, withFunction } from '../support/mir';

const PASS = 'shrink-wrap';
const USE = '$rbx = MOV64ri 1';
const branch = (target) => `JCC_1 %bb.${target}, 4, implicit $eflags`;
const TEST = 'TEST32rr undef $eax, undef $eax, implicit-def $eflags';
const fork = (target) => `${TEST}; ${branch(target)}`;

/** One string for each block, with `;` between instructions. A leading `(...)` holds attributes. */
function bodyOf(blocks) {
  const print = (text, number) => {
    const [, attributes = '', instrs] = /^(\(.*?\))?(.*)/.exec(text);
    return `bb.${number} ${attributes}:\n${instrs.replace(/(^|;) */g, '\n  ').slice(1)}\n`;
  };
  return blocks.map(print).join('');
}

async function wrap(blocks, { config = {}, ...file } = {}) {
  const result = await runPasses(PASS, mirFile(bodyOf(blocks), file), config);
  const points = [...result.text.matchAll(/point: +'%bb\.(\d+)'/g)].map((match) => Number(match[1]));
  return { ...result, points };
}

const pointsOf = async (blocks, settings) => (await wrap(blocks, settings)).points;
const define = (signature, body = '') => `define ${signature} {\n${body}  ret void\n}`;
/** Only bb.1 may need the frame. */
const guarded = (work = USE) => [fork(2), work, 'RET 0'];
const NO_SPLIT = { options: { [PASS]: { splitRestore: false } } };

describe('the points', () => {
  test.each([
    ['a callee-saved register', USE],
    ['part of one', '$bl = MOV8ri 1'],
    ['the stack pointer', '$rax = MOV64rr $rsp'],
    ['a stack object', '$rax = LEA64r %stack.0, 1, $noreg, 0, $noreg'],
    ['a call with no call sequence around it', 'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp'],
    ['a call that keeps no register', 'CALL64pcrel32 &g, csr_noregs, implicit $rsp, implicit $ssp'],
  ])('enclose %s', async (_, work) => {
    expect(await pointsOf(guarded(work), { header: 'stack:\n  - { id: 0, size: 8 }' })).toEqual([1, 1]);
  });

  test('are absent if the entry block needs the frame, or no block does', async () => {
    expect(await pointsOf([`${USE}; ${fork(2)}`, USE, 'RET 0'])).toEqual([]);
    expect(await pointsOf(guarded('NOOP'))).toEqual([]);
  });

  test('dominate and post-dominate every use', async () => {
    expect(await pointsOf([fork(5), fork(3), `${USE}; JMP_1 %bb.4`, USE, 'NOOP', 'RET 0'])).toEqual([1, 4]);
  });

  test('stay out of loops', async () => {
    expect(await pointsOf([fork(4), 'NOOP', `${USE}; ${fork(2)}`, 'NOOP', 'RET 0'])).toEqual([1, 3]);
  });

  test('can leave a loop with two exits if a plugin asks', async () => {
    const blocks = [fork(5), 'NOOP', `${USE}; ${fork(4)}`, fork(2), 'NOOP', 'RET 0'];
    expect(await pointsOf(blocks, { config: NO_SPLIT })).toEqual([]);
    const plugins = [answering(PASS, 'leave-loop', () => true)];
    expect(await pointsOf(blocks, { config: { ...NO_SPLIT, plugins } })).toEqual([1, 4]);
  });

  test('can both be on a path that does not return', async () => {
    expect(await pointsOf([fork(2), 'RET 0', `${USE}; TRAP`])).toEqual([2, 2]);
  });

  test('come after a terminator that needs the frame', async () => {
    expect(await pointsOf([fork(3), `successors: %bb.2; ${USE}; JMP64r $rbx`, 'NOOP', 'RET 0'])).toEqual([
      1, 2,
    ]);
  });

  test('enclose a landing pad', async () => {
    const blocks = [
      fork(4),
      `successors: %bb.2, %bb.3; ${USE}; JMP_1 %bb.3`,
      '(landing-pad) NOOP',
      'NOOP',
      'RET 0',
    ];
    expect(await pointsOf(blocks)).toEqual([1, 3]);
  });

  test.each([
    ['an endless loop', [fork(2), `${USE}; JMP_1 %bb.1`, 'RET 0']],
    ['uses before two returns', [fork(4), fork(3), `${USE}; RET 0`, `${USE}; RET 0`, 'RET 0']],
    ['irreducible flow', [fork(5), fork(3), USE, fork(2), 'NOOP', 'RET 0']],
    ['a funclet', [...guarded(), '(ehfunclet-entry) RET 0']],
  ])('are absent with %s, whatever is decided', async (_, blocks) => {
    const plugins = ['points', 'leave-loop'].map((name) => ({ ...answering(PASS, name, () => true), name }));
    expect(await pointsOf(blocks, { config: { plugins } })).toEqual([]);
  });

  test('are the same with debug values', async () => {
    const debug = (place) => `DBG_VALUE ${place}, $noreg, !DIExpression(), !DIExpression()`;
    const blocks = [`${debug('$rbx')}; ${fork(2)}`, USE, `${debug('%stack.0')}; ${debug('$rsp')}; RET 0`];
    expect(await pointsOf(blocks, { header: 'stack:\n  - { id: 0, size: 8 }' })).toEqual([1, 1]);
  });
});

describe('once a stack address may have escaped', () => {
  const ir = `@g = global i32 0\n${define('void @f(ptr %given, ptr byval(i32) %copy)', '  %loaded = load ptr, ptr @g\n  %field = getelementptr i8, ptr %given, i64 4\n')}`;
  const after = (address) => [
    fork(4),
    USE,
    `$eax = MOV32rm undef $rax, 1, $noreg, 0, $noreg :: (load (s32) from ${address})`,
    'NOOP',
    'RET 0',
  ];

  test.each([
    ['%ir.loaded', 2],
    ['%ir.copy', 2],
    ['%ir.field', 1],
    ['@g', 1],
  ])('a load from %s has the epilogue in bb.%i', async (address, restore) => {
    expect(await pointsOf(after(address), { ir })).toEqual([1, restore]);
  });
});

describe('splitting the restore point', () => {
  /** bb.2 and bb.3 use the frame, and each leads straight to the return. */
  const blocks = [fork(4), fork(3), `${USE}; JMP_1 %bb.4`, USE, 'RET 0'];

  test('sends the paths with a frame through a new block', async () => {
    const result = await wrap(blocks);
    expect(result.points).toEqual([1, 5]);
    expect([2, 3, 5].map((number) => result.blocks[number].at(-1))).toEqual([
      'JMP_1 %bb.5',
      'JMP_1 %bb.5',
      'JMP_1 %bb.4',
    ]);
    expect(result.blocks[0].at(-1)).toBe(branch(4));
  });

  test('can be turned off or refused', async () => {
    expect((await wrap(blocks, { config: NO_SPLIT })).report.changed).toBe(false);
    const plugins = [answering(PASS, 'points', (_, { splitFrom }) => !splitFrom)];
    expect((await wrap(blocks, { config: { plugins } })).report.changed).toBe(false);
  });
});

test('a veto of the points widens them', async () => {
  const offered = [];
  const veto = answering(
    PASS,
    'points',
    (_, { save, restore }) => offered.push([save.number, restore.number]) > 1,
  );
  expect(
    await pointsOf([fork(4), fork(3), USE, 'NOOP', 'RET 0'], { config: { ...NO_SPLIT, plugins: [veto] } }),
  ).toEqual([1, 3]);
  expect(offered).toEqual([
    [2, 2],
    [1, 3],
  ]);
});

describe('the target', () => {
  const FORCE = { options: { [PASS]: { force: true } } };
  const triple = (name) => `target triple = "${name}"\n`;
  const riscv = ['BEQ $x0, $x0, %bb.2', '$x9 = ADDI $x0, 1', 'PseudoRET'];
  const arm = ['Bcc %bb.2, 0, undef $cpsr', '$r4 = MOVi 1, 14, $noreg, $noreg', 'BX_RET 14, $noreg'];

  test.each([
    ['x86_64', guarded(), 'x86_intrcc void @f(ptr byval(i8) %frame)'],
    ['riscv64', riscv, 'void @f() "interrupt"="machine"'],
    ['armv7', arm, 'void @f() "interrupt"="IRQ"'],
  ])('%s runs the prologue on every path through an interrupt handler', async (name, blocks, handler) => {
    expect(await pointsOf(blocks, { ir: triple(name) + define('void @f()') })).toEqual([1, 1]);
    expect(await pointsOf(blocks, { ir: triple(name) + define(handler), config: FORCE })).toEqual([]);
  });

  test('a sanitizer keeps the prologue first, unless forced', async () => {
    const ir = define('void @f() sanitize_address');
    expect(await pointsOf(guarded(), { ir })).toEqual([]);
    expect(await pointsOf(guarded(), { ir, config: FORCE })).toEqual([1, 1]);
  });

  test('a prologue that changes the flags does not go where they are live', async () => {
    const blocks = [fork(4), fork(3), `liveins: $eflags; ${USE}`, 'NOOP', 'RET 0'];
    expect(await pointsOf(blocks)).toEqual([2, 2]);
    expect(await pointsOf(blocks, { header: 'frameInfo:\n  maxAlignment: 64' })).toEqual([1, 3]);
  });

  test("RISC-V's restoring routine is called only where a return is next", async () => {
    const ir = triple('riscv64') + define('void @f() "target-features"="+save-restore"');
    expect(await pointsOf(riscv, { ir })).toEqual([1, 1]);
    expect(await pointsOf(riscv.with(2, '$x10 = ADDI $x0, 1; PseudoRET'), { ir })).toEqual([]);
  });
});

describe('the header', () => {
  const point = (key) => `  ${key}:\n    - point:           '%bb.1'\n      registers:       []\n`;
  const POINTS = point('savePoint') + point('restorePoint');

  test.each([
    ['has none', '  stackSize: 0 # bytes\n', `  stackSize: 0 # bytes\n${POINTS}`],
    ['has empty lists', '  savePoint: []\n  restorePoint: []\n  stackSize: 0\n', `${POINTS}  stackSize: 0\n`],
    ['has others', `${POINTS.replaceAll('bb.1', 'bb.2')}  stackSize: 0\n`, `${POINTS}  stackSize: 0\n`],
    [
      "has older versions' names",
      "  savePoint: ''\n  restorePoint: ''\n",
      "  savePoint: '%bb.1'\n  restorePoint: '%bb.1'\n",
    ],
  ])('changes only in its points if it %s', async (_, before, after) => {
    const [input, expected] = [before, after].map((lines) =>
      mirFile(bodyOf(guarded()), { header: `frameInfo:\n${lines}` }),
    );
    expect((await runPasses(PASS, input)).text).toBe(expected);
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    expect((await runPasses(PASS, crlf(input))).text).toBe(crlf(expected));
  });

  test.each(['frameInfo: { stackSize: 8 }', 'frameInfo:', 'alignment: 16'])(
    'gains points after %s',
    async (header) => {
      const { text } = await wrap(guarded(), { header });
      const { value } = await withFunction(text, ({ frame }) => `${frame.savePoints} ${frame.restorePoints}`);
      expect(value).toBe('%bb.1 %bb.1');
    },
  );
});

describe('the save and restore blocks', () => {
  const blocks = [
    fork(2),
    'RET 0',
    `successors: %bb.3, %bb.4; JMP_1 %bb.4`,
    '(landing-pad, ehfunclet-entry) RET 0',
    'TRAP',
  ];
  const setsOf = async (save, restore) => {
    const header = save
      ? `frameInfo:\n  savePoint:\n    - point: '%bb.${save}'\n  restorePoint:\n    - point: '%bb.${restore}'`
      : '';
    const { value } = await withFunction(mirFile(bodyOf(blocks), { header }), (fn) => fn.get(frameBlocks));
    return [value.saves, value.restores].map((set) => set.map((block) => block.number));
  };

  test('are the entry, the funclets and the returns', async () => {
    expect(await setsOf()).toEqual([
      [0, 3],
      [1, 3],
    ]);
  });

  test('are the points, with no epilogue where the end is not reached', async () => {
    expect(await setsOf(1, 1)).toEqual([[1], [1]]);
    expect(await setsOf(4, 4)).toEqual([[4], []]);
  });

  test('must be blocks of the function', async () => {
    await expect(setsOf(9, 9)).rejects.toThrow(/%bb.9/);
  });
});

test('remarks say where the points went, or why there are none', async () => {
  const remarksOn = async (blocks) =>
    (await wrap(blocks, { config: { reporters: ['remarks'] } })).report.remarks;
  expect(await remarksOn(guarded())).toMatchObject([{ name: 'ShrinkWrapped', from: 1, to: 1 }]);
  expect(await remarksOn([`${USE}; RET 0`])).toMatchObject([{ message: 'the entry block needs the frame' }]);
});
