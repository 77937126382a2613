import { DEBUG_IR, debugValue, FRAMED, runOnBlocks } from '../support/allocated';
import { answering } from '../support/mir';

const PASS = 'recolor';
const RISCV = { mtriple: 'riscv64', mattr: '+c' };

async function run(blocks, config) {
  const result = await runOnBlocks(PASS, blocks, { header: FRAMED, check: true, ...config });
  return { ...result, code: result.code.map((text) => text.replace(/killed |dead /g, '')) };
}

const load = (reg) => `${reg} = LD $x10, 0 :: (load (s64))`;
const store = (reg) => `SD ${reg}, $x10, 8 :: (store (s64))`;
const short = (extra = '') => [`liveins: $x10; ${load('~x28')};${extra} ${store('~x28')}; PseudoRET`];

test('a value moves to a register that compresses, in every block', async () => {
  const { code, liveIns, report } = await run(
    [`liveins: $x10; ${load('~x28')}`, `liveins: $x10, $x28; ${store('~x28')}; PseudoRET`],
    RISCV,
  );
  const [reg] = /~x1[1-5]/.exec(code[0]) ?? [];
  expect(code).toEqual([load(reg), `${store(reg)}; PseudoRET`]);
  expect(liveIns[1]).toBe(`$x10, ${reg.replace('~', '$')}`);
  expect(report.statistics.NumBytesSaved).toBe(4);
});

test('nothing moves where nothing compresses, or if a plugin says no', async () => {
  expect((await run(short(), { mtriple: 'riscv64' })).isChanged).toBe(false);
  expect(
    (await run(short(), { ...RISCV, plugins: [answering(PASS, 'recolor', () => false)] })).isChanged,
  ).toBe(false);
});

test('a register that is not renamable stays', async () => {
  expect((await run([short()[0].replace('SD ~', 'SD $')], RISCV)).isChanged).toBe(false);
});

test('no callee-saved register is taken that the prologue does not save', async () => {
  const busy = [11, 12, 13, 14, 15].map((number) => `$x${number}`);
  const body = `${load('~x28')}; ${store('~x28')}; PseudoRET ${busy.map((reg) => `implicit ${reg}`).join(', ')}`;
  expect((await run([`liveins: $x10, ${busy.join(', ')}; ${body}`], RISCV)).isChanged).toBe(false);
});

describe('with saved registers', () => {
  const slot = (id, reg) =>
    `  - { id: ${id}, type: spill-slot, size: 8, callee-saved-register: '$${reg}' }\n`;
  const header = `${FRAMED}stack:\n${slot(0, 'x9')}${slot(1, 'x18')}`;
  const save = 'frame-setup SD $x9, $x2, 0; frame-setup SD $x18, $x2, 8';
  const restore = '$x9 = frame-destroy LD $x2, 0; $x18 = frame-destroy LD $x2, 8';
  const call = 'PseudoCALL &g, csr_ilp32_lp64, implicit-def $x10';

  test('values that live across a call change places, and the saves stay', async () => {
    const body = `${load('~x18')}; ~x9 = LB $x10, 0; ${call}; ${store('~x18')}; SB ~x9, $x10, 0`;
    const { code } = await run([`liveins: $x9, $x10, $x18; ${save}; ${body}; ${restore}; PseudoRET`], {
      ...RISCV,
      header,
    });
    const swapped = body.replace(/~x(9|18)/g, (reg) => (reg === '~x9' ? '~x18' : '~x9'));
    expect(code).toEqual([`${save}; ${swapped}; ${restore}; PseudoRET`]);
  });

  test('none is taken once it is restored', async () => {
    const busy = [11, 12, 13, 14, 15].map((number) => `$x${number}`);
    const exit = `PseudoRET ${busy.map((reg) => `implicit ${reg}`).join(', ')}`;
    const body = `${save}; ~x9 = LB $x10, 0; SB ~x9, $x10, 0; ${restore}; ${load('~x28')}; ${store('~x28')}; ${exit}`;
    expect(
      (await run([`liveins: $x9, $x10, $x18, ${busy.join(', ')}; ${body}`], { ...RISCV, header })).isChanged,
    ).toBe(false);
  });
});

test('a debug value follows its register', async () => {
  const { code } = await run(short(` ${debugValue('$x28')};`), { ...RISCV, ir: DEBUG_IR });
  expect(code[0]).toMatch(/^~(x1[1-5]) = LD.*; DBG_VALUE \$\1,/);
});

test('an interrupt handler keeps to the registers that it saves', async () => {
  const ir = 'define void @f() "interrupt"="machine" { ret void }';
  expect((await run(short(), { ...RISCV, ir })).report.skipped).toMatch(/which registers it uses/);
});

test('a copy goes if its source can be made where it is wanted', async () => {
  const { code } = await run(
    ['liveins: $x1; ~x8 = LDRXui $x1, 0; $x0 = COPY ~x8; RET_ReallyLR implicit $x0'],
    {
      mtriple: 'aarch64',
    },
  );
  expect(code).toEqual(['~x0 = LDRXui $x1, 0; RET_ReallyLR implicit $x0']);
});

describe('on x86', () => {
  const flag = (byte, word) =>
    `~${word} = MOV32r0 implicit-def $eflags; TEST32rr $edi, $edi, implicit-def $eflags; ` +
    `~${byte} = SETCCr 4, implicit $eflags, implicit $${word}, implicit-def $${word}; ` +
    `MOV32mr $rsi, 1, $noreg, 0, $noreg, ~${word}; RET 0`;

  test('a value that is written in parts moves whole, and loses its REX prefixes', async () => {
    const { code } = await run([`liveins: $edi, $rsi; ${flag('r9b', 'r9d')}`], { mtriple: 'x86_64' });
    expect([flag('al', 'eax'), flag('cl', 'ecx'), flag('dl', 'edx')]).toContain(code[0]);
  });

  test('a copy that clears the top of a register stays a copy', async () => {
    const body = '~r8 = MOV64rm $rdi, 1, $noreg, 0, $noreg; $eax = COPY ~r8d, implicit-def $rax; RET 0, $rax';
    expect((await run([`liveins: $rdi; ${body}`], { mtriple: 'x86_64' })).code[0]).toMatch(/COPY ~e[^a]/);
  });

  test('32-bit code gets no byte register that it lacks', async () => {
    const body = '~cl = MOV8ri 1, implicit-def $ecx; $esi = COPY ~ecx; RET 0, $esi';
    expect((await run([body], { mtriple: 'i386' })).isChanged).toBe(false);
  });
});

describe('a constant that is made again', () => {
  const page = (reg) => `~${reg} = ADRP target-flags(aarch64-page) &g`;
  const read = (to, base) => `~${to} = LDRXui ~${base}, 0`;
  const blocks = (between) => [
    `${page('x8')}; ${read('x8', 'x8')}; STRXui ~x8, $sp, 0`,
    between,
    `${page('x9')}; ${read('x0', 'x9')}; RET_ReallyLR implicit $x0`,
  ];
  const AARCH64 = { mtriple: 'aarch64' };

  test('is kept in a register that nothing on the way writes', async () => {
    const { code, liveIns } = await run(blocks('$x9 = MOVi64imm 1; STRXui $x9, $sp, 1'), AARCH64);
    const [, reg] = /^~(\w+) = ADRP/.exec(code[0]);
    expect(['x8', 'x9']).not.toContain(reg);
    expect([code[2], liveIns[1]]).toEqual([`${read('x0', reg)}; RET_ReallyLR implicit $x0`, `$${reg}`]);
  });

  test('is not kept across a call, or if that is turned off', async () => {
    const copies = async (between, config) => (await run(blocks(between), config)).text.match(/ADRP/g).length;
    expect(await copies('BL &g, csr_aarch64_aapcs, implicit-def $lr', AARCH64)).toBe(2);
    expect(await copies('NOP', { ...AARCH64, options: { [PASS]: { reuseConstants: false } } })).toBe(2);
  });
});

test('the rounding mode is no constant', async () => {
  const read = (reg) => `~${reg} = ReadFRM implicit $frm; SB ~${reg}, $x10, 0`;
  const { isChanged } = await run([`liveins: $x10; ${read('x11')}; ${read('x12')}; PseudoRET`], RISCV);
  expect(isChanged).toBe(false);
});
