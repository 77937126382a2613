import { compareBodies } from '../support/check';

const DEAD = 'implicit-def dead $eflags';
const FLAGS = 'implicit-def $eflags';

/** `%0` and `%1` are arguments, `%2` is a pointer, and `%9` is returned. */
const x86 = (code) => `
  bb.0:
    liveins: $edi, $esi, $rdx
    %0:gr32 = COPY $edi
    %1:gr32 = COPY $esi
    %2:gr64 = COPY $rdx
    ${code.replaceAll('; ', '\n    ')}
    $eax = COPY %9
    RET 0, $eax`;
const select = (code) => `%9:gr32 = CMOV32rr %0, %1, ${code}, implicit $eflags`;

/** Tests each `[title, before, right, wrong]`. */
function testRewrites(wrap, settings, cases) {
  describe.each(cases)('%s', (_, before, right, wrong) => {
    test('is proved', async () => {
      expect(await compareBodies(wrap(before), wrap(right), settings)).toMatchObject({ verdict: 'same' });
    });
    test('is refuted when it is wrong', async () => {
      const { verdict, counterexample } = await compareBodies(wrap(before), wrap(wrong), settings);
      expect({ verdict, counterexample }).toMatchObject({ verdict: 'differs', counterexample: {} });
      expect(counterexample.before).not.toBe(counterexample.after);
    });
  });
}

describe('x86-64', () => {
  testRewrites(x86, {}, [
    [
      'a product becomes a shift',
      `%9:gr32 = IMUL32rri %0, 8, ${DEAD}`,
      `%9:gr32 = SHL32ri %0, 3, ${DEAD}`,
      `%9:gr32 = SHL32ri %0, 2, ${DEAD}`,
    ],
    [
      'a product becomes a shift and a difference',
      `%9:gr32 = IMUL32rri %0, 7, ${DEAD}`,
      `%3:gr32 = SHL32ri %0, 3, ${DEAD}; %9:gr32 = SUB32rr %3, %0, ${DEAD}`,
      `%3:gr32 = SHL32ri %0, 3, ${DEAD}; %9:gr32 = SUB32rr %0, %3, ${DEAD}`,
    ],
    [
      'an immediate is folded',
      `%3:gr32 = MOV32ri 4294967280; %9:gr32 = AND32rr %0, %3, ${DEAD}`,
      `%9:gr32 = AND32ri8 %0, -16, ${DEAD}`,
      `%9:gr32 = AND32ri %0, 240, ${DEAD}`,
    ],
    [
      'a mask becomes an extension',
      `%9:gr32 = AND32ri %0, 255, ${DEAD}`,
      '%3:gr8 = COPY %0.sub_8bit; %9:gr32 = MOVZX32rr8 %3',
      '%3:gr8 = COPY %0.sub_8bit; %9:gr32 = MOVSX32rr8 %3',
    ],
    [
      'a load is folded',
      `%3:gr32 = MOV32rm %2, 1, $noreg, 4, $noreg; %9:gr32 = SUB32rr %0, %3, ${DEAD}`,
      `%9:gr32 = SUB32rm %0, %2, 1, $noreg, 4, $noreg, ${DEAD}`,
      `%9:gr32 = SUB32rm %0, %2, 1, $noreg, 8, $noreg, ${DEAD}`,
    ],
    [
      'a store is folded',
      `%3:gr32 = MOV32rm %2, 1, $noreg, 0, $noreg; %4:gr32 = ADD32ri %3, 1, ${DEAD}; MOV32mr %2, 1, $noreg, 0, $noreg, %4; %9:gr32 = COPY %0`,
      `INC32m %2, 1, $noreg, 0, $noreg, ${DEAD}; %9:gr32 = COPY %0`,
      `INC8m %2, 1, $noreg, 0, $noreg, ${DEAD}; %9:gr32 = COPY %0`,
    ],
    [
      "a comparison's operands swap",
      `CMP32rr %0, %1, ${FLAGS}; ${select(12)}`,
      `CMP32rr %1, %0, ${FLAGS}; ${select(15)}`,
      `CMP32rr %1, %0, ${FLAGS}; ${select(7)}`,
    ],
    [
      'a bound moves by one',
      `CMP32ri %0, 1000, ${FLAGS}; ${select(12)}`,
      `CMP32ri %0, 999, ${FLAGS}; ${select(14)}`,
      `CMP32ri %0, 1000, ${FLAGS}; ${select(14)}`,
    ],
    [
      "a sum's flags serve for a test",
      `%3:gr32 = ADD32rr %0, %1, ${DEAD}; TEST32rr %3, %3, ${FLAGS}; ${select(12)}`,
      `%3:gr32 = ADD32rr %0, %1, ${FLAGS}; ${select(8)}`,
      `%3:gr32 = ADD32rr %0, %1, ${FLAGS}; ${select(12)}`,
    ],
    [
      'a zero is made while the flags are live',
      `CMP32rr %0, %1, ${FLAGS}; %3:gr32 = MOV32ri 0; %9:gr32 = CMOV32rr %0, %3, 2, implicit $eflags`,
      `%3:gr32 = MOV32r0 ${DEAD}; CMP32rr %0, %1, ${FLAGS}; %9:gr32 = CMOV32rr %0, %3, 2, implicit $eflags`,
      `CMP32rr %0, %1, ${FLAGS}; %3:gr32 = MOV32r0 ${FLAGS}; %9:gr32 = CMOV32rr %0, %3, 2, implicit $eflags`,
    ],
    [
      'a flag is read that a product leaves undefined',
      `%3:gr32 = IMUL32rr %0, %1, ${DEAD}; TEST32rr %3, %3, ${FLAGS}; ${select(4)}`,
      `%3:gr32 = IMUL32rr %0, %1, ${DEAD}; CMP32ri %3, 0, ${FLAGS}; ${select(4)}`,
      `%3:gr32 = IMUL32rr %0, %1, ${FLAGS}; ${select(4)}`,
    ],
    [
      'an identity needs the solver',
      `%3:gr32 = OR32rr %0, %1, ${DEAD}; %4:gr32 = AND32rr %0, %1, ${DEAD}; %9:gr32 = ADD32rr %3, %4, ${DEAD}`,
      `%9:gr32 = ADD32rr %0, %1, ${DEAD}`,
      `%9:gr32 = XOR32rr %0, %1, ${DEAD}`,
    ],
    [
      'only one input in four billion tells',
      `%3:gr32 = IMUL32rri %0, 12345, ${DEAD}; CMP32ri %3, 77777777, ${FLAGS}; ${select(2)}`,
      `%3:gr32 = IMUL32rri %0, 12345, ${DEAD}; CMP32ri %3, 77777776, ${FLAGS}; ${select(6)}`,
      `%3:gr32 = IMUL32rri %0, 12345, ${DEAD}; CMP32ri %3, 77777777, ${FLAGS}; ${select(6)}`,
    ],
  ]);

  const loop = (code) => `
    bb.0:
      liveins: $rdi, $rsi
      %0:gr64 = COPY $rdi
      %1:gr64 = COPY $rsi
      %2:gr64 = MOV64ri32 9
    bb.1:
      %3:gr64 = PHI %0, %bb.0, %4, %bb.1
      ${code.replaceAll('; ', '\n      ')}
      JMP_1 %bb.2
    bb.2:
      $rax = COPY %4
      RET 0, $rax`;
  const product = `%4:gr64 = IMUL64rr %3, %2, ${DEAD}`;
  const again = `CMP64rr %4, %1, ${FLAGS}; JCC_1 %bb.1, 12, implicit $eflags`;
  testRewrites(loop, {}, [
    [
      'a constant from above a loop is folded',
      `${product}; ${again}`,
      `%4:gr64 = LEA64r %3, 8, %3, 0, $noreg; ${again}`,
      `%4:gr64 = LEA64r %3, 4, %3, 0, $noreg; ${again}`,
    ],
    [
      "a branch's operands swap",
      `${product}; ${again}`,
      `${product}; CMP64rr %1, %4, ${FLAGS}; JCC_1 %bb.1, 15, implicit $eflags`,
      `${product}; CMP64rr %1, %4, ${FLAGS}; JCC_1 %bb.1, 13, implicit $eflags`,
    ],
  ]);

  test('a counterexample has the inputs and both results', async () => {
    const [before, after] = [`IMUL32rri %0, 8`, `SHL32ri %0, 2`].map((code) =>
      x86(`%9:gr32 = ${code}, ${DEAD}`),
    );
    const { counterexample } = await compareBodies(before, after);
    const [{ name, value }] = counterexample.inputs;
    expect(counterexample).toMatchObject({ before: `${8 * value}`, after: `${4 * value}`, omitted: 0 });
    expect(name).toBe('$edi');
  });

  test('a value that the path rules out is no counterexample', async () => {
    const guarded = (shift) => `
      bb.0:
        liveins: $edi
        %0:gr32 = COPY $edi
        TEST32rr %0, %0, ${FLAGS}
        JCC_1 %bb.2, 8, implicit $eflags
      bb.1:
        %1:gr32 = ${shift} %0, 1, ${DEAD}
        $eax = COPY %1
        RET 0, $eax
      bb.2:
        $eax = COPY %0
        RET 0, $eax`;
    expect((await compareBodies(guarded('SAR32ri'), guarded('SHR32ri'))).verdict).not.toBe('differs');
  });

  test('nor is one that a flag such as `disjoint` rules out', async () => {
    const [before, after] = ['disjoint OR32rr', 'ADD32rr'].map((code) =>
      x86(`%9:gr32 = ${code} %0, %1, ${DEAD}`),
    );
    expect((await compareBodies(before, after)).verdict).toBe('unchecked');
  });
});

describe('AArch64', () => {
  const wrap = (code) => `
    bb.0:
      liveins: $x0, $x1
      %0:gpr64common = COPY $x0
      %1:gpr64common = COPY $x1
      ${code.replaceAll('; ', '\n      ')}
      $x0 = COPY %9
      RET_ReallyLR implicit $x0`;
  const choose = (code) => `%9:gpr64 = CSELXr %0, %1, ${code}, implicit $nzcv`;
  testRewrites(wrap, { mtriple: 'aarch64' }, [
    [
      'a mask becomes a field',
      '%9:gpr64sp = ANDXri %0, 4103',
      '%9:gpr64 = UBFMXri %0, 0, 7',
      '%9:gpr64 = SBFMXri %0, 0, 7',
    ],
    [
      "a sum's flags serve for a comparison",
      `%2:gpr64common = ADDXrr %0, %1; %3:gpr64 = SUBSXri %2, 0, 0, implicit-def $nzcv; ${choose(10)}`,
      `%2:gpr64 = ADDSXrr %0, %1, implicit-def $nzcv; ${choose(5)}`,
      `%2:gpr64 = ADDSXrr %0, %1, implicit-def $nzcv; ${choose(10)}`,
    ],
    [
      'a load takes over an extension',
      '%2:gpr64 = LDRSWui %0, 1; %9:gpr64 = UBFMXri %2, 0, 31',
      '%2:gpr32 = LDRWui %0, 1; %9:gpr64 = SUBREG_TO_REG 0, %2, %subreg.sub_32',
      '%9:gpr64 = LDRSWui %0, 1',
    ],
  ]);
});

describe('RISC-V', () => {
  const wrap = (code) => `
    bb.0:
      liveins: $x10
      %0:gpr = COPY $x10
      ${code.replaceAll('; ', '\n      ')}
      $x10 = COPY %9
      PseudoRET implicit $x10`;
  const mtriple = 'riscv64';
  testRewrites(wrap, { mtriple }, [
    [
      'two shifts become one',
      '%1:gpr = SLLI %0, 32; %9:gpr = SRLI %1, 35',
      '%9:gpr = SRLIW %0, 3',
      '%9:gpr = SRAIW %0, 3',
    ],
    [
      'an extension is folded',
      '%1:gpr = ADDI %0, 5; %9:gpr = ADDIW %1, 0',
      '%9:gpr = ADDIW %0, 5',
      '%9:gpr = ADDI %0, 5',
    ],
  ]);

  test.each([
    ['i64', 'differs'],
    ['i32 signext', 'unchecked'],
  ])('dropping the extension of an argument of type %s: %s', async (type, verdict) => {
    const ir = `define i64 @f(${type} %x) {\n  ret i64 0\n}`;
    const [before, after] = ['%9:gpr = ADDIW %0, 0', '%9:gpr = COPY %0'].map(wrap);
    expect((await compareBodies(before, after, { mtriple, ir })).verdict).toBe(verdict);
  });
});
