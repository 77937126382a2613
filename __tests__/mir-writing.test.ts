import { readFileSync } from 'node:fs';
import path from 'node:path';
import { splitEdge, transform } from 'mirpipe';
import { blocksOf, dedent, mirFile, runPasses, withFunction } from './support/mir';

const read = (name) => readFileSync(path.join(__dirname, name), 'utf8');
const fixture = (name) => read(`fixtures/reader/${name}`);
const trimmed = (file) => file.replace(/ +$/gm, '');
const simplify = async (text) => (await transform(text, { passes: [], simplifyMir: true })).text;

test.each(['sink.mir', 'framed.mir', 'generic.mir', 'powerpc.mir'])(
  '%s is copied byte for byte',
  async (name) => {
    const untidy = fixture(name).replaceAll(', ', '  ,').replaceAll('  ,', ',  ');
    expect((await transform(untidy, { passes: [] })).text).toBe(untidy);
  },
);

test("--reprint gives llc's own text", async () => {
  const text = read('../examples/lookup.mir');
  expect(trimmed((await transform(text, { passes: [], reprint: true })).text)).toBe(trimmed(text));
});

test('a pass rewrites only the lines that it changes, and comments survive', async () => {
  const before = fixture('sink.mir').replace('TEST32rr %n, %n', 'TEST32rr   %n,%n');
  const load = /^.*MOV32rm.*; the load\n/m.exec(before)[0];
  const { text } = await runPasses('machine-sink', before);
  const moved = ['    %0 = COPY $rdi\n', load].filter((line) => text.indexOf(line) > text.indexOf('bb.1:'));
  expect(moved).toContain(load);
  const without = (file) => moved.reduce((rest, line) => rest.replace(line, ''), file);
  expect(without(text)).toBe(without(before));
});

test('the comments around an erased or edited instruction stay', async () => {
  const body = 'bb.0: ; label\n  ; above\n  NOOP\n  KILL killed undef $eax /* why */ ; beside\n  ; below';
  const { text } = await withFunction(mirFile(body), ({ entry }) => {
    entry.first.erase();
    entry.first.operands[0].isKill = false;
  });
  expect(text).toBe(mirFile('bb.0: ; label\n  ; above\n  KILL undef $eax ; /* why */; beside\n  ; below'));
});

test('a class moves to another operand when its declaration is erased', async () => {
  const { blocks } = await withFunction(mirFile('bb.0:\n  KILL undef %0:gr32\n  KILL undef %0'), (fn) =>
    fn.entry.first.erase(),
  );
  expect(blocks[0]).toEqual(['KILL undef %0:gr32']);
});

test('block headers print with attributes, lane masks, empty lists and bundles', async () => {
  const text = mirFile(`
    bb.0 (machine-block-address-taken, align 16, bbsections Cold, bb_id 3 1, call-frame-size 8):
      successors:
      liveins: $rdi:0x000000000000000F, $rsi
    
      BUNDLE {
        NOOP
      }
    bb.1 (landing-pad):`);
  expect(trimmed((await transform(text, { passes: [], reprint: true })).text)).toBe(trimmed(text));
});

describe('header fields that point into the body', () => {
  test('call-site information follows its call', async () => {
    const { text } = await withFunction(fixture('framed.mir'), (fn) => {
      const block = fn.blocks[1];
      block.insert(fn.createInstr('NOOP', []), block.first);
    });
    expect(text).toMatch(/callSites:\n {2}- \{ bb: '?1'?, offset: '?2'?, fwdArgRegs: .*\$edi/);
  });

  test("also in llc's own spelling, which is not standard YAML", async () => {
    const spelling = "\n      - { arg: 0, reg: '$edi' }\n      - { arg: 1, reg: '$esi' } }";
    const before = fixture('framed.mir').replace(/(?<=fwdArgRegs:).*/, () => spelling);
    expect((await transform(before, { passes: [], reprint: true })).text).toContain(spelling);
    const { text } = await withFunction(before, (fn) =>
      fn.blocks[1].insert(fn.createInstr('NOOP', []), fn.blocks[1].first),
    );
    expect(text).toMatch(
      /offset: '?2'?, fwdArgRegs: \[ \{ arg: '?0'?, reg: \$edi \}, \{ arg: '?1'?, reg: \$esi \} \] \}/,
    );
  });

  test('and goes when the call does', async () => {
    const { text } = await withFunction(fixture('framed.mir'), (fn) => fn.blocks[1].last.erase());
    expect(text).toContain('callSites: []\n');
  });

  test('a jump table follows a split edge', async () => {
    const { text } = await withFunction(fixture('framed.mir'), (fn) => splitEdge(fn.entry, fn.blocks[2]));
    expect(text).toMatch(/blocks: +\[ '%bb\.1', '%bb\.3' \]/);
    expect(text).toContain('successors: %bb.1(0x60000000), %bb.3(0x20000000)');
    expect(blocksOf(text)[3]).toEqual(['JMP_1 %bb.2']);
  });
});

describe('--simplify-mir', () => {
  const successorsOf = async (list, rest = 'JCC_1 %bb.2, 4, implicit undef $eflags') =>
    /bb\.0:\n\s*(successors:.*)?/.exec(
      await simplify(mirFile(`bb.0:\n  successors: ${list}\n  ${rest}\nbb.1:\nbb.2:`)),
    )[1];

  test('drops the successors and probabilities that can be inferred, and only those', async () => {
    expect(await successorsOf('%bb.2(5), %bb.1(5)')).toBeUndefined();
    expect(await successorsOf('%bb.1(5), %bb.2(5)')).toBe('successors: %bb.1, %bb.2');
    expect(await successorsOf('%bb.2(1), %bb.1(3)')).toBe('successors: %bb.2(0x00000001), %bb.1(0x00000003)');
    expect(await successorsOf('', 'NOOP')).toBe('successors:');
    expect(await successorsOf('', 'RET 0')).toBeUndefined();
  });

  test('drops default fields, but not those whose absence means something else', async () => {
    const header = `
      legalized: false
      isSSA: false
      registers:
        - { id: 0, class: gr32, preferred-register: '', flags: [  ] }
      liveins: []
      calleeSavedRegisters: []
      frameInfo:
        hasCalls: false
        maxCallFrameSize: 0
        stackSize: 0
        savePoint: []
      selected: false
      # about the stack
      stack:
        - { id: 0, name: '', type: default, size: 4,
            stack-id: default, callee-saved-restored: true }`;
    const simplified = `
      isSSA: false
      registers:
        - { id: 0, class: gr32 }
      calleeSavedRegisters: []
      frameInfo:
        maxCallFrameSize: 0
      selected: false
      # about the stack
      stack:
        - { id: 0, size: 4 }`;
    expect(await simplify(mirFile('bb.0:', { header }))).toBe(
      mirFile('bb.0:', { header: dedent(simplified) }),
    );
  });
});
