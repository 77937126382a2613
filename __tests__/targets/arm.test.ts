import { splitEdge, transform } from 'mirpipe';
import { defaultRules } from 'mirpipe/target';
import { mirFile, runPasses, withFunction } from '../support/mir';
import { defined, inspect } from '../support/target';

const ALWAYS = '14 /* CC::al */, $noreg';

test.each([
  ['arm-none-eabi', 'arm'],
  ['armv7-linux-gnueabi', 'arm'],
  ['thumb-none-eabi', 'thumb1'],
  ['thumbv6m-none-eabi', 'thumb1'],
  ['thumbv8m.base-none-eabi', 'thumb1'],
  ['thumbv6t2-none-eabi', 'thumb2'],
  ['thumbv7-apple-ios', 'thumb2'],
  ['thumbv7em-none-eabi', 'thumb2'],
  ['thumbebv7r-none-eabi', 'thumb2'],
  ['thumbv8.1m.main-none-eabi', 'thumb2'],
])('%s is compiled as %s', async (mtriple, mode) => {
  expect(await inspect(mtriple, mirFile('bb.0:'), (fn) => fn.target.tables.mode.name)).toBe(mode);
});

test.each([
  ['armv7-none-eabi', 'Bcc', 'B %bb.2'],
  ['thumbv6m-none-eabi', 'tBcc', `tB %bb.2, ${ALWAYS}`],
  ['thumbv7m-none-eabi', 't2Bcc', `t2B %bb.2, ${ALWAYS}`],
])('%s splits an edge with its own branches', async (mtriple, branch, jump) => {
  const text = mirFile(`bb.0:\n  liveins: $cpsr\n  ${branch} %bb.2, 10 /* CC::ge */, $cpsr\nbb.1:\nbb.2:`);
  const { blocks } = await withFunction(text, (fn) => splitEdge(fn.entry, fn.lastBlock), { mtriple });
  expect(blocks[0]).toEqual([`${branch} %bb.1, 11 /* CC::lt */, $cpsr`]);
  expect(blocks[3]).toEqual([jump]);
});

test('a predicated move is no copy', async () => {
  const text = mirFile(
    `bb.0:\n  $r0 = MOVr undef $r1, ${ALWAYS}, $noreg\n  $r0 = MOVr undef $r1, 0, undef $cpsr, $noreg`,
  );
  const copies = (fn) => fn.entry.instrs.map((instr) => instr.asCopy()?.source.reg.name);
  expect(await inspect('armv7', text, copies)).toEqual(['r1', undefined]);
});

test.each([
  ['SUBrr %0, %1', 'CMPrr %0, %1', true],
  ['SUBrr %0, %1', 'CMPrr %1, %0', true],
  ['SUBri %0, 4', 'CMPri %0, 4', true],
  ['SUBri %0, 4', 'CMPri %0, 5', false],
  ['ADDrr %0, %1', 'CMPrr %0, %1', false],
])('machine-sink keeps %s next to %s: %s', async (arithmetic, comparison, stays) => {
  const body = `
    bb.0:
      liveins: $r0, $r1
      %0:gpr = COPY $r0
      %1:gpr = COPY $r1
      %2:gpr = ${arithmetic}, ${ALWAYS}, $noreg
      DBG_VALUE %0, $noreg
      ${comparison}, ${ALWAYS}, implicit-def $cpsr
      Bcc %bb.2, 0, $cpsr
    bb.1:
      $r0 = COPY %2
    bb.2:
      BX_RET ${ALWAYS}`;
  const { blocks } = await runPasses('machine-sink', mirFile(body), { mtriple: 'armv7' });
  expect(blocks[stays ? 0 : 1].join()).toContain(arithmetic);
});

describe('arithmetic with carry that sets no flags', () => {
  const add = `$r0 = t2ADCri $r0, 0, ${ALWAYS}, $noreg, implicit $cpsr`;
  const copy = (text) => transform(text, { mtriple: 'thumbv7', passes: [] });

  test('gets the definition that llc insists on', async () => {
    const file = (line) => mirFile(`bb.0:\n  ${add.replace('$noreg, i', 'def $cpsr, i')}\n  ${line}`);
    expect((await copy(file(add))).text).toBe(file(`${add}, implicit-def $cpsr`));
  });

  test('is refused where that would let llc overwrite live flags', async () => {
    await expect(copy(mirFile(`bb.0:\n  ${add}\n  ${add}`))).rejects.toThrow('which is live across it');
  });
});

describe('callee-saved registers', () => {
  test.each(['armv7-linux-gnueabi', 'thumbv6m-linux-gnueabi', 'thumbv7-linux-gnueabi'])(
    "of %s are LLVM's, in its order",
    async (mtriple) => {
      const both = (fn) =>
        [fn.target.registers, defaultRules.registers].map((rules) => rules.calleeSaved(fn).join());
      const [ours, generated] = await inspect(mtriple, defined('void @f()'), both);
      expect(ours).toBe(generated);
    },
  );

  test.each([
    ['armv7-apple-ios', 'void @f()', 'lr r7 r6 r5 r4 r11 r10 r8'],
    ['armv7-none-eabi', 'ghccc void @f()', ''],
    ['armv7-none-eabi', 'swiftcc void @f(ptr swifterror %e)', 'lr r11 r10 r9 r7 r6 r5 r4'],
    ['armv7-none-eabi', 'void @f() "interrupt"="IRQ"', 'lr r12 r11 r10 r9 r8 r7 r6 r5 r4 r3 r2 r1 r0'],
    ['armv7-none-eabi', 'void @f() "interrupt"="FIQ"', 'lr r11 r7 r6 r5 r4 r3 r2 r1 r0'],
    ['thumbv7m-none-eabi', 'void @f() "interrupt"', 'lr r11 r10 r9 r8 r7 r6 r5 r4'],
  ])('%s %s', async (mtriple, signature, expected) => {
    const integers = (fn) =>
      fn.target.registers
        .calleeSaved(fn)
        .map((reg) => reg.name)
        .filter((name) => name[0] !== 'd');
    expect((await inspect(mtriple, defined(signature), integers)).join(' ')).toBe(expected);
  });
});
