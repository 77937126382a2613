import { statSync } from 'node:fs';
import { Build } from '../tools/conformance/build';
import { bundledPrograms } from '../tools/conformance/corpus';
import { X86_64 } from '../tools/conformance/platforms';
import { megabytes, mirpipe, race, ratio, seconds, table } from './measure';
import type { Selection } from './selection';

/** gvn-sink against opt, from text to text. */
export async function benchIr({ programs, cflags, runs }: Selection): Promise<void> {
  const row = table('gvn-sink on IR', [
    'Program',
    'IR',
    'opt',
    'mirpipe',
    'Speed-up',
    'Memory: opt',
    'mirpipe',
  ]);
  for (const program of bundledPrograms().filter(({ name }) => programs.includes(name))) {
    const input = await new Build(program, X86_64, cflags).ir();
    const [opt, ours] = await race(
      [
        (output) => ['opt-22', '-S', '-passes=gvn-sink', input, '-o', output],
        (output) => mirpipe('run', input, '--no-config', '--passes', 'gvn-sink', '-o', output),
      ],
      runs,
    );
    const size = `${(statSync(input).size / 1e6).toFixed(1)} MB`;
    row(
      program.name,
      size,
      seconds(opt),
      seconds(ours),
      ratio(opt.seconds, ours.seconds),
      megabytes(opt),
      megabytes(ours),
    );
  }
}
