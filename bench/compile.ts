import { readFileSync } from 'node:fs';
import path from 'node:path';
import { compileWords, wholeBuild } from '../tools/conformance/compile';
import { MIRPIPE, withTemporaryFolder } from '../tools/conformance/shell';
import { race, ratio, seconds, table } from './measure';
import { filesOf, type Selection } from './selection';

/** `mirpipe compile` beside a straight llc, and how much of its time is not spent waiting for LLVM's tools. */
export async function benchCompile(selection: Selection): Promise<void> {
  const row = table('Compile', [
    'Passes',
    'Target',
    'Program',
    'llc',
    'mirpipe',
    'Slow-down',
    "mirpipe's share",
  ]);
  const choices = selection.passes
    ? [['--passes', selection.passes.join()]]
    : [
        ['--passes', 'machine-sink'],
        ['--preset', 'llvm'],
      ];
  for (const { name, builds } of filesOf(selection, ['duktape', 'stb-image'])) {
    const [{ program, platform, flags }] = builds;
    const build = wholeBuild(program, platform, flags);
    const ir = await build.ir();
    await withTemporaryFolder(async (folder) => {
      const shareFile = (index: number) => path.join(folder, `share-${index}`);
      const [straight, ...ours] = await race(
        [
          (output) => ['llc-22', ...(build.platform.llcFlags ?? []), '-filetype=obj', ir, '-o', output],
          ...choices.map((choice, index) => (output: string) => [
            ...['env', `MIRPIPE_SHARE=${shareFile(index)}`, process.execPath],
            ...['--require', path.join(__dirname, 'own-share.cjs')],
            MIRPIPE,
            ...compileWords(build, ir, output),
            ...choice,
          ]),
        ],
        selection.runs,
      );
      for (const [index, measured] of ours.entries()) {
        const share = `${(100 * Number(readFileSync(shareFile(index), 'utf8'))).toFixed(0)}%`;
        const times = [seconds(straight), seconds(measured), ratio(measured.seconds, straight.seconds)];
        row(choices[index][1], platform.name, name, ...times, share);
      }
    });
  }
}
