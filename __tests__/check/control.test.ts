import { compareBodies, edited, testEdits } from '../support/check';

const FLAGS = 'implicit-def dead $eflags';
const store = (value) => `MOV64mr %0, 1, $noreg, 0, $noreg, ${value} :: (store (s64))`;
const verdictOf = async (before, after, settings = {}) =>
  (await compareBodies(before, after, settings)).verdict;
const START = `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi`;
const FORK = `${START}
      TEST64rr %0, %1, implicit-def $eflags
      JCC_1 %bb.2, 4, implicit $eflags`;

describe('reshaped control flow', () => {
  const merged = `${FORK}
    bb.1:
      JMP_1 %bb.3
    bb.2:
    bb.3:
      %2:gr64 = PHI %0, %bb.1, %1, %bb.2
      %3:gr64 = NEG64r %2, ${FLAGS}
      ${store('%3')}
      RET 0`;
  const duplicated = `${FORK}
    bb.1:
      %2:gr64 = NEG64r %0, ${FLAGS}
      ${store('%2')}
      RET 0
    bb.2:
      %3:gr64 = NEG64r %1, ${FLAGS}
      ${store('%3')}
      RET 0`;

  test('a tail can be duplicated, and equal tails merged behind a PHI', async () => {
    expect([await verdictOf(merged, duplicated), await verdictOf(duplicated, merged)]).toEqual([
      'same',
      'same',
    ]);
  });

  test("a copy that takes the other path's input differs", async () => {
    expect(await verdictOf(merged, edited(duplicated, ['NEG64r %1', 'NEG64r %0']))).toBe('differs');
  });

  test('a branch can go only if it decides nothing', async () => {
    const straight = `${START}\n      %3:gr64 = NEG64r %0, ${FLAGS}\n      ${store('%3')}\n      RET 0`;
    expect(await verdictOf(edited(merged, ['%1, %bb.2', '%0, %bb.2']), straight)).toBe('same');
    expect(await verdictOf(merged, straight)).toBe('differs');
  });

  test('an endless loop can start at another point of its round', async () => {
    const loop = (head, ...round) =>
      [START, ...head.map(store), '\n    bb.1:', ...round.map(store), 'JMP_1 %bb.1'].join('\n      ');
    expect(await verdictOf(loop([], '%0', '%1'), loop(['%0'], '%1', '%0'))).toBe('same');
    expect(await verdictOf(loop([], '%0', '%1'), loop(['%0'], '%1', '%1'))).toBe('differs');
    expect(await verdictOf(loop([], '%0', '%1'), loop(['%0', '%1']))).toBe('differs');
  });
});

describe('indirect branches', () => {
  const body = `${START}
      JMP64m $noreg, 8, %1, %jump-table.0, $noreg :: (load (s64) from jump-table)
    bb.1:
      ${store('%1')}
    bb.2:
      RET 0`.replace('liveins', 'successors: %bb.1, %bb.2\n      liveins');
  const table = (...blocks) =>
    `jumpTable:\n  kind: block-address\n  entries:\n    - { id: 0, blocks: [${blocks.map((block) => `'%bb.${block}'`)}] }`;
  const header = table(1, 2, 1);

  test('an edge of a jump table can be split', async () => {
    const split = edited(body, ['%bb.1, %bb.2', '%bb.1, %bb.3'], ['RET 0', 'RET 0\nbb.3:\n  JMP_1 %bb.2']);
    expect(await verdictOf(body, split, { header, afterHeader: table(1, 3, 1) })).toBe('same');
  });

  test('an entry cannot lead elsewhere', async () => {
    expect(await verdictOf(body, body, { header, afterHeader: table(1, 2, 2) })).toBe('differs');
  });

  test('with no table, the targets are not known', async () => {
    const computed = edited(body, [
      'JMP64m $noreg, 8, %1, %jump-table.0, $noreg :: (load (s64) from jump-table)',
      'JMP64r %1',
    ]);
    expect(await verdictOf(computed, computed)).toBe('unchecked');
  });
});

describe('a call that may unwind', () => {
  testEdits(
    `
    bb.0:
      successors: %bb.1, %bb.2
      liveins: $rdi
      $rbx = COPY $rdi
      CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit-def $rsp, implicit-def $ssp
      $r12 = COPY $rbx
      JMP_1 %bb.1
    bb.1:
      liveins: $rbx, $r12
      $rax = COPY $rbx
      RET 0, $rax
    bb.2 (landing-pad):
      liveins: $rax, $rbx, $r12
      MOV64mr $rax, 1, $noreg, 0, $noreg, $rbx :: (store (s64))
      RET 0`,
    {},
    [
      ['what follows the call reaches the normal path', 'same', ['$rax = COPY $rbx', '$rax = COPY $r12']],
      ['it does not reach the landing pad', 'differs', ['$noreg, $rbx', '$noreg, $r12']],
    ],
  );
});

describe('save and restore points', () => {
  const body = `
    bb.0:
      liveins: $rdi
      TEST64rr $rdi, $rdi, implicit-def $eflags
      JCC_1 %bb.3, 4, implicit $eflags
    bb.1:
      $rbx = MOV64ri 1
    bb.2:
      liveins: $rbx
      MOV64mr %stack.0, 1, $noreg, 0, $noreg, $rbx :: (store (s64) into %stack.0)
    bb.3:
      RET 0`;
  const header = 'stack:\n  - { id: 0, size: 8 }\n';

  test.each([
    [1, 2, 'same'],
    [0, 3, 'same'],
    [2, 2, 'differs'],
    [1, 1, 'differs'],
    [1, 3, 'differs'],
    [0, 2, 'differs'],
  ])('from bb.%d to bb.%d: %s', async (save, restore, verdict) => {
    const points = `  savePoint:\n    - point: '%bb.${save}'\n  restorePoint:\n    - point: '%bb.${restore}'`;
    expect(await verdictOf(body, body, { header, afterHeader: `${header}frameInfo:\n${points}` })).toBe(
      verdict,
    );
  });

  test('laying out the frame is beyond the model', async () => {
    const afterHeader = `${header}frameInfo:\n  isCalleeSavedInfoValid: true`;
    expect(await verdictOf(body, body, { header, afterHeader })).toBe('unchecked');
  });
});

describe('a branch that keeps a wider register alive', () => {
  const branch = 'CBZW $w0, %bb.2, implicit killed $x0';
  testEdits(
    `bb.0:\n  liveins: $x0, $w1\n  ${branch}\nbb.1:\n  BRK 1\nbb.2:\n  RET_ReallyLR`,
    { mtriple: 'aarch64' },
    [
      ['is rebuilt without saying so', 'same', [branch, 'CBZW $w0, %bb.2']],
      ['tests another register', 'differs', [branch, 'CBZW $w1, %bb.2']],
    ],
  );
});

test('a jump table may come to equal another', async () => {
  const tables = (second) =>
    `jumpTable: { kind: inline, entries: [{ id: 0, blocks: ['%bb.3', '%bb.4'] }, { id: 1, blocks: ['%bb.3', '${second}'] }] }`;
  const body = (second) => `
    bb.0:
      liveins: $r0, $r1, $cpsr
      t2Bcc %bb.2, 0, $cpsr
    bb.1:
      successors: %bb.3, %bb.4
      liveins: $r0, $r1
      t2BR_JT $r0, $r1, %jump-table.0
    bb.2:
      successors: %bb.3, ${second}
      liveins: $r0, $r1
      t2BR_JT $r0, $r1, %jump-table.1
    bb.3:
      liveins: $r0
      tBX_RET 14, $noreg, implicit $r0
    bb.4:
      tBX_RET 14, $noreg
    bb.5:
      tBX_RET 14, $noreg`;
  const settings = { mtriple: 'thumbv7m', header: tables('%bb.5'), afterHeader: tables('%bb.4') };
  expect(await compareBodies(body('%bb.5'), body('%bb.4'), settings)).toMatchObject({ verdict: 'same' });
});
