// Fits a decision stump for each of LLVM's optional passes to what `mirpipe tune --export` has tried:
// the feature and the threshold at which going without the pass saves the most bytes.

import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

const { values, positionals: files } = parseArgs({
  allowPositionals: true,
  // The fewest functions that must have gained, for a rule to be believed.
  options: { least: { type: 'string', default: '5' } },
});

/** By pass, and then by function. A gain is of going without the pass. */
const samples = new Map();
for (const line of files.flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))) {
  const { input, function: name, step, features, proposed, answer, outcome } = JSON.parse(line);
  if (step !== 'llvm@llvm' || !proposed || answer || outcome.changes > 1) continue;
  if (!samples.has(features.pass)) samples.set(features.pass, new Map());
  samples.get(features.pass).set(`${input} ${name}`, { features, gain: outcome.before - outcome.after });
}

const model = {};
for (const [pass, byFunction] of samples) {
  const all = [...byFunction.values()];
  for (const feature of ['blocks', 'instrs']) {
    for (const threshold of new Set(all.map(({ features }) => features[feature]))) {
      for (const sign of [1, -1]) {
        const gains = all
          .filter(({ features }) => sign * features[feature] >= sign * threshold)
          .map(({ gain }) => gain);
        // One standard error is taken off, so that a single lucky function makes no rule.
        const saved =
          gains.reduce((sum, gain) => sum + gain, 0) - (values.least > 1 ? Math.hypot(...gains) : 0);
        if (gains.filter((gain) => gain > 0).length >= values.least && saved > (model[pass]?.saved ?? 0))
          model[pass] = { feature, sign, threshold, saved: Math.round(saved) };
      }
    }
  }
}
console.log(JSON.stringify(model, null, 2));
