// Overrules every decision of every pass, as MIRPIPE_ANSWERS says: `yes`, `no` or a seed.

import { defineConfig, definePlugin } from 'mirpipe';
import { seededRandom } from '../../src/support/random';

const mode = process.env.MIRPIPE_ANSWERS ?? '1';
/** From 0 up to 1. */
const draw = mode === 'yes' ? () => 0.999 : mode === 'no' ? () => 0 : seededRandom(Number(mode));

const ANSWERS = {
  'yes-or-no': () => draw() >= 0.5,
  order: (verdict: unknown) =>
    (verdict as unknown[])
      .map((item) => ({ item, rank: draw() }))
      .sort((first, second) => first.rank - second.rank)
      .map(({ item }) => item),
  choice(_: unknown, context: unknown) {
    const { candidates } = context as { candidates: unknown[] };
    return candidates[Math.floor(draw() * candidates.length)];
  },
  number: () => Math.floor(draw() * 40) - 10,
};

export const overruleEverything = definePlugin({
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
