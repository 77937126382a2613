import type { Config } from '../config/config';
import type { EmbeddedFunction } from '../ir/function';
import { standInTarget } from '../machine/target/stand-in';
import { architectureOf, type SubtargetSpec } from '../machine/target/subtarget';
import { type Target, type TargetDefinition, TargetFamily } from '../machine/target/target';
import type { MirFile } from '../mir/file';
import type { Configurable } from '../pipeline/options';
import type { Pipeline } from '../pipeline/pipeline';
import type { Plugin } from '../pipeline/plugin';
import { blame } from '../pipeline/plugin-error';
import { getOrCreate } from '../support/collections';
import { MirpipeError } from '../support/errors';
import { settled } from '../support/settle';

export const DEFAULT_TRIPLE = 'x86_64-unknown-linux-gnu';

export type TargetSelector = (ir: EmbeddedFunction | undefined) => Target;

/** A plugin with no options always adds the same targets, so sessions share what it has loaded. */
const sharedFamilies = new WeakMap<Plugin, Map<string, Promise<TargetFamily>>>();

/** Finds and loads the target plugin for each file. */
export class Targets {
  private readonly families = new Map<string, Promise<TargetFamily>>();

  constructor(
    private readonly pipeline: Pipeline,
    private readonly config: Config,
  ) {}

  /** As in llc, `mtriple` replaces the file's triple. */
  tripleOf(file: MirFile): string {
    return this.config.mtriple ?? file.ir?.triple ?? DEFAULT_TRIPLE;
  }

  forFile(file: MirFile, needsPlugin = true): Promise<TargetSelector> {
    return this.forTriple(this.tripleOf(file), needsPlugin);
  }

  /** As in llc, a function's own CPU wins, and `mattr` adds to its features. */
  async forTriple(triple: string, needsPlugin = true): Promise<TargetSelector> {
    const { mcpu = '', mattr } = this.config;
    if (!needsPlugin && !this.definitionFor(triple)) {
      const standIn = standInTarget(triple);
      return () => standIn;
    }
    return this.select(triple, mcpu, (own) => [own, mattr].filter(Boolean).join(','));
  }

  /** A running LLVM has given functions its flags already, and has defaults for those that have none. */
  forMachine({ triple, cpu, features }: SubtargetSpec): Promise<TargetSelector> {
    return this.select(triple, cpu, (own) => own ?? features);
  }

  /** The version of LLVM that the target's tables came from, if a plugin serves it. */
  async versionFor(triple: string): Promise<string | undefined> {
    return this.definitionFor(triple) && (await this.forTriple(triple))(undefined).tables.data.llvm;
  }

  private definitionFor(triple: string) {
    return this.pipeline.targets.all.findLast(({ architectures }) =>
      architectures.test(architectureOf(triple)),
    );
  }

  private async select(
    triple: string,
    cpu: string,
    featuresOf: (own: string | undefined) => string,
  ): Promise<TargetSelector> {
    const definition = this.definitionFor(triple);
    if (!definition) {
      throw new MirpipeError(
        `no target plugin serves '${triple}', so no pass can run; make one with 'mirpipe target extract'`,
      );
    }
    const family = await getOrCreate(this.familiesFor(definition), definition.name, () =>
      this.load(definition),
    );
    return (ir) =>
      family.select({
        triple,
        cpu: ir?.attributes.get('target-cpu') ?? cpu,
        features: featuresOf(ir?.attributes.get('target-features')),
      });
  }

  private familiesFor(definition: TargetDefinition & Configurable): Map<string, Promise<TargetFamily>> {
    const plugin = this.pipeline.ownerOf(definition);
    if (!plugin || plugin.options || definition.options) return this.families;
    return getOrCreate(sharedFamilies, plugin, () => new Map());
  }

  private async load(definition: TargetDefinition): Promise<TargetFamily> {
    try {
      return new TargetFamily(definition.name, await settled(definition.load()));
    } catch (error) {
      return blame(
        this.pipeline.ownerOf(definition)?.name ?? definition.name,
        `loading target '${definition.name}'`,
        error,
      );
    }
  }
}
