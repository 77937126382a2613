// Holds gvn-sink to opt on IR, and to the programs' own output at both levels.

import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Build } from './build';
import { addUp, fail, list } from './command-line';
import { codeSize, compile } from './compile';
import { type CorpusFlags, corpusCommand, corpusOf } from './corpus';
import { type MirpipeSettings, mirpipe } from './mirpipe';
import { inParallel, sh, withTemporaryFolder } from './shell';
import { tryPass } from './trial';

/** The share of opt's removals that the pass must reach. */
const LEAST_SHARE = 0.98;

interface Options extends CorpusFlags {
  cflags: string[];
  levels: string[];
  answers: string[];
  llvmTests?: string;
  run: boolean;
  thorough: boolean;
  jobs: number;
}

function sink(input: string, output: string, settings: MirpipeSettings = {}, ...flags: string[]) {
  return mirpipe(['run', input, '-o', output, '--passes', 'gvn-sink', ...flags], settings);
}

/** Verifies a file, and gives each function's lines as opt prints them, without names or attribute groups. */
async function bodiesOf(file: string, passes = 'verify'): Promise<Map<string, string[]>> {
  const text = await sh`opt-22 -S -passes=${passes} ${file}`;
  const functions = text.matchAll(/^define [^@]*(@[^(]*).*\n((?:.*\n)*?)\}$/gm);
  return new Map(
    Array.from(functions, ([, name, body]) => [
      name,
      body
        .replace(/ *;.*|, ![\w.]+ !\d+| #\d+/g, '')
        .replace(/%[-\w$.]+|^[-\w$.]+(?=:)/gm, '%')
        .split('\n')
        .filter((line) => /^(?: {2})?\S/.test(line)),
    ]),
  );
}

function countInstrs(bodies: Map<string, string[]>): number {
  return [...bodies.values()].flat().filter((line) => !/^%:|^ {2}(?:% = phi|br) /.test(line)).length;
}

/** The functions that differ in more than the order of a PHI's inputs. */
function differing(first: Map<string, string[]>, second: Map<string, string[]>): string[] {
  const shape = (lines: string[] = []) => lines.map((line) => line.replace(/(= phi \S+).*/, '$1')).join('\n');
  return [...first.keys()].filter((name) => shape(first.get(name)) !== shape(second.get(name)));
}

async function tryOnIr(build: Build, options: Options, folder: string) {
  const [ours, other, object] = ['ours.ll', 'other.ll', 'ours.o'].map((name) => path.join(folder, name));
  const input = await build.ir();
  await sink(input, ours);
  const [before, after] = [await bodiesOf(input), await bodiesOf(ours)];
  const theirs = await bodiesOf(input, 'gvn-sink');
  if (options.thorough) {
    await sink(input, other, {}, '--verify');
    if (!readFileSync(ours).equals(readFileSync(other)))
      throw new Error('reading it whole changes the result');
    const debugInput = await new Build(build.program, build.platform, [...build.flags, '-g']).ir();
    await sink(debugInput, other);
    const unlike = new Set(differing(before, await bodiesOf(debugInput)));
    if (unlike.size === before.size) throw new Error('no function reaches the pass the same with -g');
    const changed = differing(after, await bodiesOf(other)).filter((name) => !unlike.has(name));
    if (changed.length > 0) throw new Error(`-g changes the code of ${changed.join(', ')}`);
  }
  for (const answers of [undefined, ...options.answers]) {
    if (answers) await sink(input, ours, { answers, set: ['gvn-sink.narrowPhis=true'] });
    await sh`opt-22 -disable-output ${ours}`;
    if (!options.run) continue;
    await build.llc('-filetype=obj', ours, '-o', object);
    await build.checkOutput(object);
  }
  return {
    'removed by mirpipe': countInstrs(before) - countInstrs(after),
    'removed by opt': countInstrs(before) - countInstrs(theirs),
    'functions that opt changes': differing(before, theirs).length,
    'functions unlike opt': differing(after, theirs).length,
  };
}

async function tryOnMir(build: Build, options: Options, folder: string): Promise<Record<string, number>> {
  const set = ['gvn-sink.level=mir'];
  const test = { pass: 'gvn-sink', point: 'machine-sink', isAdded: true, agreement: () => undefined };
  for (const answers of options.answers) await tryPass(build, test, { answers, set, run: options.run });
  if (options.thorough) await tryPass(build, test, { set, run: false, thorough: true });
  if (!options.run) return {};
  const object = path.join(folder, 'ours.o');
  await compile(build, object, ['--passes', 'gvn-sink', '--check'], { set });
  await build.checkOutput(object);
  const size = await codeSize(await build.object());
  return { 'bytes of code': size, 'bytes saved on MIR': size - (await codeSize(object)) };
}

async function tryPrograms(options: Options): Promise<void> {
  for (const [platform, programs] of corpusOf(options)) {
    const totals: Record<string, number> = {};
    await inParallel(programs, options.jobs, async (program) => {
      const build = new Build(program, platform, options.cflags);
      for (const level of options.levels) {
        try {
          const figures = await withTemporaryFolder<Record<string, number>>((folder) =>
            (level === 'ir' ? tryOnIr : tryOnMir)(build, options, folder),
          );
          addUp(totals, figures);
          console.log(`ok   ${build} on ${level}: ${describe(figures)}`);
        } catch (error) {
          fail(`${build} on ${level}`, error);
        }
      }
    });
    console.log(`${platform.name}: ${describe(totals)}`);
    if (totals['removed by mirpipe'] < LEAST_SHARE * totals['removed by opt'])
      fail('it removes too few instructions');
  }
}

async function tryLlvmTests(folder: string): Promise<void> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.ll'),
  );
  if (names.length === 0) fail(`no .ll file in ${folder}`);
  let [functions, unlike] = [0, 0];
  for (const name of names.sort()) {
    await withTemporaryFolder(async (temporary) => {
      const [input, output] = [path.resolve(folder, name), path.join(temporary, 'ours.ll')];
      await sink(input, output);
      const theirs = await bodiesOf(input, 'gvn-sink');
      const others = differing(theirs, await bodiesOf(output));
      functions += theirs.size;
      unlike += others.length;
      if (others.length > 0) fail(`${name}: unlike opt in ${others.join(', ')}`);
    }).catch((error) => fail(name, error));
  }
  console.log(`${names.length} files: ${functions - unlike} of ${functions} functions come out as opt's`);
}

function describe(figures: Record<string, number>): string {
  return Object.entries(figures)
    .map(([name, value]) => `${value} ${name}`)
    .join(', ');
}

corpusCommand('conformance:gvn-sink', {
  platforms: ['x86-64', 'aarch64', 'riscv64'],
  programs: ['control-flow', 'stb-image'],
  csmith: 3,
})
  .option('--llvm-tests <folder>', "compare with opt on a folder of LLVM's tests, in place of programs")
  .option('--cflags <flags>', "clang's flags", list, ['-O2'])
  .option('--levels <names>', 'ir, mir or both', list, ['ir', 'mir'])
  .option('--answers <modes>', 'overrule decisions with yes, no or a seed', list, ['yes', '1'])
  .option('--thorough', 'check that -g changes no instruction', false)
  .option('--no-run', 'do not build and run the results')
  .option('--jobs <count>', 'how many programs at once', Number, 2)
  .action((options: Options) => (options.llvmTests ? tryLlvmTests(options.llvmTests) : tryPrograms(options)))
  .parseAsync();
