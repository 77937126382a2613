import { FRAMED, runOnBlocks } from '../support/allocated';
import { answering } from '../support/mir';
import { range } from '../support/random';

const PASS = 'compact-layout';
const LIVE = 'liveins: $rdi, $eflags';
/** Eleven bytes each. */
const filler = (count) =>
  range(count)
    .map((at) => `MOV64mi32 $rdi, 1, $noreg, ${999 + at}, $noreg, 0`)
    .join('; ');
const branch = (target, code = 4) => `JCC_1 %bb.${target}, ${code}, implicit $eflags`;

async function run(blocks, { options = {}, ...config } = {}) {
  const withLiveIns = blocks.map((block) => block.replace(/^(\(.*?\) )?/, `$1${LIVE}; `));
  const result = await runOnBlocks(PASS, withLiveIns, {
    mtriple: 'x86_64',
    header: FRAMED,
    check: true,
    options: { [PASS]: options },
    ...config,
  });
  const order = Array.from(result.text.matchAll(/^ *bb\.(\d+)/gm), ([, number]) => Number(number));
  return { ...result, order };
}

const ZIGZAG = [`${filler(1)}; JMP_1 %bb.2`, 'RET 0', `${filler(1)}; JMP_1 %bb.1`];

test('blocks are put where they need no jumps', async () => {
  const { order, text, report } = await run(ZIGZAG);
  expect([order, report.statistics.NumBytesSaved]).toEqual([[0, 2, 1], 4]);
  expect(text).not.toContain('JMP_1');
});

test('the order stays if a plugin says so, or with no effort', async () => {
  expect((await run(ZIGZAG, { plugins: [answering(PASS, 'reorder', () => false)] })).isChanged).toBe(false);
  expect((await run(ZIGZAG, { options: { effort: 0 } })).isChanged).toBe(false);
});

test('a small arm goes first, so that the branch over it is short', async () => {
  const blocks = (count) => [branch(2), `${filler(count)}; RET 0`, 'RET 0'];
  const { order, code } = await run(blocks(12));
  expect([order, code[0]]).toEqual([[0, 2, 1], branch(1, 5)]);
  expect((await run(blocks(11))).isChanged).toBe(false);
});

test('a block that falls through in a way that cannot be rewritten keeps its follower', async () => {
  const tailCall = 'successors: %bb.1; TCRETURNdi64cc &g, 0, 4, csr_64, implicit $eflags, implicit $rsp';
  const { order } = await run([tailCall, 'JMP_1 %bb.3', 'RET 0', `${filler(1)}; JMP_1 %bb.2`]);
  expect(order).toEqual([0, 1, 3, 2]);
});

test('no block that has the frame goes above the prologue', async () => {
  const blocks = (flag) => [
    branch(2),
    `${flag}NOOP; ${filler(13)}; JMP_1 %bb.3`,
    'RET 0',
    `${branch(5)}`,
    `${filler(13)}; JMP_1 %bb.3`,
    'RET 0',
  ];
  for (const seed of range(8)) {
    const { order } = await run(blocks('frame-setup '), { options: { seed } });
    expect(order.slice(order.indexOf(1))).toEqual(expect.arrayContaining([3, 4, 5]));
  }
});

test('a function whose unwind directives depend on the layout is left alone', async () => {
  const { report } = await run(ZIGZAG.with(1, 'CFI_INSTRUCTION def_cfa_offset 8; RET 0'));
  expect(report.skipped).toMatch(/fitted to the layout/);
});

describe('relays', () => {
  const options = { effort: 0 };

  test('a long branch borrows a jump nearby', async () => {
    const { code, order, report } = await run(
      [branch(4), branch(3, 2), `${filler(1)}; JMP_1 %bb.4`, `${filler(13)}; RET 0`, 'RET 0'],
      { options },
    );
    expect([order, code[0], code[2], code[5]]).toEqual([
      [0, 1, 2, 5, 3, 4],
      branch(5),
      filler(1),
      'JMP_1 %bb.4',
    ]);
    expect(report.statistics.NumBytesSaved).toBe(4);
  });

  test('a jump is added for two long branches, but not for one', async () => {
    const blocks = (second) => [branch(4), branch(second, 2), 'RET 0', `${filler(13)}; RET 0`, 'RET 0'];
    expect((await run(blocks(3), { options })).isChanged).toBe(false);
    const { code } = await run(blocks(4), { options });
    expect([code[0], code[1], code[5]]).toEqual([branch(5), branch(5, 2), 'JMP_1 %bb.4']);
  });
});

test('other targets are left to llc', async () => {
  const { report } = await runOnBlocks(PASS, ['A2_nop'], { mtriple: 'hexagon', header: FRAMED });
  expect(report.skipped).toMatch(/not for this target/);
});
