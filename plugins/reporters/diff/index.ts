import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'diff',
  apply(pipeline) {
    pipeline.addReporter<{ context: number }>({
      name: 'diff',
      description: 'A diff for each function and pass',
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
        const { structuredPatch } = await import('diff');
        const colors = (await import('picocolors')).default.createColors(hasColors);
        const paint = (line: string) =>
          line.startsWith('+') ? colors.green(line) : line.startsWith('-') ? colors.red(line) : line;
        for (const file of run.files) {
          for (const fn of file.functions) {
            for (const { pass, snapshots } of fn.passes) {
              if (!snapshots) continue;
              log(colors.bold(`${file.input}: ${fn.name}, after ${pass}`));
              for (const hunk of structuredPatch('', '', snapshots.before, snapshots.after, '', '', options)
                .hunks) {
                log(
                  colors.cyan(`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`),
                );
                log(hunk.lines.map(paint).join('\n'));
              }
            }
          }
        }
      },
    });
  },
});
