import path from 'node:path';
import fc from 'fast-check';
import { host } from '../src/api/host';
import { printInstr } from '../src/machine/print/instr';
import { MirFile } from '../src/mir/file';
import { KnownInstrs } from '../src/mir/read/known-instrs';
import { LineShapes } from '../src/mir/read/line-shapes';
import { openReader } from '../src/session/reader';
import { openSession } from '../src/session/session';
import { transformSource } from '../src/session/transform';
import { SourceError } from '../src/support/errors';
import { Source } from '../src/support/source';
import { mutate } from '../tools/fuzz/mutate';
import { prepareTrial, readSamples } from '../tools/fuzz/trial';
import { mirFile } from './support/mir';

const { array, constantFrom, integer, nat, oneof, option, subarray, tuple } = fc;
const BLOCKS = 3;
const joined = (separator, ...parts) => tuple(...parts).map((words) => words.filter(Boolean).join(separator));
const maybe = (part) => option(part, { nil: '', freq: 2 });
const words = (...choices) => subarray(choices).map((chosen) => chosen.join(' '));
const offset = maybe(joined(' ', constantFrom('+', '-'), integer({ min: 1 }).map(String)));
const name = oneof(fc.stringMatching(/^[a-z_][\w.$]{0,6}$/), constantFrom('"a, b"', '"é;"', '"\\22)"'));
const register = constantFrom('$eax', '$r15', '$xmm0', '$noreg', '%0', '%12.sub_8bit', '%named');

const operand = oneof(
  joined(' ', words('killed', 'undef'), register),
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n - 1n }).map(String),
  nat(300).map(String),
  nat(BLOCKS - 1).map((number) => `%bb.${number}`),
  joined(
    ' ',
    maybe(constantFrom('target-flags(x86-plt)')),
    name.map((text) => `&${text}`),
    offset,
  ),
  constantFrom('csr_64', '%subreg.sub_32bit', 'i1 true', 'double -1.5e+10', 'intpred(ne)', '!DIExpression()'),
);
const access = joined(
  ' ',
  words('volatile', 'non-temporal', 'invariant'),
  constantFrom('load'),
  maybe(constantFrom('acquire', 'unordered')),
  constantFrom('(s8)', '(p1)', '(<4 x s32>)', 'unknown-size'),
  maybe(joined(' ', constantFrom('from got', 'from stack', 'from unknown-address'), offset)),
).map((text) => `:: (${text})`);
const instr = joined(
  ' ',
  maybe(joined(' ', words('dead', 'early-clobber'), constantFrom('$ecx =', '%12:gr32 ='))),
  words('frame-setup', 'nuw', 'nofpexcept'),
  constantFrom('KILL'),
  joined(
    ', ',
    array(operand, { maxLength: 3 }).map((all) => all.join(', ')),
    maybe(constantFrom('implicit $rsp')),
  ),
  maybe(access),
  maybe(constantFrom('; note', '; ¿{?')),
);
const line = oneof(
  { weight: 4, arbitrary: instr.map((text) => `  ${text}`) },
  { weight: 1, arbitrary: instr.map((text) => `  BUNDLE {\n    ${text}\n  }`) },
  { weight: 1, arbitrary: constantFrom('  ; CHECK: x') },
);
const edge = tuple(nat(BLOCKS - 1), integer({ min: 1, max: 2 ** 31 - 1 })).map(
  ([to, weight]) => `%bb.${to}(0x${weight.toString(16).padStart(8, '0')})`,
);
const block = tuple(
  maybe(constantFrom(' (landing-pad)', ' (align 8, bb_id 2)')),
  maybe(array(edge, { minLength: 1, maxLength: 3 }).map((edges) => `\n  successors: ${edges.join(', ')}\n`)),
  array(line, { maxLength: 4 }),
);
const DEFINITIONS = ['%0', '%12', '%named'].map((reg) => `  ${reg}:gr32 = IMPLICIT_DEF`);
const file = array(block, { minLength: BLOCKS, maxLength: BLOCKS }).map((blocks) => {
  const texts = blocks.map(([attributes, edges, lines], at) =>
    [`bb.${at}${attributes}:${edges}`, ...DEFINITIONS, ...lines].join('\n'),
  );
  return mirFile(texts.join('\n'));
});

const withoutBlanks = (text) => text.replace(/^ *\n/gm, '');
async function printer(config) {
  const session = await openSession(host, { passes: [], ...config });
  return async (text) =>
    Buffer.concat((await transformSource(session, new Source('a.mir', Buffer.from(text)))).chunks).toString();
}

test('reading and then printing is the identity', async () => {
  const reprint = await printer({ reprint: true });
  const property = fc.asyncProperty(file, async (text) => {
    expect(withoutBlanks(await reprint(text))).toBe(withoutBlanks(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('spacing is kept when copying, and makes no difference to what is read', async () => {
  const [copy, reprint] = [await printer({}), await printer({ reprint: true })];
  const property = fc.asyncProperty(file, constantFrom('  ', '\t', ' \t '), async (text, space) => {
    const spaced = text.replace(/"[^"]*"|;.*|(?<=\S)( = |, | :: )/g, (all, mark) =>
      mark ? space + mark.trim() + space : all,
    );
    expect(await copy(spaced)).toBe(spaced);
    expect(await reprint(spaced)).toBe(await reprint(text));
  });
  await fc.assert(property, { seed: 2, numRuns: 100 });
});

test('mutated files are read or refused with a location', async () => {
  const samples = readSamples(path.join(__dirname, 'fixtures/reader'));
  const attempt = await prepareTrial();
  const counts = { read: 0, refused: 0 };
  for (let seed = 0; seed < 600; seed++) counts[await attempt(mutate(samples, seed), seed)]++;
  expect(Math.min(counts.read, counts.refused)).toBeGreaterThan(100);
});

describe('lines made from a template are read as the parser reads them', () => {
  afterEach(() => jest.restoreAllMocks());

  /** Everything that was read, or the error and its place. */
  async function modelOf(session, bytes) {
    try {
      const file = new MirFile(new Source('a.mir', bytes));
      const { read } = await openReader(session, file, { runsPasses: true, needsTarget: false });
      return file.functions.map((document) => read(document).blocks.map(describeBlock));
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      return error.format();
    }
  }

  const describeBlock = (block) => [
    [block.number, block.irName, block.attributes, block.sourceStart, block.headerEnd, block.linesBelow],
    [block.successors.join(), block.weights, block.liveIns.map(({ reg, laneMask }) => `${reg}:${laneMask}`)],
    block.instrs.map((instr) => [
      [printInstr(instr), instr.comment, instr.linesAbove, instr.sourceStart, instr.sourceEnd],
      instr.operands.map(({ kind, flags, value }) => `${kind} ${flags} ${typeof value}`),
    ]),
  ];

  /** Reads `bytes` with the templates that `teacher` leaves, and then with none. */
  async function compare(session, teacher, bytes) {
    await modelOf(session, teacher);
    const made = jest.spyOn(KnownInstrs.prototype, 'make');
    const fast = await modelOf(session, bytes);
    const count = made.mock.calls.length;
    jest.spyOn(LineShapes.prototype, 'find').mockReturnValue(0);
    jest.spyOn(LineShapes.prototype, 'add').mockReturnValue(0);
    const parsed = await modelOf(session, bytes);
    expect(made).toHaveBeenCalledTimes(count);
    jest.restoreAllMocks();
    expect(fast).toEqual(parsed);
    return count;
  }

  test('in random files whose numbers change', async () => {
    const session = await openSession(host, { passes: [] });
    const number = oneof(nat(2), nat(300), constantFrom('007', 999999999, 2 ** 31, 2 ** 32, 2n ** 64n));
    const changes = array(tuple(nat(), number), { minLength: 1, maxLength: 4 });
    let made = 0;
    const property = fc.asyncProperty(file, changes, async (text, edits) => {
      const parts = text.split(/((?<![\w$])\d+\b)/);
      for (const [at, value] of edits) parts[1 + 2 * (at % (parts.length >> 1))] = String(value);
      made += await compare(session, Buffer.from(text), Buffer.from(parts.join('')));
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
    expect(made).toBeGreaterThan(500);
  });

  test("in mutations of llc's files", async () => {
    const session = await openSession(host, { passes: [] });
    let made = 0;
    for (const sample of readSamples(path.join(__dirname, 'fixtures/reader')))
      for (let seed = 0; seed < 200; seed++)
        made += await compare(session, Buffer.from(sample, 'latin1'), mutate([sample], seed));
    expect(made).toBeGreaterThan(500);
  });
});
