import { pressure } from 'mirpipe';
import { verify } from 'mirpipe/codegen';
import { mirFile, withFunction } from '../support/mir';

const problemsOf = async (body) =>
  (
    await withFunction(mirFile(body, { header: 'isSSA: true\nfailsVerification: true' }), (fn) =>
      verify(fn).map(({ message }) => message),
    )
  ).value;

const DIAMOND = `
  bb.0:
    liveins: $edi
    %0:gr32 = COPY $edi
    TEST32rr %0, %0, implicit-def $eflags
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    %1:gr32 = NOT32r %0
  bb.2:
    %2:gr32 = PHI %0, %bb.0, %1, %bb.1
    $eax = COPY %2
    RET 0, $eax`;

test('a sound function has no problem', async () => {
  expect(await problemsOf(DIAMOND)).toEqual([]);
});

test.each([
  [
    'a branch with no edge',
    'liveins: $edi',
    'successors: %bb.1\n    liveins: $edi',
    /branches to %bb.2, which is not a successor/,
  ],
  [
    'an edge with no branch',
    'bb.1:',
    'bb.1:\n    successors: %bb.2, %bb.1',
    /no branch leads to its successor %bb.1/,
  ],
  ['a PHI that lacks a predecessor', ', %1, %bb.1', '', /no value for the predecessor %bb.1/],
  ['a PHI input that does not dominate its edge', 'PHI %0', 'PHI %1', /%1 is not defined on every path/],
  ['a use that its definition does not dominate', 'COPY %2', 'COPY %1', /%1 is not defined on every path/],
  ['a register of the wrong class', '%1:gr32 = NOT32r', '%1:gr32 = NOT64r', /must be in class gr64/],
  [
    'a physical register that is not live in',
    'liveins: $edi',
    'liveins: $esi',
    /\$edi is read, but is not live/,
  ],
  [
    'a use of dead flags',
    'implicit-def $eflags',
    'implicit-def dead $eflags',
    /\$eflags is read, but is not live/,
  ],
  ['code after a terminator', 'RET 0, $eax', 'RET 0, $eax\n    NOOP', /only terminators may follow/],
])('it finds %s', async (_, sound, broken, message) => {
  expect(await problemsOf(DIAMOND.replace(sound, broken))).toContainEqual(expect.stringMatching(message));
});

test('a pass that drops an operand is stopped', async () => {
  const dropping = withFunction(mirFile(DIAMOND), (fn) => fn.blocks[1].first.spliceOperands(1, 1));
  await expect(dropping).rejects.toThrow(/pass 'probe'.* NOT32r needs 2 operands/);
});

test('pressure is the most that a block holds at once, against a limit without reserved registers', async () => {
  const body = `
    bb.0:
      %0:vr128 = V_SET0
      %1:vr128 = V_SET0
      %2:vr128 = V_SET0
      %3:vr128 = PXORrr %0, %1
      %4:vr128 = PXORrr %3, %2
      RET 0, implicit %4`;
  const { value } = await withFunction(mirFile(body), (fn) => {
    const set = fn.target.tables.regClass('vr128').pressureSets.at(-1);
    return [fn.get(pressure).peak(fn.entry)[set], fn.get(pressure).limit(set)];
  });
  expect(value).toEqual([3, 16]);
});

describe('an exit that the target cannot analyse', () => {
  const pair = (successors) => `
    bb.0:
      successors: ${successors}
      liveins: $eflags
      JCC_1 %bb.2, 5, implicit $eflags
      JCC_1 %bb.3, 11, implicit $eflags
    bb.1:
      RET 0
    bb.2:
      RET 0
    bb.3:
      RET 0
    bb.4:
      RET 0`;
  const astray = 'it falls through to a block that is not its successor';

  test.each([
    ['%bb.1, %bb.2, %bb.3', []],
    ['%bb.2, %bb.3', [astray]],
    ['%bb.2, %bb.3, %bb.4', [astray]],
    ['%bb.1, %bb.2, %bb.3, %bb.4', ['no branch leads to its successor %bb.4']],
  ])('with the successors %s', async (successors, problems) => {
    expect(await problemsOf(pair(successors))).toEqual(problems);
  });
});
