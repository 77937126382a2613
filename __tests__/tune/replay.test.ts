import path from 'node:path';
import { choice, definePlugin, ordering, quantity, transform } from 'mirpipe';
import { TuningDocument } from '../../src/tuning-file/document';
import { fingerprintOf } from '../../src/tuning-file/fingerprint';
import { printTuning } from '../../src/tuning-file/format';
import { project } from '../support/cli';
import { answering, runningPass, withFunction } from '../support/mir';
import { sinkable, sunk } from '../support/sinkable';
import { eventually, startWatch } from '../support/watch';

const SINK = 'sink: bb.0[1] IMUL64rri32, bb.0, bb.1';
const STAYS = { decisions: { [SINK]: false } };

const fingerprint = async (text) => (await withFunction(text, fingerprintOf)).value;

function mirOf(source, ...functions) {
  return `--- |\n  source_filename = "${source}"\n  define void @f() {\n    ret void\n  }\n  define void @g() {\n    ret void\n  }\n...\n${functions.join('')}`;
}

/** A tuning file with one step for the function `f` of a.c. */
async function tuningOf(step, label = 'machine-sink@ssa', module = {}) {
  const steps = { [label]: { fingerprint: await fingerprint(sinkable('f')), ...step } };
  const modules = [
    { input: 'a.ll', source: 'src/a.c', target: 'x86_64', functions: [{ name: 'f', steps }], ...module },
  ];
  return JSON.stringify({ version: 1, objective: 'size', passes: ['machine-sink'], modules }, null, 2);
}

const TWO = mirOf('src/a.c', sinkable('f'), sinkable('g'));

async function replay(tuningText, text = TWO, config = {}) {
  const tuning = path.join(project({ 't.json': tuningText }).folder, 't.json');
  const result = await transform(text, { tuning, ...config });
  return {
    ...result,
    sunk: sunk(result.text),
    outcomes: result.functions.map((fn) => fn.passes.at(-1).tuning),
  };
}

test.each([
  ['a decision', STAYS],
  ['a skip', { skip: true }],
  ['an order', { decisions: { 'successor-order: bb.0[1] IMUL64rri32, bb.0': [] } }],
])('%s is replayed for its function alone', async (_, step) => {
  expect(await replay(await tuningOf(step))).toMatchObject({
    sunk: [false, true],
    outcomes: ['replayed', undefined],
  });
});

test('the file has the last word, after plugins', async () => {
  const config = { plugins: [answering('machine-sink', 'sink', () => false)] };
  expect((await replay(await tuningOf({ decisions: { [SINK]: true } }), TWO, config)).sunk).toEqual([
    true,
    false,
  ]);
});

test('options, choices and numbers reach the pass, and each of its runs has its own entry', async () => {
  const seen = [];
  const { plugins } = runningPass({
    name: 'asker',
    options: { limit: { type: 'integer', default: 1, description: 'A limit' } },
    decisions: { pick: choice('Picks'), weigh: quantity('Weighs'), sort: ordering('Sorts') },
    run({ blocks }, context) {
      const picked = context.decide('pick', blocks[0], { candidates: blocks }).number;
      const sorted = context.decide('sort', blocks, {}).map(({ number }) => number);
      seen.push([
        context.options.limit,
        picked,
        context.decide('weigh', 1, { block: blocks[1] }),
        sorted.join(''),
      ]);
    },
  });
  const config = { plugins, passes: ['asker', 'asker'] };
  const text = mirOf('src/a.c', sinkable('f'));
  const decisions = { 'pick: (bb.0, bb.1, bb.2)': 2, 'weigh: bb.1': -7, sort: [2, 0] };
  await replay(await tuningOf({ options: { limit: 9 }, decisions }, 'asker@ssa#2'), text, config);
  // A candidate that is not there cannot be chosen.
  await replay(
    await tuningOf({ decisions: { 'pick: (bb.0, bb.1, bb.2)': 3, sort: [5] } }, 'asker@ssa'),
    text,
    config,
  );
  const usual = [1, 0, 1, '012'];
  expect(seen).toEqual([usual, [9, 2, -7, '20'], usual, usual]);
});

test.each([
  ['has changed', mirOf('src/a.c', sinkable('f', 5)), true, 'outdated'],
  ['has moved with its source', mirOf('/elsewhere/a.c', sinkable('f')), false, 'replayed'],
  ['is a twin in another file', mirOf('src/b.c', sinkable('f')), true, undefined],
  ['is a namesake in a file of the same name', mirOf('lib/a.c', sinkable('f', 5)), true, undefined],
])('a function that %s', async (_, text, hasSunk, outcome) => {
  expect(await replay(await tuningOf(STAYS), text)).toMatchObject({ sunk: [hasSunk], outcomes: [outcome] });
});

test('an optional pass that replaces nothing runs only on the function that asks for it', async () => {
  const plugin = definePlugin({
    name: 'bare',
    apply: (pipeline) =>
      pipeline.addPreset({ name: 'bare', description: '', passes: { framed: ['machine-cp'] } }),
  });
  const tuning = await tuningOf({ skip: false }, undefined, { spares: ['machine-sink@ssa'] });
  const config = { plugins: [plugin], presets: ['bare'] };
  expect((await replay(tuning, TWO, config)).sunk).toEqual([true, false]);
  expect(await replay(tuning, mirOf('src/a.c', sinkable('f', 5)), config)).toMatchObject({
    sunk: [false],
    outcomes: ['outdated'],
  });
});

test("another target's entry is neither replayed nor counted", async () => {
  const tuning = await tuningOf(STAYS, undefined, { target: 'aarch64' });
  expect(await replay(tuning)).toMatchObject({ sunk: [true, true], outcomes: [undefined, undefined] });
});

test('debug information, numbering and line endings change nothing that replays', async () => {
  const text = mirOf('src/a.c', sinkable('f'))
    .replace('    %1:gr64', '    DBG_PHI $rdi, 1\n    CFI_INSTRUCTION def_cfa_offset 8\n$&')
    .replace('dead $eflags', '$&, debug-instr-number 2')
    .replaceAll('%1', '%7')
    .replaceAll('\n', '\r\n');
  expect(await replay(await tuningOf(STAYS), text)).toMatchObject({ sunk: [false], outcomes: ['replayed'] });
});

test("a fingerprint of IR ignores names, metadata and the module's numbering, and nothing that is computed", async () => {
  const ir = `@.str.4 = constant i8 0
@.str.9 = constant i8 0
define i1 @f(i32 %a) {
entry:
  %x = load i32, ptr @.str.4
  %y = icmp slt i32 %x, %a
  ret i1 %y
}
!0 = !{}
`;
  const prints = [];
  const plugin = definePlugin({
    name: 'look',
    apply: ({ hooks }) => hooks.beforeFunction.tap('look', ({ fn }) => void prints.push(fingerprintOf(fn))),
  });
  for (const text of [
    ir,
    ir.replaceAll('%x', '%other').replace('entry', 'start'),
    ir.replace('ptr @.str.4', 'ptr @.str.9, !dbg !0\n    #dbg_value(i32 %a, !0, !DIExpression(), !0)'),
    ir.replace('slt', 'ult'),
    ir.replace('%x, %a', '%a, %x'),
  ])
    await transform(text, { passes: ['gvn-sink'], plugins: [plugin] }, 'a.ll');
  expect(prints.map((print) => print === prints[0])).toEqual([true, true, true, false, false]);
});

test('a file saved on Windows gives the same result', async () => {
  const tuning = `\uFEFF${(await tuningOf(STAYS)).replaceAll('\n', ' \r\n')}\r\n\r\n`;
  expect((await replay(tuning)).sunk).toEqual([false, true]);
});

test.each([
  [
    '"version": 1',
    '"version": 3, "news": 1',
    /2:3: error: the tuning file is of version 3, and this mirpipe reads version 2/,
  ],
  ['"version": 1,', '', /1:1: error: the tuning file must have required property 'version'/],
  ['"size",', '"size"', /4:3: error: the tuning file is not JSON: comma expected/],
  [/\]\n\}$/, '', /error: the tuning file is not JSON: it ends too soon/],
  ['"decisions"', '"decision"', /18:15: error: unknown key 'decision'; did you mean 'decisions'\?/],
  [
    'machine-sink@',
    'machine-sunk@',
    /16:13: error: unknown pass 'machine-sunk'; did you mean 'machine-sink'\?/,
  ],
  ['machine-sink@ssa', 'greedy@llvm', /19:17: error: pass 'greedy' has no decision 'sink'/],
  ['@ssa', '', /16:13: error: expected a pass and its stage/],
  ['"sink:', '"sunk:', /19:17: error: pass 'machine-sink' has no decision 'sunk'/],
  ['false', '"no"', /19:17: error: the answer to 'sink' must be true or false/],
  ['"decisions"', '"options": { "cycleLimit": -1 }, $&', /18:28: error: 'cycleLimit' must be >= 0/],
  [
    /machine-sink@ssa": \{/,
    'prologepilog@allocated": { "skip": true,',
    /16:13: error: pass 'prologepilog' cannot be/,
  ],
])('replacing %s with %s is a located error', async (good, bad, message) => {
  const error = await replay((await tuningOf(STAYS)).replace(good, bad)).catch((thrown) => thrown);
  expect(error.format()).toMatch(message);
});

test("run takes the configuration's file, counts in the summary, and lists it in the depfile", async () => {
  const { mirpipe, read } = project({
    'a.mir': TWO,
    'b.mir': mirOf('src/a.c', sinkable('f', 7)),
    'conf/t.json': await tuningOf(STAYS),
    'conf/mirpipe.config.json': '{ "tuning": "t.json" }',
  });
  const run = (flags) =>
    mirpipe(`run a.mir b.mir --config conf/mirpipe.config.json --out-dir out ${flags}`.split(' '));
  expect(run('--depfile d --reporter summary,json').stderr).toContain(
    'tuning: conf/t.json replayed for 1 function; ignored for 1 function changed since',
  );
  expect(read('d')).toContain('conf/t.json');
  expect(read('mirpipe-report.json')).toContain('"overruledBy": "tuning"');
  expect(sunk(read('out/a.mir'))).toEqual([false, true]);
  run('--no-tuning');
  expect(sunk(read('out/a.mir'))).toEqual([true, true]);
  expect(run('--tuning none.json')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot read the tuning file 'none.json'"),
  });
});

test('commands that run no pass do not need the file yet', () => {
  const { mirpipe } = project({ 'a.mir': TWO, 'mirpipe.config.json': '{ "tuning": "none.json" }' });
  expect([mirpipe(['list', 'presets']).status, mirpipe(['check', 'a.mir', 'a.mir']).status]).toEqual([0, 0]);
});

test('watch follows edits to the file, and outlives a broken one', async () => {
  const { folder, read, write } = project({ 'a.mir': TWO, 't.json': await tuningOf(STAYS) });
  const watch = await startWatch(folder, ['a.mir', '-o', 'out.mir', '--tuning', 't.json', '--no-config']);
  expect(sunk(read('out.mir'))).toEqual([false, true]);
  write('t.json', '{');
  await watch.until(/t.json:1:2: error/);
  write('t.json', await tuningOf({ decisions: { [SINK]: true } }));
  await eventually(() => expect(sunk(read('out.mir'))).toEqual([true, true]));
});

test('every key of version 1 is read, and written back as it was', async () => {
  const step = {
    fingerprint: '13ad1eb36f731904',
    skip: false,
    options: { splitEdges: false },
    decisions: { [SINK]: false, 'successor-order: bb.0[1] IMUL64rri32, bb.0': [1, 0] },
  };
  const steps = {
    'machine-sink@ssa': step,
    'share-code@framed#2': { fingerprint: '02202c600e9eb422', skip: true },
  };
  const functions = [{ name: 'f', before: 412, after: 398, steps }];
  const module = {
    input: 'a.ll',
    source: 'src/a.c',
    target: 'x86_64',
    spares: ['gvn-sink@ir', 'machine-sink@ssa'],
  };
  const stored = { version: 1, objective: 'size', presets: ['size'], modules: [{ ...module, functions }] };
  const text = JSON.stringify(stored);
  expect(JSON.parse(printTuning(new TuningDocument('t.json', text).tuning))).toEqual(stored);
  const result = await replay(text, mirOf('src/a.c', sinkable('f')));
  expect(result.functions[0].passes).toContainEqual(
    expect.objectContaining({ pass: 'machine-sink', tuning: 'outdated' }),
  );
});
