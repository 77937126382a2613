import { definePlugin } from 'mirpipe';
import { outputOption } from '../output-option';

export default definePlugin({
  name: 'html',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'html',
      description: 'One offline page: a column for each pass, the control-flow graph and each decision',
      options: outputOption('mirpipe-report.html'),
      needs: ['listings', 'remarks'],
      async report(run, { options, write }) {
        await write(options.file, (await import('./document')).printDocument(run));
      },
    });
  },
});
