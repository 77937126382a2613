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
            for (const { pass, snapshots } of fn.passes) {
              const title = `${file.input}: ${fn.name}, after ${pass}`;
              if (snapshots) log(printDiff(title, snapshots, options.context, hasColors));
            }
          }
        }
      },
    });
  },
});
