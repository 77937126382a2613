import { frameBlocks } from 'mirpipe';
import { fileOf } from '../support/bodies';
import { answering, runPasses, withFunction } from '../support/mir';

const PASS = 'shrink-wrap';
const USE = '$rbx = MOV64ri 1';

async function wrap(body, { config = {}, ...file } = {}) {
  const result = await runPasses(PASS, fileOf(body, file), config);
  const points = [...result.text.matchAll(/point: +'%bb\.(\d+)'/g)].map((match) => Number(match[1]));
  return { ...result, points };
}

const pointsOf = async (body, settings) => (await wrap(body, settings)).points;
const define = (signature, body = '') => `define ${signature} {\n${body}  ret void\n}`;
/** Only bb.1 may need the frame. */
const guarded = (work = USE) => `
  bb.0:
    TEST32rr undef $eax, undef $eax, implicit-def $eflags
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    ${work}
  bb.2:
    RET 0`;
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
    expect(
      await pointsOf(`
      bb.0:
        $rbx = MOV64ri 1
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        $rbx = MOV64ri 1
      bb.2:
        RET 0`),
    ).toEqual([]);
    expect(await pointsOf(guarded('NOOP'))).toEqual([]);
  });

  test('dominate and post-dominate every use', async () => {
    expect(
      await pointsOf(`
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.5, 4, implicit $eflags
      bb.1:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit $eflags
      bb.2:
        $rbx = MOV64ri 1
        JMP_1 %bb.4
      bb.3:
        $rbx = MOV64ri 1
      bb.4:
        NOOP
      bb.5:
        RET 0`),
    ).toEqual([1, 4]);
  });

  test('stay out of loops', async () => {
    expect(
      await pointsOf(`
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.1:
        NOOP
      bb.2:
        $rbx = MOV64ri 1
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.3:
        NOOP
      bb.4:
        RET 0`),
    ).toEqual([1, 3]);
  });

  test('can leave a loop with two exits if a plugin asks', async () => {
    const body = `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.5, 4, implicit $eflags
      bb.1:
        NOOP
      bb.2:
        $rbx = MOV64ri 1
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.3:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.4:
        NOOP
      bb.5:
        RET 0`;
    expect(await pointsOf(body, { config: NO_SPLIT })).toEqual([]);
    const plugins = [answering(PASS, 'leave-loop', () => true)];
    expect(await pointsOf(body, { config: { ...NO_SPLIT, plugins } })).toEqual([1, 4]);
  });

  test('can both be on a path that does not return', async () => {
    expect(
      await pointsOf(`
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        RET 0
      bb.2:
        $rbx = MOV64ri 1
        TRAP`),
    ).toEqual([2, 2]);
  });

  test('come after a terminator that needs the frame', async () => {
    expect(
      await pointsOf(`
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit $eflags
      bb.1:
        successors: %bb.2
        $rbx = MOV64ri 1
        JMP64r $rbx
      bb.2:
        NOOP
      bb.3:
        RET 0`),
    ).toEqual([1, 2]);
  });

  test('enclose a landing pad', async () => {
    const body = `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.1:
        successors: %bb.2, %bb.3
        $rbx = MOV64ri 1
        JMP_1 %bb.3
      bb.2 (landing-pad):
        NOOP
      bb.3:
        NOOP
      bb.4:
        RET 0`;
    expect(await pointsOf(body)).toEqual([1, 3]);
  });

  test.each([
    [
      'an endless loop',
      `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        $rbx = MOV64ri 1
        JMP_1 %bb.1
      bb.2:
        RET 0`,
    ],
    [
      'uses before two returns',
      `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.1:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit $eflags
      bb.2:
        $rbx = MOV64ri 1
        RET 0
      bb.3:
        $rbx = MOV64ri 1
        RET 0
      bb.4:
        RET 0`,
    ],
    [
      'irreducible flow',
      `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.5, 4, implicit $eflags
      bb.1:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit $eflags
      bb.2:
        $rbx = MOV64ri 1
      bb.3:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.4:
        NOOP
      bb.5:
        RET 0`,
    ],
    [
      'a funclet',
      `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        $rbx = MOV64ri 1
      bb.2:
        RET 0
      bb.3 (ehfunclet-entry):
        RET 0`,
    ],
  ])('are absent with %s, whatever is decided', async (_, body) => {
    const plugins = ['points', 'leave-loop'].map((name) => ({ ...answering(PASS, name, () => true), name }));
    expect(await pointsOf(body, { config: { plugins } })).toEqual([]);
  });

  test('are the same with debug values', async () => {
    const body = `
      bb.0:
        DBG_VALUE $rbx, $noreg, !DIExpression(), !DIExpression()
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        $rbx = MOV64ri 1
      bb.2:
        DBG_VALUE %stack.0, $noreg, !DIExpression(), !DIExpression()
        DBG_VALUE $rsp, $noreg, !DIExpression(), !DIExpression()
        RET 0`;
    expect(await pointsOf(body, { header: 'stack:\n  - { id: 0, size: 8 }' })).toEqual([1, 1]);
  });
});

describe('once a stack address may have escaped', () => {
  const ir = `@g = global i32 0\n${define('void @f(ptr %given, ptr byval(i32) %copy)', '  %loaded = load ptr, ptr @g\n  %field = getelementptr i8, ptr %given, i64 4\n')}`;
  const after = (address) => `
    bb.0:
      TEST32rr undef $eax, undef $eax, implicit-def $eflags
      JCC_1 %bb.4, 4, implicit $eflags
    bb.1:
      $rbx = MOV64ri 1
    bb.2:
      $eax = MOV32rm undef $rax, 1, $noreg, 0, $noreg :: (load (s32) from ${address})
    bb.3:
      NOOP
    bb.4:
      RET 0`;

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
  const body = `
    bb.0:
      TEST32rr undef $eax, undef $eax, implicit-def $eflags
      JCC_1 %bb.4, 4, implicit $eflags
    bb.1:
      TEST32rr undef $eax, undef $eax, implicit-def $eflags
      JCC_1 %bb.3, 4, implicit $eflags
    bb.2:
      $rbx = MOV64ri 1
      JMP_1 %bb.4
    bb.3:
      $rbx = MOV64ri 1
    bb.4:
      RET 0`;

  test('sends the paths with a frame through a new block', async () => {
    const result = await wrap(body);
    expect(result.points).toEqual([1, 5]);
    expect([2, 3, 5].map((number) => result.blocks[number].at(-1))).toEqual([
      'JMP_1 %bb.5',
      'JMP_1 %bb.5',
      'JMP_1 %bb.4',
    ]);
    expect(result.blocks[0].at(-1)).toBe('JCC_1 %bb.4, 4, implicit $eflags');
  });

  test('can be turned off or refused', async () => {
    expect((await wrap(body, { config: NO_SPLIT })).report.changed).toBe(false);
    const plugins = [answering(PASS, 'points', (_, { splitFrom }) => !splitFrom)];
    expect((await wrap(body, { config: { plugins } })).report.changed).toBe(false);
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
    await pointsOf(
      `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.1:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit $eflags
      bb.2:
        $rbx = MOV64ri 1
      bb.3:
        NOOP
      bb.4:
        RET 0`,
      { config: { ...NO_SPLIT, plugins: [veto] } },
    ),
  ).toEqual([1, 3]);
  expect(offered).toEqual([
    [2, 2],
    [1, 3],
  ]);
});

describe('the target', () => {
  const FORCE = { options: { [PASS]: { force: true } } };
  const triple = (name) => `target triple = "${name}"\n`;
  const riscv = `
    bb.0:
      BEQ $x0, $x0, %bb.2
    bb.1:
      $x9 = ADDI $x0, 1
    bb.2:
      PseudoRET`;
  const arm = `
    bb.0:
      Bcc %bb.2, 0, undef $cpsr
    bb.1:
      $r4 = MOVi 1, 14, $noreg, $noreg
    bb.2:
      BX_RET 14, $noreg`;

  test.each([
    ['x86_64', guarded(), 'x86_intrcc void @f(ptr byval(i8) %frame)'],
    ['riscv64', riscv, 'void @f() "interrupt"="machine"'],
    ['armv7', arm, 'void @f() "interrupt"="IRQ"'],
  ])('%s runs the prologue on every path through an interrupt handler', async (name, body, handler) => {
    expect(await pointsOf(body, { ir: triple(name) + define('void @f()') })).toEqual([1, 1]);
    expect(await pointsOf(body, { ir: triple(name) + define(handler), config: FORCE })).toEqual([]);
  });

  test('a sanitizer keeps the prologue first, unless forced', async () => {
    const ir = define('void @f() sanitize_address');
    expect(await pointsOf(guarded(), { ir })).toEqual([]);
    expect(await pointsOf(guarded(), { ir, config: FORCE })).toEqual([1, 1]);
  });

  test('a prologue that changes the flags does not go where they are live', async () => {
    const body = `
      bb.0:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.4, 4, implicit $eflags
      bb.1:
        TEST32rr undef $eax, undef $eax, implicit-def $eflags
        JCC_1 %bb.3, 4, implicit $eflags
      bb.2:
        liveins: $eflags
        $rbx = MOV64ri 1
      bb.3:
        NOOP
      bb.4:
        RET 0`;
    expect(await pointsOf(body)).toEqual([2, 2]);
    expect(await pointsOf(body, { header: 'frameInfo:\n  maxAlignment: 64' })).toEqual([1, 3]);
  });

  test("RISC-V's restoring routine is called only where a return is next", async () => {
    const ir = triple('riscv64') + define('void @f() "target-features"="+save-restore"');
    expect(await pointsOf(riscv, { ir })).toEqual([1, 1]);
    expect(
      await pointsOf(
        `
      bb.0:
        BEQ $x0, $x0, %bb.2
      bb.1:
        $x9 = ADDI $x0, 1
      bb.2:
        $x10 = ADDI $x0, 1
        PseudoRET`,
        { ir },
      ),
    ).toEqual([]);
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
      fileOf(guarded(), { header: `frameInfo:\n${lines}` }),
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
  const body = `
    bb.0:
      TEST32rr undef $eax, undef $eax, implicit-def $eflags
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      RET 0
    bb.2:
      successors: %bb.3, %bb.4
      JMP_1 %bb.4
    bb.3 (landing-pad, ehfunclet-entry):
      RET 0
    bb.4:
      TRAP`;
  const setsOf = async (save, restore) => {
    const header = save
      ? `frameInfo:\n  savePoint:\n    - point: '%bb.${save}'\n  restorePoint:\n    - point: '%bb.${restore}'`
      : '';
    const { value } = await withFunction(fileOf(body, { header }), (fn) => fn.get(frameBlocks));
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
  const remarksOn = async (body) => (await wrap(body, { config: { reporters: ['remarks'] } })).report.remarks;
  expect(await remarksOn(guarded())).toMatchObject([{ name: 'ShrinkWrapped', from: 1, to: 1 }]);
  expect(
    await remarksOn(`
    bb.0:
      $rbx = MOV64ri 1
      RET 0`),
  ).toMatchObject([{ message: 'the entry block needs the frame' }]);
});
