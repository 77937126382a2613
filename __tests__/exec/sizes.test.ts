import measure from '../../plugins/reporters/measure';
import { SizeHistory } from '../../src/watch/sizes';

test('watch compares each output with its last size, and counts those that were not rebuilt', () => {
  const history = new SizeHistory();
  const add = (input, total, functions) =>
    history.add({ input, output: `${input}.o` }, { total, functions: new Map(Object.entries(functions)) });
  add('a.c', 32, { f: 10, g: 20 });
  add('b.c', 8, { f: 8 });
  expect(history.takeSummary()).toBe('40 bytes of code');
  add('a.c', 16, { f: 11 });
  expect(history.takeSummary().split('\n')).toEqual([
    '24 bytes of code, -16 since the last run; 2 functions changed in size',
    '     -20  g (a.c): 20 -> 0',
    '      +1  f (a.c): 10 -> 11',
  ]);
});

test('measure gives one table for many files, with the largest changes first', async () => {
  const file = (input, baseline, result) => {
    const size = { baseline, result };
    return { input, measurements: { baseline: 'llc', size, functions: [{ name: 'f', size }] } };
  };
  const files = [file('a.c', 10, 9), file('b.c', 50, 40), file('c.c', 40, 40)];
  const lines = [];
  const context = { options: { rows: 1, file: '' }, log: (text) => lines.push(...text.split('\n')) };
  measure.apply({ addReporter: (reporter) => reporter.report({ files }, context) });
  expect(lines).toEqual([
    "3 files: 2 of 3 functions differ from llc's; the first 1 are shown",
    expect.stringContaining('bytes'),
    expect.stringMatching(/^ +50 +40 +-20.00% .* f \(b\.c\)$/),
    expect.stringMatching(/^ +100 +89 +-11.00% .* \(all\)$/),
  ]);
});
