import fc from 'fast-check';
import { MessageReader, MessageWriter } from '../../src/llvm/message';
import { Numbering } from '../../src/llvm/numbering';
import { mirFile } from '../../src/testing/snippet';
import { withFunction } from '../support/mir';

const reader = (writer, shared = []) =>
  new MessageReader(Buffer.from(Uint8Array.from(writer.finish()).buffer), shared);

test('64-bit numbers and strings come back as they were', () => {
  const property = fc.property(
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    fc.maxSafeInteger(),
    fc.string({ unit: 'grapheme' }),
    (wide, safe, text) => {
      const message = reader(new MessageWriter().putWide(wide).putString(text).putWide(safe).putString(text));
      expect([BigInt(message.wide()), message.string(), message.wide(), message.string()]).toEqual([
        wide,
        text,
        safe,
        text,
      ]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a shared text is sent once, and a fork reads it again', () => {
  const message = reader(new MessageWriter().put(1).putString('new').put(0, 1), ['old']);
  for (const each of [message.fork(), message])
    expect([each.sharedString(), each.sharedString(), each.sharedString()]).toEqual(['new', 'old', 'new']);
});

test('tables that disagree with LLVM are an error, in either direction', async () => {
  const { value: target } = await withFunction(mirFile('bb.0:\n  RET 0'), (fn) => fn.target);
  const { tables } = target;
  const [add, sub] = [tables.opcode('ADD32rr'), tables.opcode('SUB32rr')];
  const line = (names) => `${names.join(' ')} \n`;
  const numbering = (opcodes, registerCount = tables.registerCount) =>
    new Numbering(
      target,
      '23.0.0',
      [
        line(Array.from({ length: sub.id + 1 }, (_, id) => opcodes[id] ?? 'OTHER/0')),
        line(
          Array.from({ length: registerCount }, (_, id) => (id === 1 ? 'OTHER' : tables.registerAt(id).name)),
        ),
        line(tables.data.classes.map(([name]) => name)),
        line(tables.data.subRegisters.map(([name]) => name)),
      ].join(''),
    );
  expect(numbering({ [add.id]: 'ADD32rr/3' }).opcode(add.id)).toBe(add);
  expect(() => numbering({ [add.id]: 'SUB32rr/3' }).opcode(add.id)).toThrow(
    /LLVM 23.0.0 in use about the opcode SUB32rr/,
  );
  expect(() => numbering({ [add.id]: 'ADD32rr/4' }).opcode(add.id)).toThrow(/target extract/);
  expect(() => numbering({}).numberOf(add)).toThrow(/do not agree/);
  expect(() => numbering({}).register(1)).toThrow(/about the register/);
  expect(() => numbering({}, 5)).toThrow(/about its registers/);
});
