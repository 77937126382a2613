import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { applyChanges } from '../plugins/reporters/changes';
import { columnsFor } from '../plugins/reporters/html/page/column';
import { stepsOf } from '../plugins/reporters/html/page/step';
import { project, ROOT } from './support/cli';
import { readPage } from './support/page';

jest.setTimeout(240_000);

const JUMPS = 'tools/conformance/programs/hazards/jumps.c';
const LOOKUP = 'examples/lookup.c';
/** zlib's `enough`. The variable names another file of C. */
const PROGRAM = process.env.TRACE_PROGRAM ?? 'tools/conformance/programs/libraries/enough.c';

function setUp(program, flags = [], files = {}) {
  const made = project(files);
  const tool = (name, ...args) => {
    const result = spawnSync(name, args, { cwd: made.folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
    expect([result.status, result.status ? result.stderr : '']).toEqual([0, '']);
    return result;
  };
  const source = program in files ? program : path.join(ROOT, program);
  tool('clang-22', ...'-O2 -fno-pic -S -emit-llvm -o a.ll'.split(' '), ...flags, source);
  const run = (command, ...more) => made.mirpipe([...command.split(' '), ...more]);
  const reportOf = (reporter, command, ...more) => {
    const { status, stderr } = run(
      `${command} --reporter ${reporter} --set ${reporter}.file=report`,
      ...more,
    );
    expect([status, status ? stderr : '']).toEqual([0, '']);
    return made.read('report');
  };
  const json = (...command) => JSON.parse(reportOf('json', ...command)).files[0].functions;
  const page = (...command) => readPage(reportOf('html', ...command)).functions.map(stepsOf);
  return { ...made, tool, run, json, page };
}

/** Without what the two print otherwise: masks, debug locations, and the numbers of metadata. */
const plain = (text) =>
  text
    .replace(/<regmask[^>]*>|\bcsr_\w+/g, 'MASK')
    .replace(/,? debug-location !(\d+|DILocation\([^)]*\))|; .*| \{$/g, '')
    .replace(/!\d+|<0x\w+>/g, '!N')
    .replace(/(%\d+(\.\w+)?):\w+|\(tied-def \d+\)/g, '$1')
    .trim();

/** The instructions of each function after each of its passes, as llc prints them. */
function readDumps(text) {
  const dumps = new Map();
  for (const [, title, name, body] of text.matchAll(
    /^# \*\*\* IR Dump After ([^\n]*) \*\*\*:\n# Machine code for function (\S+):(.*?)^# End machine code/gms,
  )) {
    const lines = body
      .slice(body.search(/^(\d+B\t)?bb\./m))
      .split('\n')
      .map((line) => line.replace(/^(\d+B)?\t/, ''));
    const code = lines.filter((line) => /^ +(?!successors:|liveins:|})[^ ;]/.test(line));
    dumps.set(name, [
      ...(dumps.get(name) ?? []),
      { pass: /\(([\w-]+)\)$/.exec(title)?.[1], code: code.map(plain) },
    ]);
  }
  return dumps;
}

describe.each([
  ['x86_64-linux-gnu', [], PROGRAM],
  ['aarch64-linux-gnu', ['-g'], JUMPS],
  ['armv7-linux-gnueabi', ['-mthumb', '-Os'], JUMPS],
])('for %s %s', (target, flags, program) => {
  test("replaying the recorded changes gives llc's own dump after every pass", () => {
    const { json, tool } = setUp(program, [`--target=${target}`, ...flags]);
    const dumps = readDumps(tool('llc-22', 'a.ll', '-filetype=null', '-print-after-all').stderr);
    const functions = json('trace a.ll --set json.changes=true');
    expect(functions.map(({ name }) => name)).toEqual([...dumps.keys()]);
    for (const { name, passes } of functions) {
      let [listing, rest, compared] = [[], dumps.get(name), 0];
      const codeOf = () => listing.flatMap((block) => block.instrs.map(({ text }) => plain(text)));
      for (const { pass, lead, changes, changed } of passes) {
        listing = applyChanges(applyChanges(listing, lead), changes);
        expect([pass, changed]).toEqual([pass, changes !== undefined]);
        const at = rest.findIndex((dump) => dump.pass === pass.replace(/,\d+$/, ''));
        if (at < 0) continue;
        expect({ name, pass, code: codeOf() }).toEqual({ name, pass, code: rest[at].code });
        rest = rest.slice(at + 1);
        compared++;
      }
      expect(compared).toBeGreaterThan(50);
      expect(codeOf()).toEqual(dumps.get(name).at(-1).code);
    }
  });
});

describe('identity', () => {
  const named = (steps, title) => steps.find((step) => step.title === title);
  const textsOf = (listing, ids) =>
    listing.flatMap((block) =>
      block.instrs
        .filter(({ id }) => ids.has(id))
        .map(({ text }) => text.replace(/ :: .*|killed |%stack\S+/g, '')),
    );
  const made = setUp(PROGRAM);
  const ofLlvm = made.page('trace a.ll');

  test('a pass is seen to do only what it can do', () => {
    const total = (title, kind) => ofLlvm.reduce((sum, steps) => sum + named(steps, title)[kind].size, 0);
    const kindsOf = (title) =>
      ['added', 'removed', 'moved', 'edited'].filter((kind) => total(title, kind) > 0);
    expect(kindsOf('livevars')).toEqual(['edited']);
    expect(kindsOf('machine-scheduler')).toEqual(['moved', 'edited']);
    expect(kindsOf('machine-cp')).not.toContain('added');
  });

  test('a new instruction at the address of a deleted one is new', () => {
    const steps = ofLlvm.map((each) => named(each, 'postrapseudos'));
    const erased = steps.flatMap((step) => textsOf(step.before, step.removed));
    expect(erased.filter((text) => / COPY /.test(text)).length).toBeGreaterThan(10);
    for (const step of steps) {
      expect(textsOf(step.before, step.moved)).toEqual([]);
      expect(
        textsOf(step.before, step.edited).filter(
          (text) => / COPY /.test(text) && !/implicit|undef/.test(text),
        ),
      ).toEqual([]);
    }
  });

  test.each(['compile a.ll', 'trace a.ll --preset llvm'])(
    'in a page from %s, moves and decisions are those of the pass',
    (command) => {
      const functions = made.page(command);
      let moves = 0;
      for (const [at, steps] of functions.entries()) {
        const [sink, theirs] = [steps, ofLlvm[at]].map((each) => named(each, 'machine-sink'));
        const sunk = new Set(
          sink.remarks.filter(({ name }) => name === 'Sunk').map(({ instrId }) => instrId),
        );
        expect(sink.moved).toEqual(sunk);
        expect(textsOf(sink.after, sink.moved)).toEqual(textsOf(theirs.after, theirs.moved));
        moves += sunk.size;
        // Register allocation is LLVM's work.
        const copies = named(steps, 'machine-cp');
        expect([copies.added.size, copies.moved.size]).toEqual([0, 0]);
        for (const step of steps.filter(({ pass }) => pass && !pass.isLlvm)) {
          const column = columnsFor([step]).at(-1);
          for (const remark of step.remarks.filter(({ instrId }) => column.find(instrId)))
            expect(column.placeOf(remark).id).toBe(remark.instrId);
          const opcodeOf = (text) => /\b[A-Z]\w+/.exec(text)[0];
          for (const { instr, instrId } of step.remarks.filter(({ instrId }) => column.instrBefore(instrId)))
            expect(opcodeOf(column.instrBefore(instrId).text)).toBe(opcodeOf(instr));
        }
        const titles = steps.map(({ title }) => title);
        expect(titles[titles.indexOf('machine-cp') - 1]).toBe(
          command.startsWith('compile') ? "LLVM's passes" : 'stack-slot-coloring',
        );
      }
      expect(moves).toBeGreaterThan(3);
    },
  );

  test('recording changes no byte of an object', () => {
    made.run('compile a.ll -o plain.o');
    made.page('compile a.ll -o recorded.o');
    const [plainObject, recorded] = ['plain.o', 'recorded.o'].map((name) =>
      readFileSync(path.join(made.folder, name)),
    );
    expect(recorded.equals(plainObject)).toBe(true);
  });
});

test('lists the passes that changed something, with counts', () => {
  const { stdout, status } = setUp(LOOKUP).run('trace a.ll --function lookup');
  expect(stdout).toMatch(
    /^lookup: \d+ of \d+ passes changed something\n.*\n +\d+ +x86-isel\n(.*\n)* +\d+ +-\d+ {2}register-coalescer\n/,
  );
  expect([status, stdout.includes('scale'), stdout.includes('funclet-layout')]).toEqual([0, false, false]);
});

test("a reporter's option does not put mirpipe's passes in the place of LLVM's", () => {
  const { run } = setUp(LOOKUP);
  const trace = (setting) => run(`trace a.ll --reporter summary,decisions --set ${setting}`).stdout;
  expect(trace('decisions.file=log')).toMatch(/ machine-sink$/m);
  expect(trace('machine-sink.fold=false')).toMatch(/ machine-sink \(mirpipe\)$/m);
});

test('--function takes demangled names, in trace, compile and run', () => {
  const source = 'namespace geo { int area(int a) { return a * 9; } int side(int a) { return a + 1; } }';
  const { json, run, tool } = setUp('a.cpp', [], { 'a.cpp': source });
  tool('llc-22', 'a.ll', '-stop-before=machine-sink', '-o', 'a.mir');
  for (const command of ['trace a.ll', 'compile a.ll', 'run a.mir'])
    expect(json(`${command} --function geo::area`).map(({ name }) => name)).toEqual(['_ZN3geo4areaEi']);
  expect(json('trace a.ll --function side')[0].demangled).toBe('geo::side(int)');
  expect(run('trace a.ll --function volume')).toMatchObject({ status: 2, stdout: '' });
});

test("LLVM's remarks stand at their passes, with their source lines", () => {
  const [{ passes }] = setUp(LOOKUP, ['-g']).json('trace a.ll --function scale');
  expect(passes.find(({ pass }) => pass === 'prologepilog').remarks).toMatchObject([
    {
      kind: 'analysis',
      name: 'StackSize',
      message: expect.stringContaining('stack bytes'),
      source: { file: expect.stringMatching(/lookup\.c$/) },
    },
  ]);
});

test('--check gives each step a verdict, and names the first pass that differs', () => {
  // With this flag one of LLVM's passes adds fences that nothing in the function asks for.
  const { run, read } = setUp(LOOKUP);
  const { status, stderr } = run('trace a.ll --check --reporter json -- -x86-seses-enable-without-lvi-cfi');
  const { functions } = JSON.parse(read('mirpipe-report.json')).files[0];
  for (const { passes } of functions) {
    expect(passes.slice(1).filter(({ changed, check }) => changed !== Boolean(check))).toEqual([]);
    expect(passes.find(({ pass }) => pass === 'x86-seses').check.verdict).toBe('differs');
    expect(passes.find(({ pass }) => pass === 'machine-sink').check).toEqual({ verdict: 'same' });
  }
  const firsts = functions.flatMap(
    ({ passes }) => passes.find(({ check }) => check?.verdict === 'differs')?.pass ?? [],
  );
  expect(Array.from(stderr.matchAll(/first differs after LLVM's pass '(.*?)'/g), ([, pass]) => pass)).toEqual(
    firsts,
  );
  expect([status, firsts.length]).toEqual([1, 2]);
});

test('--against names the pass at which other flags, or another LLVM, part ways', () => {
  const { json } = setUp(LOOKUP);
  const passesAgainst = (other) =>
    json('trace a.ll', '--against', other).map(({ divergence }) => divergence?.pass);
  expect(passesAgainst('llc-22')).toEqual([undefined, undefined]);
  expect(passesAgainst('-disable-machine-sink')).toEqual(['machine-sink', 'machine-sink']);
  expect(passesAgainst('llc-22 -O0')).toEqual(['x86-isel', 'x86-isel']);
});

test('needs no tables: it serves a target with no plugin, and LLVM 19', () => {
  const { json } = setUp('a.c', [], {
    'a.c': '',
    'b.ll': 'define i32 @f(i32 %a) {\n  %b = mul i32 %a, 9\n  ret i32 %b\n}\n',
  });
  for (const flags of ['--mtriple powerpc64le-linux-gnu', '--llc llc-19']) {
    const [{ passes }] = json(`trace b.ll ${flags}`);
    expect(passes.find(({ pass }) => pass === 'virtregrewriter').changed).toBe(true);
  }
});

test('afterLlvmPass sees the function after each pass, and may not edit it', () => {
  const plugin = (body) =>
    `module.exports = { name: 'p', apply: ({ hooks }) => hooks.afterLlvmPass.tap('p', ({ fn, pass, changed }) => { ${body} }) };`;
  const { run, json } = setUp(LOOKUP, [], {
    'log.cjs': plugin('console.log(pass, changed, fn.blocks.flatMap((block) => block.instrs).length)'),
    'edit.cjs': plugin('fn.entry.first.erase()'),
  });
  const [{ passes }] = json('trace a.ll --function scale');
  const { stdout } = run('compile a.ll --passes none --function scale --plugin ./log.cjs');
  expect(stdout.trim().split('\n')).toEqual(
    passes.map(({ pass, changed, instrs }) => `${pass} ${changed} ${instrs.after}`),
  );
  expect(run('compile a.ll --plugin ./edit.cjs').stderr).toContain("'afterLlvmPass': it edited the function");
});

test('keeps what led up to a failure', () => {
  const pass =
    "{ name: 'boom', description: '', stages: { framed: 'postrapseudos' }, run() { throw new Error('boom') } }";
  const { run } = setUp(LOOKUP, [], {
    'p.cjs': `module.exports = { name: 'p', apply: (pipeline) => pipeline.addPass(${pass}) };`,
  });
  expect(run('trace a.ll --plugin ./p.cjs --passes boom')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('virtregrewriter'),
    stderr: expect.stringContaining('boom'),
  });
});
