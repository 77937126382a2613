import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { X86_64 } from '../tools/conformance/platforms';
import { execute, ROOT, withTemporaryFolder } from '../tools/conformance/shell';
import { describeInput, inputsNamed } from './inputs';
import { megabytes, mirpipe, quantile, seconds, table } from './measure';
import type { Selection } from './selection';
import { Watching } from './watching';

const CONFIG = `import plugin from './plugin';
export default { input: 'in.mir', output: 'out.mir', plugins: [plugin] };`;
const PLUGIN = readFileSync(path.join(ROOT, 'examples/heuristic/keep-loads-early.ts'), 'utf8');

/** A long session with the default preset and a plugin: the time of each save, and the memory as saves go on. */
export async function benchWatch({ cflags, full }: Selection): Promise<void> {
  const [input] = inputsNamed(['stb-image'], X86_64, cflags);
  const file = await input.builds[0].mirBefore('machine-sink');
  const original = readFileSync(file);
  const columns = ['Saved', 'Saves', 'Median', '95%', 'Live memory after'];
  const row = table(`Watch, on ${describeInput(input, file)}`, columns);
  await withTemporaryFolder(async (folder) => {
    const at = (name: string) => path.join(folder, name);
    const files = { 'in.mir': original, 'mirpipe.config.ts': CONFIG, 'plugin.ts': PLUGIN };
    for (const [name, content] of Object.entries(files)) writeFileSync(at(name), content);
    await Watching.during(folder, [], at('out.mir'), async (watching) => {
      const series = async (label: string, length: number, save: (count: number) => Promise<number>) => {
        const times: number[] = [];
        while (times.length < length) times.push(await save(times.length));
        await execute(mirpipe('run', '--config', at('mirpipe.config.ts'), '-o', at('fresh.mir')));
        if (!readFileSync(at('fresh.mir')).equals(readFileSync(at('out.mir'))))
          throw new Error("watch mode's output is not a fresh run's");
        const quantiles = [0.5, 0.95].map((share) => seconds({ seconds: quantile(times, share) }));
        row(label, String(length), ...quantiles, megabytes({ megabytes: await watching.liveMemory() }));
      };
      const edit = functionEditor(original);
      const saveFunction = () => watching.save(at('in.mir'), edit(), 60);
      await series('One function', 20, saveFunction);
      await series('One function, later', full ? 500 : 100, saveFunction);
      await series('The plugin', 6, (count) => {
        const condition = count % 2 === 0 ? 'instr.mayLoad' : '!instr.mayLoad';
        return watching.save(
          at('plugin.ts'),
          `${PLUGIN.replace('!instr.mayLoad', condition)}// ${count}\n`,
          500,
        );
      });
    });
  });
}

/** Each call changes a digit of one instruction's immediate, at places spread over the whole file. */
function functionEditor(original: Buffer): () => Buffer {
  const bytes = Buffer.from(original);
  const places = [...bytes.toString('latin1').matchAll(/ = MOV(32|64)ri(32)? (?=[1-9])/g)].map(
    (match) => match.index + match[0].length,
  );
  let count = 0;
  return () => {
    const place = places[(count++ * 7919) % places.length];
    bytes.write(bytes.toString('latin1', place, place + 1) === '1' ? '2' : '1', place);
    return bytes;
  };
}
