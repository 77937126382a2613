import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chosenPrograms, type Program } from '../tools/conformance/corpus';
import { withTemporaryFolder } from '../tools/conformance/shell';
import { tinyProgram } from './generated';
import { mirpipe, table } from './measure';
import type { Selection } from './selection';

const SMALL_FILES = 200;
const CHOICES = [
  ['--passes', 'machine-sink'],
  ['--preset', 'llvm'],
  ['--preset', 'speed'],
  ['--preset', 'size'],
];
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

/** A clean `make -j2`, and a single small compile, with and without `mirpipe exec` in front. */
export async function benchExec({ programs, cflags, runs }: Selection): Promise<void> {
  const row = table('Exec', ['Build', 'Stock', ...CHOICES.map(([, name]) => name)]);
  const small = Array.from({ length: SMALL_FILES }, (_, seed) => tinyProgram(seed));
  const projects: Record<string, Program[]> = {
    [`${SMALL_FILES} small files`]: small,
    ...Object.fromEntries(
      (programs ?? ['held-out'])
        .filter((name) => name !== 'none')
        .map((name) => [name, chosenPrograms([name])]),
    ),
  };
  for (const [name, members] of Object.entries(projects)) {
    await withTemporaryFolder(async (folder) => {
      const rules = [];
      for (const program of members) {
        const source = await program.source();
        const flags = [...cflags, ...program.flags].join(' ');
        rules.push(`all: ${program.name}.o\n${program.name}.o:\n\tclang-22 -w ${flags} -c ${source} -o $@\n`);
      }
      writeFileSync(path.join(folder, 'Makefile'), rules.join(''));
      row(name, ...compare(['make', '-sB', '-j2'], folder, runs));
      if (members !== small) return;
      copyFileSync(await small[0].source(), path.join(folder, 'one.c'));
      row('One small file', ...compare(['clang-22', ...cflags, '-c', 'one.c'], folder, 5 * runs));
    });
  }
}

/** The least wall time and the least processor time of each, in seconds, over runs that take turns. */
function compare(command: string[], cwd: string, runs: number): string[] {
  const commands = [command, ...CHOICES.map((choice) => mirpipe('exec', ...choice, ...command))];
  const best = commands.map(() => [Infinity, Infinity]);
  for (let run = 0; run < runs; run++) {
    for (const [index, words] of commands.entries()) {
      const script = 'TIMEFORMAT="%R %U %S"; { time "$@" 2>log; } 2>times';
      execFileSync('bash', ['-c', script, 'bash', ...words], { cwd, env });
      const [wall, user, system] = readFileSync(path.join(cwd, 'times'), 'utf8').split(' ').map(Number);
      best[index] = [Math.min(best[index][0], wall), Math.min(best[index][1], user + system)];
    }
  }
  return best.map(([wall, processor]) => `${wall.toFixed(2)} s wall, ${processor.toFixed(3)} s processor`);
}
