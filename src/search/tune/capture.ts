// Runs a build once, and keeps a copy of each module that it compiles. The search then works on the copies with llc.

import type { StdioOptions } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { runBuild } from '../../exec/build';
import type { Invocation } from '../../exec/invocation';
import type { ModuleHandler } from '../../llvm/connection';
import type { MachineDescription } from '../../llvm/pipeline';
import type { Session } from '../../session/session';
import { MirpipeError } from '../../support/errors';
import type { Scratch } from './scratch';
import type { Input } from './tasks';

// In the order of LLVM's enumerations.
const RELOCATION_MODELS = ['static', 'pic', 'dynamic-no-pic', 'ropi', 'rwpi', 'ropi-rwpi'];
const CODE_MODELS = ['tiny', 'small', 'kernel', 'medium', 'large'];
const FLOAT_ABIS = ['default', 'soft', 'hard'];
const FUSIONS = ['fast', 'on', 'off'];

/** The compiles are LLVM's own, and the next `exec` has the build do them again. */
export async function captureBuild(
  session: Session,
  command: readonly string[],
  scratch: Scratch,
  signal?: AbortSignal,
): Promise<Input[]> {
  const inputs: Input[] = [];
  const handlerFor = ({ source, tool }: Invocation): ModuleHandler => {
    const copy = scratch.file('input');
    let flags: string[] = [];
    return {
      path: source,
      async plan({ machine }) {
        flags = flagsFor(machine);
        return { stops: [], skips: [], copyTo: copy };
      },
      start: () => undefined,
      finish(module) {
        // A link compiles many modules, which only their sources tell apart.
        const input = tool === 'lld' ? `${source}(${module.sourceName})` : source;
        if (existsSync(copy)) inputs.push({ input, copy, flags });
      },
    };
  };
  // Standard output is kept for the outcome.
  const options = { variant: randomUUID(), signal, stdio: ['inherit', 2, 2] satisfies StdioOptions };
  const { status } = await runBuild(session, command, handlerFor, options);
  if (status !== 0) throw new MirpipeError(`the build '${command.join(' ')}' failed with status ${status}`);
  if (inputs.length === 0)
    throw new MirpipeError(
      `the build '${command.join(' ')}' compiled nothing with clang, llc or lld; clean it, and try again`,
    );
  // A tuning file has one entry for each source and target, so of a source that is compiled twice one is tuned.
  const keyOf = ({ input, flags = [] }: Input) => `${input}\0${flags.join(' ')}`;
  const sorted = inputs.sort((first, second) => (keyOf(first) < keyOf(second) ? -1 : 1));
  return [...new Map(sorted.map((file) => [`${file.input}\0${file.flags?.[0]}`, file])).values()];
}

function flagsFor({ triple, cpu, features, options }: MachineDescription): string[] {
  const stated = {
    mtriple: triple,
    mcpu: cpu,
    mattr: features,
    O: `${options.level}`,
    'relocation-model': RELOCATION_MODELS[Number(options.relocationModel)],
    'code-model': CODE_MODELS[Number(options.codeModel)],
    'float-abi': FLOAT_ABIS[Number(options.floatAbi)],
    'fp-contract': FUSIONS[Number(options.fusion)],
    'target-abi': options.abi,
    'emulated-tls': `${options.hasEmulatedTls}`,
    'data-sections': `${options.hasDataSections}`,
    'function-sections': `${options.hasFunctionSections}`,
  };
  return Object.entries(stated).flatMap(([name, value]) => (value ? `-${name}=${value}` : []));
}
