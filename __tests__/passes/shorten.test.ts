import { FRAMED } from '../support/allocated';
import { answering } from '../support/mir';
import { expectationsOf } from '../support/rewrites';

const { rewrites, keeps } = expectationsOf('shorten', { check: true, header: FRAMED });
const X86 = { mtriple: 'x86_64' };
const THUMB2 = { mtriple: 'thumbv7m-none-eabi' };

test('a move to or from the accumulator becomes an exchange, if its source is dead', () =>
  rewrites(
    `
    bb.0:
      liveins: $rax, $esi
      $rdx = MOV64rr $rax
      $eax = MOV32rr $esi, implicit-def $rax
      RET64 $rax, $rdx
    `,
    `
    bb.0:
      liveins: $rax, $esi
      $rdx = XCHG64ar undef $rdx, implicit-def dead $rax, implicit $rax
      dead $esi = XCHG32ar $esi, implicit-def $eax, implicit undef $eax, implicit-def $rax
      RET64 $rax, $rdx
    `,
    X86,
  ));

test.each([
  ['is read again', '$edx = MOV32rr $eax', '$al, $edx'],
  ['is the stack pointer', '$rax = MOV64rr $rsp', '$rax'],
  ["holds the caller's value", '$rax = MOV64rr $rbx', '$rax'],
])('a move stays if its source %s', (_, move, results) =>
  keeps(`bb.0:\n  liveins: $rax, $rbx\n  ${move}\n  RET64 ${results}`, X86),
);

const sum = (rest: string) => `
    bb.0:
      liveins: $rdi
      $rdx = MOV64rr $rdi
      $rdx = ADD64ri32 $rdx, 32, implicit-def $eflags
      ${rest}
    `;

test('a move and a sum become one address, unless the flags are read', async () => {
  await rewrites(
    sum('RET64 $rdx'),
    `
    bb.0:
      liveins: $rdi
      $rdx = LEA64r $rdi, 1, $noreg, 32, $noreg
      RET64 $rdx
    `,
    X86,
  );
  await keeps(sum('$al = SETCCr 4, implicit $eflags\n      RET64 $al, $rdx'), X86);
  await keeps(sum('RET64 $rdx'), { ...X86, plugins: [answering('shorten', 'respell', () => false)] });
});

const branchAfter = (...lines: string[]) => `
    bb.0:
      successors: %bb.0, %bb.1
      liveins: $r0, $r1
      ${lines.join('\n      ')}
      t2Bcc %bb.0, 1 /* CC::ne */, $cpsr
    bb.1:
      liveins: $r0
      tBX_RET 14 /* CC::al */, $noreg, implicit $r0
    `;
const compare = (reg: string) => `t2CMPri ${reg}, 3, 14 /* CC::al */, $noreg, implicit-def $cpsr`;
const set = (value: number) => `$r0 = t2MOVi ${value}, 14 /* CC::al */, $noreg, $noreg`;

test('Thumb2 code that could be narrow moves above the comparison', () =>
  rewrites(branchAfter(compare('$r1'), set(1)), branchAfter(set(1), compare('$r1')), THUMB2));

test('it stays if it writes what is compared, or would be wide anyway', async () => {
  await keeps(branchAfter(compare('$r0'), set(1)), THUMB2);
  await keeps(branchAfter(compare('$r1'), set(256)), THUMB2);
});
