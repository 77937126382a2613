import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'busiest',
  isStateless: true,
  apply(pipeline) {
    pipeline.addReporter({
      name: 'busiest',
      description: 'The functions in which the most moves were made',
      options: { count: { type: 'integer', minimum: 1, default: 10, description: 'How many to show' } },
      needs: ['remarks'],
      report(run, { options, log }) {
        const rows = run.files
          .flatMap((file) => file.functions)
          .map(({ name, passes }) => {
            const remarks = passes.flatMap((pass) => pass.remarks ?? []);
            return { name, moves: remarks.filter(({ kind }) => kind === 'applied').length };
          })
          .sort((first, second) => second.moves - first.moves);
        for (const { name, moves } of rows.slice(0, options.count))
          log(`${String(moves).padStart(6)}  ${name}`);
      },
    });
  },
});
