import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { transform } from 'mirpipe';
import { mirFile, runPasses } from '../../src/testing';
import { project, ROOT } from '../support/cli';
import { runningPass } from '../support/mir';

const good = readFileSync(path.join(ROOT, 'examples/lookup.mir'), 'utf8');
const bad = good.replace('ADD64rr %7, %0', 'ADD64rr %7, %8');
const lineOf = (text) => good.slice(0, good.indexOf(text)).split('\n').length;

describe('mirpipe check', () => {
  test("it accepts a pass's result, however the file is saved", () => {
    const { mirpipe, read, write } = project({ 'a.mir': good });
    expect(mirpipe(['run', 'a.mir', '-o', 'b.mir', '--check']).stderr).toContain('checked, and the same');
    write('b.mir', `\uFEFF${read('b.mir').replaceAll('\n', '\r\n')}`);
    expect(mirpipe(['check', 'a.mir', 'b.mir'])).toMatchObject({
      status: 0,
      stdout: '2 same, 0 differ, 0 unchecked\n',
    });
  });

  test('it names the effect, the path and the origins', () => {
    const { mirpipe } = project({ 'a.mir': good, 'b.mir': bad });
    const { status, stdout } = mirpipe(['check', 'a.mir', '-', '--json'], bad);
    const side = {
      line: lineOf('RET 0'),
      text: 'RET 0, $rax',
      path: ['bb.0', 'bb.1', 'bb.2', 'bb.3', 'bb.5'],
    };
    expect(status).toBe(1);
    expect(JSON.parse(stdout).functions).toMatchObject([
      {
        name: 'lookup',
        verdict: 'differs',
        reason: 'the value of $rax differs',
        before: { ...side, file: 'a.mir', origin: { line: lineOf('IMUL64rr %9') } },
        after: { ...side, file: '<stdin>', origin: { description: 'what $rdx held on entry' } },
      },
      { name: 'scale', verdict: 'same' },
    ]);
    expect(mirpipe(['check', 'a.mir', 'b.mir']).stdout).toContain(`after   b.mir:${side.line}: RET 0, $rax`);
  });

  test('it shows a counterexample, with an input on each line', () => {
    const sum = (opcode) =>
      mirFile(`
        bb.0:
          liveins: $edi, $esi
          %0:gr32 = COPY $edi
          %1:gr32 = COPY $esi
          %2:gr32 = ${opcode} %0, %1, implicit-def dead $eflags
          $eax = COPY %2
          RET 0, $eax`);
    const { mirpipe } = project({ 'a.mir': sum('ADD32rr'), 'b.mir': sum('SUB32rr') });
    expect(mirpipe(['check', 'a.mir', 'b.mir']).stdout).toMatch(
      /^ {4}gives -?\d+\n {2}with {4}\$e[ds]i = \d+\n {10}\$e[ds]i = \d+$/m,
    );
  });

  test('a missing function differs, and a new one is unchecked', () => {
    const { mirpipe } = project({ 'a.mir': good, 'b.mir': good.replaceAll('scale', 'other') });
    const { status, stdout } = mirpipe(['check', 'a.mir', 'b.mir']);
    expect([status, stdout]).toEqual([
      1,
      'scale: differs: it is missing from b.mir\nother: unchecked: it is not in a.mir\n1 same, 1 differ, 1 unchecked\n',
    ]);
  });

  test('bad input and usage get errors', () => {
    const { mirpipe } = project({
      'a.mir': good,
      'b.mir': good.replace('%9:gr64 = COPY $rcx', '%9:gr64 = COPY 1'),
    });
    expect(mirpipe(['check', 'a.mir', 'b.mir'])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^b\.mir:\d+:\d+: error/),
    });
    expect(mirpipe(['check', 'a.mir', 'c.mir'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('c.mir: cannot read'),
    });
    expect(mirpipe(['check', 'a.mir']).status).toBe(2);
    expect(mirpipe(['check', '-', '-']).status).toBe(2);
  });
});

describe('the check after a pass', () => {
  const source = `
    const { definePass, definePlugin } = require('mirpipe');
    const pass = definePass({
      name: 'negate', description: 'Wrong', stages: { ssa: 'machine-sink' },
      run(fn) {
        for (const instr of fn.blocks.flatMap((block) => block.instrs))
          if (instr.opcode.name === 'NEG64r') instr.setOpcode(fn.target.tables.opcode('INC64r'));
      },
    });
    module.exports = definePlugin({ name: 'mine', apply: (pipeline) => pipeline.addPass(pass) });`;

  test('a third-party pass that miscompiles is named, and nothing is written', () => {
    const { mirpipe, folder } = project({ 'a.mir': good, 'mine.cjs': source });
    const command = 'run a.mir -o b.mir --plugin ./mine.cjs --passes machine-sink,negate'.split(' ');
    const { status, stderr } = mirpipe(command);
    expect(status).toBe(1);
    expect(stderr).toMatch(
      /^a\.mir:\d+:\d+: error: pass 'negate' of plugin 'mine' changed what 'lookup' computes/,
    );
    expect(stderr).toContain(`a.mir:${lineOf('NEG64r')}: %1:gr64 = NEG64r`);
    expect(existsSync(path.join(folder, 'b.mir'))).toBe(false);
    expect(mirpipe([...command, '--no-check']).status).toBe(0);
  });

  const rewriting = (from, to, changes?) => {
    const run = (fn) => {
      for (const instr of fn.instrs)
        if (instr.opcode.name === from) instr.setOpcode(fn.target.tables.opcode(to));
    };
    return runningPass({ name: 'rewrite', changes, run });
  };
  const verdictOf = async (config) => (await transform(good, config)).functions[0].passes[0].check;

  test('a pass can say what it changes', async () => {
    await expect(verdictOf(rewriting('NEG64r', 'INC64r', 'opcodes'))).rejects.toThrow('changed what');
    expect(await verdictOf(rewriting('MOV64ri32', 'MOV64ri', 'opcodes'))).toEqual({ verdict: 'same' });
    expect(await verdictOf(rewriting('MOV64ri32', 'MOV64ri', 'behaviour'))).toMatchObject({
      verdict: 'unchecked',
    });
  });

  test('built-in passes are checked only on request, which changes no byte', async () => {
    const [plain, checked] = [await transform(good), await transform(good, { check: true })];
    const verdicts = ({ functions }) =>
      functions.flatMap((fn) => fn.passes.flatMap((pass) => pass.check?.verdict ?? []));
    expect(verdicts(plain)).toEqual([]);
    expect(new Set(verdicts(checked))).toEqual(new Set(['same']));
    expect(checked.text).toBe(plain.text);
  });

  test('mirpipe/testing checks', async () => {
    await expect(runPasses(good, rewriting('NEG64r', 'INC64r') as never)).rejects.toThrow(
      "changed what 'lookup' computes",
    );
    expect((await runPasses(good, rewriting('NEG64r', 'INC64r', 'behaviour') as never)).unchecked).toEqual([
      'the pass changes behaviour',
    ]);
  });
});
