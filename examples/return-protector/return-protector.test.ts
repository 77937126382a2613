import { expect, test } from '@jest/globals';
import { runPasses } from 'mirpipe/testing';
import plugin from './return-protector';

const protect = (snippet: string, header = '') =>
  runPasses(snippet, { header, passes: ['prologepilog'], plugins: [plugin], mtriple: 'thumbv6m-none-eabi' });

test('it checks the saved return address with a register that holds no argument or result', async () => {
  const { blocks, blockOf } = await protect(`
    bb.0:
      liveins: $r0, $r1
      tBX_RET 14, $noreg, implicit $r0
  `);
  expect(blocks['bb.0'].join('\n')).toMatch(/\$r2 = tADDhirr \$r2, \$lr.*tCMPhir \$r2, \$lr.*tBcc %bb\.1/s);
  expect([blockOf('tTRAP'), blockOf('tPOP_RET')]).toEqual(['bb.1', 'bb.2']);
});

test('it falls back to the entry and the returns when the flags are live at the restore point', async () => {
  const { statistics, blockOf } = await protect(
    `
    bb.0:
      successors: %bb.1
    bb.1:
      successors: %bb.2, %bb.3
      $cpsr = IMPLICIT_DEF
      tBcc %bb.3, 0, $cpsr
    bb.2:
      successors: %bb.3
    bb.3:
      tBX_RET 14, $noreg
    `,
    "frameInfo: { savePoint: [{ point: '%bb.1' }], restorePoint: [{ point: '%bb.1' }] }",
  );
  expect(statistics).toMatchObject({ NumProtected: 1, NumUnwrapped: 1 });
  expect([blockOf('tPUSH'), blockOf('tCMPhir')]).toEqual(['bb.0', 'bb.3']);
});

test('with no free register it is an error', async () => {
  const snippet = `
    bb.0:
      liveins: $r0, $r1, $r2, $r3, $r4, $r5, $r6, $r7
      tBX_RET 14, $noreg
  `;
  await expect(protect(snippet)).rejects.toThrow("no register is free to protect the return address of 'f'");
});
