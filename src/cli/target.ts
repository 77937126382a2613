import { existsSync } from 'node:fs';
import path from 'node:path';
import { host } from '../api/host';
import { versionOf, withTableGenerator } from '../llvm/table-generator';
import { architectureOf } from '../machine/target/subtarget';
import type { TargetDefinition } from '../machine/target/target';
import { writeOutput } from '../session/files';
import { openSession } from '../session/session';
import { UsageError } from '../support/errors';
import { pluginSource } from './target-source';

export interface ExtractFlags {
  llvmConfig: string;
  cxx?: string;
  name?: string;
  outDir?: string;
  mcpu?: string;
  mattr?: string;
  /** Whether to take the rules of the built-in target that serves the triples, if one does. */
  base: boolean;
}

export async function extractCommand(triples: string[], flags: ExtractFlags): Promise<number> {
  const { llvmConfig, mcpu = '', mattr = '' } = flags;
  const architectures = triples.map(architectureOf);
  checkNames(triples, flags);
  const base = await findBase(architectures, flags);
  const version = await versionOf(llvmConfig);
  const name = flags.name ?? `${base?.name ?? architectures[0]}-llvm${Number.parseInt(version, 10)}`;
  const folder = flags.outDir ?? path.join('targets', name);
  // A built-in target's rules choose among its own modes.
  const modes = base
    ? (await base.load()).tables.modes.map((mode) => `${mode.name}:${mode.subtarget}`)
    : triples.map((triple, index) => `${architectures[index]}:${triple}:${mcpu}:${mattr}`);

  console.error(`Building the table generator against LLVM ${version}`);
  const { stdout, stderr } = await withTableGenerator({ llvmConfig, compiler: flags.cxx }, (generate) =>
    generate(modes),
  );
  // LLVM only warns of a CPU or feature that it does not know.
  if (stderr !== '' && !base) throw new UsageError(stderr.split('\n', 1)[0].replace(/ \(ignoring.*/, ''));
  process.stderr.write(stderr);

  const plugin = path.join(folder, 'index.ts');
  const isKept = existsSync(plugin);
  await writeOutput(path.join(folder, 'tables.json'), Buffer.from(stdout));
  if (!isKept)
    await writeOutput(plugin, Buffer.from(pluginSource({ name, architectures, base: base?.name })));
  const entry = path.isAbsolute(plugin) ? plugin : `./${plugin.split(path.sep).join('/')}`;
  console.error(
    isKept
      ? `Updated the tables in ${folder}, and kept ${plugin}`
      : `Wrote ${folder}, with ${base ? `the rules of target '${base.name}'` : 'cautious rules'}. ` +
          `Add it to your configuration:\n\n  plugins: ['${entry}']`,
  );
  return 0;
}

function checkNames(triples: readonly string[], { name, mcpu = '', mattr = '' }: ExtractFlags): void {
  const bad = triples.find((triple) => !/^\w[\w.-]*$/.test(triple));
  if (bad !== undefined) throw new UsageError(`'${bad}' is not a triple, such as powerpc64le-linux-gnu`);
  if (new Set(triples.map(architectureOf)).size < triples.length)
    throw new UsageError('give one triple for each architecture');
  if (name !== undefined && !/^\w[\w.-]*$/.test(name))
    throw new UsageError(`'${name}' cannot name a target: use letters, digits, '.', '_' and '-'`);
  if (`${mcpu}${mattr}`.includes(':')) throw new UsageError("--mcpu and --mattr cannot contain ':'");
}

async function findBase(
  architectures: readonly string[],
  flags: ExtractFlags,
): Promise<TargetDefinition | undefined> {
  const { targets } = (await openSession(host, { passes: [] })).pipeline;
  if (flags.name !== undefined && targets.find(flags.name))
    throw new UsageError(`'${flags.name}' is a built-in target; choose another --name`);
  if (!flags.base) return undefined;
  const bases = new Set(
    architectures.map((name) => targets.all.find((target) => target.architectures.test(name))),
  );
  if (bases.size > 1)
    throw new UsageError('the triples belong to different back ends; extract each by itself');
  const [base] = bases;
  if (base && (flags.mcpu ?? flags.mattr) !== undefined)
    throw new UsageError(
      `the rules of target '${base.name}' serve every CPU; leave out --mcpu and --mattr, or add --no-base`,
    );
  return base;
}
