import { readFileSync } from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './support/cli';

const EXAMPLE = readFileSync(path.join(ROOT, 'examples/lookup.mir'), 'utf8');

test('--passes none gives back the bytes', () => {
  const { mirpipe, read } = project({ 'in.mir': EXAMPLE });
  expect(mirpipe(['run', 'in.mir', '--passes', 'none', '-o', 'out.mir']).status).toBe(0);
  expect(read('out.mir')).toBe(EXAMPLE);
});
