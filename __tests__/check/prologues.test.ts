import { bodyOf } from '../support/allocated';
import { compareBodies } from '../support/check';
import { X86 } from '../support/framed';

const { header, prologue, epilogue, call, fork } = X86;
const use = (reg) => `$rax = MOV64rm ${reg}, 1, $noreg, 0, $noreg`;
const BEFORE = [
  `${prologue}; $rbx = COPY $rdi; ${fork('$rsi', 2)}`,
  call('g'),
  `${use('$rbx')}; ${epilogue}; RET 0, $rax`,
];
const SLOW = `${prologue}; $rbx = COPY $rdi; ${call('g')}; ${use('$rbx')}; ${epilogue}; RET 0, $rax`;
const FAST = `${use('$rdi')}; RET 0, $rax`;

test.each([
  ['it moves to the path that needs it', 'same', SLOW, FAST],
  ['the frameless path reads the wrong register', 'differs', SLOW, FAST.replace('$rdi', '$rsi')],
  ['the frameless path writes a callee-saved register', 'differs', SLOW, `$rbx = COPY $rdi; ${FAST}`],
  ['the frameless path has an epilogue', 'differs', SLOW, FAST.replace('RET', `${epilogue}; RET`)],
  ['the other path has none', 'differs', SLOW.replace(`${epilogue}; `, ''), FAST],
  [
    'it comes after the call',
    'differs',
    SLOW.replace(`${prologue}; `, '').replace('; $rax', `; ${prologue}; $rax`),
    FAST,
  ],
  ['it runs twice', 'differs', `${prologue}; $rcx = COPY $rdi; ${SLOW}`, FAST],
  ['it loses a directive', 'differs', SLOW.replace('; CFI_INSTRUCTION offset $rbx, -16', ''), FAST],
  [
    'a register that it does not save is used',
    'differs',
    SLOW.replace('$rbx = COPY', '$r12 = COPY').replace('rm $rbx', 'rm $r12'),
    FAST,
  ],
])('a prologue moves, and %s: %s', async (_, verdict, slow, fast) => {
  const after = [fork('$rsi', 2), slow, fast];
  expect(await compareBodies(bodyOf(BEFORE), bodyOf(after), { header })).toMatchObject({ verdict });
});
