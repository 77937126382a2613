import { type Comparison, definePlugin, type FileReport, type FunctionMeasurement } from 'mirpipe';
import { plural } from '../../support';

export default definePlugin({
  name: 'measure',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'measure',
      description: "Each function's code size and estimated cost, beside llc's or the input's",
      needs: ['measurements'],
      options: {
        rows: {
          type: 'integer',
          minimum: 0,
          default: 20,
          description: 'The most functions to show; those that differ most come first',
        },
        file: {
          type: 'string',
          default: '',
          description: "Where to write every function's figures as JSON; '-' is standard output",
        },
      },
      async report(run, { options, log, write }) {
        const files = run.files.filter((file) => file.error === undefined);
        const measured = files.flatMap(({ input, measurements }): Measured[] => {
          if (!measurements) return [];
          const { baseline, size, functions } = measurements;
          return [{ input, baseline, size, cost: add(functions.map(({ cost }) => cost)), functions }];
        });
        for (const { input } of files.filter((file) => !file.measurements).slice(0, options.rows || 1))
          log(`${input}: not measured, because ${whyUnmeasured(input)}`);
        for (const baseline of ['llc', 'input']) {
          const alike = measured.filter((file) => file.baseline === baseline);
          if (alike.length > 0) log(tabulate(alike, options.rows));
        }
        if (options.file === '') return;
        await write(options.file, `${JSON.stringify({ version: 1, files: measured }, null, 2)}\n`);
      },
    });
  },
});

type Measured = NonNullable<FileReport['measurements']> & { input: string; cost: Comparison };

function whyUnmeasured(input: string): string {
  return /\.(ll|bc)$/.test(input)
    ? 'the result is IR; name a .mir file with -o'
    : 'its result is IR, or it could not be compiled a second time';
}

function add(figures: readonly (Comparison | undefined)[]): Comparison {
  const sum = (side: keyof Comparison) =>
    Number(figures.reduce((total, figure) => total + (figure?.[side] ?? 0), 0).toPrecision(12));
  return { baseline: sum('baseline'), result: sum('result') };
}

function tabulate(files: readonly Measured[], mostRows: number): string {
  const [{ baseline, input }] = files;
  const isOne = files.length === 1;
  const size = files.some((file) => file.size) ? add(files.map((file) => file.size)) : undefined;
  const functions = files.flatMap((file) =>
    isOne ? file.functions : file.functions.map((fn) => ({ ...fn, name: `${fn.name} (${file.input})` })),
  );
  const gap = (figure: Comparison | undefined) => Math.abs(figure ? figure.result - figure.baseline : 0);
  const differing = functions
    .filter((fn) => gap(fn.size) + gap(fn.cost) > 0)
    .sort((first, second) => gap(second.size) - gap(first.size) || gap(second.cost) - gap(first.cost));
  const cellsOf = (fn: FunctionMeasurement) => [
    ...(size ? cells(fn.size, 0) : []),
    ...cells(fn.cost, 2),
    fn.name,
  ];
  const rows = [
    [...(size ? [baseline, 'bytes', 'change'] : []), baseline, 'cost', 'change', 'function'],
    ...differing.slice(0, mostRows).map(cellsOf),
    cellsOf({ name: '(all)', size, cost: add(files.map(({ cost }) => cost)) }),
  ];
  const widths = rows[0].map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column].length), 0),
  );
  const lines = rows.map((row) =>
    row.map((cell, column) => `  ${column < row.length - 1 ? cell.padStart(widths[column]) : cell}`).join(''),
  );
  const other = baseline === 'llc' ? "llc's" : 'the input';
  const shown = differing.length > mostRows ? `; the first ${mostRows} are shown` : '';
  const heading = `${isOne ? input : plural(files.length, 'file')}: ${differing.length} of ${plural(functions.length, 'function')} ${differing.length === 1 ? 'differs' : 'differ'} from ${other}`;
  return [heading + shown, ...lines].join('\n');
}

function cells(figure: Comparison | undefined, decimals: number): string[] {
  if (!figure) return ['?', '?', ''];
  const { baseline, result } = figure;
  const percent = `${result > baseline ? '+' : ''}${((100 * (result - baseline)) / baseline).toFixed(2)}%`;
  const change = result === baseline ? '' : baseline === 0 ? 'new' : percent;
  return [baseline.toFixed(decimals), result.toFixed(decimals), change];
}
