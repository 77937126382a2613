// Reads what LLVM's allocator and scheduler ask. bridge/allocator.h and bridge/scheduler.h write it.

import type { Eviction, LiveRange, LlvmPassName, ReadyInstr } from '../pipeline/llvm-decisions';
import type { MessageReader } from './message';
import type { Numbering } from './numbering';
import { DecisionBit } from './protocol';

export interface LlvmQuestion<Verdict = unknown> {
  readonly pass: LlvmPassName;
  readonly decision: string;
  /** What it is about, such as `%12`. LLVM may ask about that again. */
  readonly subject: string;
  readonly proposed: Verdict;
  readonly question: object;
}

/** Gives the verdict. */
export type Decider = <Verdict>(asked: LlvmQuestion<Verdict>) => Verdict;

const HIGHEST_PRIORITY = 2 ** 32 - 1;
const NO_EVICTION: Eviction = Object.freeze({
  register: undefined,
  isHint: false,
  costPerUse: 0,
  isUnusedCalleeSaved: false,
  brokenHints: 0,
  weight: 0,
});

/** Gives the word that LLVM expects. It is never taken from an object that a plugin could have changed. */
export function answerQuestion(event: MessageReader, numbering: Numbering, decide: Decider): number {
  const kind = event.word();
  const answer = kind === DecisionBit.priority ? priority : kind === DecisionBit.evict ? evict : pick;
  return answer(event, numbering, decide);
}

function priority(event: MessageReader, numbering: Numbering, decide: Decider): number {
  const proposed = event.word() >>> 0;
  const range = readRange(event, numbering);
  const subject = `%${range.register}`;
  const verdict = decide({ pass: 'greedy', decision: 'priority', subject, proposed, question: { range } });
  return Math.min(Math.max(Math.round(verdict), 0), HIGHEST_PRIORITY);
}

function evict(event: MessageReader, numbering: Numbering, decide: Decider): number {
  const range = readRange(event, numbering);
  const [own, canWait, hasFreeRegister] = [event.word(), event.word() !== 0, event.word() !== 0];
  const offered = new Map<Eviction, number>(canWait ? [[NO_EVICTION, 0]] : []);
  let proposed = NO_EVICTION;
  for (let id = event.word(); id !== 0; id = event.word()) {
    const candidate = {
      register: numbering.register(id),
      isHint: event.word() !== 0,
      costPerUse: event.word(),
      isUnusedCalleeSaved: event.word() !== 0,
      brokenHints: event.word() >>> 0,
      weight: readFloat(event),
    };
    offered.set(candidate, id);
    if (id === own) proposed = candidate;
  }
  const question = { range, hasFreeRegister, candidates: Object.freeze([...offered.keys()]) };
  const subject = `%${range.register}`;
  return offered.get(decide({ pass: 'greedy', decision: 'evict', subject, proposed, question })) ?? own;
}

function pick(event: MessageReader, numbering: Numbering, decide: Decider): number {
  const [block, regionSize] = [event.word(), event.word()];
  const direction = event.word() === 0 ? 'bottom-up' : 'top-down';
  const tracksPressure = event.word() !== 0;
  const candidates: ReadyInstr[] = [];
  for (let count = event.word(); count > 0; count--) {
    const [index, opcode] = [event.word(), numbering.opcode(event.word())];
    const [latency, depth, height, change] = [event.word(), event.word(), event.word(), event.word()];
    const pressure = tracksPressure ? change : undefined;
    candidates.push(Object.freeze({ opcode, index, latency, depth, height, pressure }));
  }
  const proposed = candidates[candidates.length - 1];
  Object.freeze(candidates.sort((first, second) => first.index - second.index));
  const question = { block, regionSize, direction, candidates };
  return decide({ pass: 'machine-scheduler', decision: 'pick', subject: `bb.${block}`, proposed, question })
    .index;
}

function readRange(event: MessageReader, numbering: Numbering): LiveRange {
  const register = (id: number) => (id === 0 ? undefined : numbering.register(id));
  return {
    register: event.word(),
    regClass: numbering.regClass(event.word()),
    weight: readFloat(event),
    size: event.word(),
    isLocal: event.word() !== 0,
    hint: register(event.word()),
    hints: event.word(),
    defs: event.word(),
    uses: event.word(),
    defFrequency: readFloat(event),
    useFrequency: readFloat(event),
  };
}

const floatBits = new Int32Array(1);
const float = new Float32Array(floatBits.buffer);

function readFloat(event: MessageReader): number {
  floatBits[0] = event.word();
  return float[0];
}
