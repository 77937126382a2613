import { definePass, definePlugin, recomputeLiveIns, recomputeLivenessFlags, transform } from 'mirpipe';

export { dedent, mirFile } from '../../src/testing/snippet';

/** The instructions of each block of a file's last function, by block number. */
export function blocksOf(text) {
  const blocks = {};
  let current = [];
  for (const line of text.slice(text.lastIndexOf('\nbody:')).split('\n').slice(2)) {
    const label = /^\s*bb\.(\d+)/.exec(line);
    if (label) {
      current = [];
      blocks[label[1]] = current;
    } else if (!/^\s*($|;|successors:|liveins:|\.\.\.)/.test(line)) current.push(line.trim());
  }
  return blocks;
}

/** Runs passes with the verifier on. */
export async function runPasses(passes, text, config = {}) {
  const result = await transform(text, { passes: [passes].flat(), verify: true, ...config });
  const reports = result.functions.at(-1).passes;
  // Not that of a pass which only follows the named ones.
  const report = reports.findLast(({ pass }) => [passes].flat().includes(pass)) ?? reports.at(-1);
  return { ...result, blocks: blocksOf(result.text), report };
}

/** Calls `action` on each function's model. Returns its last value, and the file as written afterwards. */
export async function withFunction(text, action, config = {}) {
  let value: unknown;
  const { plugins } = runningPass({
    name: 'probe',
    stages: { generic: '', ssa: '', unallocated: '', allocated: '', framed: '' },
    changes: 'behaviour',
    run(fn) {
      value = action(fn);
    },
  });
  const result = await runPasses('probe', text, {
    ...config,
    plugins: [...plugins, ...(config.plugins ?? [])],
  });
  return { ...result, value };
}

/** Fills in the live-in lists below the entry block, and the kill and dead flags. */
export async function withLiveness(text, config = {}) {
  const excuse = 'failsVerification: true\n';
  const fill = (fn) => {
    recomputeLiveIns(fn.blocks.slice(1));
    for (const block of fn.blocks) recomputeLivenessFlags(block);
  };
  return (await withFunction(text.replace(/^(?=body:)/m, excuse), fill, config)).text.replace(excuse, '');
}

/** A plugin that answers one decision. */
export function answering(pass, decision, answer) {
  return definePlugin({
    name: 'answer',
    apply: (pipeline) => pipeline.anyDecision(pass, decision).tap('answer', answer),
  });
}

/** The part of a configuration that runs one pass, which has whatever `pass` leaves out. */
export function runningPass(pass, pluginName = pass.name) {
  const defined = definePass({ description: 'For a test', stages: { ssa: 'machine-sink' }, ...pass });
  const plugin = definePlugin({ name: pluginName, apply: (pipeline) => pipeline.addPass(defined) });
  return { passes: [pass.name], plugins: [plugin] };
}
