import { definePass, definePlugin, transform } from 'mirpipe';

/** Removes the indentation that a template literal has from the code around it. */
export function dedent(text) {
  const lines = text.replace(/^\n|\s+$/g, '').split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(indent)).join('\n')}\n`;
}

const indented = (text) => dedent(text).replace(/^(?=.)/gm, '  ');

/** A file with one function, `f`. `header` is more YAML fields, and `ir` the embedded module. */
export function mirFile(body, { header = '', ir = '' } = {}) {
  const module = ir && `--- |\n${indented(ir)}...\n`;
  return `${module}---\nname: f\ntracksRegLiveness: true\n${header && dedent(header)}body: |\n${indented(body)}...\n`;
}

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
  return { ...result, blocks: blocksOf(result.text), report: result.functions.at(-1).passes.at(-1) };
}

/** Calls `action` on each function's model. Returns its last value, and the file as written afterwards. */
export async function withFunction(text, action, config = {}) {
  let value: unknown;
  const probe = definePass({
    name: 'probe',
    description: 'Hands the function to a test',
    stages: { ssa: '', allocated: '', framed: '' },
    run(fn) {
      value = action(fn);
    },
  });
  const plugin = definePlugin({ name: 'probe', apply: (pipeline) => pipeline.addPass(probe) });
  const result = await runPasses('probe', text, { ...config, plugins: [plugin, ...(config.plugins ?? [])] });
  return { ...result, value };
}

/** A plugin that answers one decision. */
export function answering(pass, decision, answer) {
  return definePlugin({
    name: 'answer',
    apply: (pipeline) => pipeline.anyDecision(pass, decision).tap('answer', answer),
  });
}
