// Verdicts as plain data, and as text.

import type { Block } from '../machine/block';
import { Instr } from '../machine/instr';
import { type Counterexample, type Evidence, type Pair, SIDES } from './verdict';

export interface CodePlace {
  /** The instruction or block, as MIR. */
  readonly text: string;
  readonly file: string;
  /** Absent if a pass made it. */
  readonly line?: number;
}

/** One function's side of a difference. Its place is that of the effect that disagrees. */
export interface DifferenceSide extends CodePlace {
  /** The blocks that lead there from the entry, such as `bb.0`. */
  readonly path: readonly string[];
  /** If a value disagrees, where the part that does comes from. */
  readonly origin?: { readonly description: string } & Partial<CodePlace>;
}

export function locateSides({ before, after }: Pair<Evidence>): Pair<DifferenceSide> {
  return { before: sideOf(before), after: sideOf(after) };
}

function sideOf({ at, path, origin }: Evidence): DifferenceSide {
  return {
    ...placeOf(at),
    path: path.map((block) => `bb.${block.number}`),
    origin: origin && { description: origin.description, ...(origin.instr && placeOf(origin.instr)) },
  };
}

function placeOf(at: Instr | Block): CodePlace {
  const { origin } = at.fn;
  return {
    text: at instanceof Instr ? `${at}` : `bb.${at.number}`,
    file: origin.path,
    line: origin.lineOf(at.sourceStart, 'file'),
  };
}

/** How many blocks to show at each end of a long path. */
const PATH_ENDS = 6;

/** The lines that go under a difference's reason. */
export function describeSides(
  sides: Pair<DifferenceSide> & { readonly counterexample?: Counterexample },
): string {
  const { counterexample } = sides;
  const at = ({ file, line, text }: Partial<CodePlace>) =>
    `${line === undefined ? 'new' : `${file}:${line}`}: ${text}`;
  const lines = SIDES.flatMap((name) => {
    const { path, origin } = sides[name];
    const shown =
      path.length > 2 * PATH_ENDS + 1
        ? [...path.slice(0, PATH_ENDS), '...', ...path.slice(-PATH_ENDS)]
        : path;
    return [
      `  ${name.padEnd(6)}  ${at(sides[name])}`,
      ...(path.length > 0 ? [`    path  ${shown.join(' -> ')}`] : []),
      ...(origin ? [`    from  ${origin.description}${origin.text ? ` ${at(origin)}` : ''}`] : []),
      ...(counterexample ? [`    gives ${counterexample[name]}`] : []),
    ];
  });
  const inputs = counterexample?.inputs.map(({ name, value }) => `${name} = ${value}`) ?? [];
  if (counterexample?.omitted) inputs.push(`and ${counterexample.omitted} more`);
  if (counterexample) lines.push(`  with    ${inputs.join('\n          ') || 'any input'}`);
  return lines.join('\n');
}
