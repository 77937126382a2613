import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Build } from '../tools/conformance/build';
import { codeSize, compileWords, wholeBuild } from '../tools/conformance/compile';
import { chosenPrograms } from '../tools/conformance/corpus';
import { mirpipe } from '../tools/conformance/mirpipe';
import { X86_64 } from '../tools/conformance/platforms';
import { sh, withTemporaryFolder } from '../tools/conformance/shell';
import { table } from './measure';
import type { Selection } from './selection';

/** The parts of the `speed` preset, in the order in which they are added, with their passes. */
const PARTS = [
  { name: '`jump-removal`', pass: 'jump-removal' },
  { name: '`fast-path`', pass: 'fast-path' },
  { name: '`rdf-copy`', pass: 'rdf-copy' },
  { name: 'Sinking', pass: 'stack-store-sink+postra-machine-sink' },
];

/** Instructions executed on x86-64: by stock llc's build, and with more and more of the `speed` preset. */
export async function benchInstructions({ programs = ['held-out'], cflags }: Selection): Promise<void> {
  const columns = ['Program', 'llc', ...PARTS.map(({ name }) => name), '`speed`', 'Code size'];
  const row = table('Instructions executed', columns);
  const percentages = (changes: number[]) =>
    changes.map((change) => `${change < 0 ? '−' : '+'}${Math.abs(100 * change).toFixed(2)}%`);
  const rows: number[][] = [];
  for (const program of chosenPrograms(programs)) {
    const build = wholeBuild(program, X86_64, cflags);
    await withTemporaryFolder(async (folder) => {
      const [stock, object] = [await build.object(), path.join(folder, 'program.o')];
      const counts = [await countInstructions(build, stock, folder)];
      for (let kept = 1; kept <= PARTS.length; kept++) {
        const dropped = PARTS.slice(kept);
        const words = compileWords(build, await build.ir(), object);
        await mirpipe([...words, '--preset', 'speed', '--plugin', path.join(__dirname, 'without.cjs')], {
          set: [`without.passes=+${dropped.map(({ pass }) => pass).join('+')}`],
        });
        counts.push(await countInstructions(build, object, folder));
      }
      const changes = [
        ...PARTS.map((_, at) => (counts[at + 1] - counts[at]) / counts[0]),
        counts[PARTS.length] / counts[0] - 1,
        (await codeSize(object)) / (await codeSize(stock)) - 1,
      ];
      rows.push(changes);
      row(program.name, counts[0].toLocaleString('en'), ...percentages(changes));
    });
  }
  const means = rows[0].map((_, at) => rows.reduce((sum, changes) => sum + changes[at], 0) / rows.length);
  row('Mean', '', ...percentages(means));
}

/**
 * Of the whole process, libraries and padding included. Every build gets the same clock, environment and
 * addresses for its data, so that the count depends on the code alone.
 */
async function countInstructions(build: Build, object: string, folder: string): Promise<number> {
  const [executable, profile] = [path.join(folder, 'program'), path.join(folder, 'profile')];
  await build.link(
    object,
    executable,
    await build.runtimeObject('clock.c'),
    `-Wl,-T,${path.join(__dirname, 'fixed-data.ld')}`,
    '-Wl,-Tdata=0x1000000',
  );
  const callgrind = ['valgrind', '--tool=callgrind', `--callgrind-out-file=${profile}`];
  const printed = await sh(['env', '-i', 'PATH=/usr/bin:/bin', ...callgrind, executable]);
  if (printed !== (await build.expectedOutput())) throw new Error(`${build} prints something else`);
  return Number(/^summary: (\d+)/m.exec(readFileSync(profile, 'utf8'))?.[1]);
}
