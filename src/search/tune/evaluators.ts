// An evaluator says which of a trial's attempts paid, and makes those their functions' best versions.

import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Command } from './command';
import type { Attempt } from './hill-climber';
import type { ExperimentResult } from './tasks';
import type { TranslationUnit, Trial } from './translation-unit';

/** A command's number has no known unit, so any gain counts as this many instructions. */
const WORTH = 4;
const LARGEST_GROUP = 64;

/** The objective without an attempt's moves, and with them. */
export interface Evaluation {
  readonly attempt: Attempt;
  readonly before: number;
  readonly after: number;
}

export interface Evaluator {
  /** The most functions that may change in the next trial. */
  readonly mostFunctions: number;
  /** The objective at the start, and with the best versions so far. */
  readonly standing: { readonly before: number; readonly after: number };
  evaluate(trial: Trial, result: ExperimentResult): Promise<Evaluation[]>;
}

/** For size and cost, which each function has by itself. */
export class FunctionEvaluator implements Evaluator {
  readonly mostFunctions = Infinity;

  constructor(private readonly units: readonly TranslationUnit[]) {}

  get standing() {
    const standing = { before: 0, after: 0 };
    for (const { baseline, best } of this.units.flatMap((unit) => unit.climbers)) {
      standing.before += baseline;
      standing.after += best.score;
    }
    return standing;
  }

  async evaluate({ attempts }: Trial, { functions }: ExperimentResult): Promise<Evaluation[]> {
    return attempts.map((attempt) => {
      const { climber, parent } = attempt;
      const seen = functions.get(climber.name);
      const [before, after] = [parent.score, seen?.score ?? parent.score];
      climber.learn(attempt, (climber.weight * (before - after)) / (climber.baseline || 1));
      if (seen && after < climber.best.score) climber.adopt(attempt, seen);
      else if (after < before) climber.retry(attempt.moves);
      else if (seen) climber.lookInto(attempt, seen);
      return { attempt, before, after };
    });
  }
}

/** For a number that only the whole program has. A trial's attempts stand or fall together. */
export class ProgramEvaluator implements Evaluator {
  readonly standing: { before: number; after: number };
  /** It grows while changes do no harm, and shrinks when they do. */
  private groupSize = 4;

  constructor(
    private readonly units: readonly TranslationUnit[],
    private readonly command: Command,
    baseline: number,
    private readonly signal: AbortSignal,
  ) {
    this.standing = { before: baseline, after: baseline };
  }

  get mostFunctions(): number {
    return Math.round(this.groupSize);
  }

  async evaluate(trial: Trial, { functions }: ExperimentResult): Promise<Evaluation[]> {
    const { unit, task, attempts } = trial;
    const { object = '' } = task;
    const before = this.standing.after;
    if (trial.generation !== unit.generation) {
      for (const { climber, moves } of attempts) climber.retry(moves);
      discard(object);
      return [];
    }

    const effective = attempts.filter(({ climber }) => functions.get(climber.name)?.score !== undefined);
    const isSame = readFileSync(object).equals(readFileSync(unit.object ?? ''));
    const after = isSame
      ? before
      : await this.measure(unit, object).catch((error) => {
          discard(object);
          throw error;
        });
    for (const attempt of attempts) {
      const { climber } = attempt;
      const seen = functions.get(climber.name);
      const isEffective = !isSame && effective.includes(attempt);
      climber.learn(attempt, isEffective ? (WORTH * Math.sign(before - after)) / effective.length : 0);
      // A function whose code changes while the number does not is one that the command hardly runs.
      if (isEffective) climber.interest = after === before ? climber.interest / 4 : 1;
      if (seen && isEffective && after < before) climber.adopt(attempt, seen);
      else if (seen) climber.lookInto(attempt, seen);
    }
    this.groupSize = Math.max(1, Math.min(LARGEST_GROUP, this.groupSize * (after > before ? 0.7 : 1.2)));
    discard(after < before ? (unit.object ?? '') : object);
    if (after < before) [unit.object, this.standing.after] = [object, after];
    return attempts.map((attempt) => ({
      attempt,
      before,
      after: effective.includes(attempt) ? after : before,
    }));
  }

  /** A timing varies, so a gain counts only if it is there again when both sides are measured once more. */
  private async measure(changed: TranslationUnit, object: string): Promise<number> {
    const { command, signal, standing, units } = this;
    const best = units.map((unit) => unit.object ?? '');
    const tried = best.with(units.indexOf(changed), object);
    const first = await command.run(tried, signal);
    if (first >= standing.after) return first;
    const second = await command.run(tried, signal);
    if (second === first) return first;
    const worst = Math.max(first, second);
    return worst < Math.min(standing.after, await command.run(best, signal))
      ? worst
      : Math.max(worst, standing.after);
  }
}

function discard(object: string): void {
  rmSync(path.dirname(object), { recursive: true, force: true });
}
