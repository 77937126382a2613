// Overrules every decision of every pass, as MIRPIPE_ANSWERS says: `yes`, `no` or a seed.

import { defineConfig, definePlugin } from 'mirpipe';

const mode = process.env.MIRPIPE_ANSWERS ?? '1';
let state = Number(mode);

/** From 0 up to 1. */
function draw(): number {
  if (mode === 'yes' || mode === 'no') return mode === 'yes' ? 0.999 : 0;
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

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
    for (const pass of pipeline.passes.all) {
      for (const [name, { kind }] of Object.entries(pass.decisions ?? {})) {
        pipeline.anyDecision(pass.name, name).tap('overrule-everything', ANSWERS[kind]);
      }
    }
  },
});

export default defineConfig({ plugins: [overruleEverything] });
