import { runPasses } from 'mirpipe/testing';
import { answering } from '../support/mir';
import { seeded } from '../support/random';
import { randomMir } from '../support/random-tails';

const eager = answering('gvn-sink', 'sink', () => true);
const sink = (body, plugins = [eager], config = {}) =>
  runPasses(body, { passes: ['gvn-sink'], plugins, ...config });

const diamond = (left, right, join = []) => `
bb.0:
  liveins: $edi, $esi, $rdx
  %0:gr32 = COPY $edi
  %1:gr32 = COPY $esi
  %2:gr64 = COPY $rdx
  TEST32rr %0, %0, implicit-def $eflags
  JCC_1 %bb.2, 4, implicit $eflags
bb.1:
  ${left.join('\n  ')}
  JMP_1 %bb.3
bb.2:
  ${right.join('\n  ')}
bb.3:
  ${[...join, 'RET 0'].join('\n  ')}
`;
const store = (value, access = '(store (s32))') => `MOV32mr %2, 1, $noreg, 0, $noreg, ${value} :: ${access}`;
const add = (result, value, amount = 1, flags = '') =>
  `${result}:gr32 = ${flags}ADD32ri ${value}, ${amount}, implicit-def dead $eflags`;

test('it merges through a PHI, keeping the promises that both made', async () => {
  const body = diamond(
    [add('%3', '%0', 1, 'nuw nsw '), store('%3', '(store (s32), align 8)')],
    [add('%4', '%1', 1, 'nsw '), store('%4', '(store (s32), align 2)')],
  );
  const { blocks, statistics, unchecked } = await sink(body, []);
  expect(blocks['bb.3']).toEqual([
    expect.stringMatching(/^%\d:gr32 = PHI %\d, %bb\.\d, %\d, %bb\.\d$/),
    expect.stringMatching(/ = nsw ADD32ri/),
    expect.stringMatching(/^MOV32mr .*\(store \(s32\), align 2\)$/),
    'RET 0',
  ]);
  expect([statistics.NumRemoved, unchecked]).toEqual([2, []]);
});

test('immediates that differ stay where they are', async () => {
  const { blockOf } = await sink(
    diamond([add('%3', '%0', 1), store('%3')], [add('%4', '%0', 2), store('%4')]),
  );
  expect([blockOf('%0, 1,'), blockOf('%0, 2,'), blockOf('MOV32mr')]).toEqual(['bb.1', 'bb.2', 'bb.3']);
});

test('flags never cross the cut', async () => {
  const select = (result, limit) => [
    `CMP32ri %0, ${limit}, implicit-def $eflags`,
    `${result}:gr32 = CMOV32rr %0, %1, 4, implicit $eflags`,
    store(result),
  ];
  const apart = await sink(diamond(select('%3', 1), select('%4', 2)));
  expect(apart.blocks['bb.3'].join()).not.toContain('CMOV');
  expect((await sink(diamond(select('%3', 1), select('%4', 1)))).blockOf('CMP32ri')).toBe('bb.3');
});

const call = (argument, flags = '') => [
  'ADJCALLSTACKDOWN64 0, 0, 0, implicit-def dead $rsp, implicit-def dead $eflags, implicit-def dead $ssp, implicit $rsp, implicit $ssp',
  argument,
  `${flags}CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp, implicit $edi, implicit-def $rsp, implicit-def $ssp`,
  'ADJCALLSTACKUP64 0, 0, implicit-def dead $rsp, implicit-def dead $eflags, implicit-def dead $ssp, implicit $rsp, implicit $ssp',
];

test('a call sequence moves whole or not at all', async () => {
  expect((await sink(diamond(call('$edi = COPY %0'), call('$edi = COPY %1')))).blockOf('STACKDOWN')).toBe(
    'bb.3',
  );
  expect((await sink(diamond(call('$edi = MOV32ri 1'), call('$edi = MOV32ri 2')))).changed).toBe(false);
});

test.each([
  ['a nomerge call', call('$edi = COPY %0', 'nomerge '), call('$edi = COPY %0', 'nomerge ')],
  ['volatile with plain', [store('%0', '(volatile store (s32))')], [store('%0')]],
  ['atomics', [store('%0', '(store release (s32))')], [store('%0', '(store release (s32))')]],
  ['registers of two banks', ['%3:fr32 = COPY %0', '%4:gr32 = COPY %3'], ['%5:gr32 = COPY %0']],
])('no answer makes it merge %s', async (_, left, right) => {
  expect((await sink(diamond(left, right))).changed).toBe(false);
});

test('a PHI may list a predecessor twice', async () => {
  const { blocks } = await sink(`
    bb.0:
      liveins: $edi
      %0:gr32 = COPY $edi
      TEST32rr %0, %0, implicit-def $eflags
      JCC_1 %bb.4, 4, implicit $eflags
    bb.1:
      TEST32rr %0, %0, implicit-def $eflags
      JCC_1 %bb.3, 8, implicit $eflags
    bb.2:
      ${add('%1', '%0')}
      JMP_1 %bb.4
    bb.3:
      ${add('%2', '%0')}
    bb.4:
      %3:gr32 = PHI %0, %bb.0, %0, %bb.0, %1, %bb.2, %2, %bb.3, %2, %bb.3
      $eax = COPY %3
      RET 0, $eax
  `);
  expect(blocks['bb.5']).toEqual([expect.stringContaining('ADD32ri')]);
  expect(blocks['bb.4'][0]).toMatch(/PHI %0, %bb.0, %0, %bb.0, %\d, %bb.5$/);
});

test('check finds random programs the same whatever the answers', async () => {
  let [removed, split, notFollowed] = [0, 0, 0];
  for (let seed = 0; seed < 250; seed++) {
    const draw = seeded(seed);
    const anyCandidate = answering(
      'gvn-sink',
      'candidate',
      (_, { candidates }) => candidates[draw(candidates.length)],
    );
    const { statistics, unchecked } = await sink(randomMir(draw), [eager, { ...anyCandidate, name: 'any' }]);
    // Sinking into a loop's header can turn the loop, and check does not follow a load round it.
    for (const reason of unchecked) expect(reason).toMatch(/MOV64rm.* may fault/);
    notFollowed += unchecked.length;
    removed += statistics.NumRemoved ?? 0;
    split += statistics.NumSplit ?? 0;
  }
  expect(removed).toBeGreaterThan(200);
  expect(notFollowed).toBeLessThan(10);
  expect(split).toBeGreaterThan(20);
}, 60_000);
