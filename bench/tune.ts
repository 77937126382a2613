import path from 'node:path';
import type { TuneReport } from '../src/api';
import { addUp } from '../tools/conformance/command-line';
import { codeSize, compile, compileWords, wholeBuild } from '../tools/conformance/compile';
import { corpusOf } from '../tools/conformance/corpus';
import { mirpipe } from '../tools/conformance/mirpipe';
import { withTemporaryFolder } from '../tools/conformance/shell';
import { table } from './measure';
import type { Selection } from './selection';

const PLATFORMS = ['x86-64', 'aarch64', 'riscv64', 'thumb2'];

/** Code size at `-Oz`: stock llc's, the `size` preset's, and after `tune`. Each tuned program is run. */
export async function benchTune({ platforms = PLATFORMS, programs = ['held-out'], trials }: Selection) {
  const columns = ['Target', 'Program', 'llc', '`size`', 'Tuned', 'Time'];
  const row = table(`Tuning, with ${trials} trials a program`, columns);
  for (const [platform, buildable] of corpusOf({ platforms, programs })) {
    const total = { llc: 0, preset: 0, tuned: 0, milliseconds: 0 };
    const print = (name: string, { llc, preset, tuned, milliseconds }: typeof total) => {
      const changes = [preset, tuned].map((size) => `${(100 * (size / llc - 1)).toFixed(2)}%`);
      row(platform.name, name, String(llc), ...changes, `${(milliseconds / 1000).toFixed(0)} s`);
    };
    for (const program of buildable) {
      const build = wholeBuild(program, platform, ['-Oz']);
      const ir = await build.ir();
      await withTemporaryFolder(async (folder) => {
        const [tuning, object] = [path.join(folder, 'tuning.json'), path.join(folder, 'program.o')];
        const words = ['tune', ...compileWords(build, ir, tuning).slice(1), '--preset', 'size', '--json'];
        const { milliseconds, failures }: TuneReport = JSON.parse(
          await mirpipe([...words, '--trials', `${trials}`]),
        );
        for (const failure of failures) console.error(failure);
        await compile(build, object, ['--preset', 'size']);
        const preset = await codeSize(object);
        await compile(build, object, ['--tuning', tuning]);
        await build.checkOutput(object);
        const [llc, tuned] = [await codeSize(await build.object()), await codeSize(object)];
        const figures = { llc, preset, tuned, milliseconds };
        print(program.name, figures);
        addUp(total, figures);
      });
    }
    print('all', total);
  }
}
