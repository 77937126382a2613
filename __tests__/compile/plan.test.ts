import { LlcPipeline, planStops } from '../../src/llvm/plan';

const list = (text) => new LlcPipeline(text.split(/\s+/));
const OPTIMIZED =
  list(`isel finalize-isel early-tailduplication stack-coloring machine-cse machine-sink peephole-opt
  detect-dead-lanes phi-node-elimination greedy virtregrewriter stack-slot-coloring machine-cp machinelicm
  hexagon-rdf-opt removeredundantdebugvalues postra-machine-sink shrink-wrap prologepilog branch-folder
  tailduplication machine-cp postrapseudos block-placement machine-cp livedebugvalues`);
const UNOPTIMIZED = list(`isel finalize-isel localstackalloc phi-node-elimination regallocfast
  removeredundantdebugvalues prologepilog postrapseudos livedebugvalues`);

const own = (name, stage) => ({ name, stages: { [stage]: name } });
const sink = own('machine-sink', 'ssa');
const postraSink = own('postra-machine-sink', 'allocated');
const shrinkWrap = own('shrink-wrap', 'allocated');
const frame = own('prologepilog', 'allocated');
const duplication = own('tailduplication', 'framed');
const copies = { name: 'machine-cp', stages: { allocated: 'machine-cp', framed: 'machine-cp,1' } };
const added = (stages) => ({ name: 'added', stages });

const named = (...passes) => passes.map((pass) => ({ pass, isNamed: true }));
const preset = (stage, ...passes) => passes.map((pass) => ({ pass, stage, isNamed: false }));

function plan(steps, pipeline = OPTIMIZED, attached = undefined) {
  return planStops(pipeline, steps, (pass) => pass === attached).map(
    (stop) =>
      `${pipeline.pointAt(stop.at)}: ${stop.steps.map(({ pass }) => pass.name)} ${pipeline.resumeFlag(stop)}`,
  );
}

test('neighbours in the pipeline share a stop', () => {
  const steps = [
    ...preset('ssa', sink),
    ...preset('allocated', copies, postraSink, shrinkWrap),
    ...preset('framed', duplication, copies),
  ];
  expect(plan(steps)).toEqual([
    'machine-sink: machine-sink -start-after=machine-sink',
    'machine-cp: machine-cp -start-after=machine-cp',
    'postra-machine-sink: postra-machine-sink,shrink-wrap -start-after=shrink-wrap',
    'tailduplication: tailduplication,machine-cp -start-after=machine-cp,1',
  ]);
});

test("a named pass takes each stage's place, in llc's order", () => {
  expect(plan(named(copies, sink))).toEqual([
    'machine-sink: machine-sink -start-after=machine-sink',
    'machine-cp: machine-cp -start-after=machine-cp',
    'machine-cp,1: machine-cp -start-after=machine-cp,1',
  ]);
});

test('a pass that runs twice replaces once', () => {
  expect(plan(preset('ssa', sink, sink))).toEqual([
    'machine-sink: machine-sink,machine-sink -start-after=machine-sink',
  ]);
});

test('a pass may stand in for one of another name, and is added where that is absent', () => {
  const pass = { ...added({ allocated: 'hexagon-rdf-opt' }), replaces: ['hexagon-rdf-opt'] };
  expect(plan(named(pass))).toEqual(['hexagon-rdf-opt: added -start-after=hexagon-rdf-opt']);
  expect(plan(named(pass), UNOPTIMIZED)).toEqual([
    'removeredundantdebugvalues: added -start-before=removeredundantdebugvalues',
  ]);
});

test("an added pass runs at its point and keeps llc's pass there", () => {
  expect(plan(named(added({ framed: 'block-placement' })))).toEqual([
    'block-placement: added -start-before=block-placement',
  ]);
});

test('an added pass keeps its order, and joins a stop if its point is outside the stage', () => {
  expect(plan(preset('ssa', sink, added({ ssa: 'machine-cse' })))).toEqual([
    'machine-sink: machine-sink,added -start-after=machine-sink',
  ]);
  expect(plan(named(added({ ssa: 'greedy' }), sink))).toEqual([
    'machine-sink: added,machine-sink -start-after=machine-sink',
  ]);
});

test('an attached pass follows its anchor', () => {
  const pass = added({ ssa: 'early-tailduplication', framed: 'block-placement' });
  expect(plan([...named(sink), { pass, isNamed: false }], OPTIMIZED, pass)).toEqual([
    'machine-sink: machine-sink,added -start-after=machine-sink',
  ]);
});

test('a preset leaves out what llc leaves out, but a named pass runs', () => {
  expect(plan(preset('ssa', sink), UNOPTIMIZED)).toEqual([]);
  expect(plan(named(sink), UNOPTIMIZED)).toEqual([
    'localstackalloc: machine-sink -start-before=localstackalloc',
  ]);
});

test('llc is not left to lay out a frame that a pass lays out', () => {
  const leavesFrame = (steps) => {
    const stops = planStops(OPTIMIZED, steps, () => false);
    return OPTIMIZED.restartAt(stops[0], stops).leavesFrameToLlc;
  };
  expect([named(sink), named(sink, frame), named(duplication)].map(leavesFrame)).toEqual([
    true,
    false,
    false,
  ]);
});
