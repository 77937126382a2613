// Builds the C++ in bridge/ against the user's LLVM, once, and keeps the result in the user's cache.

import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { cacheFolder } from '../support/cache-folder';
import { runAfterExit } from '../support/cleanup';
import { digest } from '../support/digest';
import { UsageError } from '../support/errors';
import { packagePath } from '../support/package-root';
import type { Llvm } from './installation';
import { spawnTool, ToolError } from './spawn';

/** Before this version no plugin can reach the pipeline, so the bridge is a program that takes llc's place. */
export const FIRST_WITH_PLUGINS = 21;
const OLDEST = 19;
/** A lock that is older belongs to no build, even if a process has its number. */
const LONGEST_BUILD_MILLISECONDS = 600_000;

export interface Bridge {
  readonly file: string;
  /** Whether llc, clang and lld load it. If not, it is run as llc is. */
  readonly isPlugin: boolean;
}

export async function bridgeFor(llvm: Llvm, signal?: AbortSignal): Promise<Bridge> {
  if (llvm.major < OLDEST)
    throw new UsageError(`'${llvm.llc}' is LLVM ${llvm.version}, but mirpipe needs ${OLDEST} or later`);
  const isPlugin = llvm.major >= FIRST_WITH_PLUGINS;
  const identity = identify(llvm);
  const file = path.join(cacheFolder('bridge'), `llvm-${llvm.version}-${identity}${isPlugin ? '.so' : ''}`);
  const lock = `${file}.lock`;
  while (!existsSync(file)) {
    if (takeLock(lock)) {
      const unfinished = `${file}.${process.pid}`;
      const cancel = runAfterExit('rm', '-f', unfinished, lock);
      try {
        await build(llvm, { file: unfinished, isPlugin }, identity, signal);
        renameSync(unfinished, file);
      } finally {
        for (const leftover of [unfinished, lock]) rmSync(leftover, { force: true });
        cancel();
      }
    } else await setTimeout(200, undefined, { signal });
  }
  return { file, isPlugin };
}

function sourceFiles(): string[] {
  const folder = packagePath('bridge');
  return readdirSync(folder)
    .filter((name) => /\.(cpp|h)$/.test(name))
    .sort()
    .map((name) => path.join(folder, name));
}

/** It changes with the bridge's source, and whenever LLVM is rebuilt. */
function identify({ llc }: Llvm): string {
  const program = realpathSync(llc);
  const libraries = path.join(program, '../../lib');
  const shared = existsSync(libraries)
    ? readdirSync(libraries).filter((name) => /^libLLVM.*\.(so|dylib)/.test(name))
    : [];
  const times = [program, ...shared.map((name) => path.join(libraries, name))].map(
    (file) => ` ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`,
  );
  return digest([program, ...times, ...sourceFiles().map((file) => readFileSync(file))].join(''));
}

/** The lock only spares work: two builds at once would each put a whole file in place. */
function takeLock(lock: string): boolean {
  try {
    writeFileSync(lock, `${process.pid}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
  try {
    process.kill(Number(readFileSync(lock, 'utf8')), 0);
    if (Date.now() - statSync(lock).mtimeMs < LONGEST_BUILD_MILLISECONDS) return false;
  } catch {}
  rmSync(lock, { force: true });
  return false;
}

async function build(
  llvm: Llvm,
  { file, isPlugin }: Bridge,
  identity: string,
  signal?: AbortSignal,
): Promise<void> {
  const query = async (...flags: string[]) =>
    (await spawnTool(llvm.tool('llvm-config'), flags)).stdout.toString().trim();
  const compileFlags = (await query('--cxxflags')).split(/\s+/);
  const folders = compileFlags.filter((flag) => flag.startsWith('-I')).map((flag) => flag.slice(2));
  if (!folders.some((folder) => existsSync(path.join(folder, 'llvm/CodeGen/MachineFunction.h'))))
    throw new UsageError(
      `cannot build mirpipe's bridge: the headers of LLVM ${llvm.major} are missing; install them ('apt install llvm-${llvm.major}-dev')`,
    );
  // Some of LLVM's classes have more fields when it is built with assertions.
  if ((await query('--assertion-mode')) !== 'ON') compileFlags.push('-DNDEBUG');
  const linkFlags = isPlugin
    ? ['-shared', ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : [])]
    : [
        ...(await query('--ldflags', '--libs', '--system-libs')).split(/\s+/),
        `-Wl,-rpath,${await query('--libdir')}`,
      ];
  const compiler = llvm.findCompiler();
  if (process.stderr.isTTY)
    process.stderr.write(`Building mirpipe's bridge for LLVM ${llvm.version}, which is done once...\n`);
  // As one unit, since nearly all of the time goes to LLVM's headers.
  const input = sourceFiles()
    .filter((name) => name.endsWith('.cpp'))
    .map((name) => `#include "${path.basename(name)}"\n`)
    .join('');
  const own = ['-O2', '-w', '-fPIC', `-DMIRPIPE_IDENTITY="${identity}"`, '-iquote', packagePath('bridge')];
  await spawnTool(
    compiler,
    [...compileFlags, ...own, '-x', 'c++', '-', '-x', 'none', ...linkFlags, '-o', file],
    // Under `mirpipe exec`, this is no compile of the user's.
    { input, signal, env: { CCC_OVERRIDE_OPTIONS: undefined } },
  ).catch((error) => {
    throw error instanceof ToolError
      ? new UsageError(`cannot build mirpipe's bridge for LLVM ${llvm.version}: ${error.message}`)
      : error;
  });
}
