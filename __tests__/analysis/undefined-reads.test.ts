import { mirFile, runPasses } from '../support/mir';

const STALE = `
  bb.0:
    liveins: $rdi
    renamable $rcx = COPY renamable $rdi
    $rdi = MOV64ri 0
  bb.1:
    liveins: $rdi
    MOV64mr $rdi, 1, $noreg, 0, $noreg, $rcx
    RET64`;

test('a read of a register that liveins omits is refused, with no flag given', async () => {
  const error = await runPasses('machine-cp', mirFile(STALE), { verify: false }).catch((thrown) => thrown);
  expect(error.format()).toMatch(/:11:5: .*\$rcx is read, but is not live: list it in the liveins of %bb.1/);
});

test.each([
  ['a part of it is listed', 'liveins: $w1', '$x0 = ADDXri $x1, 1, 0'],
  ['it is undefined', '', '$x0 = ADDXri undef $x1, 1, 0'],
  ['it is reserved', '', '$x0 = ADDXri $sp, 1, 0'],
  ['only a part was killed', 'liveins: $x1', '$w2 = ADDWri killed $w1, 1, 0\n  $x0 = ADDXri $x1, 1, 0'],
  ['a wider register is read too', 'liveins: $q0', '$q2 = ORRv16i8 $q1, $q1, implicit $q0_q1'],
])('a read is accepted, as by llc, if %s', async (_, liveIns, code) => {
  const { blocks } = await runPasses('machine-cp', mirFile(`bb.0:\n  ${liveIns}\n  ${code}`), {
    mtriple: 'aarch64',
  });
  expect(blocks[0].join('\n  ')).toBe(code);
});
