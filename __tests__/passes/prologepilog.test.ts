import { bodyOf } from '../support/allocated';
import { answering, mirFile, runPasses } from '../support/mir';

const AL = '14, $noreg';
const RETURN = `tBX_RET ${AL}`;
const CALL = `tBL ${AL}, &g, csr_aapcs, implicit-def dead $lr, implicit $sp`;
const set = (...names) => names.map((name) => `$${name} = IMPLICIT_DEF`).join('; ');
const reading = (...names) => names.map((name) => `, implicit $${name}`).join('');
const objects = (...sizes) =>
  `stack:\n${sizes.map((size, id) => `  - { id: ${id}, size: ${size}, alignment: 4 }\n`).join('')}`;
const VARARGS = 'fixedStack:\n  - { id: 0, offset: -12, size: 12 }\n';

/** Gives each block's code without predicates, flags and implicit operands. */
async function lower(blocks, { header = '', ir = '', mtriple = 'thumbv6m-none-eabi', ...config } = {}) {
  const result = await runPasses('prologepilog', mirFile(bodyOf(blocks), { header, ir }), {
    mtriple,
    ...config,
  });
  const noise =
    /,? 14( \/\*.*?\*\/)?, \$noreg|,? implicit(-def)? \$\w+|frame-\w+ |killed |, dead \$cpsr|\bdef /g;
  const code = Object.values(result.blocks).map((lines) =>
    lines
      .filter((line) => !line.includes('CFI_'))
      .map((line) =>
        line
          .replace(noise, '')
          .replace(/^(t\w+),/, '$1')
          .replaceAll('$', ''),
      )
      .join('; '),
  );
  const cfi = [...result.text.matchAll(/CFI_INSTRUCTION (.*)/g)].map((match) => match[1]);
  return { ...result, code, cfi };
}

test('a leaf that needs nothing gets no code', async () => {
  const { code, text } = await lower([RETURN]);
  expect(code).toEqual(['tBX_RET']);
  expect(text).toContain('isCalleeSavedInfoValid: true');
});

test('a caller saves lr, keeps the stack aligned, and returns by popping', async () => {
  const { code, cfi, text } = await lower([`${CALL}; ${RETURN}`]);
  expect(code[0]).toMatch(/^tPUSH r7, lr; tBL.*; tPOP_RET r7, pc$/);
  expect(cfi).toEqual(['def_cfa_offset 8', 'offset $lr, -4', 'offset $r7, -8']);
  expect(text).toContain('isLRSpilled: true');
});

test.each([
  ['noreturn nounwind', '', false],
  ['noreturn', '', true],
  ['nounwind', '', true],
  ['noreturn nounwind', 'uwtable', true],
])(
  'a last call to a function that is %s, from one that is [%s]: lr is saved: %s',
  async (callee, own, isSaved) => {
    const ir = `declare void @"g h"() #0\ndefine void @f() ${own} {\n  ret void\n}\nattributes #0 = { ${callee} }`;
    const blocks = [
      'successors: %bb.1, %bb.2; liveins: $cpsr; tBcc %bb.2, 0, $cpsr',
      RETURN,
      CALL.replace('&g', '@"g h"'),
    ];
    expect((await lower(blocks, { ir })).code[0].startsWith('tPUSH')).toBe(isSaved);
  },
);

test('one word of padding is pushed and popped', async () => {
  const { code } = await lower([`${set('r4', 'r5', 'r6', 'r7')}; ${CALL}; ${RETURN}`]);
  expect(code[0]).toMatch(/^tPUSH undef r3, r4, r5, r6, r7, lr; r4 =.*; tPOP_RET r3, r4, r5, r6, r7, pc$/);
});

test('high registers go through low ones that hold no argument or result', async () => {
  const { code, cfi } = await lower([
    `liveins: $r0, $r1; ${set('r8', 'r9')}; ${RETURN}${reading('r0', 'r1')}`,
  ]);
  expect(code[0]).toMatch(/^tPUSH r7, lr; lr = tMOVr r9; r7 = tMOVr r8; tPUSH r7, lr;/);
  expect(code[0]).toMatch(/tPOP r2, r3; r8 = tMOVr r2; r9 = tMOVr r3; tPOP_RET r7, pc$/);
  expect(cfi.slice(-3)).toEqual(['def_cfa_offset 16', 'offset $r9, -12', 'offset $r8, -16']);
});

test('the area for register arguments is recovered from the fixed objects', async () => {
  const store = `tSTRspi $r1, %fixed-stack.0, 0, ${AL}`;
  const { code } = await lower([`liveins: $r1; ${store}; ${CALL}; ${RETURN}`], { header: VARARGS });
  expect(code[0]).toMatch(/^sp = tSUBspi sp, 3; tPUSH lr; tSTRspi r1, sp, 1;/);
  expect(code[0]).toMatch(/tPOP r0; sp = tADDspi sp, 3; lr = tMOVr r0; tBX_RET$/);
});

test('with four results, the return address is read through a saved register', async () => {
  const results = ['r0', 'r1', 'r2', 'r3'];
  const { code } = await lower([`${CALL}; ${set(...results)}; ${RETURN}${reading(...results)}`], {
    mtriple: 'thumbv4t-none-eabi',
  });
  expect(code[0]).toMatch(/r7 = tLDRspi sp, 1; lr = tMOVr r7; tPOP r7; sp = tADDspi sp, 1; tBX_RET$/);
});

describe('a store that is out of reach', () => {
  const LOW = ['r0', 'r1', 'r2', 'r3', 'r4', 'r5', 'r6', 'r7'];
  const storeWith = async (...live) => {
    const body = `${set(...live)}; tSTRspi $r0, %stack.0, 0, ${AL}; KILL ${live.map((name) => `$${name}`)}; ${RETURN}`;
    const { code, text } = await lower([body], { header: objects(4, 4000) });
    return { code: code[0], text };
  };

  test('takes an idle register', async () => {
    const { code, text } = await storeWith('r0', 'r1');
    expect(code).toContain('r2 = tLDRpci %const.0; r2 = tADDhirr r2, sp; tSTRi r0, r2, 0');
    expect(text).toMatch(/id: 0, value: i32 4000\b/);
  });

  test('parks one in r12', async () => {
    expect((await storeWith(...LOW)).code).toMatch(/r12 = tMOVr r1;.*tSTRi r0, r1, 0; r1 = tMOVr r12/);
  });

  test('parks one on the stack, and allows for that in the offset', async () => {
    const { code, text } = await storeWith(...LOW, 'r12');
    expect(code).toMatch(/tPUSH r1; r1 = tLDRpci %const.0;.*tSTRi r0, r1, 0; tPOP r1/);
    expect(text).toMatch(/id: 0, value: i32 4004\b/);
  });
});

test('a variable-sized object gets a frame pointer and a base pointer', async () => {
  const header = `${objects(4)}  - { id: 1, type: variable-sized }\n`;
  const { code, cfi } = await lower([`$r0 = tLDRspi %stack.0, 0, ${AL}; ${RETURN}`], { header });
  expect(code[0]).toBe(
    'tPUSH r4, r6, r7, lr; r7 = tADDrSPi sp, 2; sp = tSUBspi sp, 2; r6 = tMOVr sp; r0 = tLDRi r6, 1; ' +
      'r4 = tSUBi3 r7, 7; r4 = tSUBi8 r4, 1; sp = tMOVr r4; tPOP_RET r4, r6, r7, pc',
  );
  expect(cfi.at(-1)).toBe('def_cfa $r7, 8');
});

test('in a realigned frame, the debugger still finds an argument in memory', async () => {
  const header = `frameInfo: { maxAlignment: 64 }
fixedStack:
  - { id: 0, offset: 0, size: 4, debug-info-expression: '!DIExpression()' }`;
  const { text } = await lower([RETURN], { header });
  expect(text).toContain('!DIExpression(DW_OP_constu, 56, DW_OP_minus)');
});

test("llc's own lines of the header keep their spelling", async () => {
  const line = (offset) =>
    `  - { id: 0, name: '', type: default, offset: ${offset}, size: 4, alignment: 4 }\n`;
  const { text } = await lower([`${CALL}; ${RETURN}`], { header: `stack:\n${line(0)}` });
  expect(text).toContain(`${line(-12)}  - { id: 1, type: spill-slot, offset: -4,`);
});

test('a debug value follows its object', async () => {
  const ir =
    'define void @f() { ret void }\n!1 = !DILocalVariable(name: "a", scope: !2)\n!2 = distinct !DISubprogram(name: "f")';
  const values = ['$noreg', '0'].map((mode) => `DBG_VALUE %stack.0, ${mode}, !1, !DIExpression()`).join('; ');
  const { text } = await lower([`${values}; ${RETURN}`], { header: objects(4, 8), ir });
  expect(text).toContain('DBG_VALUE $sp, $noreg, !1, !DIExpression(DW_OP_plus_uconst, 8, DW_OP_stack_value)');
  expect(text).toContain('DBG_VALUE $sp, 0, !1, !DIExpression(DW_OP_plus_uconst, 8)');
});

describe('decisions', () => {
  const answer = (decision, reply) => [answering('prologepilog', decision, reply)];
  const load = [`$r0 = tLDRspi %stack.0, 0, ${AL}; ${RETURN}`];

  test('order moves objects, and cannot lose one', async () => {
    const header = objects(4, 8);
    expect((await lower(load, { header })).code[0]).toContain('tLDRspi sp, 2');
    const { code } = await lower(load, { header, plugins: answer('order', (items) => [items[1]]) });
    expect(code[0]).toContain('sp = tSUBspi sp, 3; r0 = tLDRspi sp, 0');
  });

  test('objects that may share a base register move as one', async () => {
    const header = `frameInfo: { localFrameSize: 2004 }
stack:
  - { id: 0, size: 4, alignment: 4, local-offset: -4 }
  - { id: 1, size: 2000, alignment: 4, local-offset: -2004 }
  - { id: 2, size: 4, alignment: 4, type: spill-slot }`;
    const reply = jest.fn((items) => items);
    await lower(load, { header, plugins: answer('order', reply) });
    expect(reply.mock.calls[0][0].map(({ ids }) => ids)).toEqual([[0, 1], [2]]);
  });

  test('push-extra makes room with a push, or does without padding', async () => {
    const withAnswer = (reply) =>
      lower([`${CALL}; ${RETURN}`], { header: objects(8), plugins: answer('push-extra', () => reply) });
    expect((await withAnswer(true)).code[0]).toMatch(
      /^tPUSH undef r5, undef r6, r7, lr;.*tPOP_RET r2, r3, r7, pc$/,
    );
    expect((await withAnswer(false)).code[0]).toMatch(/^tPUSH lr; sp = tSUBspi sp, 3;/);
  });

  test('points can be vetoed', async () => {
    const blocks = [
      'successors: %bb.1, %bb.2; liveins: $cpsr; tBcc %bb.2, 0, $cpsr',
      `successors: %bb.2; ${CALL}`,
      `${set('r0')}; ${RETURN}`,
    ];
    const header = "frameInfo:\n  savePoint:\n    - point: '%bb.1'\n  restorePoint:\n    - point: '%bb.1'\n";
    const wrapped = await lower(blocks, { header });
    expect(wrapped.code[1]).toMatch(/^tPUSH r7, lr;.*tPOP r7; tPOP r0; lr = tMOVr r0$/);
    expect(wrapped.text).toMatch(/bb\.2:\n +liveins: \$lr, \$r7/);
    const vetoed = await lower(blocks, { header, plugins: answer('points', () => false) });
    expect(vetoed.code[0]).toMatch(/^tPUSH r7, lr/);
    expect(vetoed.text).not.toContain('savePoint');
  });
});

test.each([
  [{ mtriple: 'thumbv7m-none-eabi' }, 'not for this target'],
  [{ mattr: '+execute-only' }, "the feature 'execute-only'"],
  [{ ir: 'define ghccc void @f() { ret void }' }, "the calling convention 'ghccc'"],
  [{ ir: 'define void @f() "cmse_nonsecure_entry" { ret void }' }, 'CMSE'],
])('%j is an error, not a function without a frame', async (config, reason) => {
  await expect(lower([RETURN], config)).rejects.toThrow(new RegExp(`cannot run on 'f': .*${reason}`));
});
