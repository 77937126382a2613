import { parseCodeSize } from '../../src/llvm/code-size';
import { project } from '../support/cli';
import { sinkable } from '../support/sinkable';

test("run sets each function's cost beside the input's", () => {
  const { mirpipe } = project({ 'a.mir': sinkable('f') });
  const { stdout, stderr } = mirpipe(['run', 'a.mir', '--reporter', 'measure', '--set', 'measure.file=-']);
  // Four instructions always run, then two or one. Sinking takes one out of the four and into the two.
  const cost = { baseline: 5.5, result: 5 };
  expect(JSON.parse(stdout)).toEqual({
    version: 1,
    files: [{ input: 'a.mir', baseline: 'input', cost, functions: [{ name: 'f', cost }] }],
  });
  expect(stderr).toMatch(/1 of 1 function differs from the input\n.*\n +5\.50 +5\.00 +-9\.09% +f\n/);
});

test('what produces no code costs nothing, and a loop counts as often as it runs', () => {
  const loop = `---
name: f
body: |
  bb.0:
    $eax = IMPLICIT_DEF
    CFI_INSTRUCTION def_cfa_offset 16
  bb.1:
    successors: %bb.1(0x60000000), %bb.2(0x20000000)
    $eax = DEC32r $eax, implicit-def $eflags
    JCC_1 %bb.1, 5, implicit $eflags
  bb.2:
    RET 0
`;
  const { mirpipe } = project({ 'a.mir': loop });
  const { stdout } = mirpipe('run a.mir --passes none --reporter measure --set measure.file=-'.split(' '));
  expect(JSON.parse(stdout).files[0].cost).toEqual({ baseline: 9, result: 9 });
});

test("ELF's symbols give sizes, and only sections of code count", () => {
  const listing = `a.o:\tfile format elf32-littlearm
Idx Name            Size     VMA      Type
  2 .text           0000002e 00000000 TEXT
  3 .text.cold one  00000010 00000000 TEXT
  4 .rodata         00000018 00000000 DATA
00000000 l     O .rodata\t00000018 table
00000014 l     F .text\t00000012 g
00000026 g     F .text\t00000008 .hidden h
00000000  w    F .text.cold one\t00000010 0x80 odd name
`;
  expect(parseCodeSize(listing)).toEqual({
    total: 62,
    functions: new Map(Object.entries({ g: 18, h: 8, 'odd name': 16 })),
  });
});

test('a function of Mach-O reaches to the next, or to the end of its section', () => {
  const listing = `a.o:\tfile format mach-o arm64
  0 __text           00000050 0000000000000000 TEXT
  1 __compact_unwind 00000060 0000000000000050 DATA
0000000000000000 l     F __TEXT,__text ltmp0
0000000000000028 l     F __TEXT,__text _g
0000000000000000 g     F __TEXT,__text _f
0000000000000048 g     F __TEXT,__text .hidden _h
`;
  expect(parseCodeSize(listing)).toEqual({
    total: 80,
    functions: new Map(Object.entries({ f: 40, g: 32, h: 8 })),
  });
});
