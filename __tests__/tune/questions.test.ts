import { host } from '../../src/api/host';
import { planDecisions } from '../../src/compile/llvm-passes';
import { MessageReader, MessageWriter } from '../../src/llvm/message';
import { LlvmPipeline } from '../../src/llvm/pipeline';
import { DecisionBit } from '../../src/llvm/protocol';
import { answerQuestion } from '../../src/llvm/questions';
import { openSession } from '../../src/session/session';
import { answering } from '../support/mir';

const numbering = { register: (id) => `r${id}`, regClass: (id) => `class${id}`, opcode: (id) => `op${id}` };
const ONE = 0x3f800000;
/** %7 of class 2 weighs 1, and has a hint of r4. */
const RANGE = [7, 2, ONE, 12, 1, 4, 1, 1, 3, ONE, ONE];

function answer(words, decide) {
  const bytes = Buffer.from(Uint8Array.from(new MessageWriter().put(...words).finish()).buffer);
  return answerQuestion(new MessageReader(bytes, []), numbering, decide);
}

test.each([
  [({ proposed }) => proposed, 2 ** 31 + 5],
  [() => -3, 0],
  [() => 2.6, 3],
  [() => 1e20, 2 ** 32 - 1],
])('a priority is made to fit 32 bits', (decide, word) => {
  expect(answer([DecisionBit.priority, 2 ** 31 + 5, ...RANGE], decide)).toBe(word);
});

test('evicting nothing is offered only if the range can wait', () => {
  const first = (canWait) =>
    answer(
      [DecisionBit.evict, ...RANGE, 5, canWait, 0, ...[4, 1, 0, 0, 0, ONE], ...[5, 0, 0, 0, 0, ONE], 0],
      ({ question, proposed }) => {
        expect([question.range, proposed]).toMatchObject([
          { register: 7, weight: 1, hint: 'r4' },
          { register: 'r5' },
        ]);
        return question.candidates[0];
      },
    );
  expect([first(1), first(0)]).toEqual([0, 4]);
});

test("a pick's candidates are in their first order, whichever LLVM prefers", () => {
  const words = [DecisionBit.pick, 3, 9, 0, 0, 2, ...[8, 1, 1, 0, 0, 0], ...[2, 1, 1, 0, 0, 0]];
  const picks = [({ proposed }) => proposed, ({ question }) => question.candidates[1]];
  expect(picks.map((decide) => answer(words, decide))).toEqual([2, 8]);
});

describe('what LLVM is to ask', () => {
  const passes = ['loop-reduce', 'stack-protector', 'x86-isel', 'x86-slh', 'machine-cp', 'machine-cp,1'];
  const plan = async (plugins, version = '22.1.8') => {
    const machine = { version, triple: 'x86_64-linux-gnu', passes, kinds: passes.map(() => 'machine') };
    return planDecisions(await openSession(host, { plugins }), new LlvmPipeline(machine, () => true));
  };

  test('nothing, unless it is tapped', async () => {
    expect(await plan([])).toEqual({ switches: [], decisions: 0 });
  });

  test('no pass that hardens', async () => {
    expect(await plan([answering('llvm', 'run', () => false)])).toEqual({
      switches: [0, 2, 4, 5],
      decisions: 0,
    });
  });

  test("an older LLVM's allocator cannot be asked", async () => {
    await expect(plan([answering('greedy', 'evict', () => {})], '19.1.7')).rejects.toThrow(
      'need LLVM 21 or later',
    );
  });
});
