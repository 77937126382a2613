// The search, against a compiler whose functions ask two questions and have a size for each pair of answers.

import { host } from '../../src/api/host';
import { Confirmer } from '../../src/search/tune/confirm';
import { FunctionEvaluator } from '../../src/search/tune/evaluators';
import { HillClimber } from '../../src/search/tune/hill-climber';
import { MoveStatistics } from '../../src/search/tune/move-statistics';
import { reorderingsOf } from '../../src/search/tune/priorities';
import { Search } from '../../src/search/tune/search';
import { TranslationUnit } from '../../src/search/tune/translation-unit';
import { openSession } from '../../src/session/session';
import { MirpipeError } from '../../src/support/errors';
import { Random } from '../../src/support/random';
import { project } from '../support/cli';

const LABEL = 'llvm@llvm';
const KEYS = ['run: loop-reduce', 'run: machine-cse'];
/** With both passes, without the first, without the second, and without either. */
const SIZES = { gains: [400, 390, 420, 430], loses: [400, 410, 401, 411], climbs: [400, 404, 396, 380] };

const answersIn = (steps) => KEYS.map((key) => steps?.[LABEL]?.decisions[key] ?? true);
const sizeOf = (sizes, steps) =>
  sizes[answersIn(steps).reduce((at, runs, bit) => at + (runs ? 0 : 1 << bit), 0)];

function fakePool({ real = SIZES, delay = () => 0, fails = (_) => false } = {}) {
  const compiled = [];
  const observe = (name, steps) => {
    const answers = answersIn(steps);
    const questions = KEYS.map((key, at) => ({
      key,
      kind: 'yes-or-no',
      verdict: answers[at],
      candidates: 0,
      trait: key.slice(5),
    }));
    const decisions = Object.fromEntries(KEYS.filter((_, at) => !answers[at]).map((key) => [key, false]));
    return {
      score: sizeOf(SIZES[name], steps),
      weight: 100,
      runs: [{ label: LABEL, position: 0, changed: false, questions }],
      steps: answers.includes(false) ? { [LABEL]: { fingerprint: name, decisions } } : {},
      features: new Map(),
    };
  };
  const perform = async (task) => {
    await new Promise((resolve) => setTimeout(resolve, delay()));
    if (task.kind === 'replay') {
      const stepsOf = (name) => task.module?.functions.find((fn) => fn.name === name)?.steps;
      const scores = new Map(Object.keys(SIZES).map((name) => [name, sizeOf(real[name], stepsOf(name))]));
      const rest = task.module?.functions.length ? (real.rest ?? 0) : 0;
      return { scores, total: [...scores.values()].reduce((sum, size) => sum + size, rest), outdated: [] };
    }
    compiled.push([...task.tunings].map(([name, steps]) => `${name} ${answersIn(steps)}`).join('; '));
    if (fails(task)) throw new MirpipeError('out of luck');
    const names = [...(task.tests?.keys() ?? Object.keys(SIZES))];
    return { functions: new Map(names.map((name) => [name, observe(name, task.tunings.get(name))])) };
  };
  return { perform, compiled, jobs: 1 };
}

async function search(pool, { trials = 50, earlier = undefined } = {}) {
  const session = await openSession(host, { passes: [] });
  const statistics = new MoveStatistics();
  const { functions } = await pool.perform({ kind: 'experiment', tunings: new Map() });
  const climbers = Array.from(functions, ([name, seen]) => new HillClimber(name, seen, session, statistics));
  const unit = new TranslationUnit(
    { input: 'a.ll', copy: '' },
    'size',
    { optionalSteps: [], source: 'a.c', target: 'x86_64' },
    climbers,
  );
  const { signal } = new AbortController();
  const evaluator = new FunctionEvaluator([unit]);
  const run = new Search([unit], {
    pool,
    evaluator,
    random: new Random(1),
    trials,
    signal,
    afterTrial() {},
  });
  await run.run(earlier ? [unit.planResumption(earlier)] : []);
  const store = { find: () => earlier, nameOf: (input) => input };
  const [{ before, after, modules }] = await new Confirmer(pool, store, undefined, 'size').confirm([unit]);
  const saved = Object.fromEntries(modules[0].functions.map((fn) => [fn.name, fn.after]));
  return { before, after, saved, module: modules[0], trials: run.trials, failures: run.failures };
}

test('it finds each gain, builds on it, and ends when nothing is left', async () => {
  const found = await search(fakePool());
  expect(found).toMatchObject({ before: 1200, after: 1170, saved: { gains: 390, climbs: 380 } });
  expect([Object.keys(found.saved).length, found.trials < 50]).toEqual([2, true]);
});

test('the order in which trials finish does not change the search', async () => {
  const random = new Random(3);
  const [steady, uneven] = [fakePool(), fakePool({ delay: () => 10 * random.fraction() })];
  expect(await search({ ...uneven, jobs: 4 })).toEqual(await search(steady));
  expect(uneven.compiled.toSorted()).toEqual(steady.compiled.toSorted());
});

test('a gain that a real compile does not show is not saved', async () => {
  const { saved } = await search(fakePool({ real: { ...SIZES, gains: [400, 400, 420, 430] } }));
  expect(saved).toEqual({ climbs: 380 });
});

test('nothing is saved if the rest of the object grows by more than the functions shrink', async () => {
  expect(await search(fakePool({ real: { ...SIZES, rest: 31 } }))).toMatchObject({
    after: 1200,
    module: { functions: [] },
  });
});

test('if only one function makes the rest grow, the larger gain is kept', async () => {
  const pool = fakePool();
  const perform = async (task) => {
    const result = await pool.perform(task);
    const isShared = task.module?.functions.some(({ name }) => name === 'gains');
    return isShared ? { ...result, total: result.total + 50 } : result;
  };
  expect((await search({ ...pool, perform })).saved).toEqual({ climbs: 380 });
});

test('a compile that fails costs only its trial', async () => {
  const { saved, failures } = await search(
    fakePool({ fails: ({ tunings }) => !answersIn(tunings.get('loses'))[1] }),
  );
  expect(failures).toEqual([expect.stringContaining('out of luck')]);
  expect(Object.keys(saved)).not.toEqual([]);
});

test('a short search keeps what the file had', async () => {
  const { module: earlier, saved } = await search(fakePool());
  expect((await search(fakePool(), { trials: 1, earlier })).saved).toEqual(saved);
});

test('a reordering deals out the same priorities', () => {
  const questions = [30, 20, 10].map((verdict, at) => ({
    key: `%${at}`,
    verdict,
    features: { uses: [1, 9, 5][at] },
  }));
  const made = reorderingsOf(questions).map(({ make }) => make().decisions);
  expect(made[0]).toEqual({ '%1': 30, '%2': 20, '%0': 10 });
  for (const decisions of made) {
    const values = questions.map(({ key, verdict }) => decisions[key] ?? verdict);
    expect(values.sort()).toEqual([10, 20, 30]);
  }
});

test.each([
  ['tune a.ll --time soon', {}, /Expected a time/],
  ['tune a.ll --objective command', {}, /needs --command/],
  ['tune a.ll --objective size --command true', {}, /not both/],
  ['tune a.ll -- make', {}, /files of IR or a command that builds, not both/],
  ['tune --command true -- make', {}, /not with --command/],
  ['tune a.ll --export ./a.ll', {}, /'.\/a.ll' is named for two purposes/],
  ['tune -', {}, /standard input cannot be tuned/],
  ['tune a.ll --llc nowhere', {}, /cannot find llc/],
  ['tune a.ll', { 'mirpipe.tuning.json': 'notes' }, /tuning.json:1:1: error: the tuning file is not JSON/],
])('%s is wrong usage', (line, files, message) => {
  expect(project({ 'a.ll': '', ...files }).mirpipe(line.split(' '))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});
