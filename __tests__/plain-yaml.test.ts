// The quick reader and the printer of header fields must agree with a full YAML parser.

import fc from 'fast-check';
import { dump, FAILSAFE_SCHEMA, load } from 'js-yaml';
import { printFlow } from '../src/mir/header';
import { readPlainYaml } from '../src/mir/plain-yaml';

const parse = (text) => load(`value:${text.replaceAll('\n', '\n ')}`, { schema: FAILSAFE_SCHEMA }).value;

const AS_LLC_WRITES = [
  "   ''\n",
  ' []\n',
  "\n  - { id: 0, class: gr64, preferred-register: '', flags: [  ] }\n  - { id: 1, class: _ }\n",
  "\n  - { id: 0, name: a.addr, offset: -8, \n      debug-info-expression: '!DIExpression(a, 1)' }\n",
  "\n  hasCalls:  true\n  savePoint:\n    - point:     '%bb.1'\n      registers: []\n  stackSize: 8\n",
  "\n  kind: inline\n  entries:\n    - id:     0\n      blocks: [ '%bb.1', \n                '%bb.2' ]\n",
  "\n  - id:    0\n    value: i32 5\n  - id:    1\n    value: 'double 1.0e+00'\n",
  "\n  argumentInfo:\n    workGroupIDX:    { reg: '$sgpr6' }\n  empty: {}\n",
  "\r\n  - '!1 = !{!2}'\r\n  - '!2 = !{}'\r\n",
];

test.each(AS_LLC_WRITES)('reads %j', (text) => {
  expect(readPlainYaml(text)).toEqual(parse(text));
});

test.each([' { a: 1, a: 2 }', " 'it''s'", ' a # b', ' "a"', ' [ a', '\n  a:\n  b: 1', ` ${'['.repeat(1e5)}`])(
  'leaves the rest to the full parser: case %#',
  (text) => expect(readPlainYaml(text)).toBeUndefined(),
);

test('whatever it reads of a damaged field, it reads as the full parser does', () => {
  const piece = fc.constantFrom(
    ...' \n\r\t-:,\'"#[]{}a0.$!&*|>?%é',
    '',
    '- ',
    ': ',
    'id: ',
    '\n  ',
    '\n    ',
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), piece), { minLength: 1, maxLength: 3 });
  let read = 0;
  fc.assert(
    fc.property(fc.constantFrom(...AS_LLC_WRITES), edits, (original, changes) => {
      let text = original;
      for (const [place, length, added] of changes) {
        const at = place % (text.length + 1);
        text = text.slice(0, at) + added + text.slice(at + length);
      }
      const value = /^[ \r\n]/.test(text) ? readPlainYaml(text) : undefined;
      if (value === undefined) return;
      read++;
      expect(value).toEqual(parse(text));
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(read).toBeGreaterThan(300);
});

test('prints as the full printer does', () => {
  const text = fc.string({ unit: fc.constantFrom(..."-.$%!(),:# '\na0é"), maxLength: 4 });
  const record = fc.dictionary(fc.constantFrom('id', 'stack-id'), fc.oneof(text, fc.array(text)), {
    noNullPrototype: true,
  });
  const options = { schema: FAILSAFE_SCHEMA, flowLevel: 0, lineWidth: -1, flowBracketPadding: true };
  fc.assert(
    fc.property(record, (value) => expect(printFlow(value)).toBe(dump(value, options).trimEnd())),
    { seed: 1, numRuns: 500 },
  );
});
