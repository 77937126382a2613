import { Planner } from '../../src/compile/plan';
import { LlvmPipeline } from '../../src/llvm/pipeline';

function list(text) {
  const names = text.split(/\s+/);
  const passes = names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier > 0 ? `${name},${earlier}` : name;
  });
  const isPass = (name) => OPTIMIZED.passes.includes(name);
  return new LlvmPipeline({ triple: 'toy', passes, kinds: passes.map(() => 'machine') }, isPass);
}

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

/** Passes named `added` are a third party's. Each stop is shown with the passes of LLVM's that it replaces. */
function plan(steps, pipeline = OPTIMIZED, attached = undefined) {
  const registry = {
    placements: new Map([[attached, { before: 'machine-sink' }]]),
    ownerOf: ({ name }) => name,
  };
  const planner = new Planner(pipeline, { pipeline: registry, thirdParty: ['added'] });
  const possible = planner.positionsFor(steps.map(({ pass }) => pass));
  return planner.plan(steps).map(({ at, steps, replaced }) => {
    expect(possible).toMatchObject({
      stops: expect.arrayContaining([at]),
      skips: expect.arrayContaining([...replaced.values()]),
    });
    const skipped = [...replaced.values()].map((position) => ` -${pipeline.passes[position]}`);
    return `${pipeline.passes[at] ?? 'end'}: ${steps.map(({ pass }) => pass.name)}${skipped.join('')}`;
  });
}

test('neighbours in the pipeline share a stop', () => {
  const steps = [
    ...preset('ssa', sink),
    ...preset('allocated', copies, postraSink, shrinkWrap),
    ...preset('framed', duplication, copies),
  ];
  expect(plan(steps)).toEqual([
    'machine-sink: machine-sink -machine-sink',
    'machine-cp: machine-cp -machine-cp',
    'postra-machine-sink: postra-machine-sink,shrink-wrap -postra-machine-sink -shrink-wrap',
    'tailduplication: tailduplication,machine-cp -tailduplication -machine-cp,1',
  ]);
});

test("a named pass takes each stage's place, in llc's order", () => {
  expect(plan(named(copies, sink))).toEqual([
    'machine-sink: machine-sink -machine-sink',
    'machine-cp: machine-cp -machine-cp',
    'machine-cp,1: machine-cp -machine-cp,1',
  ]);
});

test('a pass that runs twice replaces once', () => {
  expect(plan(preset('ssa', sink, sink))).toEqual(['machine-sink: machine-sink,machine-sink -machine-sink']);
});

test('a pass may stand in for one of another name, and is added where that is absent', () => {
  const pass = { ...added({ allocated: 'hexagon-rdf-opt' }), replaces: ['hexagon-rdf-opt'] };
  expect(plan(named(pass))).toEqual(['hexagon-rdf-opt: added -hexagon-rdf-opt']);
  expect(plan(named(pass), UNOPTIMIZED)).toEqual(['removeredundantdebugvalues: added']);
});

test("an added pass runs at its point and keeps llc's pass there", () => {
  expect(plan(named(added({ framed: 'block-placement' })))).toEqual(['block-placement: added']);
});

test.each([
  [{ ssa: 'machine-cse' }, 'machine-cse: added'],
  [{ ssa: { after: 'machine-cse' } }, 'machine-sink: added'],
  [{ unallocated: 'greedy' }, 'greedy: added'],
  [{ allocated: { after: 'virtregrewriter' } }, 'stack-slot-coloring: added'],
  [{ framed: 'machine-cp,2' }, 'machine-cp,2: added'],
  [{ framed: { after: 'livedebugvalues' } }, 'end: added'],
])('a pass with the stages %j runs just there', (stages, stop) => {
  expect(plan(named(added(stages)))).toEqual([stop]);
});

test("the list's order moves a built-in pass, but not a third party's", () => {
  const early = added({ ssa: 'machine-cse' });
  expect(plan(named(sink, early))).toEqual([
    'machine-cse: added',
    'machine-sink: machine-sink -machine-sink',
  ]);
  expect(plan(named(sink, { ...early, name: 'own' }))).toEqual([
    'machine-sink: machine-sink,own -machine-sink',
  ]);
});

test.each([
  [
    added({ ssa: 'greedy' }),
    /before 'greedy': functions are not in SSA form there\n.*: finalize-isel, .*, phi-node-elimination$/,
  ],
  [added({ ssa: 'machine-snk' }), /LLVM has no such pass; did you mean 'machine-sink'/],
  [added({ allocated: { after: 'prologepilog' } }), /after 'prologepilog': functions are not/],
  [{ ...added({ ssa: 'machine-sink' }), replaces: ['greedy'] }, /in place of 'greedy'/],
])('a place that does not fit is an error', (pass, message) => {
  expect(() => plan(named(pass))).toThrow(message);
});

test('an attached pass follows its anchor', () => {
  const pass = added({ ssa: 'early-tailduplication', framed: 'block-placement' });
  expect(plan([...named(sink), { pass, isNamed: false }], OPTIMIZED, pass)).toEqual([
    'machine-sink: machine-sink,added -machine-sink',
  ]);
});

test('a preset leaves out what llc leaves out, but a named pass runs', () => {
  expect(plan(preset('ssa', sink), UNOPTIMIZED)).toEqual([]);
  expect(plan(named(sink), UNOPTIMIZED)).toEqual(['localstackalloc: machine-sink']);
});

test("nothing shares a stop after a required pass, since LLVM's own may have to run", () => {
  const required = { ...postraSink, isRequired: true };
  expect(plan(named(required, shrinkWrap, frame))).toEqual([
    'postra-machine-sink: postra-machine-sink -postra-machine-sink',
    'shrink-wrap: shrink-wrap,prologepilog -shrink-wrap -prologepilog',
  ]);
});
