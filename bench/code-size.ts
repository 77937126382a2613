import path from 'node:path';
import type { Build } from '../tools/conformance/build';
import { codeSize, sectionBytes, wholeBuild } from '../tools/conformance/compile';
import { corpusOf } from '../tools/conformance/corpus';
import { withTemporaryFolder } from '../tools/conformance/shell';
import { table } from './measure';
import type { Selection } from './selection';
import { compileWithout } from './trials';

const PLATFORMS = ['cortex-m4', 'cortex-m0', 'rv32imac', 'aarch64', 'x86-64'];
/** The parts of the preset, each with the decisions that turn it off. */
const PARTS = {
  Tails: 'share-code/merge-tail+share-code/merge-pad',
  Hoisting: 'share-code/hoist-head+share-code/speculate',
  '`rdf-copy`': 'rdf-copy',
  '`recolor`': 'recolor',
  '`shorten`': 'shorten',
  Layout: 'compact-layout',
};
const UNWIND_TABLES = /^\.(eh_frame|gcc_except_table)/;

const percent = (share: number) => `${(100 * share).toFixed(2)}%`;
const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** Code size at `-Oz`: stock llc's, the `size` preset's, and with `--full` what is lost without each part. Each program is run. */
export async function benchCodeSize({ platforms = PLATFORMS, programs = ['held-out'], full }: Selection) {
  const parts = full ? PARTS : {};
  const columns = ['Target', 'Program', "llc's bytes", 'Saved', 'With unwind tables', ...Object.keys(parts)];
  const row = table('Code size with `--preset size`, and the points lost without each part', columns);
  for (const [platform, buildable] of corpusOf({ platforms, programs })) {
    const print = (name: string, [llc, ours, llcTables, ourTables, ...without]: readonly number[]) =>
      row(
        platform.name,
        name,
        String(llc),
        percent(1 - ours / llc),
        percent(1 - (ours + ourTables) / (llc + llcTables)),
        ...without.map((size) => ((100 * (size - ours)) / llc).toFixed(2)),
      );
    const rows: number[][] = [];
    for (const program of buildable) {
      const sizes = await measure(wholeBuild(program, platform, ['-Oz']), parts);
      print(program.name, sizes);
      rows.push(sizes);
    }
    const totals = rows[0].map((_, column) => sum(rows.map((sizes) => sizes[column])));
    print('all', totals);
    row(platform.name, 'mean', '', percent(sum(rows.map(([llc, ours]) => 1 - ours / llc)) / rows.length));
  }
}

/** The code of llc and of the preset, their unwind tables, and the code without each part. */
function measure(build: Build, parts: Readonly<Record<string, string>>): Promise<number[]> {
  return withTemporaryFolder(async (folder) => {
    const [stock, object] = [await build.object(), path.join(folder, 'program.o')];
    await compileWithout(build, object, 'size', []);
    await build.checkOutput(object);
    const sizes = [await codeSize(stock), await codeSize(object)];
    for (const file of [stock, object]) sizes.push(await sectionBytes(file, UNWIND_TABLES));
    for (const decisions of Object.values(parts)) {
      await compileWithout(build, object, 'size', [decisions]);
      sizes.push(await codeSize(object));
    }
    return sizes;
  });
}
