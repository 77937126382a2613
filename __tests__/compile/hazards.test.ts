import { transform } from 'mirpipe';
import { Repairs } from '../../src/llvm/repairs';
import { project } from '../support/cli';
import { withFunction } from '../support/mir';

/** A function with the fields by which llc's own output is known. */
function printed({
  triple = 'x86_64',
  define = '@f()',
  ir = '',
  isFramed = false,
  frame = '',
  fields = '',
  body = 'RET 0',
}) {
  return `--- |
  target triple = "${triple}"
  define void ${define} {
    ${ir}
    ret void
  }
  ${[1, 2, 3, 4].map((number) => `!${number} = !{}`).join('\n  ')}
...
---
name: f
isSSA: false
noVRegs: true
frameInfo:
  isCalleeSavedInfoValid: ${isFramed}
  stackProtector:  ''
${frame}
${fields}
body: |
  bb.0:
    ${body.replaceAll('\n', '\n    ')}
...
`;
}

const PUSHES = {
  frame: '  adjustsStack: true',
  body: `ADJCALLSTACKDOWN64 16, 0, 16, implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp\nRET 0`,
};
const VARARGS = {
  triple: 'thumbv6m',
  define: '@f(i32 %a, ...)',
  ir: 'call void @llvm.va_start.p0(ptr null)',
  body: 'tBX_RET 14, $noreg',
};
const RED_ZONE = {
  define: '@f() minsize',
  isFramed: true,
  fields: 'stack:\n  - { id: 0, offset: -12, size: 4, alignment: 4 }',
  body: '$eax = MOV32ImmSExti8 7\nRET 0, $eax',
};
const SHARED_SLOT = {
  fields: `stack:\n  - { id: 0, name: text, size: 8, debug-info-variable: '!1!2', debug-info-expression: '!DIExpression()!DIExpression(DW_OP_deref)', debug-info-location: '!3!4' }`,
  ir: '%text = alloca i64',
};

describe('run recognises', () => {
  const damageOf = async (parts) =>
    (await transform(printed(parts), { passes: ['machine-cp'] })).functions[0].damage;

  test.each([
    [/pushes arguments/, PUSHES],
    [/saves argument registers/, VARARGS],
    [/landing pads/, { define: '@f() personality ptr null', ir: '%pad = landingpad { ptr, i32 } cleanup' }],
    [/asm goto/, { ir: 'callbr void asm "", "!i"() to label %a [label %a]' }],
    [/red zone/, RED_ZONE],
    [/return address/, { triple: 'hexagon', ir: 'call void asm "", "~{r31}"()', body: 'A2_nop' }],
  ])('%s', async (reason, parts) => expect(await damageOf(parts)).toMatch(reason));

  test.each([
    ['a plain function', {}],
    ['stack arguments that are not pushed', { ...PUSHES, body: PUSHES.body.replace('0, 16', '0, 0') }],
    ['varargs once the frame is laid out', { ...VARARGS, isFramed: true }],
    ['varargs on another target', { ...VARARGS, triple: 'x86_64', body: 'RET 0' }],
  ])('nothing in %s', async (_, parts) => expect(await damageOf(parts)).toBeUndefined());

  test('a dynamic frame, but not the anchor of a local block', async () => {
    const fields = 'stack:\n  - { id: 4, type: variable-sized, alignment: 8 }';
    const text = printed({ triple: 'thumbv6m', isFramed: true, fields, body: VARARGS.body });
    const damageIn = async (mir) => (await transform(mir, { passes: ['machine-cp'] })).functions[0].damage;
    expect(await damageIn(text)).toMatch(/frame pointer/);
    expect(await damageIn(text.replace("''", "'%stack.4'"))).toBeUndefined();
  });

  test('and points to compile, without failing', () => {
    const { status, stderr } = project({ 'a.mir': printed(PUSHES) }).mirpipe(['run', 'a.mir', '-o', 'b.mir']);
    expect(stderr).toMatch(
      /^a\.mir: warning: llc cannot safely restart on 'f', because it pushes.*'mirpipe compile'/,
    );
    expect(status).toBe(0);
  });
});

describe('repairs', () => {
  const repair = (parts, nextLeg, look = (fn) => fn.origin.header.records('stack')) =>
    withFunction(
      printed(parts),
      (fn) => {
        const repairs = new Repairs();
        repairs.afterLeg(fn);
        repairs.beforeLeg(fn, nextLeg);
        return look(fn);
      },
      { verify: false },
    );

  test('a constant is not pushed over the red zone', async () => {
    expect((await repair(RED_ZONE, {})).blocks[0][0]).toBe('$eax = MOV32ri 7');
    expect((await repair({ ...RED_ZONE, frame: '  adjustsStack: true' }, {})).blocks[0][0]).toContain(
      'ImmSExti8',
    );
  });

  test('pushes get their own stack adjustments', async () => {
    const effects =
      'implicit-def $rsp, implicit-def $eflags, implicit-def $ssp, implicit $rsp, implicit $ssp';
    const push = (displacement) =>
      `PUSH64rmm %stack.0, 1, $noreg, ${displacement}, $noreg, implicit-def $rsp, implicit $rsp`;
    const unwind = (bytes) => `CFI_INSTRUCTION adjust_cfa_offset ${bytes}`;
    const adjust = (name, bytes) => `$rsp = ${name}64ri32 $rsp, ${bytes}, implicit-def $eflags`;
    const call = async (...middle) => {
      const body = [
        `ADJCALLSTACKDOWN64 24, 0, 24, ${effects}`,
        ...middle,
        `ADJCALLSTACKUP64 24, 0, ${effects}`,
        'RET 0',
      ].join('\n');
      return (
        await repair({ ...PUSHES, fields: 'stack:\n  - { id: 0, size: 8 }', body }, { laysOutFrame: true })
      ).blocks[0].slice(0, -1);
    };
    const [open, close] = [`ADJCALLSTACKDOWN64 0, 0, 0, ${effects}`, `ADJCALLSTACKUP64 0, 0, ${effects}`];
    expect(await call(push(0), unwind(8), push(4))).toEqual([
      open,
      adjust('SUB', 8),
      unwind(8),
      push(8),
      unwind(8),
      push(20),
      adjust('ADD', 32),
      unwind(-32),
      close,
    ]);
    // With a frame pointer, neither addresses nor the unwinder depend on the stack pointer.
    expect(await call(push(0))).toEqual([open, adjust('SUB', 8), push(0), adjust('ADD', 32), close]);
  });

  test('the local block keeps its order, gaps and alignment', async () => {
    const parts = {
      triple: 'aarch64',
      frame: '  localFrameSize: 4096',
      body: 'RET_ReallyLR',
      fields: `stack:
  - { id: 0, size: 1, alignment: 16, local-offset: -4096 }
  - { id: 2, type: spill-slot, size: 8, alignment: 8 }
  - { id: 3, size: 3, alignment: 4, local-offset: -4 }`,
    };
    const { value, text } = await repair(parts, { laysOutFrame: true });
    expect(value.map(({ id, size, alignment }) => `${id} ${size} ${alignment}`)).toEqual([
      '3 3 4',
      '0 4092 16',
      '2 8 8',
      '4 0 16',
    ]);
    expect(text).toContain("stackProtector:  '%stack.4'");
    expect((await repair(parts, { laysOutFrame: false })).value).toHaveLength(3);
  });

  test("the block's anchor does not become a dynamic allocation", async () => {
    const text = printed({
      isFramed: true,
      fields: 'stack:\n  - { id: 4, type: variable-sized, alignment: 16 }',
    }).replace("''", "'%stack.4'");
    const { value } = await withFunction(text, (fn) => {
      new Repairs().afterLeg(fn);
      return fn.origin.header.text('stack').includes('variable-sized');
    });
    expect(value).toBe(false);
  });

  test('variables that share a slot are all given back before the last leg', async () => {
    const variables = async (parts, nextLeg) =>
      (await repair(parts, nextLeg)).value.map((object) => object['debug-info-variable']);
    expect(await variables(SHARED_SLOT, { isLast: false })).toEqual(['!1']);
    expect(await variables({ ...SHARED_SLOT, isFramed: true }, { isLast: true })).toEqual(['!1', '!2']);
    expect((await repair(SHARED_SLOT, { isLast: true })).blocks[0][0]).toBe(
      'DBG_VALUE %stack.0, 0, !2, !DIExpression(DW_OP_deref), debug-location !4',
    );
  });

  test("a DBG_PHI's number is not handed out again", async () => {
    const { blocks } = await repair({ fields: 'debugInstrRef: true', body: 'DBG_PHI $edi, 7\nRET 0' }, {});
    expect(blocks[0][1]).toBe('RET 0, debug-instr-number 8');
  });

  test('no number stays on an instruction that makes no code', async () => {
    const body = 'DBG_PHI $edi, 7\n$edi = KILL $edi, debug-instr-number 8\nRET 0';
    const { blocks } = await repair({ fields: 'debugInstrRef: true', body }, {});
    expect(blocks[0].slice(1)).toEqual(['$edi = KILL $edi', 'RET 0, debug-instr-number 8']);
  });
});
