import { testEdits } from '../support/check';

const LOAD = '$rax = MOV64rm $rdi, 1, $noreg, 8, $noreg :: (load (s64))';
const CALL = 'CALL64pcrel32 &g, csr_64, implicit $rsp';
const HOISTED = [
  [`${LOAD} ; left`, ''],
  [`${LOAD} ; right`, ''],
  ['TEST64rr', `${LOAD}\n  TEST64rr`],
];
const body = (right) => `
  bb.0:
    liveins: $rdi, $rsi
    TEST64rr $rsi, $rsi, implicit-def $eflags
    JCC_1 %bb.2, 4, implicit $eflags
  bb.1:
    ${LOAD} ; left
    RET 0, $rax
  bb.2:
    ${right}`;
const X86 = { mtriple: 'x86_64' };

describe('a load that both arms make', () => {
  testEdits(body(`${LOAD} ; right\n    RET 8, $rax`), X86, [['is hoisted', 'same', ...HOISTED]]);
});

describe('a load that one arm makes from another address', () => {
  const other = `${LOAD.replace(', 8,', ', 16,')}\n    RET 8, $rax`;
  testEdits(body(other), X86, [['is hoisted', 'unchecked', HOISTED[0], HOISTED[2]]]);
});

describe('a load that one arm makes only after a call, which may not return', () => {
  const late = `${CALL}\n    ${LOAD}\n    RET 8, $rax`;
  testEdits(body(late), X86, [['is hoisted', 'unchecked', HOISTED[0], HOISTED[2]]]);
});

describe("x86's second byte", () => {
  const flag = (byte, word) =>
    `$${word} = MOV32r0 implicit-def $eflags\n  TEST32rr $edi, $edi, implicit-def $eflags\n  ` +
    `$${byte} = SETCCr 4, implicit $eflags, implicit $${word}, implicit-def $${word}\n  $eax = COPY $${word}`;
  const [first, second] = [flag('cl', 'ecx'), flag('r9b', 'r9d')];
  testEdits(`bb.0:\n  liveins: $edi\n  ${first}\n  RET 0, $eax`, X86, [
    ['has another name in the new register', 'same', [first, second]],
    ['is not cleared there', 'differs', [first, second.replace('$r9d = MOV32r0', '$r8d = MOV32r0')]],
  ]);
});
