import { copyFileSync, mkdirSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { Build } from '../tools/conformance/build';
import { chosenPrograms } from '../tools/conformance/corpus';
import { canBuild, type Platform } from '../tools/conformance/platforms';
import { cached, inParallel } from '../tools/conformance/shell';
import { shapedProgram, tinyProgram } from './generated';

const FILE_COUNT = 1000;

/** One file, or a folder of them, that LLVM's tools make for a platform. */
export interface Input {
  readonly name: string;
  readonly builds: readonly Build[];
}

/** Every kind of input. `fmt` and `tinyobj` stand for programs that nothing was tuned on. */
export const ALL_INPUTS = [
  'tiny',
  'stb-image',
  'large',
  'stb-image-g',
  'huge-function',
  'small-files',
  'fmt',
  'tinyobj',
];

/**
 * A name is `tiny`, `huge-function`, `small-files`, `large`, or a program or set of the conformance run.
 * `-g` at its end adds debug information.
 */
export function inputsNamed(
  names: readonly string[],
  platform: Platform,
  cflags: readonly string[],
): Input[] {
  return names.flatMap((given) => {
    const name = given.replace(/-g$/, '');
    const flags = name === given ? cflags : [...cflags, '-g'];
    return Object.entries(programsNamed(name, platform)).map(([label, programs]) => ({
      name: label + given.slice(name.length),
      builds: programs.map((program) => new Build(program, platform, flags)),
    }));
  });
}

function programsNamed(name: string, platform: Platform) {
  if (name === 'tiny') return { [name]: [tinyProgram(0)] };
  if (name === 'huge-function') return { [name]: [shapedProgram('exits', 3000)] };
  if (name === 'small-files')
    return { [name]: Array.from({ length: FILE_COUNT }, (_, seed) => tinyProgram(seed)) };
  // For a GPU, inlining makes a much smaller program as large.
  const large = platform.name === 'amdgpu' ? 'stb-textures' : 'duktape';
  const programs = chosenPrograms([name === 'large' ? large : name]).filter((program) =>
    canBuild(platform, program),
  );
  return Object.fromEntries(programs.map((program) => [program.name, [program]]));
}

/** The path of the input's file, or of a folder with all of its files. */
export async function gather({ builds }: Input, fileOf: (build: Build) => Promise<string>): Promise<string> {
  const first = await fileOf(builds[0]);
  if (builds.length === 1) return first;
  const [build, program, file] = first.split(path.sep).slice(-3);
  return cached(path.join(build, `${builds.length}-like-${program}`, path.parse(file).name), (folder) => {
    mkdirSync(folder, { recursive: true });
    return inParallel(builds, availableParallelism(), async (each) =>
      copyFileSync(await fileOf(each), path.join(folder, each.program.name + path.extname(file))),
    );
  });
}

export const isFolder = (file: string) => statSync(file).isDirectory();

export function describeInput({ name, builds }: Input, file: string): string {
  if (builds.length > 1) return `${builds.length.toLocaleString('en')} small files`;
  const { size } = statSync(file);
  return `${name} (${size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${Math.round(size / 1e6)} MB`})`;
}
