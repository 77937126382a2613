import { answering, mirFile, runPasses } from '../support/mir';
import { seeded } from '../support/random';
import { randomBody, storesOf } from '../support/random-ssa';

const EARLY = 'early-tailduplication';
const LATE = 'tailduplication';
const early = (body, { config = {}, ...file } = {}) => runPasses(EARLY, mirFile(body, file), config);
const late = (body, { config = {}, ...file } = {}) => runPasses(LATE, mirFile(body, file), config);
const always = (pass) => ({ plugins: [answering(pass, 'duplicate', () => true)] });
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** bb.1 and bb.2 meet at bb.3, which bb.2 falls into. */
const diamond = (tail, label = 'bb.3') => `
  bb.0:
    liveins: $eflags
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    $eax = MOV32ri 1
    JMP_1 %bb.3
  bb.2:
    $eax = MOV32ri 2
  ${label}:
    ${tail}`;

/** The same in SSA form. bb.3 goes on to bb.5. */
const ssaDiamond = (tail, below = '$eax = COPY %3') => `
  bb.0:
    liveins: $eflags
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    %0:gr32 = MOV32ri 1
    JMP_1 %bb.3
  bb.2:
    %1:gr32 = MOV32ri 2
  bb.3:
    %2:gr32 = PHI %0, %bb.1, %1, %bb.2
    ${tail}
    JMP_1 %bb.5
  bb.4:
    RET 0
  bb.5:
    ${below}
    RET 0`;

const NEGATE = '%3:gr32 = NOT32r %2';

describe('after register allocation', () => {
  test('a small block is copied, and the block above swallows the original', async () => {
    const { blocks, report } = await late(diamond('NOOP\n    RET 0'));
    expect(blocks[1]).toEqual(['$eax = MOV32ri 1', 'NOOP', 'RET 0']);
    expect(blocks[2]).toEqual(['$eax = MOV32ri 2', 'NOOP', 'RET 0']);
    expect(blocks[3]).toBeUndefined();
    expect(report.statistics).toMatchObject({ NumTails: 1, NumTailDups: 2, NumDeadBlocks: 1 });
  });

  test('the size limit is an option, is 1 under optsize, and can be overruled', async () => {
    const large = diamond('NOOP\n    NOOP\n    RET 0');
    expect((await late(large)).report.changed).toBe(false);
    expect((await late(large, { config: { options: { [LATE]: { size: 3 } } } })).report.changed).toBe(true);
    expect((await late(large, { config: always(LATE) })).report.changed).toBe(true);
    const ir = 'define void @f() optsize {\n  ret void\n}';
    expect((await late(diamond('NOOP\n    RET 0'), { ir })).report.changed).toBe(false);
    expect((await late(diamond('RET 0'), { ir })).report.changed).toBe(true);
  });

  test('a block whose address is taken stays', async () => {
    const { blocks } = await late(diamond('RET 0', 'bb.3 (machine-block-address-taken)'));
    expect([blocks[1].at(-1), blocks[2].at(-1), blocks[3]]).toEqual(['RET 0', '$eax = MOV32ri 2', ['RET 0']]);
  });

  test('a plugin can keep one predecessor from getting a copy', async () => {
    const plugins = [answering(LATE, 'duplicate-into', (_, { predecessor }) => predecessor.number === 2)];
    const { blocks } = await late(diamond('RET 0'), { config: { plugins } });
    expect([blocks[1].at(-1), blocks[2].at(-1), blocks[3]]).toEqual(['JMP_1 %bb.3', 'RET 0', ['RET 0']]);
  });

  test.each(['EH_LABEL <mcsymbol here>', 'NOOP pre-instr-symbol <mcsymbol here>', 'INLINEASM &"", 32'])(
    'no answer copies %s',
    async (instr) => {
      const { report } = await late(diamond(`${instr}\n    RET 0`), { config: always(LATE) });
      expect(report.changed).toBe(false);
    },
  );

  test("each copy has the tail's edge probabilities", async () => {
    const { text } = await late(`${diamond(`successors: %bb.5(0x60000000), %bb.6(0x20000000)
    JCC_1 %bb.5, 4, implicit undef $eflags
    JMP_1 %bb.6`)}
  bb.4:
    RET 0
  bb.5:
    RET 0
  bb.6:
    RET 0`);
    expect(text.match(/successors: %bb.5\(0x60000000\), %bb.6\(0x20000000\)/g)).toHaveLength(2);
  });

  test('each copy of a call has its call-site record', async () => {
    const header = "callSites:\n  - { bb: 3, offset: 0, fwdArgRegs: [ { arg: 0, reg: '$eax' } ] }";
    const { text } = await late(
      diamond('CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp\n    RET 0'),
      { header },
    );
    expect(text.match(/bb: \d, offset: \d/g)).toEqual(['bb: 1, offset: 1', 'bb: 2, offset: 1']);
  });

  test('an unused jump table loses an erased block', async () => {
    const header =
      "jumpTable:\n  kind: block-address\n  entries:\n    - id: 0\n      blocks: [ '%bb.3', '%bb.1' ]";
    expect((await late(diamond('RET 0'), { header })).text).toMatch(/blocks: +\[ '%bb.1' \]/);
  });

  test('a branch to a lone jump goes straight to its target', async () => {
    const { blocks } = await late(`
      bb.0:
        liveins: $eflags
        JCC_1 %bb.2, 4, implicit $eflags
      bb.1:
        RET 0
      bb.2:
        JMP_1 %bb.4
      bb.3:
        RET 0
      bb.4:
        RET 0`);
    expect(blocks[0]).toEqual(['JCC_1 %bb.4, 4, implicit $eflags']);
    expect(blocks[2]).toBeUndefined();
  });

  test('a ring of tails is not unrolled for ever', async () => {
    const ring = range(3).map(
      (at) => `bb.${2 * at + 2}:\n  NOOP\n  JMP_1 %bb.${((2 * at + 2) % 6) + 2}\nbb.${2 * at + 3}:\n  RET 0`,
    );
    const intoEntry = answering(LATE, 'duplicate-into', (_, { predecessor }) => predecessor.number === 0);
    const { blocks } = await late(`bb.0:\n  JMP_1 %bb.2\nbb.1:\n  RET 0\n${ring.join('\n')}`, {
      config: { plugins: [intoEntry] },
    });
    expect(blocks[0]).toEqual(['NOOP', 'NOOP', 'NOOP', 'JMP_1 %bb.2']);
  });

  test('a function with a restore point is left for frame lowering', async () => {
    const header = "frameInfo:\n  savePoint:\n    - point: '%bb.1'\n  restorePoint:\n    - point: '%bb.3'";
    expect((await late(diamond('RET 0'), { header })).report.skipped).toMatch(/prologue/);
  });
});

describe('in SSA form', () => {
  test('a PHI becomes the value from each predecessor, and a new one joins the copies', async () => {
    const { blocks, text } = await early(ssaDiamond(NEGATE));
    expect(blocks[1]).toContain('%4:gr32 = NOT32r %0');
    expect(blocks[2]).toContain('%6:gr32 = NOT32r %1');
    expect(blocks[5].slice(0, 2)).toEqual(['%8:gr32 = PHI %4, %bb.1, %6, %bb.2', '$eax = COPY %8']);
    expect(text).not.toContain('bb.3');
  });

  test('a PHI that already joins the copies is used again', async () => {
    const { blocks, report } = await early(ssaDiamond(NEGATE, '%9:gr32 = PHI %3, %bb.3\n    $eax = COPY %3'));
    expect(blocks[5].slice(0, 2)).toEqual(['%9:gr32 = PHI %10, %bb.1, %12, %bb.2', '$eax = COPY %9']);
    expect(report.statistics.NumAddedPHIs).toBeUndefined();
  });

  test('calls are left unless a plugin wants them copied', async () => {
    const body = ssaDiamond('CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp', '');
    expect((await early(body)).report.changed).toBe(false);
    expect((await early(body, { config: always(EARLY) })).blocks[3]).toBeUndefined();
  });

  test('a PHI that reads another of its block gets the old value', async () => {
    const before = mirFile(`
      bb.0:
        successors: %bb.2
        %0:gr64 = MOV64ri 0
        %1:gr64 = MOV64ri 3
        JMP_1 %bb.2
      bb.1:
        successors: %bb.2
        MOV64mr $noreg, 1, $noreg, 0, $noreg, %2
      bb.2:
        successors: %bb.1, %bb.3, %bb.4
        %2:gr64 = PHI %0, %bb.0, %3, %bb.1, %3, %bb.3
        %3:gr64 = PHI %1, %bb.0, %2, %bb.1, %2, %bb.3
        JMP64r %2
      bb.5:
        RET 0
      bb.4:
        RET 0
      bb.3:
        successors: %bb.2, %bb.4
        JMP64r %2`);
    const { text, blocks } = await runPasses(EARLY, before);
    expect(blocks[0].at(-1)).toBe('JMP64r %0');
    expect(storesOf(text, 4)).toEqual([0, 3, 0, 3]);
  });

  test('random functions do the same whatever is decided', async () => {
    let changed = 0;
    for (let seed = 1; seed <= Number(process.env.SEEDS ?? 150); seed++) {
      const draw = seeded(seed);
      const before = mirFile(randomBody(draw));
      const plugins = ['duplicate', 'duplicate-into'].map((name) => ({
        ...answering(EARLY, name, () => draw(4) > 0),
        name,
      }));
      const { text, report } = await runPasses(EARLY, before, { plugins: seed % 3 === 0 ? [] : plugins });
      changed += Number(report.changed);
      expect([seed, storesOf(text)]).toEqual([seed, storesOf(before)]);
    }
    expect(changed).toBeGreaterThan(50);
  });
});

describe('debug values', () => {
  const debug = (reg) => `DBG_VALUE ${reg}, $noreg, !DIExpression(), !DIExpression()`;
  const code = ({ text }) => text.replace(/^ *(DBG_.*)?\n/gm, '');

  test('they do not count towards the size, or hide the branch at the end', async () => {
    const many = range(30)
      .map(() => debug('$noreg'))
      .join('\n    ');
    expect(code(await late(diamond(`${many}\n    NOOP\n    RET 0\n    ${many}`)))).toBe(
      code(await late(diamond('NOOP\n    RET 0'))),
    );
  });

  test('they follow each copy, and get no PHI of their own', async () => {
    const result = await early(
      ssaDiamond(`${NEGATE}\n    ${debug('%3')}`, `${debug('%2')}\n    ${debug('%3')}\n    $eax = COPY %3`),
    );
    expect(code(result)).toBe(code(await early(ssaDiamond(NEGATE))));
    expect(result.blocks[1]).toContain(debug('%4'));
    expect(result.blocks[5].slice(1, 3)).toEqual([debug('$noreg'), debug('%8')]);
  });
});

describe.each([
  [EARLY, 'a switch', '%0:gr64 = COPY $rdi', '%0', ''],
  [LATE, 'a switch', 'NOOP', '$rdi', ''],
  [LATE, 'a computed goto', 'NOOP', '$rdi', ' (machine-block-address-taken)'],
])('%s of the dispatch block of %s', (pass, _, start, address, attribute) => {
  const dispatch = (count) => {
    const cases = range(count).map(
      (at) => `bb.${at + 2}${attribute}:\n  liveins: $rdi\n  NOOP\n  JMP_1 %bb.1`,
    );
    const successors = range(count).map((at) => `%bb.${at + 2}`);
    return mirFile(
      `bb.0:\n  liveins: $rdi\n  ${start}\nbb.1:\n  successors: ${successors}\n  liveins: $rdi\n  JMP64r ${address}\n${cases.join('\n')}`,
    );
  };

  test('copies it into a hundred cases', async () => {
    expect((await runPasses(pass, dispatch(100))).text.match(/JMP64r/g)).toHaveLength(101);
  });

  test('leaves it with thousands of cases, whatever a plugin says', async () => {
    const text = dispatch(3000);
    const onlyDispatch = answering(pass, 'duplicate', (_, { block }) => block.number === 1);
    expect((await runPasses(pass, text, { plugins: [onlyDispatch] })).text).toBe(text);
  });
});

test('remarks say why each block was copied or left', async () => {
  const config = { reporters: ['remarks'] };
  const remarksOn = async (tail) => (await late(diamond(tail), { config })).report.remarks;
  expect(await remarksOn('RET 0')).toMatchObject([1, 2].map((to) => ({ name: 'Duplicated', from: 3, to })));
  expect(await remarksOn('NOOP\n    NOOP\n    RET 0')).toMatchObject([
    { name: 'NotProfitable', message: 'it has 3 instructions, and the limit is 2', decision: 'duplicate' },
  ]);
});

test('tailduplication takes virtual registers that are out of SSA form', async () => {
  const { blocks } = await late(diamond('RET 0, %0').replaceAll('$eax =', '%0:gr32 ='));
  expect([blocks[1].at(-1), blocks[2].at(-1)]).toEqual(['RET 0, %0', 'RET 0, %0']);
});
