import { definePlugin, type FunctionReport } from 'mirpipe';
import { type PassChanges, recordChanges } from '../changes';
import { outputOption } from '../output-option';

/** Other reporters may have asked for more detail, which must not change this one's output. */
function describe({ cost: _cost, demangled, ...fn }: FunctionReport, isTrace: boolean, code?: PassChanges[]) {
  const passes = fn.passes.map(
    ({ snapshots: _text, listings: _data, decisions: _decisions, remarks = [], ...pass }, at) => ({
      ...pass,
      remarks: remarks.map(({ instrId, ...remark }) => (code ? { ...remark, instrId } : remark)),
      ...code?.[at],
    }),
  );
  return { ...fn, ...(isTrace && { demangled }), passes };
}

export default definePlugin({
  name: 'json',
  apply(pipeline) {
    pipeline.addReporter<{ file: string; changes: boolean }>({
      name: 'json',
      description: 'The whole run as JSON: files, functions, passes, statistics and remarks',
      options: {
        ...outputOption('mirpipe-report.json'),
        changes: {
          type: 'boolean',
          default: false,
          description: 'In a trace, give the code that each pass changed',
        },
      },
      needs: ['remarks'],
      report(run, { options, write }) {
        const { milliseconds, statistics, isTrace = false } = run;
        const codeOf = (fn: FunctionReport) =>
          isTrace && options.changes ? recordChanges(fn.passes, true) : undefined;
        const files = run.files.map(({ measurements: _figures, ...file }) => ({
          ...file,
          functions: file.functions.map((fn) => describe(fn, isTrace, codeOf(fn))),
        }));
        return write(
          options.file,
          `${JSON.stringify({ version: 1, milliseconds, statistics, files }, null, 2)}\n`,
        );
      },
    });
  },
});
