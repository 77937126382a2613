import fc from 'fast-check';
import { transform } from 'mirpipe';
import { applyChanges, recordChanges } from '../plugins/reporters/changes';
import { columnsFor } from '../plugins/reporters/html/page/column';
import { Step } from '../plugins/reporters/html/page/step';
import { isChosen } from '../src/session/selection';
import { findDivergence } from '../src/trace/against';
import { project } from './support/cli';
import { runningPass } from './support/mir';

const block = (id, instrs, liveIns = '') => ({
  id,
  number: id,
  label: `bb.${id}`,
  frequency: 1,
  loopDepth: 0,
  successors: [],
  liveIns,
  instrs,
});

/** Some of four blocks, in any order, that share some of twelve instructions. */
const listing = fc
  .tuple(
    fc.shuffledSubarray([0, 1, 2, 3], { minLength: 1 }),
    fc.shuffledSubarray(Array.from({ length: 12 }, (_, at) => 10 + at)),
    fc.array(fc.nat(7), { minLength: 22, maxLength: 22 }),
  )
  .map(([blocks, ids, choices]) =>
    blocks.map((id, at) => {
      const own = ids.filter((each) => choices[each] % blocks.length === at);
      return block(
        id,
        own.map((each) => ({ id: each, text: `KILL ${choices[each] >> 2}` })),
        choices[id] ? '' : '$eax',
      );
    }),
  );
const forListings = (check) =>
  fc.assert(fc.property(fc.array(listing, { minLength: 4, maxLength: 4 }), check), { seed: 1, numRuns: 300 });

test('replaying the recorded changes gives every listing', () =>
  forListings(([first, second, third, fourth]) => {
    const listings = [
      { before: first, after: second },
      { before: third, after: fourth },
    ];
    const recorded = JSON.parse(
      JSON.stringify(recordChanges(listings.map((each) => ({ changed: true, listings: each })))),
    );
    let latest = [];
    const replayed = recorded
      .flatMap(({ lead, changes }) => [lead, changes])
      .map((each) => (latest = applyChanges(latest, each)));
    expect(replayed).toEqual([first, second, third, fourth]);
  }));

test('each column, read from the top, is the function at that point', () =>
  forListings((listings) => {
    const columns = columnsFor([new Step(listings[0], listings[1]), new Step(listings[2], listings[3])]);
    const read = ({ alignment, after }) =>
      alignment.sections
        .filter(({ blocks }) => blocks[after])
        .map(({ blocks, rows }) => ({
          ...blocks[after],
          instrs: rows.flatMap(({ instrs }) => instrs[after] ?? []),
        }));
    expect(columns.map(read)).toEqual([listings[0], listings[1], listings[3]]);
  }));

describe('--function', () => {
  const METHOD = 'std::vector<int> geo::Shape<float>::area<char>(int (*)(a::b), char) const';
  test.each([
    ['_Z4area', METHOD, true],
    ['_Z*a', METHOD, true],
    ['area', METHOD, true],
    ['Shape::area', METHOD, true],
    ['geo::Shape<float>::area<char>', METHOD, true],
    [METHOD, METHOD, true],
    ['geo::*', METHOD, true],
    ['are', METHOD, false],
    ['Shape', METHOD, false],
    ['vector', METHOD, false],
    ['b', METHOD, false],
    ['a.ea', METHOD, false],
    ['area*area', METHOD, false],
    ['operator<', 'Key::operator<(Key const&) const', true],
    ['Key::operator()', 'Key::operator()(int)', true],
    ['name', '(anonymous namespace)::name[abi:cxx11]()', true],
  ])('%s, for %s, is %s', (pattern, demangled, expected) => {
    expect(isChosen({ config: { functions: [pattern] } }, { name: '_Z4area', demangled })).toBe(expected);
  });

  const document = (name) =>
    `---\nname: ${name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: $edi\n    $ecx = COPY $edi\n    $edi = COPY $ecx\n    RET 0, $edi\n...\n`;
  const text = document('first') + document('second');

  test('leaves the other functions as they are, and out of the report', async () => {
    const { text: result, functions } = await transform(text, { passes: ['machine-cp'], functions: ['s*d'] });
    expect(functions).toMatchObject([{ name: 'second', passes: [{ changed: true }] }]);
    expect(result.startsWith(document('first'))).toBe(true);
    expect(result).not.toBe(text);
  });

  test('is an error if it names no function, or would keep a mandatory pass from any', async () => {
    const { status, stderr } = project({ 'a.mir': text }).mirpipe(['run', 'a.mir', '--function', 'frist']);
    expect([status, stderr]).toEqual([2, expect.stringContaining("no function is named 'frist'")]);
    const { plugins } = runningPass({
      name: 'harden',
      stages: { allocated: '' },
      isMandatory: true,
      run() {},
    });
    await expect(transform(text, { plugins, functions: ['first'] })).rejects.toThrow(
      'must run on every function',
    );
  });
});

describe('--against', () => {
  const history = (steps) =>
    steps.split(' ').map((step) => {
      const [pass, text] = step.split('=');
      return { pass, listing: [block(0, [{ id: 1, text }])] };
    });
  test.each([
    ['isel=A cse=B', 'isel=A cse=B', undefined],
    ['isel=A!1 cse=B', 'isel=A!7 idle=A!7 cse=B', undefined],
    ['isel=A cse=B ra=C', 'isel=A cse=X ra=Y', { pass: 'cse', onlyIn: undefined, isSameAtEnd: false }],
    ['isel=A sink=B ra=C', 'isel=A ra=C', { pass: 'sink', onlyIn: 'traced', isSameAtEnd: true }],
    ['isel=A ra=C', 'isel=A sink=B ra=D', { pass: 'sink', onlyIn: 'other' }],
    ['isel=A ra=C', 'translator=X select=A ra=C', undefined],
    ['isel=A idle=A cse=B', 'translator=X ra=C', { pass: 'isel', onlyIn: undefined }],
  ])('%s against %s', (traced, other, expected) => {
    const found = findDivergence(history(traced), history(other));
    expect(found).toEqual(expected && expect.objectContaining(expected));
  });
});
