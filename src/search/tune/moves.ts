import { isDeepStrictEqual } from 'node:util';
import { llvmPassAt } from '../../pipeline/llvm-decisions';
import { type OptionsSchema, type OptionValues, withDefaults } from '../../pipeline/options';
import { isSkippable } from '../../pipeline/pass';
import type { Answer } from '../../pipeline/report';
import type { Session } from '../../session/session';
import { getOrCreate } from '../../support/collections';
import { decisionOf, passOf, type TunedStep, type TunedSteps } from '../../tuning-file/format';
import type { MoveStatistics } from './move-statistics';
import { reorderingsOf } from './priorities';
import type { PassTrace, Question } from './tasks';

/** How many of a choice's other candidates are tried. */
const MOST_ALTERNATIVES = 3;
/** LLVM's allocator and scheduler ask thousands of questions, of which about this many of each are tried. */
const MOST_OF_LLVM = 100;

/** What the development programs have shown, which a search of a few large functions would be slow to learn. */
const HOPES: Readonly<Record<string, number>> = { 'llvm@llvm': 2 };
const LIKELY_TO_PAY =
  /^(loop-reduce|codegenprepare|consthoist|\w+-isel|early-machinelicm|machine-(cse|sink|scheduler)|block-placement)$/;
const LIKELY_HOPE = 5;

/** A change to one step of one function. */
export interface Move {
  /** The same whenever the function is offered this change. */
  readonly id: string;
  readonly label: string;
  /** Where it takes effect. */
  readonly position: number;
  readonly change: TunedStep;
  /** Whether it can be tried together with others of its step. */
  readonly isSmall: boolean;
  readonly statistics: MoveStatistics;
}

export function applyMoves(steps: TunedSteps, moves: readonly Move[]): TunedSteps {
  const result = { ...steps };
  for (const { label, change } of moves) {
    const { skip, options, decisions } = result[label] ?? {};
    result[label] = {
      skip: change.skip ?? skip,
      options: { ...options, ...change.options },
      decisions: { ...decisions, ...change.decisions },
    };
  }
  return result;
}

/** Every single change to one run of a pass, whose tuning so far is `tuned`. */
export function movesOf(
  session: Session,
  run: PassTrace,
  tuned: TunedStep | undefined,
  statistics: MoveStatistics,
): Move[] {
  const { label, questions } = run;
  const moves: Move[] = [];
  const statisticsOf = (kind: string, trait: string) =>
    statistics
      .of(label, HOPES[label])
      .of(kind)
      .of(trait, LIKELY_TO_PAY.test(trait) ? LIKELY_HOPE : 1);
  const add = (
    change: TunedStep,
    kind: string,
    trait: string,
    id = JSON.stringify(change),
    position = run.position,
  ) =>
    moves.push({
      id: `${label} ${id}`,
      label,
      position,
      change,
      isSmall: 'decisions' in change && !LIKELY_TO_PAY.test(trait),
      statistics: statisticsOf(kind, trait),
    });

  if (!llvmPassAt(label)) {
    const pass = session.pipeline.passes.get(passOf(label));
    const isOff = run.optional === 'off';
    if (tuned?.skip || isOff) add({ skip: false }, 'run', '');
    else if (run.changed && isSkippable(pass)) add({ skip: true }, 'skip', '');
    if (!run.changed && !isOff && questions.length === 0) return moves;

    const values = { ...withDefaults(pass, session.options[pass.name]), ...tuned?.options };
    for (const [name, schema] of Object.entries((pass.options ?? {}) as OptionsSchema<OptionValues>)) {
      for (const value of schema.tune ?? [])
        if (!isDeepStrictEqual(value, values[name]))
          add({ options: { [name]: value } }, name, JSON.stringify(value));
    }
  }

  const priorities = questions.filter(({ features, key }) => features && !key.includes('#'));
  for (const { kind, trait, id, make } of reorderingsOf(priorities)) {
    let change: TunedStep | undefined;
    moves.push({
      id: `${label} ${id}`,
      label,
      position: run.position,
      isSmall: false,
      statistics: statisticsOf(kind, trait),
      get change() {
        change ??= make();
        return change;
      },
    });
  }

  const alike = new Map<string, Question[]>();
  const stride = llvmPassAt(label) ? Math.ceil(questions.length / MOST_OF_LLVM) : 1;
  for (const question of questions.filter((_, index) => index % stride === 0)) {
    const { key, trait, verdict, position } = question;
    for (const [direction, answer] of alternativesTo(question))
      add({ decisions: { [key]: answer } }, `${decisionOf(key)} ${direction}`, trait, undefined, position);
    if (question.kind !== 'yes-or-no') continue;
    const kind = `${decisionOf(key)} ${!verdict}`;
    const blocks = key.match(/bb\.\d+(?![\d[])/g) ?? [];
    const groups = [
      `alike ${kind}\n${trait}`,
      ...blocks.slice(0, 2).map((block, at) => `near ${kind}\n${at}\n${block}`),
    ];
    for (const group of groups) getOrCreate(alike, group, () => []).push(question);
  }
  // Some changes pay only together: those to one opcode, or to all that leaves or enters one block.
  const listed = new Set<string>();
  for (const [group, members] of alike) {
    if (members.length < 2 || listed.size === listed.add(members.map(({ key }) => key).join()).size) continue;
    const [kind, trait] = group.split('\n');
    const decisions = Object.fromEntries(members.map(({ key, verdict }) => [key, !verdict]));
    add({ decisions }, kind, trait, group, members.at(-1)?.position);
  }
  return moves;
}

/** Other answers, each with a word for the way in which it differs. */
function alternativesTo({ kind, verdict, candidates }: Question): [string, Answer][] {
  if (kind === 'yes-or-no') return [[String(!verdict), !verdict]];
  if (kind === 'number') {
    const value = verdict as number;
    const stride = Math.max(4, Math.abs(value));
    return [
      ['up', value + stride],
      ['down', value - stride],
    ];
  }
  if (kind === 'choice') {
    const others = Array.from({ length: candidates }, (_, place) => place).filter(
      (place) => place !== verdict,
    );
    return others.slice(0, MOST_ALTERNATIVES).map((place) => ['other', place]);
  }
  const order = verdict as readonly number[];
  return order
    .slice(1, 1 + MOST_ALTERNATIVES)
    .map((first) => ['other', [first, ...order.filter((place) => place !== first)]]);
}
