import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { choose, list } from './command-line';
import { canBuild, chosenPlatforms, type Platform } from './platforms';
import { cached, hashOf, sh } from './shell';

export interface Program {
  readonly name: string;
  /** Changes when the source does, so that the cache stays true. */
  readonly key: string;
  readonly isCpp?: boolean;
  /** Written in OpenCL, for a GPU. */
  readonly isKernel?: boolean;
  readonly flags: readonly string[];
  /** The only platforms that it is for, from a `// PLATFORMS:` line. */
  readonly platforms?: readonly string[];
  source(): Promise<string>;
}

const FOLDER = path.join(__dirname, 'programs');

/** A `// FLAGS:` line adds flags for clang. */
export function programAt(source: string): Program {
  const { name, ext } = path.parse(source);
  const text = readFileSync(source, 'utf8');
  return {
    name,
    key: `${name}-${hashOf(text)}`,
    isCpp: ext === '.cpp',
    isKernel: ext === '.cl',
    flags: /^\/\/ FLAGS: (.*)/m.exec(text)?.[1].split(' ') ?? [],
    platforms: /^\/\/ PLATFORMS: (.*)/m.exec(text)?.[1].split(' '),
    source: async () => source,
  };
}

/** A program in C, whose source `write` makes when it is first needed. */
export function generatedProgram(
  name: string,
  key: string,
  write: (output: string) => Promise<unknown>,
): Program {
  return { name, key, flags: [], source: () => cached(`sources/${key}.c`, write) };
}

/** The files in programs/. Some are drivers that include a Debian package's sources. */
export function bundledPrograms(subfolder = ''): Program[] {
  return readdirSync(path.join(FOLDER, subfolder))
    .filter((file) => /\.(c|cpp|cl)$/.test(file))
    .map((file) => programAt(path.join(FOLDER, subfolder, file)));
}

/** The programs that the `size` and `speed` presets were developed on. */
const DEVELOPMENT = ['duktape', 'stb-image', 'stb-textures', 'templates', 'picojson', 'thermostat'];
/** The programs that their figures are reported on. No heuristic may be tuned to these. */
const HELD_OUT = ['bootloader', 'enough', 'stb-text', 'truetype', 'uthash', 'fmt', 'rapidjson', 'tinyobj'];

/**
 * By default, the files in programs/. Those in its subfolders are chosen only by name, or by their
 * set's: `development`, `held-out` or `hazards`.
 */
export function chosenPrograms(names: readonly string[] | undefined): Program[] {
  if (!names) return bundledPrograms();
  const hazards = bundledPrograms('hazards');
  const sets: Record<string, string[]> = {
    development: DEVELOPMENT,
    'held-out': HELD_OUT,
    hazards: hazards.map(({ name }) => name),
    none: [],
  };
  const all = [...bundledPrograms(), ...bundledPrograms('libraries'), ...hazards];
  return choose(
    'program',
    all,
    names.flatMap((name) => sets[name] ?? name),
    ({ name }) => name,
  );
}

export interface CorpusFlags {
  platforms?: string[];
  programs?: readonly string[];
  csmith?: number;
  firstSeed?: number;
}

/** A command with the flags that choose platforms and programs. With no default, a flag stands for all. */
export function corpusCommand(name: string, defaults: CorpusFlags = {}): Command {
  const programs = "files of programs/ or its folders, 'development', 'held-out', 'hazards' or 'none'";
  return new Command(name)
    .option('--platforms <names>', 'those to try', list, defaults.platforms)
    .option('--programs <names>', programs, list, defaults.programs)
    .option('--csmith <count>', 'how many Csmith programs to add', Number, defaults.csmith ?? 0)
    .option('--first-seed <seed>', 'of the Csmith programs', Number, 1);
}

export function programsOf({ programs, csmith = 0, firstSeed = 1 }: CorpusFlags): Program[] {
  const random = Array.from({ length: csmith }, (_, index) => csmithProgram(firstSeed + index));
  return [...chosenPrograms(programs), ...random];
}

/** Each chosen platform, with the chosen programs that it can build. */
export function corpusOf(flags: CorpusFlags): [Platform, Program[]][] {
  const programs = programsOf(flags);
  return chosenPlatforms(flags.platforms).map((platform) => [
    platform,
    programs.filter((each) => canBuild(platform, each)),
  ]);
}

function csmithProgram(seed: number): Program {
  const name = `csmith-${seed}`;
  const program = generatedProgram(name, name, (output) => sh`csmith --seed ${seed} -o ${output}`);
  return { ...program, flags: ['-I/usr/include/csmith'] };
}
