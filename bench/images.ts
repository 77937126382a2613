import path from 'node:path';
import { Build } from '../tools/conformance/build';
import { sectionBytes } from '../tools/conformance/compile';
import { corpusOf } from '../tools/conformance/corpus';
import { sh, withTemporaryFolder } from '../tools/conformance/shell';
import { mirpipe, table } from './measure';
import type { Selection } from './selection';

const FLAGS = ['-w', '-Oz', '-ffunction-sections', '-fdata-sections', '-c'];
/** What takes room in flash. */
const STORED = /^\.(text|s?rodata|s?data|tdata|ARM\.ex|eh_frame)/;
const WITH_PRESET = mirpipe('exec', '--no-config', '--preset', 'size', '--');

/** The bytes of linked firmware, C library included: by clang, by clang with the `size` preset, and by GCC. Each is run. */
export async function benchImages({
  platforms = ['cortex-m4', 'cortex-m0', 'rv32imac'],
  programs = ['held-out'],
}: Selection): Promise<void> {
  const columns = ['clang', '`size`', 'GCC'];
  const row = table('Linked images', [
    'Target',
    'Program',
    ...columns,
    ...columns.map((name) => `${name}, LTO`),
  ]);
  for (const [platform, buildable] of corpusOf({ platforms, programs })) {
    const { gcc, compileFlags } = platform;
    if (!gcc) throw new Error(`${platform.name} is not a bare-metal platform that can be linked`);
    const clang = ['clang-22', ...compileFlags];
    const totals = new Array<number>(2 * columns.length).fill(0);
    for (const program of buildable) {
      const build = new Build(program, platform, ['-Oz']);
      const sizes = [];
      for (const isWhole of [false, true]) {
        const ourClang = isWhole ? [...clang, '-flto'] : clang;
        // Each program is one file, so this is all that GCC's LTO would do, and lld can link the result.
        const ourGcc = isWhole ? [...gcc, '-fwhole-program'] : gcc;
        sizes.push(
          await measure(build, ourClang),
          await measure(build, ourClang, WITH_PRESET),
          await measure(build, ourGcc),
        );
      }
      for (const [column, size] of sizes.entries()) totals[column] += size;
      row(platform.name, program.name, ...sizes.map(String));
    }
    row(platform.name, 'all', ...totals.map(String));
  }
}

function measure(build: Build, compiler: readonly string[], wrapper: string[] = []): Promise<number> {
  const { program, platform } = build;
  return withTemporaryFolder(async (folder) => {
    const [object, image] = [path.join(folder, 'program.o'), path.join(folder, 'image')];
    await sh`${wrapper} ${compiler} ${FLAGS} ${program.flags} ${await program.source()} -o ${object}`;
    const runtime = await build.runtimeObject(platform.runtime as string);
    await sh`${wrapper} ld.lld-22 --gc-sections ${object} ${runtime} ${platform.linkFlags} -o ${image}`;
    if ((await sh`${platform.emulator} ${image}`) !== (await build.expectedOutput()))
      console.error(`${build} prints something else when ${[...wrapper, ...compiler].join(' ')} builds it`);
    return sectionBytes(image, STORED);
  });
}
