import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './support/cli';

// The plugins' own tests stand beside them.
test.each([
  ['heuristic/mirpipe.config.ts', /2 of 2 functions changed/],
  ['custom-pass/mirpipe.config.yaml', /remove-unused: /],
  ['custom-reporter/mirpipe.config.json', /^ +[1-9]\d* {2}lookup$/m],
])('examples/%s runs', (config, expected) => {
  const { status, stderr } = project().mirpipe(['run', '--config', path.join(ROOT, 'examples', config)]);
  expect([status, stderr]).toEqual([0, expect.stringMatching(expected)]);
});

const hasToolchain = ['ninja', 'clang-22', 'llc-22'].every(
  (tool) => spawnSync(tool, ['--version']).status === 0,
);

(hasToolchain ? test : test.skip)('the Ninja example builds, and rebuilds no more than it must', () => {
  const { folder } = project();
  const filter = (file) => path.basename(file) !== 'build';
  cpSync(path.join(ROOT, 'examples'), path.join(folder, 'examples'), { recursive: true, filter });
  symlinkSync(path.join(ROOT, 'dist'), path.join(folder, 'dist'));
  const run = (program) =>
    execFileSync(program, { cwd: path.join(folder, 'examples/ninja'), encoding: 'utf8' });
  run('ninja');
  expect(run('build/demo')).toBe('85 -1 43\n');
  expect(run('ninja')).toContain('no work to do');

  appendFileSync(
    path.join(folder, 'examples/heuristic/keep-loads-early.ts'),
    '// A comment changes no result.\n',
  );
  const steps = run('ninja').match(/^\[\d.*/gm);
  expect(steps).toEqual([expect.stringContaining('cli.js run'), expect.stringContaining('cli.js run')]);
});
