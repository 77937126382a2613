import { compareBodies } from '../support/check';

jest.mock('../../src/check/arithmetic/solver', () => ({ solve: () => 'no solver' }));

const compare = (...codes) => {
  const [before, after] = codes.map(
    (code) => `
    bb.0:
      liveins: $edi, $esi
      %0:gr32 = COPY $edi
      %1:gr32 = COPY $esi
      ${code.replaceAll('; ', '\n      ').replaceAll('!', ', implicit-def dead $eflags')}
      $eax = COPY %9
      RET 0, $eax`,
  );
  return compareBodies(before, after);
};

describe('without the solver', () => {
  test.each([
    ['%9:gr32 = IMUL32rri %0, 7!', '%2:gr32 = SHL32ri %0, 3!; %9:gr32 = SUB32rr %2, %0!'],
    ['%2:gr32 = MOV32ri 12; %9:gr32 = XOR32rr %2, %0!', '%9:gr32 = XOR32ri %0, 12!'],
    ['%9:gr32 = AND32ri %0, 4294967280!', '%9:gr32 = AND32ri8 %0, -16!'],
  ])('%s is the same as %s', async (before, after) => {
    expect((await compare(before, after)).verdict).toBe('same');
  });

  test('a wrong shift gets a counterexample', async () => {
    expect(await compare('%9:gr32 = IMUL32rri %0, 8!', '%9:gr32 = SHL32ri %0, 2!')).toHaveProperty(
      'counterexample',
    );
  });

  test('the verdict says when it is needed', async () => {
    const before = '%2:gr32 = OR32rr %0, %1!; %3:gr32 = AND32rr %0, %1!; %9:gr32 = ADD32rr %2, %3!';
    expect(await compare(before, '%9:gr32 = ADD32rr %0, %1!')).toMatchObject({
      verdict: 'unchecked',
      reason: expect.stringContaining("'z3-solver'"),
    });
  });
});
