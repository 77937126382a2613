import { definePlugin, transform } from 'mirpipe';
import { pooledConstant } from '../src/edit/constant-pool';
import { mirFile } from '../src/testing/snippet';

/** Calls `work` on the function, and gives what it returns and the file as it leaves it. */
async function visit(body, header, work, mtriple = 'thumbv7-none-eabi') {
  let value: unknown;
  const plugin = definePlugin({
    name: 'visit',
    apply: ({ hooks }) =>
      hooks.beforeFunction.tap('visit', ({ fn }) => {
        value = work(fn);
      }),
  });
  const { text } = await transform(mirFile(body, { header }), { passes: [], plugins: [plugin], mtriple });
  return { value, text };
}

const RETURN = 'bb.0:\n  tBX_RET 14, $noreg';

test.each([
  ['in braces', "- { id: 3, size: 4, callee-saved-register: '$lr', callee-saved-restored: false }"],
  ['in another order', "- { callee-saved-restored: false, id: 3, callee-saved-register: '$lr', size: 4 }"],
  [
    'in block style',
    "- id: 3\n    size: 4\n    callee-saved-register: '$lr'\n    callee-saved-restored: false",
  ],
])('a frame object is the same %s', async (_, entry) => {
  const { value } = await visit(RETURN, `stack:\n  ${entry}`, (fn) => fn.frame.object('stack-object', 3));
  expect(value).toMatchObject({ id: 3, size: 4, isFixed: false, isRestored: false });
  expect(value.savedRegister.name).toBe('lr');
});

test('frame facts that the header leaves out have their defaults', async () => {
  const header = 'frameInfo:\n  hasCalls: true # stackSize: 8\n  maxCallFrameSize: 4294967295';
  const { value } = await visit(RETURN, header, (fn) => fn.frame.facts);
  expect(value).toMatchObject({
    hasCalls: true,
    stackSize: 0,
    maxCallFrameSize: undefined,
    isLaidOut: undefined,
  });
});

test('edits of the frame and the constant pool are written, and read again', async () => {
  const { text } = await visit(RETURN, 'stack:\n  - { id: 1, size: 8 }', (fn) => {
    const id = fn.frame.addObject({ size: 4, alignment: 4 });
    fn.frame.updateObjects((object) => ({ offset: object.id === id ? -12 : -8 }));
    fn.frame.update({ stackSize: 16 });
    pooledConstant(fn, 'i32 7', 4);
    pooledConstant(fn, 'i32 7', 2);
  });
  const header = text.slice(text.indexOf('stack:'), text.indexOf('body:'));
  const { value } = await visit(RETURN, header, (fn) => [
    fn.frame.objects,
    fn.frame.facts.stackSize,
    fn.constants,
  ]);
  expect(value).toMatchObject([
    [
      { id: 1, offset: -8, size: 8 },
      { id: 2, offset: -12, size: 4 },
    ],
    16,
    [{ id: 0, value: 'i32 7', alignment: 4 }],
  ]);
});

test('a memory operand and a label are read into fields', async () => {
  const body = `
    bb.0 (landing-pad, align 16, call-frame-size 8):
      KILL :: (load store syncscope("singlethread") acq_rel acquire (s32) on unknown-address + 4, align 2, basealign 8, addrspace 3)
      tBX_RET 14, $noreg`;
  const { value } = await visit(body, '', ({ entry }) => [entry.attributes, entry.first.memoryOperands[0]]);
  expect(value).toMatchObject([
    { isLandingPad: true, alignment: 16, callFrameSize: 8 },
    {
      syncScope: 'singlethread',
      orderings: ['acq_rel', 'acquire'],
      offset: 4,
      alignment: 2,
      baseAlignment: 8,
      addressSpace: 3,
    },
  ]);
});
