import { splitEdge } from 'mirpipe';
import { mirFile, withFunction } from '../support/mir';
import { areEndsDisjoint, reservedAmong } from '../support/target';

const on = (body, action, parts = {}) =>
  withFunction(mirFile(body, { header: 'tracksRegLiveness: false', ...parts }), action, {
    mtriple: 'hexagon',
  });
const inspect = async (lines, action, parts?) =>
  (await on(['bb.0:', ...lines].join('\n  '), action, parts)).value;

test('a split edge turns the test round, and keeps its hint', async () => {
  const body = 'bb.0:\n  liveins: $p0\n  J2_jumptpt $p0, %bb.2, implicit-def $pc\nbb.1:\nbb.2:';
  const { blocks } = await on(body, (fn) => splitEdge(fn.entry, fn.lastBlock));
  expect(blocks[0]).toEqual(['J2_jumpfpt $p0, %bb.1, implicit-def $pc']);
  expect(blocks[3]).toEqual(['J2_jump %bb.2, implicit-def $pc']);
});

test("a block on a hardware loop's back edge becomes the start of the loop", async () => {
  const body = `
    bb.0:
      J2_loop0i %bb.1, 10, implicit-def $lc0, implicit-def $sa0, implicit-def $usr
      J2_jump %bb.1, implicit-def $pc
    bb.1:
      A2_nop
    bb.2:
      ENDLOOP0 %bb.1, implicit-def $pc, implicit-def $lc0, implicit $sa0, implicit $lc0
      J2_jump %bb.3, implicit-def $pc
    bb.3:`;
  const { blocks } = await on(body, ({ blocks }) => splitEdge(blocks[2], blocks[1]));
  expect(blocks[2][0]).toMatch(/^ENDLOOP0 %bb.4/);
  expect(blocks[0]).toEqual([expect.stringMatching(/^J2_loop0i %bb.4/), 'J2_jump %bb.1, implicit-def $pc']);
});

test('a tail call is no jump to rewrite', async () => {
  const ir = 'define void @f() { unreachable }';
  expect(
    await inspect(['J2_jump @f, implicit-def $pc'], (fn) => fn.target.branches.analyze(fn.entry), { ir }),
  ).toBeUndefined();
});

test.each([
  ['S2_storeri_io $r0, 4, $r1', true],
  ['S2_storerd_io $r0, 0, $d1', true],
  ['S2_storerh_io $r0, 10, $r1', false],
  ['S2_storerb_io $r0, 12, $r1', true],
  ['S2_storeri_io $r1, 4, $r1', false],
  ['S2_pstorerit_io $p0, $r0, 8, $r1', false],
  ['S2_pstorerit_io $p0, $r0, 12, $r1', true],
  ['$r0 = S2_storeri_pi $r0, 8, $r1', true],
])('%s is apart from the word at $r0 + 8: %s', async (store, expected) => {
  const lines = [`${store} :: (store (s8))`, '$r4 = L2_loadri_io $r0, 8 :: (load (s32))'];
  expect(await inspect(lines, areEndsDisjoint)).toBe(expected);
});

test.each([
  ['', [true, true]],
  ['optsize', [true, false]],
])('an extended constant is cheap unless size matters: %j', async (attribute, expected) => {
  const areCheap = ({ entry, target }) => entry.instrs.map(target.instrs.isAsCheapAsMove);
  const ir = `define void @f() ${attribute} { unreachable }`;
  expect(await inspect(['$r0 = A2_tfrsi 32767', '$r0 = A2_tfrsi 32768'], areCheap, { ir })).toEqual(expected);
});

test('floating-point arithmetic prefers to stay, since it sets flags', async () => {
  const lines = ['$r0 = F2_sfadd $r0, $r1, implicit $usr', '$r0 = A2_add $r0, $r1'];
  expect(await inspect(lines, ({ entry, target }) => entry.instrs.map(target.sinking.prefersToStay))).toEqual(
    [true, false],
  );
});

test('the base of an aligned stack is reserved', async () => {
  const header = 'stack:\n  - { id: 0, type: variable-sized }';
  const reserved = reservedAmong('r16 d8 r17 r29');
  expect(await inspect(['$r16 = PS_aligna 64, implicit $r30'], reserved, { header })).toBe('r16 d8 r29');
});
