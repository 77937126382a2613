// Lines of one shape share a template, so the second of each pair takes another path than the first.

import { transform } from 'mirpipe';
import { blocksOf, mirFile } from './support/mir';

const reprint = (lines) =>
  transform(mirFile(`bb.0:\n  ${lines.join('\n  ')}\nbb.1:\n  RET 0\nbb.22:\n  RET 0`), {
    passes: [],
    reprint: true,
  });

test.each([
  ['%0:gr64 = MOV64ri 5', '%1:gr64 = MOV64ri 4096', '%2:gr64 = MOV64ri 5'],
  ['%0:gr64 = MOV64ri -5', '%1:gr64 = MOV64ri -7'],
  [
    '%0:gr64 = MOV64ri 1000000000000',
    '%1:gr64 = MOV64ri 2000000000000',
    '%2:gr64 = MOV64ri 9223372036854775807',
  ],
  ['%1000000000:gr64 = MOV64ri 1', '%2000000000:gr64 = MOV64ri 1'],
  ['%0:gr64 = MOV64ri &a + 1', '%1:gr64 = MOV64ri &a + 16'],
  ['$rax = MOV64ri 3 /* three */', '$rax = MOV64ri 4 /* three */'],
  ['JCC_1 %bb.1, 4, implicit $eflags', 'JCC_1 %bb.22, 12, implicit $eflags'],
  ['renamable $rax = COPY killed renamable $r10', 'renamable $r8 = COPY killed renamable $rcx'],
  [
    '%0:gr64 = MOV64ri -1',
    '%1:gr64 = MOV64ri 999999999',
    '%2:gr64 = MOV64ri -999999999',
    '%3:gr64 = MOV64ri 0',
  ],
  [
    '%0:gr64 = MOV64ri 1',
    '%1:gr64 = MOV64rm %0, 1, $noreg, 0, $noreg',
    '%2:gr64 = MOV64ri32 1',
    '%3:gr64 = MOV64ri 2',
  ],
  [
    'DBG_INSTR_REF !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_plus_uconst, 8), dbg-instr-ref(2, 0)',
    'DBG_INSTR_REF !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_plus_uconst, 128), dbg-instr-ref(31, 10)',
  ],
  ['NOOP debug-instr-number 1', 'NOOP debug-instr-number 20'],
  [
    '$rax = MOV64rm $rsp, 1, $noreg, 0, $noreg :: (load (s64) from stack + 8, align 8)',
    '$rax = MOV64rm $rsp, 1, $noreg, 24, $noreg :: (load (s64) from stack + 320, align 16)',
  ],
])('each keeps its own values: %s', async (...lines) => {
  expect(blocksOf((await reprint(lines)).text)[0]).toEqual(lines);
});

test('an error in a line of a known shape is still located', async () => {
  const lines = ['%0:gr32 = MOV32ri 1', '%1:gr64 = MOV64ri 1', '%0:gr64 = MOV64ri 2'];
  await expect(reprint(lines)).rejects.toMatchObject({
    message: expect.stringContaining("class 'gr32'"),
    location: { line: 8, column: 8 },
  });
});

test('an unknown register in a line of a known shape is an error', async () => {
  const lines = ['renamable $rax = MOV64ri 1', 'renamable $rzz = MOV64ri 1'];
  await expect(reprint(lines)).rejects.toThrow("unknown register '$rzz'");
});

test('globals, debug locations and blocks of one shape keep their own names and weights', async () => {
  const body = `  bb.0.entry:
    successors: %bb.1(0x20000000), %bb.2(0x60000000)
  
    $rax = MOV64ri @first, debug-location !3
    $rax = MOV64ri @second.one, debug-location !4
    JCC_1 %bb.2, 4, implicit undef $eflags
  
  bb.1.next1:
    successors: %bb.2(0x20000000), %bb.3(0x60000000)
  
    JCC_1 %bb.3, 4, implicit undef $eflags
  
  bb.2 (%ir-block.0):
    successors: %bb.3(0x60000000), %bb.4(0x20000000)
  
    JCC_1 %bb.4, 4, implicit undef $eflags
  
  bb.3 (%ir-block.1):
    RET 0
  
  bb.4.last:
    RET 0
`;
  const file = `--- |
  @first = global i8 0
  @second.one = global i8 0
  define void @f() !dbg !2 {
  entry:
    br label %next1
  next1:
    br label %0
  0:
    br label %1
  1:
    br label %last
  last:
    ret void
  }
  !2 = distinct !DISubprogram(name: "f")
  !3 = !DILocation(line: 1, scope: !2)
  !4 = !DILocation(line: 2, scope: !2)
...
---
name: f
body: |
${body}...
`;
  // The second time, every line has a template.
  for (const _ of [1, 2]) expect((await transform(file, { passes: [], reprint: true })).text).toBe(file);
});

test('a block that is defined twice by labels of a known shape is an error', async () => {
  await expect(reprint(['RET 0\nbb.1:\n  RET 0'])).rejects.toThrow('block %bb.1 is defined twice');
});
