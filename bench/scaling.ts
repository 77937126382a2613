import { writeFileSync } from 'node:fs';
import { Build } from '../tools/conformance/build';
import type { Program } from '../tools/conformance/corpus';
import { nameOf } from '../tools/conformance/passes';
import { cached } from '../tools/conformance/shell';
import { mirpipe, race, ratio, seconds, table } from './measure';
import { inputFor, passesOf, platformsOf, type Selection } from './selection';

const SIZES = [300, 3000];

/** One function of `size` pieces, each with a branch, a load, a store and a way out. */
function hugeFunction(size: number): Program {
  const piece = (n: number) =>
    `  t = a * ${n + 2} + p[${n % 64}]; if (b & ${1 << (n % 31)}) { q[${n % 32}] = t; b = step(b); } else if (b == ${n}) return a + t; a ^= b;`;
  const text = [
    'int step(int);',
    'int huge(int a, int b, int *p, int *q) {',
    '  int t;',
    ...Array.from({ length: size }, (_, n) => piece(n)),
    '  return a;\n}\n',
  ].join('\n');
  const name = `huge-function-${size}`;
  const source = () => cached(`sources/${name}.c`, async (output) => writeFileSync(output, text));
  return { name, key: name, isCpp: false, isKernel: false, flags: [], source };
}

/** What ten times as large a function costs each pass. */
export async function benchScaling(selection: Selection): Promise<void> {
  const row = table('One huge function', [
    'Pass',
    'Target',
    ...SIZES.map((size) => `${size} pieces`),
    'Time',
    'Memory',
  ]);
  for (const platform of platformsOf(selection)) {
    for (const test of passesOf(selection, platform)) {
      const inputs = await Promise.all(
        SIZES.map((size) => inputFor(new Build(hugeFunction(size), platform), test)),
      );
      const [small, large] = await race(
        inputs.map((input) => (output) => mirpipe('run', input, '--passes', test.pass, '-o', output)),
        selection.runs,
      );
      row(
        nameOf(test),
        platform.name,
        seconds(small),
        seconds(large),
        ratio(large.seconds, small.seconds),
        ratio(large.megabytes, small.megabytes),
      );
    }
  }
}
