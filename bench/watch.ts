import { type ChildProcess, spawn } from 'node:child_process';
import { on, once } from 'node:events';
import { readFileSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MIRPIPE, ROOT, sh, withTemporaryFolder } from '../tools/conformance/shell';
import { mirpipe, table } from './measure';
import { buildsOf, platformsOf, type Selection } from './selection';

const FUNCTION_EDITS = 500;
const PLUGIN_EDITS = 10;
/** Saves are apart, as a person's are. */
const PAUSE_MILLISECONDS = 60;

const CONFIG = `import plugin from './plugin';
export default { input: 'in.mir', output: 'out.mir', plugins: [plugin] };`;
const PLUGIN = readFileSync(path.join(ROOT, 'examples/heuristic/keep-loads-early.ts'), 'utf8');
/** Answers a message with the processor time used so far, and the memory still in use after a collection. */
const PROBE = `process.on('message', async () => {
  const { user, system } = process.cpuUsage();
  for (let round = 0; round < 3; round++) await gc({ execution: 'async' });
  process.send({ ...process.memoryUsage(), milliseconds: (user + system) / 1000 });
});`;

/** The time from the start of a save to the new output, and the memory as edits go on. */
export async function benchWatch(selection: Selection): Promise<void> {
  const [build] = buildsOf({ ...selection, programs: ['stb-image'] }, platformsOf(selection)[0]);
  const original = readFileSync(await build.mirBefore('machine-sink'));
  await withTemporaryFolder(async (folder) => {
    const at = (name: string) => path.join(folder, name);
    const files = {
      'in.mir': original,
      'mirpipe.config.ts': CONFIG,
      'plugin.ts': PLUGIN,
      'probe.cjs': PROBE,
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(at(name), content);
    const child = spawn(process.execPath, ['--expose-gc', '-r', './probe.cjs', MIRPIPE, 'watch'], {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    try {
      await nextOutput(folder);
      let saves = 0;
      const save = async (name: string, content: Buffer | string) => {
        await sleep(PAUSE_MILLISECONDS);
        const written = nextOutput(folder);
        const start = performance.now();
        writeFileSync(at(name), content);
        await written;
        saves++;
        return performance.now() - start;
      };
      const row = table(`Watch, on ${(original.length / 1e6).toFixed(1)} MB`, [
        'Saved',
        'Saves',
        'Median',
        '95%',
        'Processor time',
        'Live memory',
        'Resident',
      ]);
      let last = { usage: await usageOf(child), saves: 0 };
      const conclude = async (label: string, times: number[]) => {
        await sh(mirpipe('run', '--config', at('mirpipe.config.ts'), '-o', at('fresh.mir')));
        if (!readFileSync(at('fresh.mir')).equals(readFileSync(at('out.mir'))))
          throw new Error("watch mode's output is not a fresh run's");
        const usage = await usageOf(child);
        const perSave = (usage.milliseconds - last.usage.milliseconds) / (saves - last.saves);
        const memory = [usage.heapUsed + usage.external, usage.rss].map(
          (bytes) => `${(bytes / 2 ** 20).toFixed(0)} MB`,
        );
        row(
          label,
          String(times.length),
          quantile(times, 0.5),
          quantile(times, 0.95),
          `${perSave.toFixed(0)} ms`,
          ...memory,
        );
        last = { usage, saves };
      };

      const edit = functionEditor(original);
      const times = [];
      while (times.length < FUNCTION_EDITS) {
        times.push(await save('in.mir', edit(times.length)));
        if ([50, 250, FUNCTION_EDITS].includes(times.length)) await conclude('one function', times);
      }
      const pluginTimes = [];
      for (let count = 0; count < PLUGIN_EDITS; count++) {
        await sleep(500);
        const condition = count % 2 === 0 ? 'instr.mayLoad' : '!instr.mayLoad';
        pluginTimes.push(
          await save('plugin.ts', `${PLUGIN.replace('!instr.mayLoad', condition)}// ${count}\n`),
        );
      }
      await conclude('the plugin', pluginTimes);
    } finally {
      child.kill();
    }
  });
}

/** Each call changes a digit of one instruction's immediate, at places spread over the whole file. */
function functionEditor(original: Buffer): (count: number) => Buffer {
  const bytes = Buffer.from(original);
  const places = [...bytes.toString('latin1').matchAll(/ = MOV(32|64)ri(32)? (?=[1-9])/g)].map(
    (match) => match.index + match[0].length,
  );
  return (count) => {
    const place = places[(count * 7919) % places.length];
    bytes.write(bytes.toString('latin1', place, place + 1) === '1' ? '2' : '1', place);
    return bytes;
  };
}

async function nextOutput(folder: string): Promise<void> {
  const watcher = watch(folder);
  try {
    for await (const [, name] of on(watcher, 'change', { signal: AbortSignal.timeout(60_000) }))
      if (name === 'out.mir') return;
  } finally {
    watcher.close();
  }
}

async function usageOf(child: ChildProcess): Promise<NodeJS.MemoryUsage & { milliseconds: number }> {
  child.send('usage');
  return (await once(child, 'message'))[0];
}

function quantile(times: number[], share: number): string {
  const sorted = times.toSorted((first, second) => first - second);
  return `${sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))].toFixed(0)} ms`;
}
