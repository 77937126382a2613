import { definePlugin, frequencies, immediate, pressure, transform, yesOrNo } from 'mirpipe';
import { runPasses } from 'mirpipe/testing';
import { sinkable } from './support/sinkable';

const F = sinkable('f');
const passes = ['machine-sink'];
const plugin = (apply, name = 'mine', options = undefined) => definePlugin({ name, apply, options });
const onSink = (answer, name = 'mine') =>
  plugin((pipeline) => pipeline.decision('machine-sink', 'sink').tap(name, answer), name);
const pass = (name, run, more = {}) => ({
  name,
  description: '',
  stages: { ssa: 'machine-sink' },
  run,
  ...more,
});
const using = (...plugins) => runPasses(F, { passes, plugins });

const LOOP = `
  bb.0:
    liveins: $rdi
    %0:gr64 = COPY $rdi
  bb.1:
    successors: %bb.1(0x60000000), %bb.2(0x20000000)
    TEST64rr %0, %0, implicit-def $eflags
    JCC_1 %bb.1, 4, implicit $eflags
  bb.2:
    RET 0
`;

describe('decisions', () => {
  test('each tap gets the verdict so far, and the last to change it is named', async () => {
    const seen = [];
    const result = await using(
      onSink(() => false, 'first'),
      onSink((verdict) => void seen.push(verdict), 'second'),
    );
    expect(seen).toEqual([false]);
    expect(result.changed).toBe(false);
    expect(result.decisions).toContainEqual({
      pass: 'machine-sink',
      decision: 'sink',
      context: { instr: expect.stringContaining('IMUL'), from: 'bb.0', to: 'bb.1' },
      proposed: true,
      verdict: false,
      overruledBy: 'first',
    });
  });

  test("any pass's contexts give frequencies, loop depth, pressure and the target, on demand", async () => {
    const computed = [];
    let figures: unknown;
    const asker = pass('asker', (fn, context) => void context.decide('q', true, { block: fn.blocks[1] }), {
      decisions: { q: yesOrNo('') },
    });
    const tapper = plugin((pipeline) => {
      pipeline.addPass(asker);
      pipeline.hooks.afterAnalysis.tap('mine', ({ analysis }) => void computed.push(analysis));
      pipeline.anyDecision('asker', 'q').tap('mine', (_, facts) => {
        const { fn, target, block, frequencyOf, edgeFrequencyOf, loopDepthOf, pressureOf } = facts;
        expect(computed).not.toContain(frequencies.name);
        expect(computed).not.toContain(pressure.name);
        figures = {
          target: target.name,
          frequency: [frequencyOf(block), edgeFrequencyOf(block, block)],
          depth: fn.blocks.map(loopDepthOf),
          isUnderPressure: fn.blocks.map((each) => pressureOf(each) > 0 && pressureOf(each) < 1),
          vectors: pressureOf(
            block,
            target.tables.allClasses.find(({ name }) => name === 'vr128'),
          ),
        };
      });
    });
    await runPasses(LOOP, { passes: ['asker'], plugins: [tapper] });
    expect(figures).toEqual({
      target: 'x86',
      frequency: [4, 3],
      depth: [0, 1, 0],
      isUnderPressure: [true, true, false],
      vectors: 0,
    });
  });
});

describe('what a plugin adds', () => {
  test('passes run where they are placed, between the hooks', async () => {
    const order = [];
    const placer = plugin((pipeline) => {
      pipeline.addPass(
        pass('late', () => {}),
        { after: 'machine-sink' },
      );
      pipeline.addPass(
        pass('early', () => {}),
        { before: 'machine-sink' },
      );
      pipeline.hooks.beforeFunction.tap('mine', ({ fn }) => void order.push(fn.name));
      pipeline.hooks.afterPass.tap('mine', ({ pass, changed }) => void order.push(`${pass} ${changed}`));
    });
    await using(placer);
    expect(order).toEqual(['f', 'early false', 'machine-sink true', 'late false']);
  });

  test('an analysis has options, and is cached until an edit', async () => {
    const results = [];
    let computations = 0;
    const adder = plugin((pipeline) => {
      const size = pipeline.addAnalysis({
        name: 'size',
        description: '',
        dependsOn: 'instructions',
        options: { weight: { type: 'integer', default: 1, description: '' } },
        compute(fn, { weight }) {
          computations++;
          return fn.entry.instrs.length * weight;
        },
      });
      const measure = ({ fn }) => void results.push(fn.get(size), fn.get(pipeline.analyses.get('size')));
      pipeline.hooks.beforeFunction.tap('mine', measure);
      pipeline.hooks.afterPass.tap('mine', measure);
    });
    const withWeight = (weight) => runPasses(F, { passes, plugins: [adder], options: { size: { weight } } });
    await withWeight(10);
    expect([results, computations]).toEqual([[40, 40, 30, 30], 2]);
    await expect(withWeight('x')).rejects.toThrow("'options.size.weight' must be integer");
  });

  test('a target has options, and takes over the triples that it serves', async () => {
    let given: unknown;
    const adder = plugin((pipeline) =>
      pipeline.addTarget({
        name: 'my-x86',
        description: '',
        architectures: /^x86_64$/,
        options: { level: { enum: ['low', 'high'], default: 'low', description: '' } },
        load(options) {
          given = options;
          return pipeline.targets.get('x86').load();
        },
      }),
    );
    const atLevel = (level) => runPasses(F, { passes, plugins: [adder], options: { 'my-x86': { level } } });
    expect([(await atLevel('high')).fn.target.name, given]).toEqual(['my-x86', { level: 'high' }]);
    await expect(atLevel('hihg')).rejects.toThrow("cannot be 'hihg'; did you mean 'high'?");
  });

  test("a preset brings passes, plugins and options, and the user's options win", async () => {
    const gate = plugin(
      (pipeline, { isOpen }) => pipeline.decision('machine-sink', 'sink').tap('gate', () => isOpen),
      'gate',
      { isOpen: { type: 'boolean', default: true, description: '' } },
    );
    const adder = (options) =>
      plugin((pipeline) =>
        pipeline.addPreset({
          name: 'shut',
          description: '',
          passes: { ssa: passes },
          plugins: [gate],
          options,
        }),
      );
    const config = { presets: ['shut'], plugins: [adder({ gate: { isOpen: false } })] };
    expect((await runPasses(F, config)).changed).toBe(false);
    expect((await runPasses(F, { ...config, options: { gate: { isOpen: true } } })).changed).toBe(true);
    await expect(runPasses(F, { ...config, plugins: [adder({ gate: { isOpn: false } })] })).rejects.toThrow(
      "did you mean 'isOpen'?",
    );
  });
});

describe('faults in plugins', () => {
  const boom = () => {
    throw new Error('boom');
  };
  const placed = (run) =>
    plugin((pipeline) => pipeline.addPass(pass('extra', run), { after: 'machine-sink' }));

  test.each([
    ["decision 'sink' of 'machine-sink': boom", onSink(boom)],
    ["decision 'sink' of 'machine-sink': the answer must be true or false", onSink(() => 1)],
    ["hook 'afterPass': boom", plugin(({ hooks }) => hooks.afterPass.tap('other', boom))],
    [
      "hook 'afterPass': the function must not be async",
      plugin(({ hooks }) => hooks.afterPass.tap('x', async () => {})),
    ],
    ["decision 'sink' of 'machine-sink': it edited the function", onSink((_, { instr }) => instr.erase())],
    ["pass 'extra': boom", placed(boom)],
    ["pass 'extra': the function must not be async", placed(async () => boom())],
  ])('the file, function and plugin are named: %s', async (message, faulty) => {
    await expect(using(faulty)).rejects.toThrow(
      `<snippet>: error: in function 'f', plugin 'mine' failed in ${message}`,
    );
  });

  const breakCode = (fn) => fn.entry.first.erase();

  test("the verifier runs after a third party's pass unasked", async () => {
    await expect(transform(F, { passes, plugins: [placed(breakCode)] })).rejects.toThrow(
      "pass 'extra' of plugin 'mine' broke 'f'",
    );
  });

  describe('in a function that was malformed already', () => {
    const malformed = F.replace('%bb.1, %bb.2', '%bb.1');
    const after = (run) => transform(malformed, { passes: ['extra'], plugins: [placed(run)], check: false });

    test('the older fault alone fails no pass', async () => {
      const { functions } = await after((fn) => fn.entry.instrs[1].setOperand(2, immediate(5)));
      expect(functions[0].passes[0].changed).toBe(true);
    });

    test('a new fault is reported, even if the older one has gone', async () => {
      const swapFaults = (fn) => {
        fn.entry.addSuccessor(fn.blocks[2]);
        breakCode(fn);
      };
      await expect(after(swapFaults)).rejects.toThrow(/malformed before pass 'extra'.*and now is at '.*%0/);
    });
  });

  test("a pass's own reason to skip is never taken for a wrong stage", async () => {
    const picky = plugin((pipeline) =>
      pipeline.addPass(pass('picky', boom, { skip: () => 'it is not a leaf' })),
    );
    const { functions } = await transform(F, { passes: ['picky'], plugins: [picky] });
    expect(functions[0].passes[0].skipped).toBe('it is not a leaf');
  });

  test.each(['beforeFunction', 'afterPass'])('the verifier runs after an edit made in %s', async (hook) => {
    const editor = plugin(({ hooks }) => hooks[hook].tap('mine', ({ fn }) => breakCode(fn)));
    await expect(transform(F, { passes, plugins: [editor] })).rejects.toThrow(
      `plugin 'mine' failed in hook '${hook}': its edit left the function malformed`,
    );
  });
});

describe('mirpipe/testing', () => {
  test('it describes the function asked for', async () => {
    const result = await runPasses(F + sinkable('g', 7), { passes, function: 'g' });
    expect(result.blockOf(/IMUL.*7/)).toBe('bb.1');
    expect(result.statistics).toEqual({ NumSunk: 1 });
    expect(result.remarks).toContainEqual(expect.objectContaining({ name: 'Sunk', from: 0, to: 1 }));
    expect(() => result.blockOf('RET')).toThrow('2 instructions match RET');
  });

  test('it refuses a snippet that the verifier finds fault with', async () => {
    await expect(runPasses(F.replace('%bb.1, %bb.2', '%bb.1'), { passes })).rejects.toThrow(
      /^<snippet>:\d+:\d+: error/,
    );
  });
});
