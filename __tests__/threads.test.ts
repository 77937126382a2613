import { project } from './support/cli';
import { pluginSource, sinkable, sunk } from './support/sinkable';

// Comments make the files large enough to be spread, at little cost.
const PADDING = `# ${'.'.repeat(60_000)}\n`;
const file = (prefix, count) =>
  Array.from({ length: count }, (_, index) => sinkable(`${prefix}${index}`, index) + PADDING).join('');
const INPUTS = {
  'in/a.mir': file('a', 120),
  'in/b.mir': file('b', 5),
  'in/c.mir': file('c', 6),
  'in/d.mir': file('d', 30),
};

/** Each thread leaves a mark, and the main one waits for a worker's if told to. */
const plugin = (answer, fields = 'isStateless: true,') =>
  pluginSource(`(meet(), ${answer})`, {
    fields,
    top: `import { existsSync, writeFileSync } from 'node:fs';
      import { isMainThread } from 'node:worker_threads';
      const deadline = Date.now() + 30000;
      function meet() {
        if (!isMainThread) writeFileSync('worker', '');
        while (existsSync('wait') && !existsSync('worker') && Date.now() < deadline)
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      }`,
  });

function outcomes(source) {
  return [1, 3].map((jobs) => {
    const { mirpipe, read } = project({
      ...INPUTS,
      ...(jobs > 1 && { wait: '' }),
      'plugin.ts': source,
      'mirpipe.config.ts': "import plugin from './plugin'; export default { plugins: [plugin] };",
    });
    const { status, stderr } = mirpipe(['run', 'in', '--out-dir', 'out', '--jobs', String(jobs)]);
    if (jobs > 1) expect(read('worker')).toBe('');
    const outputs = ['b', 'c', 'd', ...(status === 0 ? ['a'] : [])].map((name) => read(`out/${name}.mir`));
    return { status, outputs, log: stderr.replace(/[\d.]+ m?s\b/g, '') };
  });
}

test('outputs and reports are the same on any number of threads', () => {
  const [one, three] = outcomes(plugin('/[02468]$/.test(context.fn.name)'));
  expect(sunk(one.outputs[0])).toEqual([true, false, true, false, true]);
  expect(three).toEqual(one);
});

test('so are errors: the first function to fail is the one reported', () => {
  const [one, three] = outcomes(plugin('/^a[1-9]/.test(context.fn.name) ? context.no.such : true'));
  expect(one.log).toContain("in/a.mir: error: in function 'a1', plugin 'local' failed");
  expect(three).toEqual(one);
});

test('if a worker dies, the main thread does its work', () => {
  const [one, three] = outcomes(plugin('isMainThread || process.exit(1)'));
  expect(one.status).toBe(0);
  expect(three).toEqual(one);
});

test('a plugin that does not say it is stateless sees every function, in order', () => {
  const { mirpipe, read } = project({
    ...INPUTS,
    'plugin.ts': pluginSource('seen.add(context.fn.name).size <= 100', {
      top: "const seen = new Set(); require('node:fs').appendFileSync('loads', '.');",
    }),
  });
  mirpipe(['run', 'in', '--out-dir', 'out', '--jobs', '3', '--plugin', './plugin.ts']);
  expect(sunk(read('out/a.mir'))).toEqual(Array.from({ length: 120 }, (_, index) => index < 100));
  expect(read('loads')).toBe('.');
});
