import { definePeephole, match, mir, rule } from 'mirpipe';
import { runPasses } from 'mirpipe/testing';
import { mirFile, withFunction } from '../support/mir';

const ARGUMENTS = 'bb.0:\nliveins: $rdi, $rsi\n%0:gr64 = COPY $rdi\n%1:gr64 = COPY $rsi\n';
const lines = (text) => text.replace(/^ +/gm, '');

/** The instructions below the copies of the arguments. */
async function rewrite(rules, body, { start = ARGUMENTS, stage = 'ssa', ...config } = {}) {
  const plugins = [definePeephole('mine', [rules].flat(), { stage, changes: 'behaviour' })];
  const { blocks } = await runPasses(lines(`${start}${body}\nRET 0`), { plugins, ...config });
  return blocks['bb.0'].slice(start === ARGUMENTS ? 2 : 0, -1);
}

describe('looking through a definition', () => {
  const foldLoad = rule(
    `%loaded = MOV64rm %base, 1, $noreg, #offset, $noreg
     %sum = ADD64rr %x, %loaded`,
    mir`%sum = ADD64rm %x, %base, 1, $noreg, #offset, $noreg`,
  );
  const around = (between, access = 'load') => `
    %2:gr64 = MOV64rm %0, 1, $noreg, 8, $noreg :: (${access} (s64))
    ${between}
    %3:gr64 = nsw ADD64rr killed %1, %2, implicit-def dead $eflags
    $rax = COPY %3`;

  test('the new instruction gets the memory operand and the kill and dead flags, but not nsw', async () => {
    expect(await rewrite(foldLoad, around(''))).toEqual([
      '%3:gr64 = ADD64rm killed %1, %0, 1, $noreg, 8, $noreg, implicit-def dead $eflags :: (load (s64))',
      '$rax = COPY %3',
    ]);
  });

  test.each([
    ['a store lies between', around('MOV64mr %1, 1, $noreg, 0, $noreg, %0 :: (store (s64))')],
    ['the value has another use', around('$rdx = COPY %2')],
    ['the load is volatile', around('', 'volatile load')],
  ])('it does not when %s', async (_, body) => {
    expect((await rewrite(foldLoad, body)).join()).not.toContain('ADD64rm');
  });

  test('out of SSA form, it does not when an operand changes between', async () => {
    const body = around('%0:gr64 = MOV64ri 1');
    expect((await rewrite(foldLoad, body, { stage: 'unallocated' })).join()).not.toContain('ADD64rm');
  });

  test('a debug use does not stop it, and loses its location', async () => {
    expect(await rewrite(foldLoad, around('DBG_VALUE %2, $noreg'))).toEqual([
      'DBG_VALUE $noreg, $noreg',
      expect.stringContaining('ADD64rm'),
      '$rax = COPY %3',
    ]);
  });
});

test('the debug location goes to every new instruction, and the number to the one with the result', async () => {
  const twice = rule('%r = SHL64ri %x, 2', mir`%t = ADD64rr %x, %x`);
  const double = rule(
    '%r = SHL64ri %x, 2',
    mir`
      %t = ADD64rr %x, %x
      %r = ADD64rr %t, %t`,
  );
  const body = `%2:gr64 = SHL64ri %0, 2, implicit-def dead $eflags, debug-instr-number 7, debug-location !0\n$rax = COPY %2`;
  const ir =
    'define void @f() { ret void }\n!0 = !DILocation(line: 1, scope: !1)\n!1 = distinct !DISubprogram(name: "f")';
  expect(await rewrite(double, body, { ir })).toEqual([
    '%3:gr64 = ADD64rr %0, %0, implicit-def dead $eflags, debug-location !0',
    '%2:gr64 = ADD64rr %3, %3, implicit-def dead $eflags, debug-instr-number 7, debug-location !0',
    '$rax = COPY %2',
  ]);
  await expect(rewrite(twice, body, { ir })).rejects.toThrow('must define %2');
});

test('a rule does not overwrite flags that are live', async () => {
  const zero = rule('%r = MOV32ri 0', mir`%r = MOV32r0`);
  const body = `
    %2:gr32 = MOV32ri 0
    TEST64rr %0, %0, implicit-def $eflags
    %3:gr32 = MOV32ri 0
    %4:gr32 = CMOV32rr %2, %3, 4, implicit $eflags`;
  expect((await rewrite(zero, body)).join().match(/MOV32r[0i]/g)).toEqual(['MOV32r0', 'MOV32ri']);
});

test('a repeated name must be the same operand, and rules cannot loop', async () => {
  const rules = [
    rule('%r = ADD64rr %x, %x', mir`%r = SHL64ri %x, 1`),
    rule('%r = SHL64ri %x, 1', mir`%r = ADD64rr %x, %x`),
  ];
  const body = `%2:gr64 = ADD64rr %0, %0, implicit-def dead $eflags\n%3:gr64 = ADD64rr %0, %1, implicit-def dead $eflags`;
  expect((await rewrite(rules, body)).join().match(/SHL|ADD/g)).toEqual(['SHL', 'ADD']);
});

test('after allocation, a new name gets a register that holds nothing', async () => {
  const spread = rule(
    '%r = NEG64r %r',
    mir`
      %zero = MOV64ri 0
      %zero = SUB64rr %zero, %r
      %r = MOV64rr %zero`,
  );
  const start = 'bb.0:\nliveins: $rax, $rcx\n';
  const body = '$rax = NEG64r killed $rax, implicit-def dead $eflags\nKILL $rax, $rcx';
  expect(await rewrite(spread, body, { start, stage: 'allocated' })).toEqual([
    '$rdx = MOV64ri 0',
    '$rdx = SUB64rr $rdx, killed $rax, implicit-def dead $eflags',
    '$rax = MOV64rr $rdx',
    'KILL $rax, $rcx',
  ]);
});

test('out of SSA form, a tied operand is copied first, and a rule does not read what it has overwritten', async () => {
  const triple = rule(
    '%r = IMUL64rri32 %x, 3',
    mir`
      %r = SHL64ri %x, 1
      %r = ADD64rr %r, %x`,
  );
  const body = `
    %0:gr64 = IMUL64rri32 %0, 3, implicit-def dead $eflags
    %1:gr64 = IMUL64rri32 %0, 3, implicit-def dead $eflags`;
  expect(await rewrite(triple, body, { stage: 'unallocated' })).toEqual([
    '%0:gr64 = IMUL64rri32 %0, 3, implicit-def dead $eflags',
    '%1:gr64 = COPY %0',
    '%1:gr64 = SHL64ri %1, 1, implicit-def dead $eflags',
    '%1:gr64 = ADD64rr %1, %0, implicit-def dead $eflags',
  ]);
});

test('generic registers get their types and banks from the operands that they must agree with', async () => {
  const shift = rule(
    `%c = G_CONSTANT #n
     %p = G_MUL %x, %c`,
    ({ n }) => mir`
      %amount:_(s64) = G_CONSTANT i64 ${Math.log2(n)}
      %shifted = G_SHL %x, %amount
      %p = COPY %shifted`,
  );
  const body =
    '%0:_(s32) = COPY $edi\n%1:_(s32) = G_CONSTANT i32 8\n%2:_(s32) = G_MUL %0, %1\n$eax = COPY %2';
  expect(await rewrite(shift, body, { start: 'bb.0:\nliveins: $edi\n', stage: 'generic' })).toEqual([
    '%0:_(s32) = COPY $edi',
    '%3:_(s64) = G_CONSTANT i64 3',
    '%4:_(s32) = G_SHL %0, %3',
    '%2:_(s32) = COPY %4',
    '$eax = COPY %2',
  ]);
});

test('match gives the operands by name', async () => {
  const { value } = await withFunction(
    mirFile(lines(`${ARGUMENTS}%2:gr64 = LEA64r %0, 1, $noreg, -4, $noreg\nRET 0`)),
    (fn) =>
      fn.instrs.flatMap((instr) => {
        const found = match(instr, '%r = LEA64r %base:gr64, 1, ?index, #offset, $noreg');
        return found ? [`${found.r} ${found.base} ${found.index}`, found.offset] : [];
      }),
  );
  expect(value).toEqual(['%2 %0 $noreg', -4]);
});

test.each([
  ['%r = NOT64 %x', mir``, "unknown opcode 'NOT64' for x86; did you mean 'NOT64"],
  [
    '%r = NOT64r %x, %y',
    mir``,
    "NOT64r takes 2 operands, results included, but has 3; expected 'gr64 = NOT64r gr64(tied-def 0)'",
  ],
  ['%r = SHL64ri %x, %n', mir``, "operand 2 is no register, so name it with '#' or '?'"],
  [
    '%a = NEG64r %y\n%r = NOT64r %x',
    mir``,
    'each line but the last must define a register that a later one uses',
  ],
  ['%r = NOT64r %value', mir`%r = NEG64r %valeu`, "'%valeu' is not defined; did you mean 'value'?"],
  ['%r = NOT64r %x', mir`%r = SHL64ri %x`, 'SHL64ri takes 3 operands'],
  ['%r = NOT64r %x', mir`%r = SHL64ri %x, %x`, "operand 2 of SHL64ri must be an immediate, but is '%0:gr64'"],
  ['%r = NOT64r %x', mir`%r = ADD64rr %x, 1`, 'operand 2 of ADD64rr must be a register of class gr64'],
  ['%r = NOT64r %x', mir`%r = NEG32r %x`, "operand 0 of NEG32r must be in class gr32, but is '%2:gr64'"],
  ['%r = NOT64r %x', mir`%r = COPY $rxa`, "unknown register '$rxa' for x86; did you mean"],
  ['%r = NOT64r %x', mir`%r = SHL64ri %x, ${1.5}`, 'an immediate must be an integer'],
  ['%r = NOT64r %x', mir`%r = COPY ${undefined}`, "'undefined' cannot be interpolated"],
])('%j is refused with what was expected', async (before, after, message) => {
  await expect(rewrite(rule(before, after), '%2:gr64 = NOT64r %0\n$rax = COPY %2')).rejects.toThrow(message);
});
