// `mirpipe exec` in front of a single compiler, as `CC` or a compiler launcher puts it.

import { readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { findOnPath } from '../llvm/installation';
import { UsageError } from '../support/errors';
import { toolOf } from './invocation';

/** Whether the command is one run of clang, llc or lld, of which a build system expects no other output. */
export function isOneCompile(command: readonly string[]): boolean {
  const program = command.find((word) => !/^(ccache|distcc)$/.test(path.basename(word))) ?? '';
  if (toolOf(program)) return true;
  const found = findOnPath(program);
  return found !== undefined && toolOf(realpathSync(found)) !== undefined;
}

/** ccache would store the object under a key that says nothing of the passes. */
export function refuseCacheAbove(): void {
  let parent = '';
  try {
    parent = readFileSync(`/proc/${process.ppid}/comm`, 'utf8').trim();
  } catch {}
  if (parent === 'ccache')
    throw new UsageError("ccache cannot tell mirpipe's objects from clang's; put 'mirpipe exec' before it");
}
