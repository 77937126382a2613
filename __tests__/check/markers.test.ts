import { bodyOf } from '../support/allocated';
import { compareBodies, edited, moved, testEdits } from '../support/check';

describe('lifetime markers', () => {
  const [start, end] = ['LIFETIME_START %stack.0', 'LIFETIME_END %stack.0'];
  const store = 'SD %0, %stack.0, 0 :: (store (s64) into %stack.0)';
  const load = '%1:gpr = LD %stack.0, 0 :: (load (s64) from %stack.0)';
  const throughPointer = '%3:gpr = LD %2, 0 :: (load (s64))';
  testEdits(
    `
    bb.0:
      liveins: $x10
      %0:gpr = COPY $x10
      %2:gpr = ADDI %stack.0, 0
      ${start}
      ${store}
      ${load}
      ${throughPointer}
      ${end}
      $x10 = SUB %1, %3
      PseudoRET implicit $x10`,
    { mtriple: 'riscv64', header: 'stack:\n  - { id: 0, size: 8 }' },
    [
      ['both go', 'same', [start, ''], [end, '']],
      ['the address is taken later', 'same', ...moved('%2:gpr = ADDI %stack.0, 0', store)],
      ['a store rises above the start', 'differs', ...moved(store, start)],
      ['a load sinks below the end', 'differs', ...moved(load, '$x10 = SUB')],
      ['one through a pointer does', 'unchecked', ...moved(throughPointer, '$x10 = SUB')],
    ],
  );
});

describe("a landing pad's label", () => {
  const label = 'EH_LABEL <mcsymbol .Lpad>';
  testEdits(
    `
    bb.0:
      successors: %bb.1, %bb.2
      liveins: $rdi
      $rbx = COPY $rdi
      CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
    bb.1:
      RET 0
    bb.2 (landing-pad):
      liveins: $rax, $rbx
      ${label}
      $rax = COPY $rbx
      RET 0, $rax`,
    {},
    [['code moves above it, where the unwinder skips it', 'differs', ...moved('$rax = COPY $rbx', label)]],
  );
});

describe('instructions that must keep their place or their registers', () => {
  testEdits('bb.0:\n  liveins: $rdi\n  ENDBR64\n  $rax = MOV64rr $rdi\n  RET 0, $rax', {}, [
    ['code moves above an ENDBR64', 'differs', ...moved('$rax = MOV64rr $rdi', 'ENDBR64')],
  ]);
  testEdits(
    'bb.0:\n  $x0 = AUIPC 0\n  $x10 = ADDI $x11, 1\n  PseudoRET implicit $x10',
    { mtriple: 'riscv64' },
    [['an lpad goes, though it writes nothing', 'differs', ['  $x0 = AUIPC 0\n', '']]],
  );
  testEdits(
    'bb.0:\n  early-clobber $w2 = STXRX $x0, $x1\n  $w0 = COPY $w2\n  RET_ReallyLR implicit $w0',
    { mtriple: 'aarch64' },
    [
      ['an early result takes a free register', 'same', ['$w2 =', '$w3 ='], ['COPY $w2', 'COPY $w3']],
      ["it takes an input's", 'differs', ['$w2 =', '$w1 ='], ['COPY $w2', 'COPY $w1']],
    ],
  );
});

describe('unwind directives', () => {
  const header = 'frameInfo: { isCalleeSavedInfoValid: true }';
  const cfi = (text) => `CFI_INSTRUCTION ${text}`;
  const grow = `$x2 = frame-setup ADDI $x2, -16; frame-setup ${cfi('def_cfa_offset 16')}`;
  const shrink = '$x2 = frame-destroy ADDI $x2, 16';
  const leave = `${shrink}; frame-destroy ${cfi('def_cfa_offset 0')}`;
  const fork = 'BEQ $x10, $x0, %bb.2';
  const exit = (value) => `${leave}; $x10 = ADDI $x0, ${value}; PseudoRET implicit $x10`;
  const plain = [`${grow}; ${fork}`, exit(1), exit(2)];
  const repaired = (repair) => [plain[0], plain[1], `${cfi(repair)}; ${plain[2]}`];
  const remembered = [`${grow}; ${cfi('remember_state')}; ${fork}`, ...repaired('restore_state').slice(1)];

  test.each([
    ['the row is stated again where the layout lost it', 'same', plain, repaired('def_cfa_offset 16')],
    ['it is remembered and restored', 'same', plain, remembered],
    ['it is stated wrongly', 'differs', plain, repaired('def_cfa_offset 32')],
    [
      'it is remembered too soon',
      'differs',
      plain,
      [`${cfi('remember_state')}; ${plain[0]}`, ...remembered.slice(1)],
    ],
    ['a repair goes', 'differs', repaired('def_cfa_offset 16'), plain],
    [
      'an adjustment rises above a branch without its directive',
      'differs',
      plain,
      [`${grow}; ${shrink}; ${fork}`, ...plain.slice(1).map((block) => block.replace(`${shrink}; `, ''))],
    ],
    [
      'code comes between the two',
      'unchecked',
      plain,
      [plain[0], `${leave.replace(';', '; $x10 = ADDI $x0, 1;')}; PseudoRET implicit $x10`, plain[2]],
    ],
  ])('%s: %s', async (_, verdict, before, after) => {
    const result = await compareBodies(bodyOf(before), bodyOf(after), { header, mtriple: 'riscv64' });
    expect(result).toMatchObject({ verdict });
  });
});

describe('what a prologue at a save point does', () => {
  const x86 = `
    bb.0:
      liveins: $rdi
      $r11 = COPY $rdi
      TEST64rr $rdi, $rdi, implicit-def $eflags
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      liveins: $eflags, $r11
      $al = SETCCr 8, implicit $eflags
      MOV8mr %stack.0, 1, $noreg, 0, $noreg, $al :: (store (s8) into %stack.0)
    bb.2:
      RET 0`;
  const readsScratch = edited(x86, ['SETCCr 8, implicit $eflags', 'COPY $r11b']);
  const readsNothing = edited(
    x86,
    ['SETCCr 8, implicit $eflags', 'MOV8ri 1'],
    ['$r11 = COPY $rdi', ''],
    [', $r11', ''],
  );
  const points = "frameInfo:\n  savePoint:\n    - point: '%bb.1'\n  restorePoint:\n    - point: '%bb.1'";
  const probes = 'void @f() "probe-stack"="inline-asm"';

  test.each([
    ['a plain one keeps the flags', 'same', x86, 8, 'void @f()'],
    ['one that realigns the stack does not', 'differs', x86, 64, 'void @f()'],
    ['one that probes it may not', 'unchecked', x86, 8, probes],
    ['nor its scratch register', 'unchecked', readsScratch, 8, probes],
    ['neither matters if nothing reads them', 'same', readsNothing, 64, probes],
    [
      'an interrupt handler needs it on every path',
      'unchecked',
      readsNothing,
      8,
      'x86_intrcc void @f(ptr byval(i8) %p)',
    ],
    ['so does a tailcc function', 'unchecked', readsNothing, 8, 'tailcc void @f()'],
  ])('%s: %s', async (_, verdict, body, alignment, signature) => {
    const header = `stack:\n  - { id: 0, size: 8, alignment: ${alignment} }\n`;
    const ir = `define ${signature} {\n  ret void\n}`;
    expect(await compareBodies(body, body, { header, afterHeader: header + points, ir })).toMatchObject({
      verdict,
    });
  });
});
