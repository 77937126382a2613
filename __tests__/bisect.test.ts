import { keyOf, Selection, sortChanges } from '../src/search/bisect/changes';
import { Flaky, findCulprit } from '../src/search/bisect/search';

/** Three passes on each of 20 functions. The second pass makes four decisions. */
const CHANGES = Array.from({ length: 20 }, (_, index) => `f${index + 10}`).flatMap((name) =>
  ['a', 'b', 'c'].flatMap((pass) => {
    const run = { file: 'x.c', function: name, pass, step: `${pass}@ssa` };
    return [run, ...(pass === 'b' ? [1, 2, 3, 4].map((at) => ({ ...run, decision: `move ${at}` })) : [])];
  }),
);

const change = (name, pass) => CHANGES.find((each) => each.function === name && each.pass === pass);

async function search(...needed) {
  let runs = 0;
  const finding = await findCulprit(CHANGES, async (on) => {
    runs++;
    return needed.every((each) => on.includes(each));
  });
  return { ...finding, runs };
}

test('any one change is found, with two runs to spare for the first confirmations', async () => {
  for (const culprit of CHANGES) {
    const { runs, ...finding } = await search(culprit);
    expect(finding).toEqual({ culprit, needs: [] });
    expect(runs + 2).toBeLessThanOrEqual(Math.log2(CHANGES.length) + 6);
  }
});

test.each([
  ['in one function', [change('f15', 'a'), change('f15', 'c')]],
  ['in two functions', [change('f10', 'b'), change('f22', 'a')]],
  ['three of them', [change('f11', 'c'), change('f20', 'a'), change('f20', 'c')]],
])('changes that are bad only together are all named: %s', async (_, needed) => {
  expect(await search(...needed)).toMatchObject({ culprit: needed.at(-1), needs: needed.slice(0, -1) });
});

test.each([1, 2, 3, 4, 5, 6])('a wrong verdict in run %i is noticed', async (wrong) => {
  let runs = 0;
  const isBad = async (on) => on.includes(CHANGES[50]) !== (++runs === wrong);
  await expect(findCulprit(CHANGES, isBad)).rejects.toBeInstanceOf(Flaky);
});

test('the order of a parallel build does not matter', () => {
  const other = CHANGES.map((each) => ({ ...each, file: 'w.c' }));
  const interleaved = CHANGES.flatMap((each, index) => [each, other[index]]);
  expect(sortChanges(interleaved).map(keyOf)).toEqual([...other, ...CHANGES].map(keyOf));
});

test('a file needs compiling again only if its own changes differ', () => {
  const [none, some] = [new Selection([], 'all'), new Selection(CHANGES.slice(0, 3), 'all')];
  expect(some.describeFor('y.c')).toBe(none.describeFor('y.c'));
  expect(some.describeFor('x.c')).not.toBe(none.describeFor('x.c'));
});
