import { Effect, hasEffect, onlyComputes } from 'mirpipe';
import { DEBUG_IR, fileOf, runOnBody } from '../support/bodies';
import { withFunction } from '../support/mir';

const KINDS = Object.keys(Effect).filter((name) => /^[a-z]/.test(name) && !['ordered', 'any'].includes(name));

test.each([
  ['$rax = MOV64ri 1', []],
  ['$rax = MOV64ri 1, pre-instr-symbol <mcsymbol here>', []],
  ['$rax = MOV64rm $rdi, 1, $noreg, 0, $noreg :: (load (s64))', ['load']],
  ['$rax = MOV64rm $rdi, 1, $noreg, 0, $noreg', ['load', 'orderedAccess']],
  ['MOV64mr $rdi, 1, $noreg, 0, $noreg, $rax :: (volatile store (s64))', ['store', 'orderedAccess']],
  ['CALL64pcrel32 &g, csr_64, implicit $rsp', ['orderedAccess', 'call']],
  ['$rax = MOV64ri 1, csr_64', ['opaque']],
  ['INLINEASM &"", 0', ['opaque']],
  ['$xmm0 = ADDSDrr $xmm0, $xmm1, implicit $mxcsr', ['floatException']],
  ['$xmm0 = nofpexcept ADDSDrr $xmm0, $xmm1, implicit $mxcsr', []],
  ['CFI_INSTRUCTION def_cfa_offset 8', ['position']],
])('%s has the effects %j', async (line, effects) => {
  const file = fileOf(`bb.0:\n${line}\nRET 0`, { header: 'tracksRegLiveness: false' });
  const { value } = await withFunction(file, ({ entry: { first } }) => [
    KINDS.filter((name) => hasEffect(first, Effect[name])),
    onlyComputes(first),
  ]);
  expect(value).toEqual([effects, effects.every((name) => name === 'load')]);
});

test.each([
  ['FENCE 3, 1', false],
  ['FENCE_TSO', false],
  ['', true],
])("machine-sink moves a load below '%s': %s", async (fence, moves) => {
  const body = `
    bb.0:
      liveins: $x10, $x11
      %0:gpr = COPY $x10
      %1:gpr = LW %0, 0 :: (load (s32))
      ${fence}
      BEQ $x11, $x0, %bb.2
    bb.1:
      $x10 = COPY %1
      PseudoRET implicit $x10
    bb.2:
      PseudoRET`;
  const { blocks } = await runOnBody('machine-sink', body, { mtriple: 'riscv64' });
  expect(blocks[1].join().includes('LW')).toBe(moves);
});

test('machine-sink does not copy a labelled instruction into a cycle', async () => {
  const body = (symbol) => `
    bb.0:
      %0:gr32 = COPY undef %1:gr32${symbol}
    bb.1:
      TEST32rr %0, %0, implicit-def $eflags
      JCC_1 %bb.3, 4, implicit $eflags
    bb.2:
      TEST32rr %0, %0, implicit-def $eflags
      JCC_1 %bb.1, 4, implicit $eflags
    bb.3:
      RET 0`;
  const options = { 'machine-sink': { sinkIntoCycles: true } };
  const copies = async (symbol) =>
    (await runOnBody('machine-sink', body(symbol), { options })).text.match(/COPY/g).length;
  expect(await copies('')).toBe(2);
  expect(await copies(', pre-instr-symbol <mcsymbol here>')).toBe(1);
});

test('machine-sink takes no debug value past a later reference for the same variable', async () => {
  const body = `
    bb.0:
      liveins: $eflags
      %0:gr32 = MOV32ri 1
      DBG_VALUE %0, $noreg, !1, !DIExpression()
      %1:gr32 = MOV32ri 2, debug-instr-number 1
      DBG_INSTR_REF !1, !DIExpression(DW_OP_LLVM_arg, 0), dbg-instr-ref(1, 0)
      $ecx = COPY %1
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      $eax = COPY %0
      RET 0, $eax
    bb.2:
      RET 0`;
  const { blocks } = await runOnBody('machine-sink', body, { ir: DEBUG_IR });
  expect(blocks[1]).toEqual(['%0:gr32 = MOV32ri 1', '$eax = COPY %0', 'RET 0, $eax']);
});
