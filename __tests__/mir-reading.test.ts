import { readFileSync } from 'node:fs';
import path from 'node:path';
import { transform } from 'mirpipe';
import { project } from './support/cli';
import { blocksOf, dedent, mirFile, runPasses, withFunction } from './support/mir';

const fixture = (name) => readFileSync(path.join(__dirname, 'fixtures/reader', name), 'utf8');
const reprint = async (text, config = {}) =>
  (await transform(text, { passes: [], reprint: true, ...config })).text;
const copy = async (text, config = {}) => (await transform(text, { passes: [], ...config })).text;

const ir = `
  @g = global i32 0
  @"a b" = global i32 0
  define void @f(ptr %p) {
  entry:
    br label %there
  there:
    ret void
  }
  !0 = !{}
  !1 = !DILocation(line: 1, scope: !0)`;
const header = `
  tracksRegLiveness: false
  stack: [ { id: 0, size: 4 } ]
  fixedStack: [ { id: 0, size: 4 } ]
  constants: [ { id: 0, value: i32 1 } ]
  jumpTable: { kind: inline, entries: [ { id: 0, blocks: [ '%bb.0' ] } ] }`;
const withLine = (line) => mirFile(`bb.0:\n  ${line}`, { ir, header });
const firstInstr = async (line, config = {}) =>
  (await withFunction(withLine(line), (fn) => fn.entry.first, config)).value;

describe('operands', () => {
  test.each([
    ['$eax', 'register', { isDef: false }],
    ['implicit-def dead early-clobber renamable $eax', 'register', { isDead: true, isEarlyClobber: true }],
    ['killed undef %7.sub_8bit:gr32', 'register', { isKill: true, subReg: { name: 'sub_8bit' } }],
    ['undef %name:gr32', 'register', { reg: { name: 'name' } }],
    ['-12', 'immediate', { value: -12 }],
    ['18446744073709551615', 'immediate', { value: 2n ** 64n - 1n }],
    ['7 /* seven */', 'immediate', { value: 7, comment: '/* seven */' }],
    ['%bb.0', 'block', { value: { number: 0 } }],
    ['csr_64', 'register-mask', { value: { name: 'csr_64' } }],
    ['CustomRegMask($rbx,$rbp)', 'register-mask', {}],
    ['%subreg.sub_32bit', 'sub-register', { value: { bits: 32 } }],
    ['%stack.0', 'stack-object', { value: 0 }],
    ['%fixed-stack.0', 'fixed-stack-object', { value: 0 }],
    ['%const.0 + 8', 'constant-pool', { offset: 8 }],
    ['%jump-table.0', 'jump-table', { value: 0 }],
    ['target-flags(x86-plt) @g - 4', 'global', { value: '@g', offset: -4, targetFlags: 'x86-plt' }],
    ['@"a b"', 'global', { value: '@"a b"' }],
    ['&"a, b; c"', 'external-symbol', { value: '&"a, b; c"' }],
    ['<mcsymbol .Ltmp0>', 'mc-symbol', {}],
    ['blockaddress(@f, %ir-block.there) + 2', 'block-address', { offset: 2 }],
    ['i128 -170141183460469231731687303715884105728', 'typed-integer', {}],
    ['half 0xH3C00', 'float', {}],
    ['!0', 'metadata', {}],
    ['!DIExpression(DW_OP_plus_uconst, 4)', 'metadata', {}],
    ['dbg-instr-ref(1, 0)', 'debug-instr-ref', {}],
    ['offset $rbx, -16', 'cfi', {}],
    ['escape 0x10, 0xff', 'cfi', {}],
    ['intrinsic(@llvm.trap)', 'intrinsic', {}],
    ['intpred(ule)', 'predicate', {}],
    ['shufflemask(0, undef)', 'shuffle-mask', {}],
    ['lanemask(0x00000000000000C0)', 'lane-mask', {}],
    ['liveout($rax, $rbx)', 'live-out', {}],
    ['.id0_VALU_DEP_1', 'mnemonic', {}],
  ])('%s is a %s, and prints as it reads', async (spelling, kind, parts) => {
    const instr = await firstInstr(`KILL ${spelling}`);
    expect(instr.operands).toHaveLength(1);
    expect(instr.operands[0]).toMatchObject({ kind, ...parts });
    expect(instr.toString()).toBe(`KILL ${spelling}`);
  });

  test("a target index is one of the target's", async () => {
    const file = (name) => mirFile(`bb.0:\n  KILL target-index(${name}) + 4`);
    const good = file('amdgpu-constdata-start');
    expect(await reprint(good, { mtriple: 'amdgcn' })).toBe(good);
    await expect(reprint(file('start'), { mtriple: 'amdgcn' })).rejects.toThrow(
      "unknown target index 'start'",
    );
  });

  test.each([
    [
      '(volatile load (s32) from %ir.p + 4, align 4, !tbaa !0)',
      { addressKind: 'ir', offset: 4, isOrdered: true },
    ],
    ['(load store syncscope("x") acq_rel monotonic (s8) on @g)', { isLoad: true, isStore: true }],
    ['(store unknown-size into %stack.0)', { addressKind: 'stack-object', type: undefined }],
    [
      '(invariant load (<vscale x 2 x s64>) from constant-pool, addrspace 4)',
      { addressKind: 'constant-pool' },
    ],
    ['(load (p0) from call-entry &memcpy)', { addressKind: 'call-entry' }],
    ['(load (s8) from `ptr getelementptr (i8, ptr @g, i64 1)`)', { addressKind: 'ir' }],
  ])('the access %s', async (spelling, parts) => {
    const instr = await firstInstr(`KILL :: ${spelling}`);
    expect(instr.memoryOperands[0]).toMatchObject(parts);
    expect(instr.toString()).toBe(`KILL :: ${spelling}`);
  });

  test('flags, ties and what follows the operands', async () => {
    const line =
      '$eax = frame-setup nsw KILL $eax(tied-def 0), pre-instr-symbol <mcsymbol a>, pcsections !0, debug-instr-number 3, debug-location !1';
    const instr = await firstInstr(line);
    expect(instr.operands[1].tiedOperand).toBe(instr.operands[0]);
    expect(instr.toString()).toBe(line);
  });

  test('implicit operands go last, as llc puts them, in each line of that shape', async () => {
    const body = 'bb.0:\n  implicit-def $eflags = KILL 1\n  implicit-def $eflags = KILL 2';
    expect(blocksOf(await reprint(mirFile(body)))[0]).toEqual([
      'KILL 1, implicit-def $eflags',
      'KILL 2, implicit-def $eflags',
    ]);
  });
});

describe('MIR as people write it', () => {
  test('successors and probabilities are inferred, with predecessors in layout order', async () => {
    const body = `
      bb.0:
        JCC_1 %bb.2, 4, implicit undef $eflags
      bb.1:
        successors: %bb.2
      bb.2:
        successors:
      bb.3:`;
    const { value: blocks } = await withFunction(mirFile(body), (fn) => fn.blocks);
    expect(blocks.map((block) => block.successors.join())).toEqual(['%bb.2,%bb.1', '%bb.2', '', '']);
    expect(blocks[2].predecessors.join()).toBe('%bb.0,%bb.1');
    expect(blocks[0].probabilityAt(0)).toBe(0.5);
  });

  test('weights are scaled after each list of successors, as in llc', async () => {
    const body = 'bb.0:\n  successors: %bb.1\n  successors: %bb.2\nbb.1:\nbb.2:';
    expect(await reprint(mirFile(body))).toContain('successors: %bb.1(0x80000000), %bb.2(0x00000000)');
  });

  test('spacing is free, and several things may share a line', async () => {
    const text = dedent(`
      %YAML 1.2
      ---
        name:   'f'   # quoted
        machineFunctionInfo:
         \tamxProgModel: None
        body:  |-
              bb.7 ( align 4 ) :  %0 : gr32=MOV32ri\t1
              /* a remark */
               BUNDLE { NOOP
               } $eax /* result */ = COPY %0 . sub_16bit
    `);
    expect(blocksOf((await reprint(text)).replace('  body:', 'body:'))).toEqual({
      7: [
        '%0:gr32 = MOV32ri 1',
        '/* a remark */',
        'BUNDLE {',
        'NOOP',
        '}',
        '$eax = COPY %0.sub_16bit ; /* result */',
      ],
    });
  });

  test('a function may follow the IR with no marker', async () => {
    const text =
      '--- |\n  define void @f() { unreachable }\n# note\nname: f\nbody: |\n  bb.0:\n    KILL  1\n';
    expect(await reprint(text)).toBe(text.replace('KILL  1', 'KILL 1'));
  });

  test('a generic function is left alone, with the reason', async () => {
    const { text, report } = await runPasses('machine-sink', fixture('generic.mir'));
    expect(report.skipped).toMatch(/not selected/);
    expect(text).toBe(fixture('generic.mir'));
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte order mark', (text) => `\ufeff${text}`],
    ['trailing spaces', (text) => text.replaceAll('\n', ' \t\n')],
    ['no end marker', (text) => text.replace(/\n\.\.\.\n$/, '')],
  ])('%s changes nothing but itself', async (_, vary) => {
    const clean = await runPasses('machine-sink', fixture('sink.mir'));
    expect(clean.report.changed).toBe(true);
    expect((await runPasses('machine-sink', vary(fixture('sink.mir')))).text).toBe(vary(clean.text));
  });
});

describe('a target with no plugin', () => {
  const text = fixture('powerpc.mir');

  test('reads and reprints, keeping the successors that it cannot infer', async () => {
    expect(await reprint(text)).toBe(text);
    expect(await reprint(text, { simplifyMir: true })).toBe(text);
    expect(await reprint(text.replace('%1:gprc = COPY', '%1 : gprc=COPY'))).toBe(text);
  });

  test('still has its syntax checked', () =>
    expect(copy(text.replace('B %bb.2', 'B %bb.9'))).rejects.toThrow('undefined block %bb.9'));

  test('runs no pass', () => {
    const { status, stderr } = project({ 'a.mir': text }).mirpipe([
      'run',
      'a.mir',
      '--passes',
      'machine-sink',
    ]);
    expect(stderr).toMatch(/^a\.mir: error: .*'powerpc64le-unknown-linux-gnu'.*mirpipe target extract/);
    expect(status).toBe(1);
  });
});

describe('what llc prints but cannot read', () => {
  test.each([
    ['CFI_INSTRUCTION def_cfa_offset <mcsymbol >32', 'CFI_INSTRUCTION def_cfa_offset 32'],
    ['frame-setup nomerge NOOP', 'frame-setup NOOP'],
    ['NOOP mmra !0, debug-location !1', 'NOOP debug-location !1'],
    ['NOOP deactivation-symbol @g, debug-location !1', 'NOOP deactivation-symbol @g debug-location !1'],
    ['%0:_(s32) = KILL %0(tied-def 0)(s32)', '%0:_(s32) = KILL %0(tied-def 0)'],
    ['KILL :: (load (s8) from %ir.<badref> + 1)', 'KILL :: (load (s8) from unknown-address + 1)'],
    ['KILL :: (load (s8), align 8, !range <0x55b8c8b4e0c0>)', 'KILL :: (load (s8), align 8)'],
    [
      'KILL :: (load (s8), !tbaa <0x5a>, !noalias !0, addrspace 1)',
      'KILL :: (load (s8), !noalias !0, addrspace 1)',
    ],
    ['KILL :: (load (s524288) from %ir.p, align 8)', 'KILL :: (load unknown-size from %ir.p, align 8)'],
    ['NOOP heap-alloc-marker <0x5a>, debug-location !1', 'NOOP debug-location !1'],
    ['NOOP debug-location !DILocation(line: 0, scope: <0x5a>)', 'NOOP'],
    ['KILL <mcsymbol L__ehtable$?f@@YAXXZ>, 1', 'KILL <mcsymbol "L__ehtable$?f@@YAXXZ">, 1'],
    [
      'NOOP pre-instr-symbol <mcsymbol ?f@<lambda>@"@Z>',
      'NOOP pre-instr-symbol <mcsymbol "?f@<lambda>@\\22@Z">',
    ],
    ['KILL %subreg.0', 'KILL 0'],
    [
      'frame-setup CFI_INSTRUCTION def_cfa_offset 4294967304',
      [10, 2147483647, 2147483647]
        .map((bytes, at) => `frame-setup CFI_INSTRUCTION ${at ? 'adjust' : 'def'}_cfa_offset ${bytes}`)
        .join('\n  '),
    ],
    [
      'CFI_INSTRUCTION def_cfa $rsp, 2147483648',
      'CFI_INSTRUCTION def_cfa $rsp, 1\n  CFI_INSTRUCTION adjust_cfa_offset 2147483647',
    ],
    [
      'CFI_INSTRUCTION adjust_cfa_offset -2147483650',
      'CFI_INSTRUCTION adjust_cfa_offset -3\n  CFI_INSTRUCTION adjust_cfa_offset -2147483647',
    ],
    ['KILL :: (load (s8)) {\n    NOOP\n  }', 'KILL {\n    NOOP\n  }'],
  ])('%s is rewritten with no pass and no --reprint', async (printed, readable) => {
    const twice = (line) => withLine(`${line}\n  ${line}`);
    expect(await copy(twice(printed))).toBe(twice(readable));
  });

  test("a Hexagon tail call gets the jump's implicit operand", async () => {
    const file = (operands) => mirFile(`bb.0:\n  J2_jump @f, ${operands}`);
    expect(await copy(file('implicit $r0'), { mtriple: 'hexagon' })).toBe(
      file('implicit $r0, implicit-def $pc'),
    );
  });

  test.each([
    ['UCOM_Fr $st1, implicit-def $fpsw, implicit $fpcw', 'implicit $st0'],
    ['$rax = POP64r implicit-def dead $esp, implicit $rsp', 'implicit-def $rsp'],
  ])('%s gets its %s, if llc wrote the function', async (line, operand) => {
    const file = (text, header) => mirFile(`bb.0:\n  ${text}\n  ${text}`, { header });
    const full = 'hasWinCFI: false\ncallsUnwindInit: false';
    await expect(copy(file(line, ''))).rejects.toThrow(`lacks its operand '${operand}'`);
    expect(await copy(file(line, full))).toBe(file(`${line}, ${operand}`, full));
  });

  test('a bare global in the constant pool becomes an expression', async () => {
    const file = (value) => mirFile('bb.0:', { ir, header: `constants:\n  - id: 0\n    value: '${value}'` });
    expect(await copy(file('ptr @g'), { mtriple: 'thumbv6m' })).toBe(
      file('ptr getelementptr (i8, ptr @g, i32 0)'),
    );
  });

  test('a scavenging slot that is not printed is dropped, and one that is stays', async () => {
    const file = (slot) =>
      mirFile('bb.0:', {
        header: `frameInfo:\n  isCalleeSavedInfoValid: true\nstack:\n  - { id: 0, size: 4 }\nmachineFunctionInfo:\n${slot}  occupancy: 8`,
      });
    const kept = file("  scavengeFI: '%stack.0'\n");
    expect(await copy(file("  scavengeFI: '%stack.1'\n"), { mtriple: 'amdgcn' })).toBe(file(''));
    expect(await copy(kept, { mtriple: 'amdgcn' })).toBe(kept);
  });

  test('names that need quotes', async () => {
    const file = (body) =>
      mirFile(body, {
        ir: 'define void @f() {\n"drop<T> i":\n  %"größe" = alloca i8\n  ret void\n}',
        header: "stack: [ { id: 0, name: 'größe', size: 1 } ]",
      });
    expect(
      await copy(
        file('bb.0.drop<T> i (align 4):\n  KILL %stack.0.größe, 1 :: (load (s8) from %stack.0.größe)'),
      ),
    ).toBe(file('bb.0 (%ir-block."drop<T> i", align 4):\n  KILL %stack.0, 1 :: (load (s8) from %stack.0)'));
  });

  test.each([
    'KILL target-flags(<unknown target flag>) @g',
    'KILL target-flags(<unknown>) @g + 4',
    'KILL target-flags(x86-plt, <unknown bitmask target flag>) @g',
    'KILL target-index(<unknown>), liveout(), blockaddress(@f, %ir-block.<badref>)',
    'NOOP pcsections <0x5a>',
    'DBG_VALUE $eax, $noreg, <0x5a>, !DIExpression(), debug-location <0x5b>',
    'CFI_INSTRUCTION <unserializable cfi directive>',
    'CFI_INSTRUCTION offset <badreg>, -16',
    'CFI_INSTRUCTION offset $rbx, -4294967312',
    'CFI_INSTRUCTION def_cfa_offset 9223372036854775807',
  ])('%s has no other spelling, and is kept', async (line) => {
    const text = withLine(`${line}\n  ${line}`);
    expect(await reprint(text)).toBe(text);
  });

  test.each([
    ['a,b', "'a,b'"],
    ['x, 1', "'x, 1'"],
    ['a b', 'a b'],
    ['a\tb', "'a\tb'"],
    ["'f(x)'", "'f(x)'"],
    ["'a::b; c'", "'a::b; c'"],
    ["'<T>'", "'<T>'"],
  ])('a stack object named %s', async (printed, readable) => {
    const name = printed.replaceAll("'", '');
    const file = (entry, object) =>
      mirFile(`bb.0:\n  KILL ${object}, 1 :: (load (s8) from ${object})`, {
        ir: `define void @f() {\n  %"${name}" = alloca i8\n  ret void\n}`,
        header: `stack:\n  - { id: 0, name: ${entry}, \n      type: default, size: 1 }`,
      });
    expect(await copy(file(printed, `%stack.0.${name}`))).toBe(file(readable, '%stack.0'));
  });

  test.each(['a:b', 'a (b)', 'f(x, y)', 'end:', '<T>'])('a block named %s', async (name) => {
    const file = (label) =>
      mirFile(`${label}\n  NOOP`, { ir: `define void @f() {\n"${name}":\n  ret void\n}` });
    const quoted = `%ir-block."${name}"`;
    expect(await copy(file(`bb.0.${name}:`))).toBe(file(`bb.0 (${quoted}):`));
    expect(await copy(file(`bb.0.${name} (ir-block-address-taken %ir-block.${name}, align 4):`))).toBe(
      file(`bb.0 (${quoted}, ir-block-address-taken ${quoted}, align 4):`),
    );
  });

  test('a block that is no longer in the IR loses its origin', async () => {
    const file = (attributes) => mirFile(`bb.0 (${attributes}):\n  NOOP`);
    expect(await copy(file('<ir-block badref>, align 4'))).toBe(file('align 4'));
  });

  test('functions with no name go by their numbers in the IR', async () => {
    const module = ['define available_externally void @0()', 'define void @1()', 'define void @2()']
      .map((head) => `  ${head} {\n    ret void\n  }\n`)
      .join('');
    const text = `--- |\n${module}...\n${"---\nname: ''\nbody: |\n  bb.0:\n    RET 0\n...\n".repeat(2)}`;
    const result = await transform(text, { passes: [] });
    expect(result.functions.map(({ name }) => name)).toEqual(['1', '2']);
    expect(result.text).toBe(text);
  });

  test.each([
    ['# *** IR Dump After Machine code sinking (machine-sink) ***:\n', '-stop-after=machine-sink'],
    [
      'warning: x\n# *** IR Dump Before Machine code sinking (machine-sink) ***:\n',
      '-stop-before=machine-sink',
    ],
    ['', '-stop-after=PASS'],
  ])('a dump that starts with %j is named as one', async (banner, flag) => {
    const dump = `${banner}# Machine code for function f: IsSSA\n\nbb.0 (%ir-block.0):\n  RET 0\n`;
    await expect(copy(dump)).rejects.toThrow(new RegExp(`dump, as from 'llc -print-.*'llc ${flag} `));
  });
});
