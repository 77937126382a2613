import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { quoteForShell } from '../../src/support/shell';
import { choose, fail } from './command-line';
import { MIRPIPE, ROOT, withTemporaryFolder } from './shell';

/** A folder in which shell commands are run as a user would, with `mirpipe` on the PATH and this repository in `$ROOT`. */
export class Project {
  readonly env: NodeJS.ProcessEnv;

  constructor(readonly folder: string) {
    this.write(
      'bin/mirpipe',
      `#!/bin/sh\nexec ${quoteForShell(process.execPath)} ${quoteForShell(MIRPIPE)} "$@"\n`,
    );
    const PATH = `${this.at('bin')}:${process.env.PATH}`;
    this.env = { ...process.env, ROOT, PATH, CCACHE_DIR: this.at('ccache') };
  }

  at(name: string): string {
    return path.join(this.folder, name);
  }

  /** Takes in what a folder of the repository holds, apart from what has been built there. */
  copy(from: string): void {
    const filter = (file: string) => !['build', 'node_modules'].includes(path.basename(file));
    cpSync(path.join(ROOT, from), this.folder, { recursive: true, filter });
  }

  write(name: string, text: string): void {
    mkdirSync(path.dirname(this.at(name)), { recursive: true });
    writeFileSync(this.at(name), text, { mode: 0o755 });
  }

  read(name: string): string {
    return readFileSync(this.at(name), 'utf8');
  }

  /** The script stops at the first command that fails. */
  run(script: string) {
    const limits = { timeout: 1800_000, maxBuffer: 2 ** 26 };
    return spawnSync('sh', ['-ec', script], { cwd: this.folder, env: this.env, encoding: 'utf8', ...limits });
  }

  /** Throws if it ends with another status. Gives all that it printed. */
  sh(script: string, status = 0): string {
    const result = this.run(`exec 2>&1\n${script}`);
    assert.equal(result.status, status, `${script}\n${result.stdout}`);
    return result.stdout;
  }
}

export function withProject<Result>(work: (project: Project) => Result): Promise<Result> {
  return withTemporaryFolder(async (folder) => work(new Project(folder)));
}

/** It throws if it fails, and may say what it found. */
export type Case = (project: Project) => unknown;

/** Runs the named cases, or all, each in a new project. */
export async function runCases(
  cases: Record<string, Case>,
  names?: readonly string[],
  setUp?: Case,
): Promise<void> {
  for (const name of choose('case', Object.keys(cases), names, String)) {
    await withProject((project) => {
      setUp?.(project);
      return cases[name](project);
    }).then(
      (outcome) => console.log(`${name}: ${outcome ?? 'ok'}`),
      (error) => fail(name, error),
    );
  }
}
