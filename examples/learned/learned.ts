/// <reference types="node" />
import { readFileSync } from 'node:fs';
import { definePlugin } from 'mirpipe';

/** A function goes without the pass if its feature is at least the threshold, or with a sign of -1 at most that. */
interface Stump {
  feature: 'blocks' | 'instrs';
  sign: number;
  threshold: number;
}

export default definePlugin({
  name: 'learned',
  isStateless: true,
  options: { model: { type: 'string', default: 'model.json', description: 'What fit.mjs has printed' } },
  apply(pipeline, { model }) {
    const stumps: Record<string, Stump | undefined> = JSON.parse(readFileSync(model, 'utf8'));
    pipeline.decision('llvm', 'run').tap('learned', (runs, context) => {
      const stump = stumps[context.pass];
      return stump && stump.sign * context[stump.feature] >= stump.sign * stump.threshold ? false : runs;
    });
  },
});
