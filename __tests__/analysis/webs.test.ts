import { Webs } from 'mirpipe';
import { constraintOf } from 'mirpipe/codegen';
import { DEBUG_IR } from '../support/allocated';
import { dedent, mirFile, withFunction } from '../support/mir';

const isCopy = (instr) => instr.isCopy;

/** Gives `action` the webs, the web of an operand by its block, line and index, and registers by name. */
function withWebs(body, action, { regionOf = undefined, ir = '', ...config } = {}) {
  const probe = (fn) => {
    const reg = (name) => fn.target.tables.register(name);
    const webs = new Webs(fn, isCopy, regionOf?.(fn, reg));
    const at = (block, line, index = 0) =>
      webs.all.find((web) => web.operands.includes(fn.blocks[block].instrs[line].operands[index]));
    return action({ fn, webs, at, reg });
  };
  return withFunction(mirFile(dedent(body), { ir }), probe, config);
}

const meet = (one, other) => one.neighbours.some(({ root }) => root === other);

test('definitions that reach one use are one web, and a later value of the register is another', () =>
  withWebs(
    `
    bb.0:
      liveins: $eflags, $rdi
      renamable $ecx = MOV32ri 1
      JCC_1 %bb.2, 4, implicit $eflags
    bb.1:
      liveins: $rdi
      renamable $ecx = MOV32ri 2
    bb.2:
      liveins: $ecx, $rdi
      renamable $ecx = NOT32r renamable $ecx
      renamable $ecx = MOVZX32rr8 renamable $cl
      MOV32mr renamable $rdi, 1, $noreg, 0, $noreg, renamable $ecx
      RET 0
    `,
    ({ at }) => {
      const same = [at(1, 0), at(2, 0), at(2, 0, 1), at(2, 1, 1)].map((web) => web === at(0, 0));
      expect(same).toEqual([true, true, true, true]);
      expect([at(0, 0).operands.length, at(2, 1).operands.length]).toEqual([5, 2]);
      expect([at(0, 0).isPinned, at(2, 2).isPinned]).toEqual([false, true]);
    },
  ));

test("webs that are live together are neighbours, unless one is the other's copy", () =>
  withWebs(
    `
    bb.0:
      renamable $ecx = MOV32ri 1
      renamable $edx = COPY renamable $ecx
      renamable $esi = MOV32ri 2
      CMP32rr renamable $ecx, renamable $edx, implicit-def $eflags
      early-clobber renamable $edi = MOV32rr renamable $esi
      RET 0
    `,
    ({ webs, at }) => {
      expect(webs.copies.map(({ source }) => source.root === at(0, 0))).toEqual([true]);
      const pairs = [
        [0, 1],
        [0, 2],
        [2, 4],
        [0, 4],
      ];
      expect(pairs.map(([one, other]) => meet(at(0, one), at(0, other)))).toEqual([false, true, true, false]);
    },
  ));

test('a register fits if every class, encoding and call allows it', () =>
  withWebs(
    `
    bb.0:
      renamable $ebx = MOV32ri 1
      CALL64pcrel32 &g, csr_64, implicit $rsp, implicit $ssp
      renamable $ecx = MOV32rr renamable $ebx
      $ah = MOV8ri 2
      renamable $dl = COPY $ah
      RET 0
    `,
    ({ at, reg }) => {
      const fitting = (web, from, names) => names.filter((name) => web.fits(reg(from), reg(name)));
      expect(fitting(at(0, 0), 'rbx', ['rax', 'r12', 'rsp', 'xmm8'])).toEqual(['r12']);
      expect(fitting(at(0, 2), 'ecx', ['eax', 'r8d', 'r16d', 'rax'])).toEqual(['eax', 'r8d']);
      expect(fitting(at(0, 4), 'rdx', ['rcx', 'rsi'])).toEqual(['rcx']);
      expect([at(0, 3).isMovable, fitting(at(0, 3), 'rax', ['rcx'])]).toEqual([false, []]);
    },
  ));

test('a move takes along parts, undefined operands and debug values', async () => {
  const { blocks } = await withWebs(
    `
    bb.0:
      renamable $ecx = XOR32rr undef renamable $ecx, undef renamable $ecx, implicit-def dead $eflags
      DBG_VALUE $cl, $noreg, !1, !DIExpression()
      $eax = MOVZX32rr8 renamable $cl
      RET 0, $eax
    `,
    ({ at, reg }) => at(0, 0).move(reg('rcx'), reg('rsi')),
    { ir: DEBUG_IR },
  );
  expect(blocks[0].slice(0, 3)).toEqual([
    'renamable $esi = XOR32rr undef renamable $esi, undef renamable $esi, implicit-def dead $eflags',
    'DBG_VALUE $sil, $noreg, !1, !DIExpression()',
    '$eax = MOVZX32rr8 renamable $sil',
  ]);
});

test('a region pins what enters it, leaves free what leaves it, and keeps the parts of a register together', () =>
  withWebs(
    `
    bb.0:
      renamable $edx = MOV32ri 1
    bb.1:
      liveins: $edx
      renamable $cl = MOV8rr renamable $dl
      renamable $ch = MOV8ri 2
      renamable $esi = MOV32ri 3
    bb.2:
      liveins: $cl, $ch, $esi
      RET 0, implicit $cl, implicit $ch, implicit $esi
    `,
    ({ fn, webs, at, reg }) => {
      expect([at(0, 0), at(1, 2)]).toEqual([undefined, undefined]);
      expect([at(1, 0, 1).isPinned, at(1, 0).isPinned]).toEqual([true, false]);
      expect([at(1, 1), webs.liveInto(fn.blocks[2], reg('rcx'))].map((web) => web === at(1, 0))).toEqual([
        true,
        true,
      ]);
    },
    { regionOf: (fn, reg) => ({ blocks: [fn.blocks[1]], registers: [reg('rcx'), reg('rdx')] }) },
  ));

test.each([
  ['renamable $ecx = MOV32rr $edi', ['gr32', 'fixed']],
  ['renamable $ecx = MOV32ri 1, implicit-def $rcx', ['gr32', 'any']],
  ['$ecx = COPY $edi', ['any', 'any']],
  ['$rcx = COPY $eflags', ['fixed', 'fixed']],
  ['$rcx = COPY $rsp', ['any', 'fixed']],
  ['NOOP implicit $edi', ['fixed']],
  [
    'renamable $ecx = SHL32rCL renamable $ecx, implicit-def $eflags, implicit $cl',
    ['gr32', 'gr32', 'fixed', 'fixed'],
  ],
])('the constraints of %s', async (line, expected) => {
  const { value } = await withFunction(
    mirFile(`bb.0:\n  liveins: $edi, $ecx, $eflags\n  ${line}\n  RET 0\n`),
    (fn) => fn.entry.first.registerOperands.map((operand) => `${constraintOf(operand)}`),
  );
  expect(value).toEqual(expected);
});
