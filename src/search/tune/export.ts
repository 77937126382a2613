import { appendFileSync, fstatSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf, UsageError } from '../../support/errors';
import { followLinks } from '../../support/links';
import { decisionOf, passOf } from '../../tuning-file/format';
import type { Evaluation } from './evaluators';
import type { ExperimentResult } from './tasks';
import type { Trial } from './translation-unit';

/** Adds a line of JSON to a file for each change that a search tries. docs/tune.md lists the fields. */
export class DecisionLog {
  constructor(private readonly file: string) {
    this.append('');
  }

  add({ unit, task }: Trial, { functions }: ExperimentResult, evaluations: readonly Evaluation[]): void {
    const lines = evaluations.flatMap(({ attempt: { climber, moves }, before, after }) => {
      const records = functions.get(climber.name)?.features;
      const changes = moves.flatMap(({ label, change: { skip, options = {}, decisions = {} } }): object[] => {
        const step = { pass: passOf(label), step: label };
        return [
          ...(skip === undefined ? [] : [{ ...step, kind: 'skip', answer: skip }]),
          ...Object.entries(options).map(([option, answer]) => ({ ...step, kind: 'option', option, answer })),
          ...Object.entries(decisions).flatMap(([key, answer]) => {
            // Another change of the attempt may have kept the question from being asked.
            const record = records?.get(`${label} ${key}`);
            return record
              ? { ...step, kind: 'decision', decision: decisionOf(key), key, ...record, answer }
              : [];
          }),
        ];
      });
      const place = { input: task.input, target: unit.survey.target, function: climber.name };
      const together = task.objective === 'command' ? { functionsChanged: evaluations.length } : {};
      const outcome = { objective: task.objective, before, after, changes: changes.length, ...together };
      return changes.map((change) => ({ ...place, instructions: climber.weight, ...change, outcome }));
    });
    this.append(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  }

  private append(text: string): void {
    try {
      const place = followLinks(this.file);
      if (typeof place === 'string') mkdirSync(path.dirname(place), { recursive: true });
      appendFileSync(typeof place === 'number' && fstatSync(place).isFile() ? place : this.file, text);
    } catch (error) {
      throw new UsageError(`cannot write '${this.file}': ${messageOf(error)}`);
    }
  }
}
