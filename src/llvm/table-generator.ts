import path from 'node:path';
import { UsageError } from '../support/errors';
import { packagePath } from '../support/package-root';
import { makeTemporaryFolder } from '../support/temporary-folder';
import { spawnTool, ToolError, type ToolOutput } from './spawn';

export interface GeneratorRequest {
  /** The path or name of the `llvm-config` of the LLVM to describe. */
  readonly llvmConfig: string;
  readonly compiler?: string;
}

/** Runs the generator. Each mode is `NAME:TRIPLE:CPU:FEATURES`; the tables are on standard output. */
export type GenerateTables = (modes: readonly string[]) => Promise<ToolOutput>;

export async function versionOf(llvmConfig: string): Promise<string> {
  const version = /^\d+\.\d+\.\S+$/.exec(await query(llvmConfig, '--version'))?.[0];
  if (!version) throw new UsageError(`'${llvmConfig}' is not llvm-config: it does not print LLVM's version`);
  return version;
}

/** Builds tools/generate-tables.cpp against one LLVM, and keeps the program for as long as `work` lasts. */
export async function withTableGenerator<Result>(
  { llvmConfig, compiler = process.env.CXX || 'c++' }: GeneratorRequest,
  work: (generate: GenerateTables) => Promise<Result>,
): Promise<Result> {
  const source = packagePath('tools/generate-tables.cpp');
  const flags = async (...queries: string[]) =>
    (await query(llvmConfig, ...queries)).split(/\s+/).filter(Boolean);
  const folder = makeTemporaryFolder();
  const generator = path.join(folder.path, 'generate-tables');
  try {
    await spawnTool(compiler, [
      ...(await flags('--cxxflags')),
      '-w',
      source,
      ...(await flags('--ldflags', '--libs', '--system-libs')),
      // A build tree's shared libraries are not where the loader looks.
      `-Wl,-rpath,${await query(llvmConfig, '--libdir')}`,
      '-o',
      generator,
    ]).catch((error) => {
      if (error instanceof ToolError)
        error.message +=
          "\nThe table generator needs LLVM 19 or later, with its headers and libraries (Debian's llvm-N-dev).";
      throw error;
    });
    return await work((modes) => spawnTool(generator, modes));
  } finally {
    folder.remove();
  }
}

async function query(llvmConfig: string, ...queries: string[]): Promise<string> {
  return (await spawnTool(llvmConfig, queries)).stdout.toString().trim();
}
