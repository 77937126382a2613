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
