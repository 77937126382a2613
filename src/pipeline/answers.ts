// Verdicts hold live blocks and registers. Reports and tuning files have their places among the candidates instead.

import { isDeepStrictEqual } from 'node:util';
import type { Asker } from './pass';
import type { Answer } from './report';
import type { Asked } from './tuner';

/** What a choice or an order picks from. Undefined for other kinds of decision. */
export function candidatesOf(pass: Asker, { decision, question, proposed }: Asked): unknown[] | undefined {
  const kind = pass.decisions?.[decision].kind;
  return (kind === 'choice' ? question.candidates : kind === 'order' ? proposed : undefined) as never;
}

export function encode(pass: Asker, asked: Asked, verdict: unknown): Answer {
  const candidates = candidatesOf(pass, asked);
  if (!candidates) return verdict as Answer;
  const isOrder = candidates === asked.proposed;
  return isOrder
    ? (verdict as unknown[]).map((item) => candidates.indexOf(item))
    : candidates.indexOf(verdict);
}

/** The verdict that an answer stands for, unless it is the verdict already, or names a candidate that is not there. */
export function decode(pass: Asker, asked: Asked, answer: Answer | undefined): unknown {
  if (answer === undefined || isDeepStrictEqual(answer, encode(pass, asked, asked.verdict))) return undefined;
  const candidates = candidatesOf(pass, asked);
  if (!candidates) return answer;
  const chosen = [answer as number | number[]].flat().map((place) => candidates[place]);
  if (chosen.includes(undefined)) return undefined;
  return Array.isArray(answer) ? chosen : chosen[0];
}
