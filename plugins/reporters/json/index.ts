import { definePlugin, type FunctionReport } from 'mirpipe';
import { outputOption } from '../output-option';

/** Other reporters may have asked for more detail, which must not change this one's output. */
function describe({ cost: _cost, demangled, ...fn }: FunctionReport, isTrace = false) {
  const passes = fn.passes.map(
    ({ snapshots: _text, listings: _data, decisions: _decisions, remarks = [], ...pass }) => ({
      ...pass,
      remarks: remarks.map(({ instrId: _id, ...remark }) => remark),
    }),
  );
  return { ...fn, ...(isTrace && { demangled }), passes };
}

export default definePlugin({
  name: 'json',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'json',
      description: 'The whole run as JSON: files, functions, passes, statistics and remarks',
      options: outputOption('mirpipe-report.json'),
      needs: ['remarks'],
      report(run, { options, write }) {
        const files = run.files.map(({ measurements: _figures, ...file }) => ({
          ...file,
          functions: file.functions.map((fn) => describe(fn, run.isTrace)),
        }));
        const { milliseconds, statistics } = run;
        return write(
          options.file,
          `${JSON.stringify({ version: 1, milliseconds, statistics, files }, null, 2)}\n`,
        );
      },
    });
  },
});
