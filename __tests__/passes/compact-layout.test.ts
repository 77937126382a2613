import { FRAMED, linesOf, runOnBody } from '../support/bodies';
import { answering } from '../support/mir';
import { range } from '../support/random';

const PASS = 'compact-layout';
/** Stores of eleven bytes each. */
const filler = (count) => 'MOV64mi32 $rdi, 1, $noreg, 999, $noreg, 0\n'.repeat(count);

const run = (body, { options = {}, ...config } = {}) =>
  runOnBody(PASS, body, {
    mtriple: 'x86_64',
    header: `${FRAMED}\ntracksRegLiveness: false`,
    check: true,
    options: { [PASS]: options },
    ...config,
  });

const zigzag = (first = '') => `
  bb.0:
    ${filler(1)}
    JMP_1 %bb.2
  bb.1:
    ${first}
    RET 0
  bb.2:
    ${filler(1)}
    JMP_1 %bb.1`;

test('blocks are put where they need no jumps', async () => {
  const { order, text, report } = await run(zigzag());
  expect([order, report.statistics.NumBytesSaved]).toEqual([[0, 2, 1], 4]);
  expect(text).not.toContain('JMP_1');
});

test('the order stays if a plugin says so, or with no effort', async () => {
  expect((await run(zigzag(), { plugins: [answering(PASS, 'reorder', () => false)] })).changed).toBe(false);
  expect((await run(zigzag(), { options: { effort: 0 } })).changed).toBe(false);
});

test('a small arm goes first, so that the branch over it is short', async () => {
  const body = (count) => `
    bb.0:
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      ${filler(count)}
      RET 0
    bb.2:
      RET 0`;
  const { order, blocks } = await run(body(12));
  expect([order, blocks[0]]).toEqual([[0, 2, 1], ['JCC_1 %bb.1, 5, implicit $eflags']]);
  expect((await run(body(11))).changed).toBe(false);
});

test('a block that falls through in a way that cannot be rewritten keeps its follower', async () => {
  const { order } = await run(`
    bb.0:
      successors: %bb.1
      TCRETURNdi64cc &g, 0, 4, csr_64, implicit $eflags, implicit $rsp
    bb.1:
      JMP_1 %bb.3
    bb.2:
      RET 0
    bb.3:
      ${filler(1)}
      JMP_1 %bb.2`);
  expect(order).toEqual([0, 1, 3, 2]);
});

test('no block that has the frame goes above the prologue', async () => {
  const body = `
    bb.0:
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      frame-setup NOOP
      ${filler(13)}
      JMP_1 %bb.3
    bb.2:
      RET 0
    bb.3:
      JCC_1 %bb.5, 4, implicit $eflags
    bb.4:
      ${filler(13)}
      JMP_1 %bb.3
    bb.5:
      RET 0`;
  for (const seed of range(8)) {
    const { order } = await run(body, { options: { seed } });
    expect(order.slice(order.indexOf(1))).toEqual(expect.arrayContaining([3, 4, 5]));
  }
});

test('a function whose unwind directives depend on the layout is left alone', async () => {
  const { report } = await run(zigzag('CFI_INSTRUCTION def_cfa_offset 8'));
  expect(report.skipped).toMatch(/fitted to the layout/);
});

describe('branch islands', () => {
  /** bb.4 is too far for a short branch. */
  const runWith = (secondTarget, third) =>
    run(
      `bb.0:
         JCC_1 %bb.4, 4, implicit $eflags
       bb.1:
         JCC_1 ${secondTarget}, 2, implicit $eflags
       bb.2:
         ${third}
       bb.3:
         ${filler(13)}
         RET 0
       bb.4:
         RET 0`,
      { options: { effort: 0 } },
    );

  test('a long branch borrows a jump nearby', async () => {
    const { blocks, order, report } = await runWith('%bb.3', `${filler(1)}JMP_1 %bb.4`);
    expect(order).toEqual([0, 1, 2, 5, 3, 4]);
    expect(blocks).toMatchObject({
      0: ['JCC_1 %bb.5, 4, implicit $eflags'],
      2: linesOf(filler(1)),
      5: ['JMP_1 %bb.4'],
    });
    expect(report.statistics.NumBytesSaved).toBe(4);
  });

  test('a jump is added for two long branches, but not for one', async () => {
    expect((await runWith('%bb.3', 'RET 0')).changed).toBe(false);
    expect((await runWith('%bb.4', 'RET 0')).blocks).toMatchObject({
      0: ['JCC_1 %bb.5, 4, implicit $eflags'],
      1: ['JCC_1 %bb.5, 2, implicit $eflags'],
      5: ['JMP_1 %bb.4'],
    });
  });
});

test('other targets are left to llc', async () => {
  expect((await run('bb.0:\nA2_nop', { mtriple: 'hexagon' })).report.skipped).toMatch(/not for this target/);
});
