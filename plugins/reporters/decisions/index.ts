import { definePlugin } from 'mirpipe';
import { outputOption } from '../output-option';

export default definePlugin({
  name: 'decisions',
  apply(pipeline) {
    pipeline.addReporter({
      name: 'decisions',
      description: "Every decision, LLVM's own included, with its features and verdict, as lines of JSON",
      options: outputOption('mirpipe-decisions.jsonl'),
      needs: ['decisions'],
      report({ files }, { options, write }) {
        const lines = files.flatMap(({ input, functions }) =>
          functions.flatMap(({ name, passes }) =>
            passes.flatMap(({ pass, decisions = [] }) =>
              decisions.map(
                (decision) => `${JSON.stringify({ input, function: name, pass, ...decision })}\n`,
              ),
            ),
          ),
        );
        return write(options.file, lines.join(''));
      },
    });
  },
});
