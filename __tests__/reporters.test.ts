import { readFileSync } from 'node:fs';
import path from 'node:path';
import { loadAll } from 'js-yaml';
import { run } from 'mirpipe';
import { printDiff } from '../plugins/reporters/diff/print';
import { columnsFor } from '../plugins/reporters/html/page/column';
import { historyOf } from '../plugins/reporters/html/page/history';
import { describeStep } from '../plugins/reporters/html/page/passes';
import { Step, stepsOf } from '../plugins/reporters/html/page/step';
import { project } from './support/cli';
import { answering, mirFile, runningPass } from './support/mir';
import { readPage } from './support/page';

const example = readFileSync(path.join(__dirname, '../examples/lookup.mir'), 'utf8');
const sink = readFileSync(path.join(__dirname, 'fixtures/reader/sink.mir'), 'utf8');
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split('\n').length;

/** What a reporter writes for one file. */
async function reportOf(reporter, text, config = {}, name = 'a.mir') {
  const { folder, read } = project({ [name]: text });
  const { files } = await run({
    input: path.join(folder, name),
    passes: ['machine-sink'],
    reporters: [reporter],
    options: { [reporter]: { file: path.join(folder, 'new/report') } },
    ...config,
  });
  expect(files[0].error).toBeUndefined();
  return read('new/report');
}

describe('summary', () => {
  test('counts functions, statistics and reasons to skip', () => {
    const generic = '---\nname: generic\nbody: |\n  bb.0:\n    %0:_(s32) = G_IMPLICIT_DEF\n';
    const { mirpipe } = project({ 'a.mir': sink, 'b.mir': generic });
    const { stderr, stdout } = mirpipe(['run', 'a.mir', 'b.mir', '--passes', 'machine-sink,machine-sink']);
    expect(stderr).toMatch(
      /^machine-sink: changed 1 of 2 functions in \d+ ms\n +1 {2}.*\(NumSunk\)\n +1 {2}skipped, because/m,
    );
    expect(stdout).toBe('');
  });

  test('gives only the commonest reasons', () => {
    const functions = Array.from(
      { length: 12 },
      (_, at) => `---\nname: f${at}\nbody: |\n  bb.0:\n    RET64\n`,
    );
    const pass = `{ name: 'picky', description: '', stages: { ssa: 'machine-sink' }, run() {},
      skip: (fn) => (/f[05]/.test(fn.name) ? 'it is common' : 'it is ' + fn.name) }`;
    const { stderr } = project({
      'a.mir': functions.join('...\n'),
      'p.cjs': `module.exports = { name: 'picky', apply: (pipeline) => pipeline.addPass(${pass}) };`,
    }).mirpipe(['run', 'a.mir', '--mtriple', 'x86_64', '--plugin', './p.cjs', '--passes', 'picky']);
    expect(stderr).toMatch(/ms\n +2 {2}skipped, because it is common\n( +1 {2}skipped.*\n){7} +3 {2}others/);
  });
});

describe('diff', () => {
  test('shows each function and pass, and names the block of each hunk', () => {
    const flags = ['--passes', 'machine-sink', '--reporter', 'diff', '--set', 'diff.context=0'];
    const { stderr } = project({ 'a.mir': sink }).mirpipe(['run', 'a.mir', ...flags]);
    expect(stderr).toMatch(
      /a\.mir: größe, after machine-sink\n@@ .* @@ bb\.0\.entry\n- +%2:gr32 = MOV32rm.*\n@@ .* @@ bb\.1\n\+ +%2:gr32 = MOV32rm/,
    );
  });

  test('colours moved lines apart from new and lost ones, and lets no escape through', () => {
    const snapshots = { before: 'moved\nlost\na\nb\n', after: 'a\nb\nmoved\nnew\x1b[2J\n' };
    const lines = printDiff('f', snapshots, 0, true).split('\n');
    const coloured = [
      [35, '-moved'],
      [31, '-lost'],
      [36, '+moved'],
      [32, '+new?[2J'],
    ];
    for (const [colour, text] of coloured) expect(lines).toContain(`\x1b[${colour}m${text}\x1b[39m`);
  });
});

describe('json', () => {
  test('holds statistics and located remarks', async () => {
    const { version, files, statistics } = JSON.parse(await reportOf('json', sink));
    const [{ name, line, passes }] = files[0].functions;
    expect([version, name]).toEqual([1, 'größe']);
    expect(passes[0]).toMatchObject({ pass: 'machine-sink', changed: true, statistics: { NumSunk: 1 } });
    expect(statistics['machine-sink'].NumSunk).toEqual(expect.any(String));
    const remark = passes[0].remarks.find(({ kind }) => kind === 'applied');
    expect(remark).toMatchObject({ name: 'Sunk', from: 0, to: 1, decision: 'sink' });
    expect(line + remark.lineInFunction).toBe(lineOf(sink, 'MOV32rm'));
  });

  test('is the same whatever other reporters ask for, and can go to standard output', () => {
    const { mirpipe } = project({ 'a.mir': example });
    const print = (reporters) =>
      mirpipe(['run', 'a.mir', '--reporter', reporters, '--set', 'json.file=-']).stdout.replace(
        /"milliseconds.*/g,
        '',
      );
    expect(print('json')).toContain('"Sunk"');
    expect(print('json,html,diff')).toBe(print('json'));
  });

  test('never replaces the MIR', () => {
    const { mirpipe, read } = project({ 'a.mir': sink });
    const { status, stderr } = mirpipe(['run', 'a.mir', '--reporter', 'json', '--set', 'json.file=./a.mir']);
    expect(stderr).toContain("a report cannot go to './a.mir'");
    expect([status, read('a.mir')]).toEqual([2, sink]);
  });
});

describe('remarks', () => {
  const remarksOf = async (text, config) =>
    loadAll((await reportOf('remarks', text, config)).replace(/^--- !(\w+)/gm, '---\nKind: $1')).map(
      (remark) => ({
        ...remark,
        ...Object.assign({}, ...remark.Args),
      }),
    );

  test("say why, at the MIR's own line if there is no debug information", async () => {
    expect(await remarksOf(sink)).toContainEqual(
      expect.objectContaining({
        Kind: 'Passed',
        Pass: 'machine-sink',
        Function: 'größe',
        DebugLoc: { File: expect.stringMatching(/a\.mir$/), Line: lineOf(sink, 'MOV32rm'), Column: 0 },
        From: '%bb.0',
        To: '%bb.1',
        Reason: expect.stringMatching(/\w+ \w+/),
      }),
    );
  });

  test('name the source line, and the plugin that overruled the pass, once for each refusal', async () => {
    const nodes = `!0 = !DIFile(filename: "it's.c", directory: "/")
  !1 = distinct !DISubprogram(file: !0)
  !2 = !DILocation(line: 7, column: 3, scope: !1)`;
    const text = sink
      .replace('!0 = !{}', nodes)
      .replace('$noreg :: (load', '$noreg, debug-location !2 :: (load');
    const remarks = await remarksOf(text, { plugins: [answering('machine-sink', 'sink', () => false)] });
    expect(remarks.filter((remark) => remark.OverruledBy)).toMatchObject([
      {
        Kind: 'Missed',
        OverruledBy: 'answer',
        Decision: 'sink',
        DebugLoc: { File: "it's.c", Line: 7, Column: 3 },
      },
    ]);
  });
});

describe('html', () => {
  const stepsOfFirst = (page) => stepsOf(readPage(page).functions[0]);

  test('is one page, in which names are only data', async () => {
    const name = '</script><img src=x>';
    const page = await reportOf(
      'html',
      mirFile('bb.0:').replace('name: f', `name: '${name}'`),
      {},
      '<b>.mir',
    );
    expect(readPage(page).index.functions).toMatchObject([{ name }]);
    expect(page).not.toMatch(/<img|<b>|\b(src|href)="/);
    expect(page.match(/<\/script/gi)).toHaveLength(3);
  });

  test('has frequencies, and ties a move to its reason', async () => {
    const [, column] = columnsFor(stepsOfFirst(await reportOf('html', sink)));
    expect(column.alignment.sections.map(({ blocks }) => blocks[1].frequency)).toEqual([1, 0.5, 1]);
    expect(
      column.links.map(({ from, to }) => [from.section.blocks[0].number, to.section.blocks[1].number]),
    ).toEqual([[0, 1]]);
    expect(column.remarksAt(column.links[0].from, false)).toMatchObject([{ name: 'Sunk' }]);
  });

  test('lines up what each pass moved, copied, edited, added and removed', async () => {
    const edits = {
      rotate: ({ entry }) => entry.append(entry.first),
      rework(fn) {
        const [second, third, first] = fn.entry.instrs;
        fn.lastBlock.append(first.clone());
        second.spliceOperands(0, 1);
        third.erase();
        fn.lastBlock.append(fn.createInstr('NOOP', []));
      },
    };
    const plugins = Object.entries(edits).flatMap(
      ([name, edit]) => runningPass({ name, run: (fn) => void edit(fn) }).plugins,
    );
    const config = { passes: Object.keys(edits), plugins };
    const page = await reportOf('html', mirFile('bb.0:\n  KILL 1\n  KILL 2\n  KILL 3\nbb.1:'), config);
    const steps = stepsOfFirst(page);
    const [, ...columns] = columnsFor(steps);
    const rows = columns[0].alignment.sections.flatMap((section) => section.rows);
    expect(
      rows.map((row) => [row.instrs.find(Boolean).text, ...columns.map((column) => column.changeAt(row))]),
    ).toEqual([
      ['KILL 1', 'left', 'absent'],
      ['KILL 2', 'same', 'edited'],
      ['KILL 3', 'same', 'removed'],
      ['KILL 1', 'arrived', 'same'],
      ['KILL 1', 'absent', 'arrived'],
      ['NOOP', 'absent', 'added'],
    ]);
    expect(columns[1].links).toMatchObject([{ isCopy: true }]);
    expect(historyOf(steps, rows[4].id).map(({ what }) => what)).toEqual([
      'moved within bb.0',
      'copied to bb.1',
    ]);
  });

  test('takes a block that was renumbered or moved for just that', () => {
    const block = (id, number, ...instrs) => ({ id, number, successors: [], liveIns: '', instrs });
    const jump = (to) => ({ id: 10, text: `JMP %bb.${to}` });
    const [work, end] = [
      { id: 11, text: 'WORK' },
      { id: 12, text: 'RET' },
    ];
    const before = [block(0, 0, jump(7)), block(1, 4, work), block(2, 7, end)];
    const effectOf = (...after) => describeStep(new Step(before, after));
    expect(effectOf(block(0, 0, jump(2)), block(1, 1, work), block(2, 2, end))).toBe('blocks renumbered');
    expect(effectOf(block(0, 0, jump(1)), block(2, 1, end), block(1, 2, work))).toBe('1 block moved');
    expect(effectOf(block(0, 0, jump(7)), block(1, 7, work), block(2, 8, end))).toBe('1 instruction edited');
  });
});
