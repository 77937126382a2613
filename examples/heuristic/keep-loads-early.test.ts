import { expect, test } from '@jest/globals';
import { runPasses } from 'mirpipe/testing';
import plugin from './keep-loads-early';

/** The load is needed only in bb.1. The weights say how often that runs. */
const snippet = (taken: number, skipped: number) => `
  bb.0:
    successors: %bb.1(${taken}), %bb.2(${skipped})
    liveins: $rdi, $rsi
    %0:gr64 = COPY $rdi
    %1:gr64 = COPY $rsi
    %2:gr64 = MOV64rm %0, 1, $noreg, 0, $noreg :: (load (s64))
    TEST64rr %1, %1, implicit-def $eflags
    JCC_1 %bb.2, 4, implicit $eflags

  bb.1:
    $rax = COPY %2
    RET 0, $rax

  bb.2:
    $rax = COPY %1
    RET 0, $rax
`;

test('a load stays above a block that often runs', async () => {
  const result = await runPasses(snippet(50, 50), { passes: ['machine-sink'], plugins: [plugin] });
  expect(result.blockOf('MOV64rm')).toBe('bb.0');
  expect(result.decisions).toContainEqual(
    expect.objectContaining({ decision: 'sink', proposed: true, overruledBy: 'keep-loads-early' }),
  );
});

test('a load sinks to a block that seldom runs', async () => {
  const result = await runPasses(snippet(1, 99), { passes: ['machine-sink'], plugins: [plugin] });
  expect(result.blockOf('MOV64rm')).toBe('bb.1');
});
