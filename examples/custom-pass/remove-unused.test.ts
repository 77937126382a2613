import { expect, test } from '@jest/globals';
import { runPasses } from 'mirpipe/testing';
import plugin from './remove-unused';

const snippet = `
  bb.0:
    liveins: $rdi
    %0:gr64 = COPY $rdi
    %1:gr64 = MOV64rm %0, 1, $noreg, 0, $noreg :: (load (s64))
    %2:gr64 = NEG64r %1, implicit-def dead $eflags
    %3:gr64 = MOV64rm %0, 1, $noreg, 8, $noreg :: (volatile load (s64))
    RET 0
`;

test('a chain of unused instructions goes, and a volatile load stays', async () => {
  const { blocks, statistics } = await runPasses(snippet, { passes: ['remove-unused'], plugins: [plugin] });
  expect(blocks['bb.0']).toEqual(['%0:gr64 = COPY $rdi', expect.stringContaining('volatile'), 'RET 0']);
  expect(statistics).toEqual({ NumRemoved: 2 });
});

test('it runs before machine-sink without being named, and takes options', async () => {
  const { statistics } = await runPasses(snippet, {
    passes: ['machine-sink'],
    plugins: [plugin],
    options: { 'remove-unused': { loads: false } },
  });
  expect(statistics).toEqual({ NumRemoved: 1 });
});
