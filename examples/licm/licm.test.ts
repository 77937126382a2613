import { expect, test } from '@jest/globals';
import { runPasses } from 'mirpipe/testing';
import plugin from './licm';

test('a chain of invariant instructions leaves the loop, and the rest stay', async () => {
  const { blockOf } = await runPasses(
    `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi
    bb.1:
      %2:gr64 = PHI %0, %bb.0, %6, %bb.1
      %3:gr64 = IMUL64rr %1, %1, implicit-def dead $eflags
      %4:gr64 = NOT64r %3
      %5:gr64 = ADD64rm %4, %1, 1, $noreg, 0, $noreg, implicit-def dead $eflags :: (load (s64))
      %6:gr64 = SUB64rr %2, %5, implicit-def $eflags
      JCC_1 %bb.1, 15, implicit $eflags
    bb.2:
      $rax = COPY %6
      RET 0, $rax
    `,
    { plugins: [plugin] },
  );
  expect(['IMUL', 'NOT', 'ADD', 'SUB'].map(blockOf)).toEqual(['bb.0', 'bb.0', 'bb.1', 'bb.1']);
});
