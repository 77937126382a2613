import { Build } from '../tools/conformance/build';
import { SHAPE_NAMES, type Shape, shapedProgram } from './generated';
import { race, ratio, table } from './measure';
import { casesOf, type Selection } from './selection';
import { commandLine, mirOf } from './trials';

/** In statements. llc takes too long to make MIR of much larger functions. */
const SIZES = [400, 4000];
const USUAL_SHAPES: Shape[] = ['diamonds', 'one-block', 'functions'];

/** What a program ten times as large costs each pass, in time and in memory. */
export async function benchScaling(selection: Selection): Promise<void> {
  const shapes = selection.full ? SHAPE_NAMES : USUAL_SHAPES;
  const cases = await casesOf(
    { ...selection, programs: (selection.full || selection.programs) && ['tiny'] },
    { platforms: ['x86-64'], programs: ['tiny'] },
    { platforms: ['thumb1'], programs: ['tiny'], passes: ['prologepilog'] },
  );
  const row = table('Scaling: time and memory for ten times the size', ['Pass', 'Target', ...shapes]);
  for (const { label, trial, platform } of cases) {
    const cells = [];
    for (const shape of shapes) {
      const contenders = [];
      for (const size of SIZES) {
        const builds = [new Build(shapedProgram(shape, size), platform, selection.cflags)];
        contenders.push(commandLine(trial, await mirOf({ name: shape, builds }, trial)));
      }
      const [small, large] = await race(contenders, 1);
      cells.push(`${ratio(large.seconds, small.seconds)}, ${ratio(large.megabytes, small.megabytes)}`);
    }
    row(label, platform.name, ...cells);
  }
}
