import { answering, mirFile, runPasses } from '../support/mir';

const AARCH64 = { mtriple: 'aarch64' };
const RISCV = { mtriple: 'riscv64' };

/** The lines between the copies of two arguments and the return, after machine-sink. */
async function sink(target, lines, config = {}) {
  const [regClass, first, second, end] =
    target === RISCV ? ['gpr', '$x10', '$x11', 'PseudoRET'] : ['gpr64common', '$x0', '$x1', 'RET_ReallyLR'];
  const body = [
    `liveins: ${first}, ${second}`,
    `%0:${regClass} = COPY ${first}`,
    `%1:${regClass} = COPY ${second}`,
    ...lines,
    end,
  ];
  const text = mirFile(`bb.0:\n${body.map((line) => `  ${line}`).join('\n')}`);
  const { blocks } = await runPasses('machine-sink', text, { ...target, ...config });
  return blocks[0].slice(2, -1);
}

const untyped = (lines) => lines.map((line) => line.replace(/:\w+/g, ''));

describe('AArch64', () => {
  test.each([
    ['ADDXri %0, 16, 0', 'LDRXui %2, 1', 'LDURXi %0, 24'],
    ['SUBXri %0, 16, 0', 'LDRXui %2, 1', 'LDURXi %0, -8'],
    ['ADDXri %0, 256, 0', 'LDURXi %2, 8', 'LDRXui %0, 33'],
    ['ADDXri %0, 1, 12', 'LDRXui %2, 64', 'LDRXui %0, 576'],
    ['ADDXrr %0, %1', 'LDRXui %2, 0', 'LDRXroX %0, %1, 0, 0'],
    ['ADDXrs %0, %1, 3', 'LDRXui %2, 0', 'LDRXroX %0, %1, 0, 1'],
    ['ADDXrs %0, %1, 2', 'LDRSWui %2, 0', 'LDRSWroX %0, %1, 0, 1'],
    ['ADDXrx %0, %1.sub_32, 51', 'LDRXui %2, 0', 'LDRXroW %0, %1.sub_32, 1, 1'],
    ['ADDXrx %0, %1.sub_32, 16', 'LDRXui %2, 0', 'LDRXroW %0, %1.sub_32, 0, 0'],
  ])('%s folds into %s', async (sum, load, folded) => {
    const lines = await sink(AARCH64, [`%2:gpr64common = ${sum}`, `%3:gpr64 = ${load}`]);
    expect(untyped(lines)).toEqual([`%3 = ${folded}`]);
  });

  test.each([
    ['an offset that is neither short nor aligned', 'ADDXri %0, 257, 0', '%3:gpr64 = LDRXui %2, 0'],
    ['an offset out of reach', 'ADDXri %0, 8, 12', '%3:gpr64 = LDRXui %2, 0'],
    ['both an index and an offset', 'ADDXrr %0, %1', '%3:gpr64 = LDRXui %2, 1'],
    ['a scale that is not the size', 'ADDXrs %0, %1, 2', '%3:gpr64 = LDRXui %2, 0'],
    ['a shift to the right', 'ADDXrs %0, %1, 67', '%3:gpr64 = LDRXui %2, 0'],
    ['the zero register as a base', 'ADDXrr $xzr, %1', '%3:gpr64 = LDRXui %2, 0'],
    ['a value that is stored', 'ADDXri %0, 8, 0', 'STRXui %2, %1, 0'],
    ['a value that is stored at itself', 'ADDXri %0, 8, 0', 'STRXui %2, %2, 0'],
    ['a value that is both base and index', 'SBFMXri %0, 0, 31', '%3:gpr64 = LDRXroX %2, %2, 0, 0'],
    ['a base whose index is scaled', 'SBFMXri %0, 0, 31', '%3:gpr64 = LDRXroX %2, %1, 0, 1'],
  ])('no plugin can fold %s', async (_, sum, access) => {
    const lines = [`%2:gpr64common = ${sum}`, access];
    expect(await sink(AARCH64, lines, { plugins: [answering('machine-sink', 'fold', () => true)] })).toEqual(
      lines,
    );
  });

  test('an index is sign-extended from its low half', async () => {
    const lines = await sink(AARCH64, ['%2:gpr64 = SBFMXri %1, 0, 31', '%3:gpr64 = LDRXroX %0, %2, 0, 1']);
    expect(untyped(lines)).toEqual(['%4 = COPY %1.sub_32', '%3 = LDRXroW %0, %4, 1, 1']);
  });

  test('an index is zero-extended', async () => {
    const lines = await sink(AARCH64, [
      '%2:gpr32 = COPY %1.sub_32',
      '%3:gpr32 = ORRWrs $wzr, %2, 0',
      '%4:gpr64 = SUBREG_TO_REG 0, %3, %subreg.sub_32',
      '%5:gpr32 = LDRBBroX %0, %4, 0, 0',
    ]);
    expect(untyped(lines).at(-1)).toBe('%5 = LDRBBroW %0, %2, 0, 0');
  });

  test('a fold that would stop loads from pairing is left to the decision', async () => {
    const lines = ['%2:gpr64sp = ADDXri %0, 1024, 0', '%3:gpr64 = LDRXui %2, 0'];
    expect(await sink(AARCH64, lines)).toEqual(lines);
    const plugins = [answering('machine-sink', 'fold', () => true)];
    expect(await sink(AARCH64, lines, { plugins })).toEqual(['%3:gpr64 = LDRXui %0, 128']);
  });

  test.each([
    [-1n, true],
    [0x1234_0000_5678_0000n, true],
    [0x5555_5555_5555_5555n, true],
    [0x5555_1234_5555_5555n, true],
    [0x0101_01ff_ffff_0101n, true],
    [0x1234_5678_9abc_0000n, false],
    [0x1234_5678_9abc_def0n, false],
  ])('the constant %p is remade at a copy: %p', async (value, isCheap) => {
    const lines = await sink(AARCH64, [`%2:gpr64 = MOVi64imm ${value}`, '$x0 = COPY %2']);
    expect(lines.at(-1)).toBe(isCheap ? `$x0 = MOVi64imm ${value}` : '$x0 = COPY %2');
  });
});

describe('RISC-V', () => {
  const sum = '%2:gpr = ADDI %0, 2000';

  test('folds through copies into every user, keeping memory operands', async () => {
    const lines = await sink(RISCV, [
      sum,
      '%3:gpr = COPY %2',
      '%4:gpr = LW %3, 47 :: (load (s32))',
      'SD %4, %2, -8',
    ]);
    expect(lines).toEqual(['%4:gpr = LW %0, 2047 :: (load (s32))', 'SD %4, %0, 1992']);
  });

  test.each(['%4:gpr = LW %2, 48', '%4:gpr = ADD %2, %1', '$x10 = COPY %2'])(
    'folds into none if one is %s',
    async (user) => {
      const lines = [sum, '%3:gpr = LW %2, 0', user];
      expect(await sink(RISCV, lines)).toEqual(lines);
    },
  );

  test('a use above the fold is no longer the last', async () => {
    const lines = await sink(RISCV, [sum, '%3:gpr = ADD killed %0, %1', '%4:gpr = LW %2, 0']);
    expect(lines).toEqual(['%3:gpr = ADD %0, %1', '%4:gpr = LW %0, 2000']);
  });

  test('debug values do not hold a fold back, and lose their register', async () => {
    const lines = await sink(RISCV, [sum, 'DBG_VALUE %2, $noreg', '%4:gpr = LW %2, 0']);
    expect(lines).toEqual(['DBG_VALUE $noreg, $noreg', '%4:gpr = LW %0, 2000']);
  });

  test.each([
    ['the option', { options: { 'machine-sink': { fold: false } } }],
    ['a plugin', { plugins: [answering('machine-sink', 'fold', () => false)] }],
  ])('%s can turn folding off', async (_, config) => {
    const lines = ['%2:gpr = ADDI $x0, 7', '$x10 = COPY %2'];
    expect(await sink(RISCV, lines)).toEqual(['$x10 = ADDI $x0, 7']);
    expect(await sink(RISCV, lines, config)).toEqual(lines);
  });
});
