import { setExit } from 'mirpipe';
import { blocksOf, mirFile, withFunction } from '../support/mir';
import { areEndsDisjoint, defined, inspect, reservedAmong } from '../support/target';

const inBlock = (...lines) => mirFile(`bb.0:\n${lines.map((line) => `  ${line}`).join('\n')}`);

describe('branches', () => {
  test.each([
    ['aarch64', 'Bcc 0, %bb.2, implicit $nzcv', 'Bcc 1, %bb.1, implicit $nzcv', 'B', '$nzcv'],
    ['aarch64', 'CBZX $x0, %bb.2', 'CBNZX $x0, %bb.1', 'B', '$x0'],
    ['aarch64', 'TBNZW $w0, 5, %bb.2', 'TBZW $w0, 5, %bb.1', 'B', '$w0'],
    ['riscv64', 'BLTU $x10, $x0, %bb.2', 'BGEU $x10, $x0, %bb.1', 'PseudoBR', '$x10'],
    ['riscv32', 'CV_BEQIMM $x10, 3, %bb.2', 'CV_BNEIMM $x10, 3, %bb.1', 'PseudoBR', '$x10'],
    ['i386', 'JCC_1 %bb.2, 4, implicit $eflags', 'JCC_1 %bb.1, 5, implicit $eflags', 'JMP_1', '$eflags'],
  ])('%s turns %s round', async (mtriple, branch, inverse, jump, live) => {
    const body = `bb.0:\n  successors: %bb.1, %bb.2\n  liveins: ${live}\n  ${branch}\nbb.1:\n  successors:\nbb.2:`;
    const turn = ({ entry, target: { branches } }) => {
      const { condition, target } = branches.analyze(entry);
      setExit(entry, {
        kind: 'conditional',
        condition: branches.invert(condition),
        target: entry.next,
        otherwise: target,
      });
    };
    const { text } = await withFunction(mirFile(body), turn, { mtriple });
    expect(blocksOf(text)[0]).toEqual([inverse, `${jump} %bb.2`]);
  });

  test.each([
    ['aarch64', 'BR undef $x0'],
    ['aarch64', 'RET_ReallyLR'],
    ['riscv64', 'PseudoBRIND undef $x10, 0'],
  ])('%s leaves %s alone', async (mtriple, branch) => {
    expect(
      await inspect(mtriple, inBlock(branch), (fn) => fn.target.branches.analyze(fn.entry)),
    ).toBeUndefined();
  });
});

describe('reserved registers', () => {
  const KNOWN = 'frameInfo:\n  maxCallFrameSize: 0';
  const VARIABLE_SIZED = 'stack:\n  - { id: 0, type: variable-sized }';
  const DYNAMIC = `frameInfo:\n  maxAlignment: 64\n${VARIABLE_SIZED}`;

  test.each([
    ['aarch64-linux', '', KNOWN, '', 'sp xzr', 'fp x18 x19'],
    ['aarch64-linux', '"frame-pointer"="non-leaf"', KNOWN, '', 'fp w29', 'x28'],
    ['aarch64-linux', '', DYNAMIC, '+reserve-x9', 'fp x19 x9 w9', 'x8'],
    ['arm64-apple-macos', '', KNOWN, '', 'fp x18', 'x19'],
    ['riscv64', '', '', '', 'x0 x2 x3 x4', 'x1 x8 x9 x16'],
    ['riscv64', '', DYNAMIC, '', 'x8 x9 x9_w', 'x10'],
    ['riscv32', '', '', '+e', 'x16 x31', 'x15'],
    ['x86_64', '', DYNAMIC, '+avx512f', 'rbp ebx', 'esi xmm16'],
    ['i386-linux', '', DYNAMIC, '', 'ebp esi r8', 'ebx'],
    ['i386-linux', '', 'frameInfo:\n  maxAlignment: 8', '', 'esp', 'ebp'],
    ['i386-pc-windows', '', 'frameInfo:\n  maxAlignment: 8', '', 'ebp', 'esi'],
    ['armv7-none-eabi', '', '', '', 'sp pc r12_sp', 'r7 r9 r11 d16'],
    ['armv7-none-eabi', '"frame-pointer"="all"', '', '', 'r11 r10_r11', 'r7 r10'],
    ['armv7-none-eabi', '"target-features"="+reserve-r9"', '', '', 'r9', 'r8'],
    ['armv7-apple-ios', '"frame-pointer"="all"', '', '', 'r7', 'r11'],
    ['thumbv7m-none-eabi', '', VARIABLE_SIZED, '', 'r7 d16 q8', 'r6 r11'],
    ['thumbv6m-none-eabi', '', VARIABLE_SIZED, '', 'r6 r7', 'r5'],
    ['thumbv6m-none-eabi', '', 'frameInfo:\n  maxCallFrameSize: 512', '', 'r6', 'r7'],
    ['thumbv6m-none-eabi', '', 'frameInfo:\n  maxCallFrameSize: 4294967295', '', 'sp', 'r6'],
  ])('%s %s %j %s reserves %s', async (mtriple, attributes, header, mattr, reserved, free) => {
    const text = defined(`void @f() ${attributes}`, header);
    expect(await inspect(mtriple, text, reservedAmong(`${reserved} ${free}`), { mattr })).toBe(reserved);
  });
});

describe('callee-saved registers', () => {
  const names = (fn) =>
    fn.target.registers
      .calleeSaved(fn)
      .map((reg) => reg.name)
      .sort();
  /** `x1..3` is x1, x2 and x3, and `f1..2_d` is f1_d and f2_d. */
  const expand = (list) =>
    list
      .split(' ')
      .filter(Boolean)
      .flatMap((item) => {
        const [, prefix, low, high, suffix] = /^(\D+)(\d+)\.\.(\d+)(.*)$/.exec(item) ?? [];
        return prefix
          ? Array.from({ length: high - low + 1 }, (_, index) => prefix + (+low + index) + suffix)
          : item;
      })
      .sort();

  test.each([
    ['x86_64-linux', 'void @f()', '', 'rbx rbp r12..15'],
    ['x86_64-pc-windows-msvc', 'void @f()', '+sse2', 'rbx rbp rdi rsi r12..15 xmm6..15'],
    ['x86_64-pc-windows-msvc', 'void @f()', '', 'rbx rbp rdi rsi r12..15 xmm6..15'],
    ['x86_64-pc-windows-msvc', 'void @f()', '-sse', 'rbx rbp rdi rsi r12..15'],
    ['x86_64-pc-windows-msvc', 'x86_64_sysvcc void @f()', '', 'rbx rbp r12..15'],
    ['x86_64-linux', 'x86_intrcc void @f()', '+avx', 'rax rbx rcx rdx rsi rdi rbp r8..15 ymm0..15'],
    ['x86_64-linux', 'swiftcc void @f(ptr swifterror %e)', '', 'rbx rbp r13..15'],
    ['x86_64-linux', 'ghccc void @f()', '', ''],
    ['i386-linux', 'void @f()', '', 'ebx ebp esi edi'],
    ['i386-linux', 'void @f() "no_caller_saved_registers"', '', 'eax ebx ecx edx ebp esi edi'],
    ['aarch64-linux', 'void @f()', '', 'fp lr x19..28 d8..15'],
    ['arm64-apple-ios', 'void @f()', '', 'fp lr x19..28 d8..15'],
    ['aarch64-linux', 'aarch64_vector_pcs void @f()', '', 'fp lr x19..28 q8..23'],
    ['aarch64-linux', 'void @f(<vscale x 4 x i32> %v)', '+sve', 'fp lr x19..28 z8..23 p4..15'],
    ['aarch64-linux', 'preserve_mostcc void @f()', '', 'fp lr x9..15 x19..28 d8..15'],
    ['riscv64', 'void @f()', '', 'x1 x8 x9 x18..27'],
    ['riscv64', 'void @f()', '+d', 'x1 x8 x9 x18..27 f8..9_d f18..27_d'],
    ['riscv32', 'void @f()', '+f', 'x1 x8 x9 x18..27 f8..9_f f18..27_f'],
    ['riscv32', 'void @f()', '+e', 'x1 x8 x9'],
    ['riscv32', 'void @f() "interrupt"="machine"', '', 'x1 x5..31'],
    ['riscv64', 'void @f() "interrupt"="machine"', '+d', 'x1 x5..31 f0..31_d'],
  ])('%s %s %s', async (mtriple, signature, mattr, expected) => {
    expect(await inspect(mtriple, defined(signature), names, { mattr })).toEqual(expand(expected));
  });

  test("RISC-V follows the module's ABI, not the CPU", async () => {
    const ir =
      'define void @f() { unreachable }\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"target-abi", !"lp64"}';
    expect(await inspect('riscv64', mirFile('bb.0:', { ir }), names, { mattr: '+d' })).toEqual(
      expand('x1 x8 x9 x18..27'),
    );
  });

  test("the header's own list wins", async () => {
    const text = defined('void @f()', "calleeSavedRegisters: [ '$rbx', '$r8' ]");
    expect(await inspect('x86_64', text, names)).toEqual(['r8', 'rbx']);
  });
});

describe('instructions', () => {
  test.each([
    ['aarch64', '$x0 = ORRXrs $xzr, undef $x1, 0', 'x1'],
    ['aarch64', '$x0 = ORRXrs $xzr, undef $x1, 1', undefined],
    ['aarch64', '$w0 = ORRWrs $wzr, undef $w1, 0', 'w1'],
    ['aarch64', '$w0 = ORRWrs $wzr, undef $w1, 0, implicit-def $x0', undefined],
    ['riscv64', '$x10 = ADDI undef $x11, 0', 'x11'],
    ['riscv64', '$x10 = ADDI undef $x11, 1', undefined],
    ['riscv64', '$x10 = OR $x0, undef $x11', 'x11'],
    ['riscv64', '$x10 = SUB $x0, undef $x11', undefined],
    ['riscv64', '$f1_d = FSGNJ_D undef $f2_d, undef $f2_d', 'f2_d'],
    ['riscv64', '$f1_d = FSGNJ_D undef $f2_d, undef $f3_d', undefined],
  ])('%s: %s copies %s', async (mtriple, line, source) => {
    expect(await inspect(mtriple, inBlock(line), (fn) => fn.entry.first.asCopy()?.source.reg.name)).toBe(
      source,
    );
  });

  test.each([
    ['aarch64', 'STRXui $xzr, $sp, 1', 'STURWi $wzr, $sp, 16', true],
    ['aarch64', 'STRXui $xzr, $sp, 1', 'STURWi $wzr, $sp, 15', false],
    ['aarch64', 'STPXi $xzr, $xzr, $sp, 1', 'STRWui $wzr, $sp, 5', false],
    ['aarch64', 'STPXi $xzr, $xzr, $sp, 1', 'STRWui $wzr, $sp, 6', true],
    ['riscv64', 'SD $x0, $x2, 0', 'SW $x0, $x2, 8', true],
    ['riscv64', 'SD $x0, $x2, 0', 'SW $x0, $x2, 4', false],
    ['riscv64', 'SD $x0, $x2, 0', 'SW $x0, $x3, 8', false],
  ])('%s: %s and %s are disjoint: %p', async (mtriple, first, second, expected) => {
    const text = inBlock(`${first} :: (store (s64))`, `${second} :: (store (s32))`);
    expect(await inspect(mtriple, text, areEndsDisjoint)).toBe(expected);
  });
});
