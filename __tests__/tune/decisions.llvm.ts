import path from 'node:path';
import { ROOT } from '../support/cli';
import { llvmProject } from '../support/llvm-project';

const tapping = (pass, decision, tap) => ({
  'tap.cjs': `module.exports = { name: 'mine', apply: (pipeline) => pipeline.decision('${pass}', '${decision}').tap('mine', ${tap}) };`,
});
const COMPILE = 'compile a.ll --passes none --plugin ./tap.cjs --llc-flag=-verify-machineinstrs';
const STOCK = 'llc-22 -relocation-model=pic -filetype=obj a.ll -o stock.o';

test.each([
  ['llvm', 'run', "(runs, { pass }) => pass !== 'loop-reduce'", 'loop-reduce did not run'],
  ['greedy', 'priority', '(priority) => 2 ** 32 - priority', 'priority: %'],
  ['greedy', 'evict', '(_, { candidates }) => candidates.at(-1)', 'evict: %'],
  ['machine-scheduler', 'pick', '(_, { candidates }) => candidates[0]', 'pick: bb.'],
])('%s.%s changes the code but not its result, and is remarked on', (pass, decision, tap, message) => {
  const { mirpipe, sh, read } = llvmProject(tapping(pass, decision, tap));
  expect(mirpipe(`${COMPILE} --reporter summary,json,html,diff,remarks`).status).toBe(0);
  expect(sh(`${STOCK}; cmp -s a.o stock.o || echo differs`)).toBe('differs\n');
  expect(sh('clang-22 a.o && ./a.out')).toBe(sh('clang-22 stock.o && ./a.out'));
  const { functions } = JSON.parse(read('mirpipe-report.json')).files[0];
  expect(functions.flatMap((fn) => fn.passes).flatMap((report) => report.remarks)).toContainEqual(
    expect.objectContaining({ decision, overruledBy: 'mine', message: expect.stringContaining(message) }),
  );
});

test.each([
  ['greedy', 'evict', '(verdict) => ({ ...verdict })', "one of the context's candidates"],
  ['machine-scheduler', 'pick', "() => { throw new Error('no luck') }", 'no luck'],
])('a fault in a tap of %s.%s names the plugin, and ends llc', (pass, decision, tap, message) => {
  const { mirpipe, leftovers } = llvmProject(tapping(pass, decision, tap));
  const { status, stderr } = mirpipe(COMPILE);
  expect([status, leftovers()]).toEqual([1, []]);
  for (const part of [message, "'mine'", `decision '${decision}' of '${pass}'`])
    expect(stderr).toContain(part);
});

test('the reporter writes every decision, and changes no byte', () => {
  const { mirpipe, sh, read } = llvmProject();
  mirpipe('compile a.ll --reporter decisions');
  mirpipe('compile a.ll -o plain.o');
  sh('cmp a.o plain.o');
  const lines = read('mirpipe-decisions.jsonl').trim().split('\n').map(JSON.parse);
  const first = (name) => lines.find(({ pass, decision }) => `${pass}.${decision}` === name);
  expect(first('llvm.run')).toMatchObject({ input: 'a.ll', function: 'sum', proposed: true, verdict: true });
  expect(first('greedy.priority').features).toMatchObject({ 'range.regClass': expect.stringMatching(/^gr/) });
  expect(first('greedy.evict').candidates.at(-1)).toMatchObject({ register: expect.stringMatching(/^\$/) });
  expect(first('machine-scheduler.pick').candidates[0]).toMatchObject({ opcode: expect.any(String) });
  expect(lines.map(({ pass }) => pass)).toContain('machine-cp');
});

test("the example fits a model to tune's export, and answers from it", () => {
  const example = (name) => path.join(ROOT, 'examples/learned', name);
  const { mirpipe, sh } = llvmProject();
  mirpipe('tune a.ll --passes none --trials 12 -j 1 --export tried.jsonl');
  sh(`node ${example('fit.mjs')} --least 1 tried.jsonl > model.json`);
  mirpipe(`compile a.ll --passes none --plugin ${example('learned.ts')}`);
  const [ours, stock] = sh(`${STOCK}; llvm-size-22 a.o stock.o | awk 'NR > 1 { print $1 }'`).split('\n');
  expect(Number(ours)).toBeLessThan(Number(stock));
});
