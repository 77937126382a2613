import { compileWords, wholeBuild } from '../tools/conformance/compile';
import { mirpipe, race, ratio, seconds, table } from './measure';
import { filesOf, type Selection } from './selection';

export const CHOICES = [
  ['--passes', 'machine-sink'],
  ['--preset', 'llvm'],
  ['--preset', 'speed'],
  ['--preset', 'size'],
];

/** `mirpipe compile` beside llc on the same IR. */
export async function benchCompile(selection: Selection): Promise<void> {
  const choices = selection.passes ? [['--passes', selection.passes.join()]] : CHOICES;
  const row = table('Compile', ['Target', 'Program', 'llc', ...choices.map(([, name]) => `\`${name}\``)]);
  for (const { name, builds } of filesOf(selection, ['duktape', 'duktape-g', 'templates', 'stb-image'])) {
    const [{ program, platform, flags }] = builds;
    const build = wholeBuild(program, platform, flags);
    const ir = await build.ir();
    const [straight, ...ours] = await race(
      [
        (output) => ['llc-22', ...(build.platform.llcFlags ?? []), '-filetype=obj', ir, '-o', output],
        ...choices.map(
          (choice) => (output: string) => mirpipe(...compileWords(build, ir, output), ...choice),
        ),
      ],
      selection.runs,
    );
    const times = ours.map((each) => `${seconds(each)} (${ratio(each.seconds, straight.seconds)})`);
    row(platform.name, name, seconds(straight), ...times);
  }
}
