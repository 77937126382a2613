import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import path from 'node:path';
import { CLI, project, ROOT } from './support/cli';
import { pluginSource, sinkable, sunk } from './support/sinkable';

const EXAMPLE = readFileSync(path.join(ROOT, 'examples/lookup.mir'), 'utf8');
const F = sinkable('f');

describe('inputs and outputs', () => {
  test('--passes none gives back the bytes', () => {
    const { mirpipe, read } = project({ 'in.mir': EXAMPLE });
    expect(mirpipe(['run', 'in.mir', '--passes', 'none', '-o', 'out.mir']).status).toBe(0);
    expect(read('out.mir')).toBe(EXAMPLE);
  });

  test.each([{ outDir: 'build', depfile: 'build/all.d' }, { output: 'out.mir' }])(
    'a pipe is not diverted by %j',
    (config) => {
      const { mirpipe, folder } = project({ 'mirpipe.config.json': JSON.stringify(config) });
      expect(sunk(mirpipe(['run', '-'], F).stdout)).toEqual([true]);
      expect(readdirSync(folder)).toEqual(['mirpipe.config.json']);
    },
  );

  test('standard output carries MIR and nothing else', () => {
    const { stdout, stderr } = project().mirpipe(['run', '-'], F);
    expect(stdout).toMatch(/^---\n.*\.\.\.\n$/s);
    expect(sunk(stdout)).toEqual([true]);
    expect(stderr).toContain('machine-sink');
  });

  test('files of one name keep their folders, and earlier results are no inputs', () => {
    const { mirpipe, read, folder } = project({
      'a/x.mir': sinkable('a'),
      'b/x.mir': sinkable('b'),
      'b/no.mir': '?',
    });
    for (const _ of [1, 2])
      expect(mirpipe(['run', '**/*.mir', '!**/no.mir', '--out-dir', 'out']).status).toBe(0);
    expect(read('out/a/x.mir')).toContain('name: a');
    expect(read('out/b/x.mir')).toContain('name: b');
    expect(readdirSync(path.join(folder, 'out'))).toEqual(['a', 'b']);
  });

  test('an output keeps its permissions, and a link to it stays a link', () => {
    const { mirpipe, read, folder } = project({ 'in.mir': F, 'real/out.mir': F });
    const [real, link] = [path.join(folder, 'real/out.mir'), path.join(folder, 'link.mir')];
    chmodSync(real, 0o640);
    symlinkSync(real, link);
    mirpipe(['run', 'in.mir', '-o', 'link.mir']);
    expect(sunk(read('real/out.mir'))).toEqual([true]);
    expect(statSync(real).mode & 0o777).toBe(0o640);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readdirSync(path.dirname(real))).toEqual(['out.mir']);
  });

  test('a write that stops half way leaves the earlier output, and nothing else', () => {
    const { read, folder } = project({ 'in.mir': EXAMPLE, 'out.mir': 'earlier' });
    const limited = ['-c', 'trap "" XFSZ; ulimit -f 2; exec "$@"', 'sh', process.execPath, CLI];
    const { status, stderr } = spawnSync('sh', [...limited, 'run', 'in.mir', '-o', 'out.mir'], {
      cwd: folder,
    });
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining("cannot write 'out.mir'")]);
    expect(read('out.mir')).toBe('earlier');
    expect(readdirSync(folder)).toEqual(['in.mir', 'out.mir']);
  });

  test('a preset with nothing for the stage of a file says so', () => {
    const { mirpipe } = project({ 'in.mir': EXAMPLE });
    expect(mirpipe(['run', 'in.mir', '--preset', 'size']).stderr).toContain(
      'in.mir: warning: no pass of the presets',
    );
    expect(mirpipe(['run', 'in.mir', '--preset', 'llvm']).stderr).not.toContain('warning');
    expect(mirpipe(['run', 'in.mir', '--passes', 'none']).stderr).not.toContain('warning');
  });

  test('an input is overwritten when it is named as the output', () => {
    const { mirpipe, read } = project({ 'in.mir': F });
    mirpipe(['run', 'in.mir', '-o', 'in.mir']);
    expect(sunk(read('in.mir'))).toEqual([true]);
  });

  test('an output is replaced in one step, and left alone if its bytes are the same', () => {
    const { mirpipe, write, folder } = project({ 'in.mir': F, 'out.mir': 'old' });
    const output = path.join(folder, 'out.mir');
    const { ino } = statSync(output);
    mirpipe(['run', 'in.mir', '-o', 'out.mir']);
    expect(statSync(output).ino).not.toBe(ino);
    utimesSync(output, 1000, 1000);
    write('in.mir', F);
    mirpipe(['run', 'in.mir', '-o', 'out.mir']);
    expect(statSync(output).mtimeMs).toBe(1_000_000);
    expect(readdirSync(folder)).toEqual(['in.mir', 'out.mir']);
  });

  test('when a file fails, its earlier output survives and the others finish', () => {
    const { mirpipe, read } = project({
      'a.mir': F.replace('TEST64rr', 'NOPE'),
      'b.mir': F,
      'out/a.mir': 'old',
    });
    const { status, stderr } = mirpipe(['run', 'a.mir', 'missing.mir', 'b.mir', '--out-dir', 'out']);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^a.mir:10:5: error: .*\n {4}NOPE.*\n {4}\^\nmissing.mir: error: cannot read/);
    expect(read('out/a.mir')).toBe('old');
    expect(sunk(read('out/b.mir'))).toEqual([true]);
  });

  test.each([
    [[], 'no input'],
    [['*.txt'], "no file matches '*.txt'"],
    [['a.mir', 'b.mir', '-o', 'out.mir'], 'cannot share the output'],
    [['*.mir', '--out-dir', '.'], "'a.mir' is an input"],
    [['a.mir', '--depfile', 'a.d'], 'a depfile needs an output'],
    [['a.mir', '-o', 'out.mir', '--depfile', 'a.mir'], 'is an input or an output'],
    [['a.mir', '--jobs', '0'], 'at least 1'],
    [['a.mir', '--passes', 'machine-snk'], "unknown pass 'machine-snk'; did you mean 'machine-sink'?"],
    [['a.mir', '--reporter', 'sumary'], "did you mean 'summary'?"],
    [['a.mir', '--set', 'machine-sink.splitEdge=false'], "did you mean 'splitEdges'?"],
    [['a.mir', '--plugin', 'no-such-package'], "cannot find 'no-such-package'"],
    [['a.mir', '--config', 'absent.ts'], "cannot read the configuration 'absent.ts'"],
  ])('run %j is wrong usage', (args, message) => {
    const { mirpipe, read } = project({ 'a.mir': F, 'b.mir': F });
    const { status, stderr } = mirpipe(['run', ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(read('a.mir')).toBe(F);
  });

  test('a depfile lists the input, the configuration and all that it imports', () => {
    const { mirpipe, read } = project({
      'a $#b.mir': F,
      'mirpipe.config.yaml': 'plugins: [./lib/plugin.ts]',
      'lib/plugin.ts': pluginSource("require('./late.json')", { top: "import './early';" }),
      'lib/early.ts': '',
      'lib/late.json': 'true',
    });
    mirpipe(['run', 'a $#b.mir', '-o', 'out.mir', '--depfile', 'out.d']);
    const [target, ...needed] = read('out.d').trimEnd().split(' \\\n  ');
    expect(target).toBe('out.mir:');
    expect(needed.sort()).toEqual([
      'a\\ $$\\#b.mir',
      'lib/early.ts',
      'lib/late.json',
      'lib/plugin.ts',
      'mirpipe.config.yaml',
    ]);
  });
});

describe('list', () => {
  test("it shows every kind of thing, a plugin's included", () => {
    const plugin = path.join(ROOT, 'examples/custom-pass/remove-unused.ts');
    const listed = JSON.parse(project().mirpipe(['list', '--json', '--plugin', plugin]).stdout);
    const names = (kind) => listed[kind].map(({ name }) => name);
    expect(names('passes')).toEqual(expect.arrayContaining(['machine-sink', 'remove-unused']));
    expect(names('decisions')).toEqual(expect.arrayContaining(['machine-sink.sink', 'remove-unused.remove']));
    expect(names('options')).toContain('remove-unused.loads');
    expect(names('targets')).toContain('x86');
    expect(names('presets')).toContain('llvm');
    expect(names('reporters')).toContain('summary');
  });

  test('it shows the operands of opcodes, and the built-in analyses', () => {
    const { mirpipe } = project();
    expect(mirpipe(['list', 'opcodes', '^shl64ri$']).stdout).toContain(
      'gr64 = SHL64ri gr64(tied-def 0), imm, implicit-def $eflags',
    );
    expect(mirpipe(['list', 'opcodes', '^LD$', '--mtriple', 'riscv64']).stdout).toContain('traits: load');
    expect(mirpipe(['list', 'opcodes', 'SHL64rii']).stderr).toContain("did you mean 'SHL64ri'?");
    expect(mirpipe(['list', 'analyses']).stdout).toContain('liveIntervals');
  });

  test('it narrows to a kind or a name', () => {
    const { mirpipe } = project();
    expect(mirpipe(['list', 'presets']).stdout.match(/^\S+/gm)).toEqual(['Presets']);
    const { stdout } = mirpipe(['list', 'machine-sink']);
    expect(stdout.match(/^\S+/gm)).toEqual(['Passes', 'Decisions', 'Options']);
    expect(stdout).toContain('machine-sink.splitEdges  (default: true)');
    expect(mirpipe(['list', 'pases']).stderr).toContain("did you mean 'passes'?");
  });
});

describe('init', () => {
  test('its configuration works as it is, and is never overwritten', () => {
    const { mirpipe, read, write } = project();
    expect(mirpipe(['init']).status).toBe(0);
    expect(mirpipe(['run']).status).toBe(0);
    expect(read('build/mir/lookup.mir')).not.toBe(read('mir/lookup.mir'));
    write('mirpipe.config.ts', 'export default {};');
    expect(mirpipe(['init']).status).toBe(2);
    expect(mirpipe(['init', '--plugin', 'mine']).stdout).toContain("add './mine.ts' to 'plugins'");
    expect(read('mirpipe.config.ts')).toBe('export default {};');
  });

  test("editing the heuristic's number changes the output", () => {
    const { mirpipe, read, write } = project();
    mirpipe(['init', '--plugin', 'mine']);
    const source = read('mine.ts');
    const outputs = ['0.01', '0.1', '0.2', '0.5'].map((share) => {
      write('mine.ts', source.replace('default: 0.1', `default: ${share}`));
      expect(mirpipe(['run']).status).toBe(0);
      return read('build/mir/loads.mir');
    });
    expect(new Set(outputs).size).toBe(4);
  });

  test('the peephole that it writes changes the input that it writes', () => {
    const { mirpipe, read } = project();
    expect(mirpipe(['init', '--pass', 'mine']).stdout).toContain('wrote mine.test.ts');
    expect(mirpipe(['run']).status).toBe(0);
    expect(['mir', 'build/mir'].map((at) => read(`${at}/hash.mir`).includes('IMUL'))).toEqual([true, false]);
  });

  test('it writes nothing if the plugin exists or has a bad name', () => {
    const { mirpipe, folder } = project({ 'mine.ts': '' });
    for (const name of ['mine', "../it's"]) expect(mirpipe(['init', '--plugin', name]).status).toBe(2);
    expect(existsSync(path.join(folder, 'mirpipe.config.ts'))).toBe(false);
  });
});
