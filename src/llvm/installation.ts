import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { UsageError } from '../support/errors';
import { spawnTool } from './spawn';

export interface LlvmRequest {
  /** The user's choice of llc: a path, a name on the PATH, or the folder that holds it. */
  readonly llc?: string;
  /** The version needed, such as `22.1.8`. Only the major number must match. */
  readonly version?: string;
}

/** One installation of LLVM, known by its llc. */
export class Llvm {
  constructor(
    readonly llc: string,
    readonly version: string,
  ) {}

  get major(): number {
    return Number(majorOf(this.version));
  }

  /** The clang that was built with it is sure to take its headers. */
  findCompiler(): string {
    const named = [process.env.CXX ?? [], 'c++', 'g++', 'clang++'].flat();
    const found =
      findProgram('clang++', [path.dirname(realpathSync(this.llc))]) ??
      named.map((name) => findProgram(name, searchPath())).find(Boolean);
    if (found) return found;
    throw new UsageError(
      `cannot build mirpipe's bridge: there is no C++ compiler; install one ('apt install g++' or 'apt install clang-${this.major}')`,
    );
  }

  /** The path of a companion such as `llvm-mc`, from the same installation. */
  tool(name: string): string {
    const major = majorOf(this.version);
    const folders = [path.dirname(realpathSync(this.llc)), path.dirname(this.llc)];
    const found = findProgram(`${name}-${major}`, folders) ?? findProgram(name, folders);
    if (found) return found;
    throw new UsageError(`cannot find ${name} beside '${this.llc}'; ${installAdvice(major)}`);
  }
}

/** Finds llc where the user says, or else on the PATH, and checks its version. */
export async function findLlvm({ llc, version }: LlvmRequest = {}): Promise<Llvm> {
  const major = version === undefined ? undefined : majorOf(version);
  const others: Llvm[] = [];
  for (const candidate of candidates(llc, major)) {
    const found = await identify(candidate);
    if (major === undefined || majorOf(found.version) === major) return found;
    others.push(found);
  }
  if (others.length === 0) {
    const problem = llc === undefined ? 'cannot find llc on the PATH' : `cannot find llc at '${llc}'`;
    throw new UsageError(`${problem}; ${installAdvice(major)}`);
  }
  throw new UsageError(
    `'${others[0].llc}' is LLVM ${others[0].version}, but the target's tables are from LLVM ${version}; ` +
      `${installAdvice(major)}, or make tables for this LLVM with 'mirpipe target extract'`,
  );
}

function candidates(chosen: string | undefined, major: string | undefined): string[] {
  const names = major === undefined ? ['llc'] : [`llc-${major}`, 'llc'];
  const onPath = searchPath();
  let found: (string | undefined)[];
  if (chosen === undefined) found = names.map((name) => findProgram(name, onPath));
  else if (path.basename(chosen) === chosen && findProgram(chosen, onPath))
    found = [findProgram(chosen, onPath)];
  else if (isProgram(chosen)) found = [path.resolve(chosen)];
  else found = names.map((name) => findProgram(name, [chosen, path.join(chosen, 'bin')]));
  return found.filter((file) => file !== undefined);
}

async function identify(llc: string): Promise<Llvm> {
  const text = (await spawnTool(llc, ['--version'])).stdout.toString();
  const version = /LLVM version (\d[\w.]*)/.exec(text)?.[1];
  if (version === undefined) throw new UsageError(`'${llc}' is not llc: it does not print LLVM's version`);
  return new Llvm(llc, version);
}

/** As a shell finds it. */
export function findOnPath(name: string): string | undefined {
  return findProgram(name, name.includes('/') ? [''] : searchPath());
}

/** Without the shims that `mirpipe exec` puts in front of LLVM's tools. */
function searchPath(): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.filter((folder) => folder !== '' && !existsSync(path.join(folder, 'mirpipe-shim')));
}

function findProgram(name: string, folders: readonly string[]): string | undefined {
  const file = process.platform === 'win32' && !name.endsWith('.exe') ? `${name}.exe` : name;
  return folders.map((folder) => path.resolve(folder, file)).find(isProgram);
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function majorOf(version: string): string {
  return version.split('.', 1)[0];
}

function installAdvice(major: string | undefined): string {
  const [name, apt, brew] = major
    ? [`LLVM ${major}`, `llvm-${major}`, `llvm@${major}`]
    : ['LLVM', 'llvm', 'llvm'];
  return `install ${name} ('apt install ${apt}' or 'brew install ${brew}'), or give the path of its llc with --llc`;
}
