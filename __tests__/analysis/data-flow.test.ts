import fc from 'fast-check';
import { dataFlow } from 'mirpipe';
import { bodyOf } from '../support/allocated';
import { mirFile, withFunction } from '../support/mir';

const RETURN = 'PS_jmpret $r31, implicit-def $pc';
const fork = (target) => `J2_jumpt undef $p0, %bb.${target}, implicit-def $pc`;
const nameOf = ({ kind, instr, block }) =>
  instr ? `${kind} ${instr.opcode.name}` : `${kind} ${block.number}`;

async function inspect(blocks, action) {
  const probe = (fn) => action(fn.get(dataFlow), fn);
  return (
    await withFunction(mirFile(bodyOf(blocks), { header: 'tracksRegLiveness: false' }), probe, {
      mtriple: 'hexagon',
    })
  ).value;
}

/** What reaches each unit of the last operand of the last block's first instruction. */
const reaching = (blocks) =>
  inspect(blocks, (graph, fn) => {
    const use = fn.lastBlock.first.operands.at(-1);
    return graph
      .definitionsReaching(use)
      .map((definition, index) =>
        [definition, ...graph.inputsOf(definition, use.reg.units[index])].map(nameOf),
      );
  });

const USE = `S2_storerd_io $r29, 0, $d0; ${RETURN}`;

test('each half of a pair has its own definition', async () => {
  expect(await reaching(['$r1 = A2_tfrsi 1', USE])).toEqual([['entry 0'], ['operand A2_tfrsi']]);
});

test('a phi joins only the units that differ', async () => {
  expect(await reaching([`$d0 = A2_tfrpi 1; ${fork(2)}`, '$r0 = A2_tfrsi 1', USE])).toEqual([
    ['phi 2', 'operand A2_tfrpi', 'operand A2_tfrsi'],
    ['operand A2_tfrpi'],
  ]);
});

test('a call clobbers all but its results, and a predicated definition lets the earlier one through', async () => {
  const lines = 'J2_call &g, hexagoncsr, implicit-def $r0; $r0 = C2_cmoveit undef $p0, 1';
  expect(await reaching([lines, USE])).toEqual([
    ['operand C2_cmoveit', 'operand J2_call'],
    ['clobber J2_call'],
  ]);
});

test('declaring a whole pair does not hide the half that is not written', async () => {
  const [low] = await reaching(['$r0 = A2_tfrsi 1; $r1 = A2_tfr $r2, implicit-def $d0', USE]);
  expect(low).toEqual(['operand A2_tfr', 'operand A2_tfrsi']);
});

test('only a block where paths differ has a phi', async () => {
  const blocks = [fork(2), '$r0 = A2_tfrsi 1', USE];
  const counts = await inspect(blocks, (graph, fn) =>
    fn.blocks.map((block) => graph.phiOf(block)?.units.length),
  );
  expect(counts).toEqual([undefined, undefined, 1]);
});

test('a definition knows its uses', async () => {
  const users = await inspect(['$r1 = A2_tfrsi 1; $r2 = A2_tfr $r1', USE], (graph) =>
    graph.usesOf(graph.definitions[1]).map(({ instr }) => instr.opcode.name),
  );
  expect(users).toEqual(['A2_tfr', 'S2_storerd_io']);
});

test('in any graph, the definitions behind the phis are those that a search backward finds', async () => {
  const shapes = fc.array(fc.tuple(fc.boolean(), fc.nat(), fc.nat()), { minLength: 1, maxLength: 12 });
  const property = fc.asyncProperty(shapes, async (shape) => {
    const blocks = shape.map(([defines, first, second]) => {
      const [taken, other] = [first, second].map((target) => target % shape.length);
      return `${defines ? '$r0 = A2_tfrsi 1' : 'A2_nop implicit $r0'}; ${fork(taken)}; J2_jump %bb.${other}, implicit-def $pc`;
    });
    const results = await inspect(blocks, (graph, fn) => {
      const [unit] = fn.target.tables.register('r0').units;
      return graph.blocks.map((block) => {
        const definitions = new Set([graph.enter(block).of(unit)]);
        for (const definition of definitions)
          for (const input of graph.inputsOf(definition, unit)) definitions.add(input);
        const [open, searched] = [new Set([block]), new Set()];
        for (const current of open) {
          if (current === fn.entry) searched.add(-1);
          for (const predecessor of current.predecessors.filter((other) => graph.blocks.includes(other)))
            if (shape[predecessor.number][0]) searched.add(predecessor.number);
            else open.add(predecessor);
        }
        const found = [...definitions]
          .filter(({ kind }) => kind !== 'phi')
          .map(({ instr }) => instr?.block.number ?? -1);
        return [new Set(found), searched];
      });
    });
    for (const [found, searched] of results) expect(found).toEqual(searched);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
