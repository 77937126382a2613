import { expect, test } from '@jest/globals';
import { runPasses } from 'mirpipe/testing';
import plugin from './multiply-to-shift';

const multiply = (factor: number, flags = 'dead') =>
  runPasses(
    `
    bb.0:
      liveins: $rdi
      %0:gr64 = COPY $rdi
      %1:gr64 = IMUL64rri32 %0, ${factor}, implicit-def ${flags} $eflags
      ${flags === 'dead' ? '' : '%2:gr8 = SETCCr 0, implicit $eflags'}
      $rax = COPY %1
      RET 0, $rax
    `,
    { plugins: [plugin] },
  );

test('times 33 is a shift by 5 and an addition', async () => {
  const { blocks } = await multiply(33);
  expect(blocks['bb.0'].slice(1, 3)).toEqual([
    '%2:gr64 = SHL64ri %0, 5, implicit-def dead $eflags',
    '%1:gr64 = ADD64rr %2, %0, implicit-def dead $eflags',
  ]);
});

test('another factor is left alone', async () => {
  expect((await multiply(35)).changed).toBe(false);
});

test('so is a product whose overflow flag is read', async () => {
  expect((await multiply(33, '')).changed).toBe(false);
});
