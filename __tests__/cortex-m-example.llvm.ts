import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { project, ROOT } from './support/cli';

test('the Cortex-M example is smaller through exec, and prints the same under qemu', () => {
  const { folder } = project();
  cpSync(path.join(ROOT, 'examples/cortex-m'), folder, { recursive: true });
  const build = (...wrapper) => {
    const [program, ...words] = [...wrapper, 'make', '-s', 'clean', 'run'];
    const [, sizes, ...lines] = execFileSync(program, words, { cwd: folder, stdio: 'pipe' })
      .toString()
      .split('\n');
    return { bytes: Number.parseInt(sizes, 10), lines };
  };
  const stock = build();
  const ours = build(process.execPath, path.join(ROOT, 'dist/cli.js'), 'exec', '--');
  expect(stock.lines).toContain('low 41.4, median 52.4, high 63.4: too hot');
  expect(ours.lines).toEqual(stock.lines);
  expect(ours.bytes).toBeLessThan(stock.bytes);
}, 300_000);
