// Overrules every decision of every pass, as MIRPIPE_ANSWERS says: `yes`, `no` or a seed.

import { defineConfig, definePlugin } from 'mirpipe';
import { Random } from '../../src/support/random';

const mode = process.env.MIRPIPE_ANSWERS ?? '1';
const random = new Random(Number(mode));
if (mode === 'yes' || mode === 'no') random.below = (bound) => (mode === 'yes' ? bound - 1 : 0);

const ANSWERS = {
  'yes-or-no': () => random.fraction() >= 0.5,
  order: (verdict: unknown) => random.shuffle(verdict as unknown[]),
  choice: (_: unknown, context: unknown) => random.pick((context as { candidates: unknown[] }).candidates),
  number: () => random.below(40) - 10,
};

const overruleEverything = definePlugin({
  name: 'overrule-everything',
  apply(pipeline) {
    for (const pass of pipeline.askers) {
      for (const [name, { kind }] of Object.entries(pass.decisions ?? {})) {
        pipeline.anyDecision(pass.name, name).tap('overrule-everything', ANSWERS[kind]);
      }
    }
  },
});

export default defineConfig({ plugins: [overruleEverything] });
