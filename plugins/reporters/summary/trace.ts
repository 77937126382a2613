// The summary of a trace: the passes that changed something, with counts of instructions.

import type { FunctionReport, PassReport, RunReport } from 'mirpipe';
import { getOrCreate, groupBy, plural, withoutControls } from '../../support';
import { describeDivergence } from '../explain';

/** With more functions than this, one table adds them all up. */
const MOST_TABLES = 5;

export function printTrace({ files }: RunReport): string {
  const lines = files.flatMap(({ input, functions, error }) => {
    if (error && functions.length === 0) return [];
    const tables =
      functions.length > MOST_TABLES || functions.length === 0
        ? printTable(`${input}, ${plural(functions.length, 'function')}`, functions)
        : functions.flatMap((fn) => printTable(fn.demangled ?? fn.name, [fn]));
    return [...tables, ...printVerdicts(functions), ...printDivergences(functions)];
  });
  return lines.map(withoutControls).join('\n').trimEnd();
}

/** The reports of each step, in the pipeline's order. A pass of mirpipe's may run twice under one name. */
function groupByStep(functions: readonly FunctionReport[]): PassReport[][] {
  const steps = new Map<string, PassReport[]>();
  const order: string[] = [];
  for (const { passes } of functions.toSorted(
    (first, second) => second.passes.length - first.passes.length,
  )) {
    const runs = new Map<string, number>();
    let previous = '';
    for (const report of passes) {
      const name = `${report.pass} ${report.isLlvm}`;
      const key = `${name} ${runs.set(name, (runs.get(name) ?? 0) + 1).get(name)}`;
      if (!steps.has(key)) order.splice(order.indexOf(previous) + 1, 0, key);
      getOrCreate(steps, key, () => []).push(report);
      previous = key;
    }
  }
  return order.map((key) => steps.get(key) ?? []);
}

function printTable(title: string, functions: readonly FunctionReport[]): string[] {
  const steps = groupByStep(functions);
  const isOne = functions.length === 1;
  let total = 0;
  const rows = steps.flatMap((reports) => {
    const changed = reports.filter((report) => report.changed);
    if (changed.length === 0) return [];
    const growth = changed.reduce((sum, { instrs }) => sum + (instrs ? instrs.after - instrs.before : 0), 0);
    const [{ pass, isLlvm }] = reports;
    const verdicts = [...countBy(changed.flatMap(({ check }) => check?.verdict ?? []))];
    const checks = verdicts.map(([verdict, count]) => (isOne ? verdict : `${count} ${verdict}`)).join(', ');
    const change = growth === 0 || total === 0 ? '' : `${growth > 0 ? '+' : ''}${growth}`;
    total += growth;
    const name = `${pass}${isLlvm ? '' : ' (mirpipe)'}`;
    return [
      [total ? `${total}` : '', change, `${changed.length}`, checks ? `${name.padEnd(32)}  ${checks}` : name],
    ];
  });
  const table = [['instrs', 'change', 'functions', 'pass'], ...rows].map(
    ([instrs, change, count, pass]) =>
      `${instrs.padStart(8)}${change.padStart(8)}${isOne ? '' : count.padStart(11)}  ${pass}`,
  );
  return [
    `${title}: ${rows.length} of ${plural(steps.length, 'pass', 'passes')} changed something`,
    ...table,
    '',
  ];
}

function printVerdicts(functions: readonly FunctionReport[]): string[] {
  const checks = functions.flatMap((fn) => fn.passes.flatMap((pass) => pass.check ?? []));
  if (checks.length === 0) return [];
  const outcomes = checks.map((check) =>
    check.verdict === 'unchecked'
      ? `unchecked, because ${check.reason.replace(/^'.*'(?= may)/s, 'a load')}`
      : check.verdict,
  );
  const rows = [...countBy(outcomes)].sort((first, second) => second[1] - first[1]);
  return [
    `checked ${plural(checks.length, 'step')}`,
    ...rows.map(([text, count]) => `${`${count}`.padStart(8)}  ${text}`),
    '',
  ];
}

function printDivergences(functions: readonly FunctionReport[]): string[] {
  if (!functions.some((fn) => 'divergence' in fn)) return [];
  const lines = functions.flatMap(({ name, demangled, divergence }) =>
    divergence ? `  ${demangled ?? name}: ${describeDivergence(divergence)}` : [],
  );
  return [`the compilers part ways in ${lines.length} of ${plural(functions.length, 'function')}`, ...lines];
}

function countBy(keys: readonly string[]): Map<string, number> {
  return new Map(Array.from(groupBy(keys, String), ([key, { length }]) => [key, length]));
}
