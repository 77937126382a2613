import { definePlugin, getOrCreate, type PassReport, type RunReport } from 'mirpipe';

export default definePlugin({
  name: 'summary',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'summary',
      description: "For each pass: what changed, LLVM's statistics and the time taken",
      report(run, { log }) {
        for (const [pass, reports] of byPass(run)) log(summarize(pass, reports, run.statistics[pass]));
        for (const text of describeSetAside(run)) log(text);
      },
    });
  },
});

function describeSetAside(run: RunReport): string[] {
  const groups = new Map<string, string[]>();
  for (const { name, reason } of run.files.flatMap((file) => file.setAside ?? []))
    getOrCreate(groups, reason, () => []).push(name);
  return Array.from(groups, ([reason, names]) =>
    [`set aside for llc, because ${reason}:`, ...names].join('\n  '),
  );
}

function byPass(run: RunReport): Map<string, PassReport[]> {
  const groups = new Map<string, PassReport[]>();
  for (const report of run.files.flatMap((file) => file.functions.flatMap((fn) => fn.passes))) {
    getOrCreate(groups, report.pass, () => []).push(report);
  }
  return groups;
}

function summarize(
  pass: string,
  reports: PassReport[],
  descriptions: Readonly<Record<string, string>>,
): string {
  const counts = new Map(Object.values(descriptions).map((description) => [description, 0]));
  const add = (label: string, amount: number) => counts.set(label, (counts.get(label) ?? 0) + amount);
  let milliseconds = 0;
  for (const report of reports) {
    milliseconds += report.milliseconds;
    for (const [name, amount] of Object.entries(report.statistics)) add(descriptions[name] ?? name, amount);
    if (report.skipped) add(`skipped, because ${report.skipped}`, 1);
  }
  const changed = reports.filter((report) => report.changed).length;
  const rows = [...counts]
    .filter(([, count]) => count > 0)
    .map(([label, count]) => `${String(count).padStart(8)}  ${label}`);
  return [
    `${pass}: changed ${changed} of ${reports.length} functions in ${milliseconds.toFixed(0)} ms`,
    ...rows,
  ].join('\n');
}
