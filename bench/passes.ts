import { describeInput } from './inputs';
import { megabytes, race, ratio, seconds, table } from './measure';
import { ALL_TARGETS, type Case, casesOf, type Selection } from './selection';
import { commandLine, llc, mirOf } from './trials';

const MOST_USED = ['machine-sink', 'machine-cp'];

async function measure({ trial, platform, input }: Case, runs: number) {
  const file = await mirOf(input, trial);
  const [theirs, ours] = await race([llc(trial, platform, file), commandLine(trial, file)], runs);
  return { file, theirs, ours };
}

/** Each pass beside `llc -run-pass`. */
export async function benchPasses(selection: Selection): Promise<void> {
  const cases = await casesOf(
    selection,
    { platforms: ['x86-64'], programs: ['large'] },
    { platforms: ['aarch64'], programs: ['large'], passes: MOST_USED },
    { platforms: ['thumb1'], programs: ['large'], passes: ['prologepilog'] },
    { platforms: ['hexagon'], programs: ['large'], passes: ['post-RA-sched'] },
    { platforms: ['amdgpu'], programs: ['large'], passes: ['si-skip-branches'] },
    { platforms: ['x86-64', 'aarch64'], programs: ['stb-image'], passes: MOST_USED },
  );
  const columns = ['Pass', 'Target', 'Input', 'llc', 'mirpipe', 'Speed-up', "llc's memory", "mirpipe's"];
  const row = table('Passes', columns);
  for (const each of cases) {
    const { label, trial, platform, input } = each;
    const { file, theirs, ours } = await measure(each, selection.runs);
    row(
      trial.rival === trial.pass ? label : `${label}, beside \`${trial.rival}\``,
      platform.name,
      describeInput(input, file),
      seconds(theirs),
      seconds(ours),
      ratio(theirs.seconds, ours.seconds),
      megabytes(theirs),
      megabytes(ours),
    );
  }
}

/** The speed-up of each pass on each target, from one run of each tool. */
export async function benchTargets(selection: Selection): Promise<void> {
  const cases = await casesOf({ ...selection, full: false }, { platforms: ALL_TARGETS, programs: ['large'] });
  const keyOf = ({ platform, input }: Case) => `${platform.name}, ${input.name}`;
  const columns = [...new Set(cases.map(keyOf))];
  const row = table('Targets', ['Pass', ...columns]);
  for (const label of new Set(cases.map((each) => each.label))) {
    const cells = [];
    for (const column of columns) {
      const found = cases.find((each) => each.label === label && keyOf(each) === column);
      const measured = found && (await measure(found, 1));
      cells.push(measured ? ratio(measured.theirs.seconds, measured.ours.seconds) : '');
    }
    row(label, ...cells);
  }
}
