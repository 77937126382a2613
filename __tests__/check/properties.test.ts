import { check, transform } from 'mirpipe';
import { mutate } from '../../tools/conformance/mutate';
import { mirFile } from '../support/mir';
import { seeded } from '../support/random';
import { randomBody, storesOf } from '../support/random-ssa';

// The interpreter's addition and test do not commute, so the check is shown opcodes that do not either.
const forCheck = (text) => text.replaceAll('ADD64rr', 'SUB64rr').replaceAll('TEST64rr', 'BT64rr');
const forInterpreter = (text) => text.replaceAll('SUB64rr', 'ADD64rr').replaceAll('BT64rr', 'TEST64rr');
const programs = Array.from({ length: 200 }, (_, seed) => forCheck(mirFile(randomBody(seeded(seed))))).filter(
  (text) => !text.includes('JMP64r'),
);
const passes = ['early-tailduplication', 'machine-sink'];

test('what the passes make of random functions is the same, all at once', async () => {
  let changed = 0;
  for (const before of programs) {
    const { text } = await transform(before, { passes, check: true });
    changed += Number(text !== before);
    expect([before, await check(before, text)]).toEqual([before, [{ name: 'f', verdict: 'same' }]]);
  }
  expect(changed).toBeGreaterThan(40);
});

test('no mutant that stores something else is the same', async () => {
  const kinds = ['dropped store', 'swapped operands', 'wrong register', 'wrong PHI input'] as const;
  let visible = 0;
  for (const before of programs) {
    const { text } = await transform(before, { passes });
    const expected = `${storesOf(forInterpreter(text))}`;
    for (let seed = 0; seed < 4; seed++) {
      const mutant = (await mutate(text, seed, { kinds })).text;
      if (`${storesOf(forInterpreter(mutant))}` === expected) continue;
      visible++;
      expect([mutant, (await check(before, mutant))[0].verdict]).toEqual([mutant, 'differs']);
    }
  }
  expect(visible).toBeGreaterThan(40);
});
