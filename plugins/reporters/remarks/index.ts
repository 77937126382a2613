import { definePlugin } from 'mirpipe';
import { outputOption } from '../output-option';

export default definePlugin({
  name: 'remarks',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'remarks',
      description: "Why each move was made or refused, in LLVM's optimization-remarks YAML",
      options: outputOption('mirpipe.opt.yaml'),
      needs: ['remarks'],
      async report(run, { options, write }) {
        await write(options.file, (await import('./print')).printRemarks(run));
      },
    });
  },
});
