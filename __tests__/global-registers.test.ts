import { check } from 'mirpipe';
import { mirFile, runPasses, withFunction } from './support/mir';

const FIXED = { mtriple: 'aarch64-linux-gnu', mattr: '+reserve-x20' };
const CALL = 'BL &callee, csr_aarch64_aapcs, implicit-def dead $lr, implicit $sp';
const ASM = 'INLINEASM &"add x20, x20, 1", 1';
const FRAMED = { header: 'noVRegs: true\nisSSA: false\nframeInfo:\n  isCalleeSavedInfoValid: true' };

test.each([
  ['aarch64-linux-gnu', '+reserve-x20', 'w20', true],
  ['aarch64-linux-gnu', '', 'x20', false],
  ['aarch64-linux-android', '', 'x18', true],
  ['riscv64-linux-gnu', '+reserve-x20', 'x20', true],
  ['riscv64-linux-gnu', '', 'x3', true],
  ['riscv64-linux-gnu', '', 'x4', true],
  ['riscv64-linux-gnu', '', 'x2', false],
  ['armv7a-linux-gnueabi', '+reserve-r9', 'r9', true],
  ['hexagon-unknown-elf', '+reserved-r19', 'r19', true],
])('on %s with "%s", volatile assembly uses $%s: %s', async (mtriple, mattr, name, isGlobal) => {
  const { value } = await withFunction(
    mirFile('bb.0:\n  INLINEASM &"", 1'),
    ({ entry: { first }, target: { tables } }) => [
      first.reads(tables.register(name)),
      first.writes(tables.register(name)),
    ],
    { mtriple, mattr },
  );
  expect(value).toEqual([isGlobal, isGlobal]);
});

test('a call reads and writes it, and a return only reads it', async () => {
  const { value } = await withFunction(
    mirFile(`bb.0:\n  ${CALL}\n  RET_ReallyLR`),
    (fn) => {
      const reg = fn.target.tables.register('x20');
      return fn.entry.instrs.map((instr) => [instr.reads(reg), instr.writes(reg)]);
    },
    FIXED,
  );
  expect(value).toEqual([
    [true, true],
    [true, false],
  ]);
});

describe.each([
  ['a call', CALL],
  ['volatile assembly', ASM],
])('%s', (_, other) => {
  test('keeps machine-sink from moving a read below it', async () => {
    const body = (between) => `
      bb.0:
        liveins: $w0
        %0:gpr32 = COPY $w0
        %1:gpr64 = COPY $x20
        ${between}
        CBZW %0, %bb.2
      bb.1:
        $x0 = COPY %1
        RET_ReallyLR implicit $x0
      bb.2:
        RET_ReallyLR`;
    const entryOf = async (between) =>
      (await runPasses('machine-sink', mirFile(body(between)), FIXED)).blocks[0];
    expect(await entryOf(other)).toContain('%1:gpr64 = COPY $x20');
    expect(await entryOf('')).not.toContain('%1:gpr64 = COPY $x20');
  });

  test('keeps machine-cp from reading the register again below it', async () => {
    const body = `
      bb.0:
        renamable $x19 = COPY $x20
        ${other}
        $x0 = ADDXri renamable $x19, 1, 0
        RET_ReallyLR implicit $x0`;
    const { blocks } = await runPasses('machine-cp', mirFile(body), FIXED);
    expect(blocks[0]).toContain('$x0 = ADDXri renamable $x19, 1, 0');
    const direct = await runPasses(
      'machine-cp',
      mirFile(body.replace(other, '').replace('RET_', `${other}\n        RET_`)),
      FIXED,
    );
    expect(direct.blocks[0]).toContain('$x0 = ADDXri $x20, 1, 0');
  });

  test('keeps recolor from reusing a sum over it', async () => {
    const body = `
      bb.0:
        liveins: $x19, $x21
        renamable $x21 = ADDXri $x20, 40, 0
        STRXui killed renamable $x21, renamable $x19, 0
        ${other}
        renamable $x21 = ADDXri $x20, 40, 0
        STRXui killed renamable $x21, renamable $x19, 1
        RET_ReallyLR`;
    const sums = async (text) =>
      (await runPasses('recolor', mirFile(text), FIXED)).text.match(/ADDXri/g).length;
    expect(await sums(body)).toBe(2);
    expect(await sums(body.replace(other, ''))).toBe(1);
  });

  test.each([
    ['a write', '$x20 = MOVZXi 5, 0', ''],
    ['a read', '$x19 = ADDXri $x20, 1, 0', ', implicit $x19'],
  ])('is a place that check lets %s not pass', async (_, instr, result) => {
    const file = (first, second) => mirFile(`bb.0:\n  ${first}\n  ${second}\n  RET undef $lr${result}`);
    const verdictOf = async (after) => (await check(file(instr, other), after, FIXED))[0].verdict;
    expect(await verdictOf(file(other, instr))).toBe('differs');
    expect(await verdictOf(file(instr, other))).toBe('same');
  });
});

test('share-code leaves a write above the call that reads it', async () => {
  const body = `
    bb.0:
      liveins: $w0
      CBZW $w0, %bb.2
    bb.1:
      $x20 = MOVZXi 5, 0
      ${CALL}
      B %bb.3
    bb.2:
      $x20 = MOVZXi 5, 0
      ${CALL.replace('callee', 'other')}
    bb.3:
      RET undef $lr`;
  const { blocks } = await runPasses('share-code', mirFile(body, FRAMED), FIXED);
  expect([blocks[1][0], blocks[2][0]]).toEqual(['$x20 = MOVZXi 5, 0', '$x20 = MOVZXi 5, 0']);
});
