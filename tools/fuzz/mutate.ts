import { Random } from '../../src/support/random';

const AWKWARD = [
  ...'(){}[]<>"\'`,.:;=!@$%&*#|-+_\\\t\r\n\0\xff',
  ...['0', '-1', '4294967296', '9'.repeat(30), '0x', '/*', '*/', '::', '---', '...', '\n...\n', '\n---\n'],
  ...['%bb.9', '%99', '$noreg', 'bb.1:', 'successors:', 'liveins:', 'undef', 'implicit', '(tied-def 0)'],
  ...['__proto__', 'constructor', 'null', '&a', '*a', '!!map', '<mcsymbol >', 'nomerge', '\xc3\xa9'],
];
const WORD = /[\w$%.@!-]+|\s+|./gs;

/** One to three edits of bytes, words or lines. Texts have one character for each byte. */
export function mutate(samples: readonly string[], seed: number): Buffer {
  const random = new Random(seed);
  let text = random.pick(samples);
  for (let edits = 1 + (random.below(3) === 0 ? 1 + random.below(2) : 0); edits > 0; edits--) {
    const split = random.pick([
      (whole: string) => whole.match(WORD) ?? [],
      (whole: string) => whole.match(WORD) ?? [],
      (whole: string) => whole.split(/(?<=\n)/),
      (whole: string) => whole.split(''),
    ]);
    const parts = split(text);
    const at = random.below(parts.length);
    const sameKind = parts.filter((part) => part[0] === parts[at][0]);
    random.pick([
      () => parts.splice(at, 1),
      () => parts.splice(at, 1, random.pick(sameKind)),
      () => parts.splice(at, 1, random.pick(sameKind)),
      () => parts.splice(at, random.below(2), random.pick(split(random.pick(samples)))),
      () => parts.splice(at, random.below(2), random.pick(AWKWARD)),
      () => parts.splice(random.below(parts.length), 0, parts.splice(at, random.below(2) + 1).join('')),
      () =>
        random.below(3) === 0
          ? parts.splice(at)
          : parts.splice(at, 0, (parts[at] ?? '').repeat(1 + random.below(3))),
    ])();
    text = parts.join('');
  }
  return Buffer.from(text, 'latin1');
}
