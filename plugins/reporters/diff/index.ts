import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'diff',
  apply(pipeline) {
    pipeline.addReporter<{ context: number }>({
      name: 'diff',
      description: 'A coloured diff for each function and pass',
      options: {
        context: {
          type: 'integer',
          minimum: 0,
          default: 3,
          description: 'Unchanged lines to show around each change',
        },
      },
      needs: ['snapshots'],
      async report(run, { options, log, hasColors }) {
        const { printDiff } = await import('./print');
        for (const file of run.files) {
          for (const fn of file.functions) {
            const show = (step: string, before: string, after: string) => {
              const title = `${file.input}: ${fn.demangled && run.isTrace ? fn.demangled : fn.name}, after ${step}`;
              log(printDiff(title, { before, after }, options.context, hasColors));
            };
            const { divergence } = fn;
            if (divergence)
              show(
                `${divergence.pass}, from the other compiler to the traced one`,
                divergence.other,
                divergence.traced,
              );
            // A comparison shows only where the two part ways.
            if ('divergence' in fn) continue;
            for (const { pass, snapshots } of fn.passes)
              if (snapshots) show(pass, snapshots.before, snapshots.after);
          }
        }
      },
    });
  },
});
