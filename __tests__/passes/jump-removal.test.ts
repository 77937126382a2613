import { FRAMED, runOnBody } from '../support/bodies';
import { answering } from '../support/mir';
import { range } from '../support/random';

const PASS = 'jump-removal';
const WORK = '$rax = MOV64ri 1';
const TEST = 'TEST64rr $rsp, $rsp, implicit-def $eflags';
const ALWAYS = { plugins: [answering(PASS, 'replace', () => true)] };
const withOptions = (options) => ({ options: { [PASS]: options } });

async function run(body, config = {}) {
  const result = await runOnBody(PASS, body, { header: FRAMED, check: true, ...config });
  if (result.changed) expect(result.report.check).toEqual({ verdict: 'same' });
  return result;
}

/** bb.1 jumps over bb.2 to bb.3. */
const diamond = (rest) => `
  bb.0:
    ${TEST}
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    ${WORK}
    JMP_1 %bb.3
  bb.2:
    ${WORK}
  bb.3:
    ${rest}`;
const RETURNING = diamond(`${WORK}\nRET 0, $rax`);

const forking = (percent) =>
  diamond(`
    successors: %bb.5(${percent}), %bb.4(${100 - percent})
    ${TEST}
    JCC_1 %bb.5, 4, implicit $eflags
  bb.4:
    $rcx = MOV64ri 4
    RET 0
  bb.5:
    $rcx = MOV64ri 5
    RET 0`);

test('a jump to a return becomes a copy of it', async () => {
  const { blocks, report } = await run(RETURNING);
  expect(blocks).toMatchObject({ 1: [WORK, WORK, 'RET 0, $rax'], 2: [WORK], 3: [WORK, 'RET 0, $rax'] });
  expect(report.statistics).toEqual({ NumJumpsReplaced: 1, NumInstrsAdded: 1 });
});

test.each([
  [90, ['JCC_1 %bb.5, 4, implicit $eflags', 'JMP_1 %bb.4']],
  [10, ['JCC_1 %bb.4, 5, implicit $eflags', 'JMP_1 %bb.5']],
])('a copied branch that is taken in %i%% of runs leaves the jump to its rarer arm', async (percent, end) => {
  expect((await run(forking(percent), withOptions({ size: 2 }))).blocks[1]).toEqual([WORK, TEST, ...end]);
});

test('a copy goes on along the likelier arm, in new blocks, until no jump is left', async () => {
  const { blocks, order } = await run(forking(60));
  expect(order.slice(1, 3)).toEqual([1, 6]);
  expect(blocks).toMatchObject({
    1: [WORK, TEST, 'JCC_1 %bb.4, 5, implicit $eflags'],
    6: ['$rcx = MOV64ri 5', 'RET 0'],
  });
});

test('a loop that is tested at its top is tested at its bottom too', async () => {
  const { blocks } = await run(`
    bb.0:
      NOOP
    bb.1:
      successors: %bb.3(3), %bb.2(97)
      ${TEST}
      JCC_1 %bb.3, 4, implicit $eflags
    bb.2:
      ${WORK}
      JMP_1 %bb.1
    bb.3:
      RET 0`);
  expect(blocks[2]).toEqual([WORK, TEST, 'JCC_1 %bb.2, 5, implicit $eflags']);
});

test.each([
  ['bb.1', ['JCC_1 %bb.3, 5, implicit $eflags']],
  ['bb.1 (align 16)', ['JCC_1 %bb.1, 4, implicit $eflags', 'JMP_1 %bb.3']],
])('falling into %s is worth it only if there is no padding', async (label, end) => {
  const body = `
    bb.0:
      JMP_1 %bb.2
    ${label}:
      ${WORK}
    bb.2:
      successors: %bb.1(100), %bb.3(0)
      ${TEST}
      JCC_1 %bb.1, 4, implicit $eflags
    bb.3:
      RET 0`;
  expect((await run(body, withOptions({ size: 2 }))).blocks[0]).toEqual([TEST, ...end]);
});

test('a block that only the jump led to moves, even where size matters', async () => {
  const ir = 'define void @f() optsize { ret void }';
  const body = `
    bb.0:
      ${TEST}
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      JMP_1 %bb.3
    bb.2:
      RET 0
    bb.3:
      ${WORK}
      RET 0`;
  const { blocks, order } = await run(body, { ir });
  expect([order, blocks[1]]).toEqual([
    [0, 1, 2],
    [WORK, 'RET 0'],
  ]);
  expect((await run(RETURNING, { ir })).changed).toBe(false);
});

test('a cold function does not grow, and a hot one grows for a rarer jump', async () => {
  const marked = (attribute) => ({ ir: `define void @f() ${attribute} { ret void }` });
  expect((await run(RETURNING, marked('cold'))).changed).toBe(false);
  expect((await run(RETURNING, { ...marked('hot'), ...withOptions({ sizePerJump: 1 }) })).changed).toBe(true);
});

test.each([
  ['the block is too large', RETURNING, withOptions({ size: 1 })],
  ['the jump is too rare', RETURNING, withOptions({ sizePerJump: 1 })],
  ['the block has a label', diamond('NOOP post-instr-symbol <mcsymbol here>\nRET 0'), {}],
  ['a plugin says so', diamond('RET 0'), { plugins: [answering(PASS, 'replace', () => false)] }],
  ['it is an endless loop', `bb.0:\nNOOP\nbb.1:\n${WORK}\nJMP_1 %bb.1`, ALWAYS],
])('a jump stays if %s', async (_, body, config) => {
  expect((await run(body, config)).changed).toBe(false);
});

test('the prologue is not copied where llc would describe only one', async () => {
  const body = `
    bb.0:
      liveins: $x10
      BEQ $x10, $x0, %bb.2
    bb.1:
      PseudoBR %bb.3
    bb.2:
      $x10 = ADDI $x0, 1
    bb.3:
      $x2 = frame-setup ADDI $x2, -16
      frame-setup CFI_INSTRUCTION def_cfa_offset 16
      $x2 = frame-destroy ADDI $x2, 16
      PseudoRET`;
  const { functions } = await runOnBody(PASS, body, { header: FRAMED, mtriple: 'riscv64-linux-gnu' });
  const [{ changed, skipped }] = functions[0].passes;
  expect([changed, skipped]).toEqual([false, undefined]);
});

test('a huge switch is not copied to the end of every case', async () => {
  const cases = range(600).map((at) => `bb.${at + 2}`);
  const body = `
    bb.0:
      NOOP
    bb.1:
      successors: ${cases.map((label) => `%${label}`)}
      JMP64r undef $rdi
    ${cases.map((label) => `${label}:\n${WORK}\nJMP_1 %bb.1`).join('\n')}`;
  const { report } = await runOnBody(PASS, body, ALWAYS);
  expect(report.statistics.NumJumpsReplaced).toBe(Math.floor(65_536 / 600));
});
