// Puts the files of bridge/loader in the user's cache, ready to be used.

import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { findLlvm } from '../llvm/installation';
import { spawnTool } from '../llvm/spawn';
import { cacheFolder } from '../support/cache-folder';
import { digest } from '../support/digest';
import { packagePath } from '../support/package-root';

export interface Loader {
  readonly library: string;
  /** A folder for the front of the PATH. It has a shim only for the names that the PATH has already. */
  readonly tools: string;
  /** A folder in which clang finds a shim for lld. */
  readonly linkers: string;
  /** A response file for clang's front end. Its name is the same each time, as an object may record it. */
  readonly flags: string;
}

const SHIMMED = /^(llc|ld\.lld)(-\d+)?$/;

/** `dependencies` are files to add to the depfiles that clang writes. */
export async function prepareLoader(
  llc: string | undefined,
  dependencies: readonly string[],
  searchPath = '',
): Promise<Loader> {
  const [source, shim] = ['loader.cpp', 'shim.sh'].map((name) =>
    readFileSync(packagePath(`bridge/loader/${name}`)),
  );
  const names = [...new Set(searchPath.split(path.delimiter).flatMap(listShimmed))].sort();
  const shimsFor = (wanted: readonly string[]) =>
    cached([shim, ...wanted], async (folder) => {
      // By this file, a search for the real tool knows to pass over the folder.
      writeFileSync(path.join(folder, 'mirpipe-shim'), '');
      for (const name of wanted) writeFileSync(path.join(folder, name), shim, { mode: 0o700 });
    });
  const built = await cached([source, process.arch], async (folder) => {
    const flags = ['-std=c++17', '-O1', '-fPIC', '-shared', '-x', 'c++', '-', '-ldl'];
    await spawnTool(
      (await findLlvm({ llc })).findCompiler(),
      [...flags, '-o', path.join(folder, 'loader.so')],
      {
        input: source,
        env: { CCC_OVERRIDE_OPTIONS: undefined },
      },
    );
  });
  const library = path.join(built, 'loader.so');
  const responses = ['-load', library, ...dependencies.map((file) => `-fdepfile-entry=${file}`)]
    .map((flag) => `"${flag.replace(/["\\]/g, '\\$&')}"\n`)
    .join('');
  const written = await cached([responses], async (folder) =>
    writeFileSync(path.join(folder, 'flags'), responses),
  );
  return {
    library,
    flags: path.join(written, 'flags'),
    tools: await shimsFor(names),
    linkers: await shimsFor(['ld.lld', ...names.filter((name) => name.startsWith('ld.lld-'))]),
  };
}

function listShimmed(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => SHIMMED.test(name));
  } catch {
    return [];
  }
}

/** A folder that is named after what it is made from, and appears whole. */
async function cached(parts: readonly (string | Buffer)[], fill: (folder: string) => Promise<void>) {
  const folder = path.join(cacheFolder('loader'), digest(`${parts.join('\0')}\0`));
  if (existsSync(folder)) return folder;
  const unfinished = mkdtempSync(`${folder}.`);
  try {
    await fill(unfinished);
    renameSync(unfinished, folder);
  } catch (error) {
    // Another process may have been first.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(unfinished, { recursive: true, force: true });
  }
  return folder;
}
