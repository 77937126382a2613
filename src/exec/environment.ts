// What makes every clang, llc and lld under a command load the loader, with no change to the build's own files.

import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { toolOf } from './invocation';
import type { Loader } from './loader';

export interface Interception {
  readonly loader: Loader;
  readonly socket: string;
  /** A private folder, with no space in its path. */
  readonly folder: string;
}

export function environmentFor(given: NodeJS.ProcessEnv, interception: Interception): NodeJS.ProcessEnv {
  const { loader, socket } = interception;
  // The edits are made in order, so the user's own cannot undo these. '#' keeps clang from printing them.
  const edits = clangFlags(interception).map((flag) => `^${flag}`);
  const own = given.CCC_OVERRIDE_OPTIONS?.replace(/^#/, '') ?? '';
  return {
    ...given,
    MIRPIPE_EXEC: socket,
    MIRPIPE_LOADER: loader.library,
    CCC_OVERRIDE_OPTIONS: `#${[own, ...edits.reverse()].join(' ')}`,
    PATH: [loader.tools, given.PATH ?? []].flat().join(path.delimiter),
    // A cache cannot tell mirpipe's objects from clang's own, and another machine would not run the passes.
    CCACHE_DISABLE: '1',
    CCACHE_NODISABLE: undefined,
    DISTCC_HOSTS: 'localhost',
  };
}

/** An llc or lld that is named by its path is not found through a shim. */
export function withLoader([program, ...args]: readonly string[], library: string): string[] {
  const tool = program.includes('/') ? toolOf(program) : undefined;
  if (tool === 'llc') return [program, `-load=${library}`, ...args];
  if (tool === 'lld') return [program, ...args, `--load-pass-plugin=${library}`, '--thinlto-cache-dir='];
  return [program, ...args];
}

/** Whether an `exec` above this process is serving its compilers already. */
export function isNested({ MIRPIPE_EXEC: socket, CCC_OVERRIDE_OPTIONS: edits = '' } = process.env): boolean {
  return socket !== undefined && /\^@\S*mirpipe/.test(edits);
}

function clangFlags({ loader, folder }: Interception): string[] {
  // `CCC_OVERRIDE_OPTIONS` has no way to quote a space.
  const [flags, linkers] = [loader.flags, loader.linkers].map((file) => {
    if (!file.includes(' ')) return file;
    const link = path.join(folder, path.basename(file));
    symlinkSync(file, link);
    return link;
  });
  // Otherwise a link or an assembly file would draw a warning, which -Werror makes fatal.
  return ['--start-no-unused-arguments', '-Xclang', `@${flags}`, `-B${linkers}`, '--end-no-unused-arguments'];
}
