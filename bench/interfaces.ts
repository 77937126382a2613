import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { withTemporaryFolder } from '../tools/conformance/shell';
import { ALL_INPUTS, describeInput, isFolder } from './inputs';
import { type Contender, type Measurement, quantile, race, ratio, seconds, table } from './measure';
import { casesOf, type Selection } from './selection';
import { commandLine, llc, mirOf, type Trial, wordsFor } from './trials';
import { Watching } from './watching';

const SAVES = 5;

/** Each kind of input through the command line, the API and watch mode, beside llc. */
export async function benchInterfaces(selection: Selection): Promise<void> {
  const cases = await casesOf(selection, {
    platforms: ['x86-64'],
    programs: ALL_INPUTS,
    passes: ['machine-sink'],
  });
  const columns = ['Pass', 'Target', 'Input', 'llc', 'Command line', 'API', 'Watch, after a save'];
  const row = table('Interfaces', columns);
  for (const { label, trial, platform, input } of cases) {
    const file = await mirOf(input, trial);
    const [theirs, ...ours] = await race(
      [llc(trial, platform, file), commandLine(trial, file), api(trial, file)],
      selection.runs,
    );
    const cell = (measured: Pick<Measurement, 'seconds'>) =>
      `${seconds(measured)} (${ratio(theirs.seconds, measured.seconds)})`;
    const save = seconds({ seconds: await timeSaves(trial, file) });
    row(label, platform.name, describeInput(input, file), seconds(theirs), ...ours.map(cell), save);
  }
}

function api({ pass, variant }: Trial, input: string): Contender {
  const settings = (variant?.set ?? []).map((setting) => setting.slice(pass.length + 1).split('='));
  const options = { [pass]: Object.fromEntries(settings.map(([key, value]) => [key, JSON.parse(value)])) };
  return (output) => [
    process.execPath,
    path.join(__dirname, 'api.cjs'),
    JSON.stringify({ input, [isFolder(input) ? 'outDir' : 'output']: output, passes: [pass], options }),
  ];
}

/** The median time from a save that changes one function to the new output. Each changes another, if there is one. */
function timeSaves(trial: Trial, input: string): Promise<number> {
  return withTemporaryFolder(async (folder) => {
    const [from, to] = [path.join(folder, 'in'), path.join(folder, 'out')];
    // The last file of a folder is the last to be built, so its output says that watch mode is ready.
    const name = isFolder(input) ? (readdirSync(input).sort().at(-1) as string) : 'input.mir';
    cpSync(input, isFolder(input) ? from : path.join(from, name), { recursive: true });
    mkdirSync(to);
    let text = readFileSync(path.join(from, name), 'latin1');
    const times = await Watching.during(
      folder,
      wordsFor(trial, from, to),
      path.join(to, name),
      async (watching) => {
        const taken = [];
        for (let count = 0; count < SAVES; count++) {
          const bodies = [...text.matchAll(/^body: +\|\n/gm)];
          const { index, 0: line } = bodies[Math.floor(((count + 0.5) / SAVES) * bodies.length)];
          text = `${text.slice(0, index + line.length)}  ; edited\n${text.slice(index + line.length)}`;
          taken.push(await watching.save(path.join(from, name), Buffer.from(text, 'latin1'), 200));
        }
        return taken;
      },
    );
    return quantile(times, 0.5);
  });
}
