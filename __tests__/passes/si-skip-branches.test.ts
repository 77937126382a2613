import { answering, mirFile, runPasses } from '../support/mir';

const GFX900 = { mtriple: 'amdgcn-amd-amdhsa', mcpu: 'gfx900' };
const MOVE = '$vgpr0 = V_MOV_B32_e32 0, implicit $exec';
const SCALAR_LOAD = '$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0';
const moves = (count) => Array(count).fill(MOVE);
const asm = (text) => `INLINEASM &"${text}", 1`;
const ALWAYS_REMOVE = { plugins: [answering('si-skip-branches', 'keep-branch', () => false)] };
const counting = (threshold?) => ({
  options: { 'si-skip-branches': { policy: 'threshold', ...(threshold && { threshold }) } },
});

/** bb.0 skips `lines`, which start in bb.1, and goes to bb.8. `active` is the chance, in eighths, that it does not. */
function skipping(lines, active = 4) {
  const indent = (line) => (line.startsWith('bb.') ? line : `  ${line}`);
  return mirFile(
    [
      'bb.0:',
      `successors: %bb.1(${active}), %bb.8(${8 - active})`,
      'S_CBRANCH_EXECZ %bb.8, implicit $exec',
      'bb.1:',
      ...lines,
      'bb.8:',
      'S_NOP 0',
      'bb.9:',
      'S_ENDPGM 0',
    ]
      .map(indent)
      .join('\n'),
    { header: 'tracksRegLiveness: false' },
  );
}

const run = (text, config = {}) => runPasses('si-skip-branches', text, { ...GFX900, ...config });
const keeps = async (lines, config?, active?) =>
  (await run(skipping(lines, active), config)).blocks[0].length === 1;

describe('the cost model', () => {
  // A taken branch costs 8 cycles on gfx900, and 32 on gfx1010.
  test.each([
    ['gfx900', 4, 9],
    ['gfx900', 7, 15],
    ['gfx900', 1, 8],
    ['gfx1010', 4, 6],
  ])('on %s, with lanes active %i times in 8, runs through at most %i moves', async (mcpu, active, most) => {
    expect(await keeps(moves(most), { mcpu }, active)).toBe(false);
    expect(await keeps(moves(most + 1), { mcpu }, active)).toBe(true);
  });

  test('removes the edge with the branch', async () => {
    expect((await run(skipping(moves(1)))).text).not.toContain('%bb.8');
  });

  test('keeps the edge of a branch to the next block', async () => {
    const { text, blocks } = await run(
      mirFile('bb.0:\n  successors: %bb.1\n  S_CBRANCH_EXECZ %bb.1, implicit $exec\nbb.1:\n  S_ENDPGM 0'),
    );
    expect(blocks[0]).toEqual([]);
    expect(text).toContain('successors: %bb.1');
  });

  test.each([
    ['a wait', ['S_WAITCNT 0']],
    ['inline assembly', [asm('v_nop')]],
    ['a store', ['GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr0, 0, 0, implicit $exec']],
    ['another branch', ['S_CBRANCH_SCC1 %bb.8, implicit $scc', 'bb.2:', MOVE]],
  ])('keeps a branch over %s, unless a plugin objects', async (_, lines) => {
    expect(await keeps(lines)).toBe(true);
    expect(await keeps(lines, ALWAYS_REMOVE)).toBe(false);
  });

  test.each([
    '$exec = S_AND_B64 $sgpr0_sgpr1, $exec, implicit-def $scc',
    '$exec = S_ANDN2_B64 $exec, $sgpr0_sgpr1, implicit-def $scc',
    '$sgpr0_sgpr1 = S_AND_SAVEEXEC_B64 $vcc, implicit-def $exec, implicit-def $scc, implicit $exec',
  ])('runs through %s, which only turns lanes off', async (line) => {
    expect(await keeps([line])).toBe(false);
  });

  test('does not count instructions that emit nothing', async () => {
    expect(await keeps([...moves(9), '$vgpr1 = IMPLICIT_DEF', 'DBG_VALUE $vgpr0, $noreg'])).toBe(false);
  });

  test('keeps every branch for a CPU with no machine model', async () => {
    expect(await keeps(moves(1), { mcpu: 'generic' })).toBe(true);
  });
});

describe('the threshold policy', () => {
  test('keeps a branch over 12 instructions, or as many as it is told', async () => {
    expect(await keeps(moves(11), counting())).toBe(false);
    expect(await keeps(moves(12), counting())).toBe(true);
    expect(await keeps(moves(2), counting(2))).toBe(true);
  });

  test('counts the statements of inline assembly, without comments and blank lines', async () => {
    const three = asm(String.raw`v_nop\0A\09v_nop ; two\0A\0A; none\0Av_nop`);
    expect(await keeps([three], counting(3))).toBe(true);
    expect(await keeps([three], counting(4))).toBe(false);
  });
});

describe('a branch that correctness needs', () => {
  test.each([
    ['a message', ['S_SENDMSG 1, implicit $exec, implicit $m0']],
    ['a barrier', ['S_BARRIER']],
    ['a trap', ['S_TRAP 2']],
    ['a write that turns lanes on', ['$exec = S_MOV_B64 -1']],
    ['a write that turns half the lanes on', ['$exec_lo = COPY $sgpr0']],
    ['lanes that are restored', ['$exec = S_OR_B64 $exec, $sgpr0_sgpr1, implicit-def $scc']],
    [
      'the start of whole-wave code',
      ['$sgpr0_sgpr1 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, implicit $exec'],
    ],
    ['an export', ['EXP_DONE 0, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 1, implicit $exec']],
    ['a scalar store', ['S_STORE_DWORD_IMM $sgpr2, $sgpr0_sgpr1, 0, 0']],
    ['a scalar load that may fault', [`${SCALAR_LOAD} :: (load (s32))`]],
    ['a change of mode', ['S_SETREG_IMM32_B32 0, 1, implicit-def $mode, implicit $mode']],
    ['a read of one lane', ['$sgpr0 = V_READFIRSTLANE_B32 $vgpr0, implicit $exec']],
    ['a barrier in a bundle', ['BUNDLE {', 'S_NOP 0', 'S_BARRIER', '}']],
    ['a call', ['$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu']],
    ['the end of the program', ['S_ENDPGM 0']],
    ['scalar inline assembly', [asm(String.raw`v_nop\0As_sendmsg 1`)]],
    ['a loop', [MOVE, 'S_CBRANCH_VCCZ %bb.1, implicit $vcc']],
    ['a jump past its target', ['S_BRANCH %bb.9']],
    ['a later branch past its target', [MOVE, 'bb.2:', 'S_CBRANCH_SCC1 %bb.9, implicit $scc', 'bb.3:', MOVE]],
  ])('stays over %s, whatever the policy or a plugin says', async (_, lines) => {
    expect(await keeps(lines, ALWAYS_REMOVE)).toBe(true);
    expect(await keeps(lines, counting(1000))).toBe(true);
  });

  test('stays if it goes backwards', async () => {
    const { blocks } = await run(
      mirFile(`bb.0:\n  ${MOVE}\nbb.1:\n  S_CBRANCH_EXECZ %bb.1, implicit $exec\nbb.2:\n  S_ENDPGM 0`),
      ALWAYS_REMOVE,
    );
    expect(blocks[1]).toHaveLength(1);
  });

  test('is not one over a scalar load that cannot fault', async () => {
    expect(await keeps([`${SCALAR_LOAD} :: (dereferenceable invariant load (s32))`])).toBe(false);
  });
});

test('a plugin sees what is skipped, and can keep the branch', async () => {
  const answer = jest.fn(() => true);
  const lines = [...moves(2), 'bb.2:', 'S_WAITCNT 0'];
  expect(await keeps(moves(1), { plugins: [answering('si-skip-branches', 'keep-branch', () => true)] })).toBe(
    true,
  );
  await keeps(lines, { plugins: [answering('si-skip-branches', 'keep-branch', answer)] }, 6);
  expect(answer.mock.calls[0][1]).toMatchObject({
    probability: 0.25,
    skipped: { instrs: 3, cycles: 3, unpredictable: 1 },
  });
});

test('other targets are left alone, with the reason', async () => {
  const { report } = await runPasses('si-skip-branches', mirFile('bb.0:\n  RET 0'));
  expect(JSON.stringify(report)).toContain('not for this target');
});
