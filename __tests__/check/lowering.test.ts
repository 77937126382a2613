import { compareBodies, edited, moved, testEdits } from '../support/check';

describe('spill slots', () => {
  const header = `stack:\n${[0, 1].map((id) => `  - { id: ${id}, type: spill-slot, size: 8 }\n`).join('')}`;
  const slot = (id) => `%stack.${id}, 1, $noreg, 0, $noreg`;
  const call = 'CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp';
  const reload = `$rax = MOV64rm ${slot(0)}`;
  testEdits(
    `
    bb.0:
      liveins: $rdi, $rsi
      MOV64mr ${slot(0)}, $rdi
      ${call}
      ${reload}
      MOV64mr ${slot(1)}, $rax
      ${call}
      $rax = SUB64rm $rax, ${slot(1)}, implicit-def dead $eflags
      RET 0, $rax`,
    { header },
    [
      ['two that are never live together become one', 'same', [slot(1), slot(0)], [slot(1), slot(0)]],
      [
        'a value stays in a saved register',
        'same',
        [`MOV64mr ${slot(0)}, $rdi`, '$rbx = COPY $rdi'],
        [reload, '$rax = COPY $rbx'],
      ],
      ['it stays in one that the call overwrites', 'differs', [reload, '$rax = COPY $rdi']],
      ['it is reloaded from the wrong slot', 'differs', [reload, `$rax = MOV64rm ${slot(1)}`]],
      ['another value overwrites it', 'differs', [call, `MOV64mr ${slot(0)}, $rsi\n  ${call}`]],
      ['half of one does', 'differs', [call, `MOV32mr ${slot(0)}, $esi\n  ${call}`]],
    ],
  );

  test('a vector does not come back whole from the spill of a scalar', async () => {
    const kept = 'bb.0:\n  liveins: $xmm0\n  MOVAPSmr $rdi, 1, $noreg, 0, $noreg, $xmm0\n  RET 0';
    const spilled = edited(kept, [
      'MOVAPSmr',
      `MOVSDmr ${slot(0)}, $xmm0\n  $xmm0 = MOVSDrm_alt ${slot(0)}\n  MOVAPSmr`,
    ]);
    expect((await compareBodies(kept, spilled, { header })).verdict).not.toBe('same');
  });
});

describe('accesses that AArch64 pairs or indexes', () => {
  const loads = '$x1 = LDRXui $x0, 1 :: (load (s64))\n  $x0 = LDRXui $x0, 0 :: (load (s64))';
  const stores = 'STRXui $x1, $x2, 0 :: (store (s64))\n  $x2 = ADDXri $x2, 8, 0';
  const before = `bb.0:\n  ${loads}\n  ${stores}\n  RET_ReallyLR implicit $x0, implicit $x2`;
  const isSame = async (...edit) =>
    (await compareBodies(before, edited(before, edit), { mtriple: 'aarch64' })).verdict === 'same';

  test.each([
    [loads, '$x0, $x1 = LDPXi $x0, 0 :: (load (s128))', true],
    [loads, '$x1, $x0 = LDPXi $x0, 0 :: (load (s128))', false],
    [loads, '$x0, $x1 = LDPXi $x0, 1 :: (load (s128))', false],
    [stores, 'early-clobber $x2 = STRXpost $x1, $x2, 8 :: (store (s64))', true],
    [stores, 'early-clobber $x2 = STRXpre $x1, $x2, 8 :: (store (s64))', false],
    ['RET_ReallyLR', 'RET undef $lr,', true],
  ])('%#: is %2$s the same?', async (old, fresh, expected) => {
    expect(await isSame(old, fresh)).toBe(expected);
  });
});

describe('the address of a RISC-V global', () => {
  const ir = '@g = global [2 x i64] zeroinitializer\ndefine void @f() {\n  ret void\n}';
  const body = (code) => `bb.0:\n  ${code}\n  $x10 = COPY %1\n  PseudoRET implicit $x10`;
  const whole = body('%0:gpr = PseudoLLA @g\n  %1:gpr = LD %0, 8');
  const upper = (reg, offset) =>
    `${reg}:gpr = AUIPC target-flags(riscv-pcrel-hi) @g + ${offset}, pre-instr-symbol <mcsymbol .L${reg[1]}>`;
  const lower = '%1:gpr = LD %0, target-flags(riscv-pcrel-lo) <mcsymbol .L0>';

  test.each([
    ['is built in two halves', true, `${upper('%0', 8)}\n  ${lower}`],
    ['loses its offset', false, `${upper('%0', 0)}\n  ${lower}`],
    [
      'takes its upper half from another place',
      false,
      `${upper('%0', 8)}\n  ${upper('%2', 8)}\n  ${lower.replace('%0', '%2')}`,
    ],
  ])('%s', async (_, isSame, code) => {
    const { verdict } = await compareBodies(whole, body(code), { mtriple: 'riscv64', ir });
    expect(verdict === 'same').toBe(isSame);
  });
});

describe('type tags', () => {
  const ir = `
    define void @f(ptr %p, ptr %q) {
      ret void
    }
    !0 = !{!"root"}
    !1 = !{!"char", !0, i64 0}
    !2 = !{!"int", !1, i64 0}
    !3 = !{!"float", !1, i64 0}
    !4 = !{!"pair", !2, i64 0, !2, i64 4}
    !5 = !{!1, !1, i64 0}
    !6 = !{!2, !2, i64 0}
    !7 = !{!3, !3, i64 0}
    !8 = !{!4, !2, i64 0}
    !9 = !{!4, !2, i64 4}`;

  test.each([
    ['an int and a float', 6, 7, 'same'],
    ['two members of one structure', 8, 9, 'same'],
    ['two ints', 6, 6, 'differs'],
    ['an int and a member that is one', 6, 9, 'differs'],
    ['a member and a char', 9, 5, 'differs'],
  ])('a load passes a store, with %s', async (_, loaded, stored, verdict) => {
    const load = `$x12 = LW $x10, 0 :: (load (s32) from %ir.p, !tbaa !${loaded})`;
    const body = `bb.0:\n  ${load}\n  SW $x0, $x11, 0 :: (store (s32) into %ir.q, !tbaa !${stored})\n  PseudoRET implicit $x12`;
    const after = edited(body, ...moved(load, 'PseudoRET'));
    expect(await compareBodies(body, after, { mtriple: 'riscv64', ir })).toMatchObject({ verdict });
  });
});

describe('a mismatch among instructions with no known meaning', () => {
  const add = (result, first, second) => `${result}:vr128 = PADDDrr ${first}, ${second}`;
  testEdits(
    `
    bb.0:
      liveins: $xmm0, $xmm1, $xmm2
      %0:vr128 = COPY $xmm0
      %1:vr128 = COPY $xmm1
      %2:vr128 = COPY $xmm2
      ${add('%3', '%0', '%1')}
      ${add('%4', '%3', '%2')}
      %5:vr128 = PSLLDri %4, 1
      %6:vr128 = PSLLDri %5, 4
      %7:vr128 = PANDNrr %6, %0
      $xmm0 = COPY %7
      RET 0, $xmm0`,
    {},
    [
      ['one gives way to another', 'unchecked', ['PANDNrr', 'PSUBDrr']],
      [
        'sums are regrouped',
        'unchecked',
        [add('%3', '%0', '%1'), add('%3', '%1', '%2')],
        ['%3, %2', '%0, %3'],
      ],
      ['two constants change', 'unchecked', ['%4, 1', '%4, 2'], ['%5, 4', '%5, 3']],
      ['one constant changes', 'differs', ['%4, 1', '%4, 2']],
      ['one reads the wrong register', 'differs', ['%3, %2', '%3, %1']],
      ['its operands swap', 'differs', ['%6, %0', '%0, %6']],
    ],
  );
});
