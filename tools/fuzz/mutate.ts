import { seededRandom } from '../../src/support/random';

const AWKWARD = [
  ...'(){}[]<>"\'`,.:;=!@$%&*#|-+_\\\t\r\n\0\xff',
  ...['0', '-1', '4294967296', '9'.repeat(30), '0x', '/*', '*/', '::', '---', '...', '\n...\n', '\n---\n'],
  ...['%bb.9', '%99', '$noreg', 'bb.1:', 'successors:', 'liveins:', 'undef', 'implicit', '(tied-def 0)'],
  ...['__proto__', 'constructor', 'null', '&a', '*a', '!!map', '<mcsymbol >', 'nomerge', '\xc3\xa9'],
];
const WORD = /[\w$%.@!-]+|\s+|./gs;

/** One to three edits of bytes, words or lines. Texts have one character for each byte. */
export function mutate(samples: readonly string[], seed: number): Buffer {
  const draw = seededRandom(seed);
  const random = (bound: number) => Math.floor(draw() * bound);
  const pick = <Item>(items: readonly Item[]) => items[random(items.length)];
  let text = pick(samples);
  for (let edits = 1 + (random(3) === 0 ? 1 + random(2) : 0); edits > 0; edits--) {
    const split = pick([
      (whole: string) => whole.match(WORD) ?? [],
      (whole: string) => whole.match(WORD) ?? [],
      (whole: string) => whole.split(/(?<=\n)/),
      (whole: string) => whole.split(''),
    ]);
    const parts = split(text);
    const at = random(parts.length);
    const sameKind = parts.filter((part) => part[0] === parts[at][0]);
    pick([
      () => parts.splice(at, 1),
      () => parts.splice(at, 1, pick(sameKind)),
      () => parts.splice(at, 1, pick(sameKind)),
      () => parts.splice(at, random(2), pick(split(pick(samples)))),
      () => parts.splice(at, random(2), pick(AWKWARD)),
      () => parts.splice(random(parts.length), 0, parts.splice(at, random(2) + 1).join('')),
      () =>
        random(3) === 0 ? parts.splice(at) : parts.splice(at, 0, (parts[at] ?? '').repeat(1 + random(3))),
    ])();
    text = parts.join('');
  }
  return Buffer.from(text, 'latin1');
}
