import fc from 'fast-check';
import { cycles, dominators, frequencies, postDominators } from 'mirpipe';
import { mirFile, withFunction } from '../support/mir';

/** `graph` lists each block's successors, as `1` or as `1(weight)`. */
async function analyze(graph, action) {
  const blocks = graph.map(
    (edges, number) =>
      `bb.${number}:\n  successors: ${edges.map((edge) => `%bb.${edge}`).join(', ')}\n  TRAP`,
  );
  return (await withFunction(mirFile(blocks.join('\n')), action)).value;
}

function reachable(graph, start, removed) {
  const seen = new Set(start === removed ? [] : [start]);
  for (const node of seen) for (const next of graph[node]) if (next !== removed) seen.add(next);
  return seen;
}

const graphs = fc.integer({ min: 2, max: 12 }).chain((size) =>
  fc.array(fc.uniqueArray(fc.integer({ min: 1, max: size - 1 }), { maxLength: 3 }), {
    minLength: size,
    maxLength: size,
  }),
);
const forAllGraphs = (check) =>
  fc.assert(
    fc.asyncProperty(graphs, (graph) => analyze(graph, (fn) => void check(graph, fn))),
    { seed: 1, numRuns: 150 },
  );

test('a block dominates those that cannot be reached without it', () =>
  forAllGraphs((graph, fn) => {
    for (const upper of fn.blocks) {
      const without = reachable(graph, 0, upper.number);
      const dominated = fn.blocks.filter((block) => fn.get(dominators).dominates(upper, block));
      expect(dominated.map(String)).toEqual(
        fn.blocks.filter((block) => !without.has(block.number)).map(String),
      );
    }
  }));

test('a block post-dominates only those that cannot return without it, and all of them if every loop ends', () =>
  forAllGraphs((graph, fn) => {
    const canExit = (start, removed) =>
      [...reachable(graph, start, removed)].some((node) => graph[node].length === 0);
    const everyLoopEnds = graph.every((_, node) => canExit(node, -1));
    for (const lower of fn.blocks) {
      for (const block of fn.blocks) {
        const answer = fn.get(postDominators).dominates(lower, block);
        if (answer || everyLoopEnds) expect(answer).toBe(!canExit(block.number, lower.number));
      }
    }
  }));

test('the outermost cycles are the strongly connected components', () =>
  forAllGraphs((graph, fn) => {
    const leadsTo = (from, to) => graph[from].some((next) => reachable(graph, next, -1).has(to));
    for (const { number } of fn.blocks.filter((block) => fn.get(dominators).has(block))) {
      const members = fn.get(cycles).innermost(fn.blocks[number])?.outermost.blocks ?? [];
      const component = [...graph.keys()].filter((other) => leadsTo(number, other) && leadsTo(other, number));
      expect(members.map((block) => block.number).sort((a, b) => a - b)).toEqual(component);
    }
  }));

test('a cycle with two ways in is irreducible', async () => {
  const entries = await analyze([[1, 2], [2], [1, 3], []], (fn) =>
    fn.get(cycles).all.map((cycle) => cycle.entries.map(String).sort()),
  );
  expect(entries).toEqual([['%bb.1', '%bb.2']]);
});

test('frequencies multiply through nested loops', async () => {
  const graph = [['1(3)', '4(1)'], [2], ['2(7)', '3(1)'], ['1(3)', '4(1)'], []];
  const values = await analyze(graph, (fn) =>
    fn.blocks.map((block) => fn.get(frequencies).of(block) / fn.get(frequencies).of(fn.entry)),
  );
  expect(values.map((value) => Number(value.toFixed(4)))).toEqual([1, 3, 24, 3, 1]);
});

test('a chain of 20,000 blocks does not overflow the stack', async () => {
  const graph = Array.from({ length: 20_000 }, (_, number) => (number === 19_999 ? [1] : [number + 1]));
  const answers = await analyze(graph, (fn) => [
    fn.get(dominators).dominates(fn.entry, fn.lastBlock),
    fn.get(cycles).depthOf(fn.lastBlock),
  ]);
  expect(answers).toEqual([true, 1]);
});

test('loops nested 3,000 deep keep their depths and their exit', async () => {
  const depth = 3000;
  const headers = Array.from({ length: depth }, (_, number) => [number + 2]);
  const latches = Array.from({ length: depth }, (_, at) => [`${depth - at}(1)`, `${depth + at + 2}(99999)`]);
  const answers = await analyze([[1], ...headers, ...latches, []], (fn) => [
    fn.get(cycles).depthOf(fn.blocks[depth]),
    Number((fn.get(frequencies).of(fn.lastBlock) / fn.get(frequencies).of(fn.entry)).toFixed(3)),
  ]);
  expect(answers).toEqual([depth, 1]);
});

test('an analysis is cached until an edit outdates it', async () => {
  const isSame = await analyze([[1], []], (fn) => {
    const first = fn.get(dominators);
    fn.entry.insert(fn.createInstr('NOOP', []), fn.entry.first);
    const afterInstr = fn.get(dominators);
    fn.createBlock(fn.lastBlock);
    return [afterInstr === first, fn.get(dominators) === first];
  });
  expect(isSame).toEqual([true, false]);
});
