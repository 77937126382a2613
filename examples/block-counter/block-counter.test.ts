import { expect, test } from '@jest/globals';
import { runPasses } from 'mirpipe/testing';
import plugin from './block-counter';

test('each block gets a counter of its own, below the copies of the arguments', async () => {
  const { text, blocks } = await runPasses(
    `
    bb.0:
      liveins: $rdi
      %0:gr64 = COPY $rdi
    bb.1:
      $rax = COPY %0
      RET 0, $rax
    `,
    { plugins: [plugin] },
  );
  expect(text.match(/^ *@f\.\d\.count = internal global/gm)).toHaveLength(2);
  expect(blocks['bb.0'].slice(0, 2)).toEqual([
    '%0:gr64 = COPY $rdi',
    '%1:gr64 = MOV64rm $rip, 1, $noreg, @f.0.count, $noreg',
  ]);
  expect(blocks['bb.1'][2]).toBe('MOV64mr $rip, 1, $noreg, @f.1.count, $noreg, %4');
});
