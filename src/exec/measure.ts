// For the `measure` reporter: what a compile of the build comes to, and what it would without the passes.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { type Figures, measureSize } from '../compile/measure';
import type { Llvm } from '../llvm/installation';
import { makeTemporaryFolder } from '../support/temporary-folder';
import type { Invocation } from './invocation';
import type { ModuleResult } from './module';

const MARK = 'MIRPIPE_BASELINE';

/** Runs compiles a second time, with no passes. They call like any other, and are known by a mark. */
export class Baselines {
  readonly folder = makeTemporaryFolder();
  private readonly running = new Map<string, ModuleResult[]>();

  /** Where the results of this process go, if it is such a second run. */
  resultsOf({ env }: Invocation): ModuleResult[] | undefined {
    return this.running.get(env[MARK] ?? '');
  }

  /** Call while the real compile waits to begin, so that its depfile and the like are written last. */
  async measure(invocation: Invocation, llvm: Llvm): Promise<Figures | undefined> {
    const { program, argv, cwd, env, tool, source, output } = invocation;
    // A pipe can be read only once.
    if (tool !== 'lld' && (source === output || !isFile(source))) return undefined;
    const folder = mkdtempSync(this.folder.path + path.sep);
    const scratch = path.join(folder, 'output');
    const modules: ModuleResult[] = [];
    this.running.set(scratch, modules);
    try {
      // The last `-o` counts. clang has written the file of `-MJ` already.
      const args = argv.slice(1).map((word, index) => (argv[index] === '-MJ' ? '/dev/null' : word));
      args.splice(args.includes('--') ? args.indexOf('--') : args.length, 0, '-o', scratch);
      const child = spawn(program, args, {
        argv0: argv[0],
        cwd,
        env: { ...env, [MARK]: scratch },
        stdio: 'ignore',
      });
      const [status] = await once(child, 'close');
      return status === 0 ? await figuresOf({ ...invocation, output: scratch }, llvm, modules) : undefined;
    } finally {
      this.running.delete(scratch);
      rmSync(folder, { recursive: true, force: true });
    }
  }
}

/** There is no size if the output is not a file, or not one that LLVM's tools can read. */
export async function figuresOf(
  { output, product }: Invocation,
  llvm: Llvm,
  modules: readonly ModuleResult[],
): Promise<Figures> {
  const costs = new Map(modules.flatMap((module) => [...module.costs]));
  const machine = modules[0]?.machine;
  if (output === undefined || !isFile(output) || !machine) return { costs };
  const request = { llvm, product: product === 'assembly' ? 'asm' : 'obj' } as const;
  return { costs, size: await measureSize(request, readFileSync(output), machine).catch(() => undefined) };
}

function isFile(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
}
