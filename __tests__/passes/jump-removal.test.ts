import { runOnBlocks } from '../support/allocated';
import { outlineOf, RISCV, X86 } from '../support/framed';
import { answering } from '../support/mir';
import { range } from '../support/random';

const PASS = 'jump-removal';
const WORK = '$rdi = INC64r $rdi, implicit-def dead $eflags';
const live = (blocks) => blocks.map((block) => block.replace(/^(\(.*?\))?/, '$1liveins: $rdi; '));
const fork = (target) => X86.fork('$rdi', target);
const odds = (first, second, percent) =>
  `successors: %bb.${first}(${percent}), %bb.${second}(${100 - percent}); `;

async function run(blocks, config = {}) {
  const header = 'frameInfo: { isCalleeSavedInfoValid: true }';
  const result = await runOnBlocks(PASS, live(blocks), { header, check: true, ...config });
  if (result.isChanged) expect(result.report.check).toEqual({ verdict: 'same' });
  return { ...result, outline: outlineOf(result.text) };
}

/** bb.1 jumps over bb.2 to bb.3. */
const diamond = (...rest) => [fork(2), `${WORK}; JMP_1 %bb.3`, WORK, ...rest];

test('a jump to a return becomes a copy of it', async () => {
  const { outline, report } = await run(diamond(`${WORK}; RET 0, $rdi`));
  expect(outline.slice(1)).toEqual(['INC64r INC64r RET', 'INC64r', 'INC64r RET']);
  expect(report.statistics).toEqual({ NumJumpsReplaced: 1, NumInstrsAdded: 1 });
});

test.each([
  [90, 'JCC_1 %bb.5, 4, implicit $eflags; JMP_1 %bb.4'],
  [10, 'JCC_1 %bb.4, 5, implicit $eflags; JMP_1 %bb.5'],
])('a copied branch that is taken in %i%% of runs leaves the jump to its rarer arm', async (percent, end) => {
  const options = { [PASS]: { size: 2 } };
  const { code } = await run(diamond(odds(5, 4, percent) + fork(5), `${WORK}; RET 0`, `${WORK}; RET 0`), {
    options,
  });
  expect(code[1]).toBe(`${WORK}; TEST64rr $rdi, $rdi, implicit-def $eflags; ${end}`);
});

test('a copy goes on along the likelier arm, in new blocks, until no jump is left', async () => {
  const { outline } = await run(diamond(odds(5, 4, 60) + fork(5), 'RET 0', `${WORK}; RET 0`));
  expect(outline.slice(1, 3)).toEqual(['INC64r TEST64rr JCC_1', 'INC64r RET']);
});

test('a loop that is tested at its top is tested at its bottom too', async () => {
  const { code } = await run(['NOOP', odds(3, 2, 3) + fork(3), `${WORK}; JMP_1 %bb.1`, 'RET 0']);
  expect(code[2]).toBe(
    `${WORK}; TEST64rr $rdi, $rdi, implicit-def $eflags; JCC_1 %bb.2, 5, implicit $eflags`,
  );
});

test('falling into padding saves nothing', async () => {
  const blocks = (attributes) => ['JMP_1 %bb.2', `${attributes}${WORK}`, odds(1, 3, 100) + fork(1), 'RET 0'];
  const options = { [PASS]: { size: 2 } };
  expect((await run(blocks(''), { options })).outline[0]).toBe('TEST64rr JCC_1');
  expect((await run(blocks('(align 16) '), { options })).code[0]).toContain('JCC_1 %bb.1, 4');
});

test('a block that only the jump led to moves, even where size matters', async () => {
  const ir = 'define void @f() optsize { ret void }';
  const { outline } = await run([fork(2), 'JMP_1 %bb.3', 'RET 0', `${WORK}; RET 0`], { ir });
  expect(outline).toEqual(['TEST64rr JCC_1', 'INC64r RET', 'RET']);
  expect((await run(diamond(`${WORK}; RET 0`), { ir })).isChanged).toBe(false);
});

test.each([
  ['the block is too large', diamond(`${WORK}; RET 0`), { options: { [PASS]: { size: 1 } } }],
  ['the jump is too rare', diamond(`${WORK}; RET 0`), { options: { [PASS]: { sizePerJump: 1 } } }],
  ['the block has a label', diamond('NOOP post-instr-symbol <mcsymbol here>; RET 0'), {}],
  ['a plugin says so', diamond('RET 0'), { plugins: [answering(PASS, 'replace', () => false)] }],
  [
    'it is an endless loop',
    ['NOOP', `${WORK}; JMP_1 %bb.1`],
    { plugins: [answering(PASS, 'replace', () => true)] },
  ],
])('a jump stays if %s', async (_, blocks, config) => {
  expect((await run(blocks, config)).isChanged).toBe(false);
});

test('the prologue is not copied where llc would describe only one', async () => {
  const { header, mtriple, prologue, epilogue } = RISCV;
  const saved = 'liveins: $x10, $x1, $x8; ';
  const blocks = [
    'BEQ $x10, $x0, %bb.2',
    'PseudoBR %bb.3',
    '$x10 = ADDI $x10, 1',
    `${prologue}; ${epilogue}; PseudoRET`,
  ];
  const result = await runOnBlocks(
    PASS,
    blocks.map((block) => saved + block),
    { header, mtriple },
  );
  expect(result.isChanged).toBe(false);
});

test('a huge switch is not copied to the end of every case', async () => {
  const cases = range(600).map((at) => `%bb.${at + 2}`);
  const blocks = ['NOOP', `successors: ${cases}; JMP64r $rdi`, ...cases.map(() => `${WORK}; JMP_1 %bb.1`)];
  const { report } = await runOnBlocks(PASS, live(blocks), {
    plugins: [answering(PASS, 'replace', () => true)],
  });
  expect(report.statistics.NumJumpsReplaced).toBe(Math.floor(65_536 / 600));
});
