import { copyFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chosenPrograms, type Program } from '../tools/conformance/corpus';
import { withTemporaryFolder } from '../tools/conformance/shell';
import { CHOICES } from './compile';
import { tinyProgram } from './generated';
import { mirpipe, race, table } from './measure';
import type { Selection } from './selection';

const SMALL_FILES = 200;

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
      row(name, ...(await compare(['make', '-sB', '-j2'], folder, runs)));
      if (members !== small) return;
      copyFileSync(await small[0].source(), path.join(folder, 'one.c'));
      row('One small file', ...(await compare(['clang-22', ...cflags, '-c', 'one.c'], folder, 5 * runs)));
    });
  }
}

async function compare(command: string[], folder: string, runs: number): Promise<string[]> {
  const commands = [command, ...CHOICES.map((choice) => mirpipe('exec', ...choice, ...command))];
  const contenders = commands.map((words) => () => ['env', '-C', folder, ...words]);
  return (await race(contenders, runs, Infinity)).map(
    ({ seconds, processorSeconds }) =>
      `${seconds.toFixed(2)} s wall, ${processorSeconds.toFixed(2)} s processor`,
  );
}
