import { definePlugin, type PassReport, type RunReport } from 'mirpipe';
import { getOrCreate, plural } from '../../support';
import { describeCheck } from '../explain';

/** A reason often names an instruction, so a build could have one for every function. */
const MOST_NOTES = 8;

export default definePlugin({
  name: 'summary',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'summary',
      description: "For each pass: what changed, LLVM's statistics and the time taken",
      async report(run, { log }) {
        if (run.isTrace) return log((await import('./trace')).printTrace(run));
        for (const [pass, totals] of addUp(run)) log(summarize(pass, totals, run.statistics[pass]));
        if (run.tuning !== undefined) log(describeTuning(run, run.tuning));
      },
    });
  },
});

function describeTuning({ files }: RunReport, file: string): string {
  const outcomes = files.flatMap(({ functions }) =>
    functions.map((fn) => fn.passes.map((pass) => pass.tuning)),
  );
  const outdated = outcomes.filter((ofPasses) => ofPasses.includes('outdated')).length;
  const replayed = outcomes.filter((ofPasses) => ofPasses.some(Boolean)).length - outdated;
  const ignored = outdated > 0 ? `; ignored for ${plural(outdated, 'function')} changed since` : '';
  return `tuning: ${file} replayed for ${plural(replayed, 'function')}${ignored}`;
}

/** A pass may run twice on a function, which still counts once. */
class Totals {
  readonly seen = new Set<unknown>();
  readonly changed = new Set<unknown>();
  readonly statistics = new Map<string, number>();
  /** The functions that were skipped or checked, by the words that say so. */
  readonly notes = new Map<string, Set<unknown>>();
  milliseconds = 0;

  add(fn: unknown, { changed, skipped, check, milliseconds, statistics }: PassReport): void {
    this.seen.add(fn);
    if (changed) this.changed.add(fn);
    const note = (text: string) => getOrCreate(this.notes, text, () => new Set()).add(fn);
    if (skipped) note(`skipped, because ${skipped}`);
    if (check) note(describeCheck(check));
    this.milliseconds += milliseconds;
    for (const name in statistics)
      this.statistics.set(name, (this.statistics.get(name) ?? 0) + statistics[name]);
  }
}

function addUp(run: RunReport): Map<string, Totals> {
  const totals = new Map<string, Totals>();
  for (const file of run.files) {
    for (const fn of file.functions)
      for (const report of fn.passes) getOrCreate(totals, report.pass, () => new Totals()).add(fn, report);
  }
  return totals;
}

function summarize(
  pass: string,
  totals: Totals,
  descriptions: Readonly<Record<string, string>> = {},
): string {
  const { seen, changed, statistics, notes, milliseconds } = totals;
  const lines = [
    `${pass}: changed ${changed.size} of ${plural(seen.size, 'function')} in ${milliseconds.toFixed(0)} ms`,
  ];
  const addRow = (count: number, label: string) => lines.push(`${String(count).padStart(8)}  ${label}`);
  for (const name of new Set([...Object.keys(descriptions), ...statistics.keys()])) {
    const count = statistics.get(name);
    if (count) addRow(count, descriptions[name] ? `${descriptions[name]} (${name})` : name);
  }
  const commonestFirst = [...notes].sort(([, first], [, second]) => second.size - first.size);
  for (const [text, functions] of commonestFirst.slice(0, MOST_NOTES)) addRow(functions.size, text);
  const others = new Set(commonestFirst.slice(MOST_NOTES).flatMap(([, functions]) => [...functions]));
  if (others.size > 0) addRow(others.size, "others, which the 'json' reporter lists");
  return lines.join('\n');
}
