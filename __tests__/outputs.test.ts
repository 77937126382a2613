import { spawnSync } from 'node:child_process';
import { lstatSync, symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { CLI, project } from './support/cli';
import { sinkable } from './support/sinkable';

const F = sinkable('f');
const COPY = ['--passes', 'none'];
const shell = (cwd, script) =>
  spawnSync('sh', ['-c', script, process.execPath, CLI], { cwd, encoding: 'utf8' });

describe('a FileCheck test', () => {
  const file = (above, inside, after) =>
    `${above}---\nname: f\nbody: |\n  bb.0:\n${inside}    RET 0${after}\n...\n`;
  const BARE = file('', '', '');

  test.each([
    file('# RUN: mirpipe run %s -o - | FileCheck %s --check-prefix=a\n', '    ; a: NOOP\n', ''),
    file('# CHECK: NOOP\n', '    ; no NOOP here\n', ''),
    file('', '    ; X64: NOOP\n', ''),
    file('', '    ;; gfx9-NEXT: NOOP\n', ''),
    file('', '', ' ; CHECK: NOOP'),
    file('', '', ' /* CHECK: NOOP */'),
  ])('loses its comments, unless it is rewritten in place: %j', (text) => {
    const { mirpipe, read } = project({ 't.mir': text, 'crlf.mir': text.replaceAll('\n', '\r\n') });
    expect(mirpipe(['run', '-', ...COPY], text).stdout).toBe(BARE);
    mirpipe(['run', 'crlf.mir', ...COPY, '-o', 'out.mir']);
    expect(read('out.mir')).toBe(BARE.replaceAll('\n', '\r\n'));
    expect(mirpipe(['run', 't.mir', ...COPY, '-o', './t.mir']).status).toBe(0);
    expect(read('t.mir')).toBe(text);
  });

  test('keeps what only looks like a comment', () => {
    const ir = `--- |
  @s = constant [6 x i8] c"; A: b"
  define void @f() #0 !dbg !1 {
      #dbg_value(i32 0, !2, !DIExpression(), !DILocation(line: 1, scope: !1))
    ret void
  }
  attributes #0 = { memory(argmem: read) }
...
${BARE}`;
    expect(project().mirpipe(['run', '-', ...COPY], `# CHECK: f\n${ir}`).stdout).toBe(ir);
  });

  test('is not any file with comments', () => {
    const text = file('# NOTE: small\n', '    ; Why: it returns\n', ' ; done');
    expect(project().mirpipe(['run', '-', ...COPY], text).stdout).toBe(text);
  });
});

test.each(['/dev/stdout', '/dev/fd/3', 'link'])(
  '-o %s writes between what comes before and after',
  (name) => {
    const { folder, read } = project({ 'a.mir': F });
    symlinkSync('/dev/stdout', path.join(folder, 'link'));
    shell(folder, `(echo before; "$0" "$1" run a.mir --passes none -o ${name} 3>&1; echo after) > log`);
    expect(read('log')).toBe(`before\n${F}after\n`);
  },
);

test('dangling links are followed, and a loop is an error', () => {
  const { folder, mirpipe, read } = project({ 'a.mir': F });
  const links = { out: 'next', next: 'new/out.mir', dep: 'out.d', clash: 'other.mir', loop: 'loop' };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, path.join(folder, link));
  mirpipe(['run', 'a.mir', ...COPY, '-o', 'out', '--depfile', 'dep']);
  expect([read('new/out.mir'), read('out.d')]).toEqual([F, 'out: \\\n  a.mir\n']);
  expect(mirpipe(['run', 'a.mir', '-o', 'other.mir', '--depfile', 'clash']).stderr).toContain(
    'is an input or an output',
  );
  expect(mirpipe(['run', 'a.mir', ...COPY, '-o', 'loop']).stderr).toContain("cannot write 'loop'");
  for (const link of Object.keys(links))
    expect(lstatSync(path.join(folder, link)).isSymbolicLink()).toBe(true);
});

const withMake = spawnSync('make', ['-v']).status === 0 ? test : test.skip;
withMake.each(['a=b', 'a;b', '=a', 'a%b', 'a;b=c d#$:'])('Make reads a depfile that names %j', (name) => {
  const [input, output] = [`${name}.mir`, `${name}.out`];
  const { folder, mirpipe } = project({ [input]: F, Makefile: 'include d\n%.out:\n\t@echo stale\n' });
  mirpipe(['run', input, ...COPY, '-o', output, '--depfile', 'd']);
  // A goal with `=` would be an assignment, and one with `%` is never the default.
  const make = () =>
    spawnSync('make', ['-rs', ...(name.includes('%') ? [output] : [])], { cwd: folder, encoding: 'utf8' });
  expect(make()).toMatchObject({ status: 0, stdout: '' });
  const later = Date.now() / 1000 + 100;
  utimesSync(path.join(folder, input), later, later);
  expect(make()).toMatchObject({ status: 0, stdout: 'stale\n' });
});
