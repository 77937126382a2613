import { transform } from 'mirpipe';
import { project } from './support/cli';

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
    [/share a stack slot/, SHARED_SLOT],
    [
      /frame pointer/,
      { ...VARARGS, isFramed: true, fields: 'stack:\n  - { id: 4, type: variable-sized, alignment: 8 }' },
    ],
    [/return address/, { triple: 'hexagon', ir: 'call void asm "", "~{r31}"()', body: 'A2_nop' }],
  ])('%s', async (reason, parts) => expect(await damageOf(parts)).toMatch(reason));

  test.each([
    ['a plain function', {}],
    ['stack arguments that are not pushed', { ...PUSHES, body: PUSHES.body.replace('0, 16', '0, 0') }],
    ['varargs once the frame is laid out', { ...VARARGS, isFramed: true }],
    ['varargs on another target', { ...VARARGS, triple: 'x86_64', body: 'RET 0' }],
  ])('nothing in %s', async (_, parts) => expect(await damageOf(parts)).toBeUndefined());

  test('and points to compile, without failing', () => {
    const { status, stderr } = project({ 'a.mir': printed(PUSHES) }).mirpipe(['run', 'a.mir', '-o', 'b.mir']);
    expect(stderr).toMatch(
      /^a\.mir: warning: llc cannot safely restart on 'f', because it pushes.*'mirpipe compile'/,
    );
    expect(status).toBe(0);
  });
});
