// Work that is not one pass on MIR, each beside the nearest that LLVM's tools do.

import path from 'node:path';
import { X86_64 } from '../tools/conformance/platforms';
import { ROOT } from '../tools/conformance/shell';
import { describeInput, inputsNamed } from './inputs';
import { type Contender, mirpipe, race, ratio, seconds, table } from './measure';
import { filesOf, type Selection } from './selection';
import { commandLine, llc, mirOf } from './trials';

type Comparison = (
  work: string,
  ours: Contender,
  rival: string,
  theirs: Contender,
  runs?: number,
) => Promise<void>;

const SINK = { pass: 'machine-sink' };

function comparisons(title: string, selection: Selection): Comparison {
  const row = table(title, ['Work', 'mirpipe', 'Beside', 'Its time', 'Speed-up']);
  return async (work, ours, rival, theirs, runs = selection.runs) => {
    const [own, other] = await race([ours, theirs], runs);
    row(work, seconds(own), rival, seconds(other), ratio(other.seconds, own.seconds));
  };
}

/** Start-up, and the cost of each further file. */
export async function benchSmallFiles(selection: Selection): Promise<void> {
  const compare = comparisons('Small files', selection);
  const tiny = commandLine(SINK, path.join(ROOT, 'examples/lookup.mir'));
  const node = () => [process.execPath, '-e', '0'];
  await compare('`machine-sink` on a tiny file', tiny, 'Starting Node', node, selection.runs * 5);
  const [input] = inputsNamed(['small-files'], X86_64, selection.cflags);
  const folder = await mirOf(input, SINK);
  await compare(
    `Reprinting ${describeInput(input, folder)}`,
    (output) => mirpipe('run', folder, '--passes', 'none', '--reprint', '--out-dir', output),
    'llc once a file, on all cores',
    llc({ pass: 'none' }, X86_64, folder),
  );
}

/** From text to text. */
export async function benchIr(selection: Selection): Promise<void> {
  const compare = comparisons('IR', selection);
  for (const input of filesOf(selection, ['duktape', 'duktape-g', 'templates', 'stb-image'])) {
    const [build] = input.builds;
    const file = await build.ir();
    await compare(
      `\`gvn-sink\` on ${build.platform.name} ${describeInput(input, file)}`,
      commandLine({ pass: 'gvn-sink' }, file),
      '`opt`',
      (output) => ['opt-22', '-S', '-passes=gvn-sink', file, '-o', output],
      selection.runs * 3,
    );
  }
}

/** Checking what llc's `machine-sink` did. */
export async function benchCheck(selection: Selection): Promise<void> {
  const compare = comparisons('Check', selection);
  for (const input of filesOf(selection, ['duktape'])) {
    const [build] = input.builds;
    const before = await mirOf(input, SINK);
    const after = await build.llcResult(before, SINK.pass);
    await compare(
      `\`check\` on ${build.platform.name} ${describeInput(input, before)}`,
      () => mirpipe('check', before, after),
      '`llc -run-pass=machine-sink`',
      llc(SINK, build.platform, before),
    );
  }
}
