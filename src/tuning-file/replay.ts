import path from 'node:path';
import { architectureOf } from '../machine/target/subtarget';
import { decode } from '../pipeline/answers';
import type { AnyFunction } from '../pipeline/hooks';
import { type LlvmFacts, llvmLabelOf, llvmPassAt } from '../pipeline/llvm-decisions';
import type { Asker } from '../pipeline/pass';
import type { Step } from '../pipeline/schedule';
import { labelOf, type Overrides, type Tuner } from '../pipeline/tuner';
import { getOrCreate, groupBy } from '../support/collections';
import { identity } from '../support/links';
import { fingerprintForLlvm, fingerprintOf } from './fingerprint';
import { decisionOf, type TunedFunction, type TunedModule, type TunedStep } from './format';
import { Subjects } from './subjects';

/**
 * Applies a tuning file. A step's entry holds only while the pass gets the function that it got
 * when the entry was made, so the result depends on nothing but the function and its source's name.
 */
export class Replay implements Tuner {
  readonly optionalSteps: readonly string[];
  readonly llvmSteps: readonly string[];
  private readonly byName = new Map<string, (readonly [TunedModule, TunedFunction])[]>();
  private readonly sources: Set<string>;
  private byInput: Map<string, TunedModule[]> | undefined;

  /** `folder` is the tuning file's. `areOwn` says that the modules are known to be the input's. */
  constructor(
    private readonly modules: readonly TunedModule[],
    private readonly folder: string,
    private readonly mtriple: string | undefined,
    private readonly areOwn = false,
  ) {
    for (const module of modules)
      for (const fn of module.functions) getOrCreate(this.byName, fn.name, () => []).push([module, fn]);
    this.sources = new Set(modules.map(({ source }) => source));
    this.optionalSteps = [...new Set(modules.flatMap(({ spares = [] }) => spares))];
    const labels = modules.flatMap(({ functions }) => functions.flatMap(({ steps }) => Object.keys(steps)));
    this.llvmSteps = [...new Set(labels)].filter(llvmPassAt);
  }

  /** The path comes first, as two files may have been compiled from sources of one name, each in its own folder. */
  forInput(input: string, source: string, triple: string | undefined): Tuner {
    const { folder, mtriple } = this;
    if (this.areOwn) return this;
    this.byInput ??= groupBy(this.modules, (module) => identity(path.resolve(folder, module.input)));
    const own = this.byInput.get(identity(input))?.filter((module) => isFor(module, triple));
    if (own?.length) return new Replay(own, folder, mtriple, true);
    const alike = this.modules.filter((module) => isFor(module, triple) && this.isFrom(module, source));
    return new Replay(alike, folder, mtriple);
  }

  overridesFor(fn: AnyFunction, step: Step): Overrides | undefined {
    const untuned = step.isOptional ? { skips: true } : undefined;
    if (!this.byName.has(fn.name)) return untuned;
    const ir = fn.isIr ? fn.module : fn.ir?.module;
    const source = ir?.sourceName ?? (fn.isIr ? fn.module.source.path : '');
    const triple = fn.isIr ? (this.mtriple ?? fn.module.triple) : fn.target.subtarget.triple;
    const entry = this.find({ name: fn.name, source, triple }, labelOf(fn, step), () => fingerprintOf(fn));
    if (!entry) return untuned;
    if (entry === 'outdated') return { ...untuned, outcome: entry };
    const { skip, options, decisions } = entry;
    const subjects = decisions && new Subjects(fn);
    return {
      outcome: 'replayed',
      skips: skip,
      options,
      answer: subjects && ((asked) => decode(step.pass, asked, decisions[subjects.keyOf(asked)])),
    };
  }

  isIdle(name: string, label: string): boolean {
    return !this.byName.get(name)?.some(([, { steps }]) => label in steps);
  }

  overridesForLlvm({ fn, target }: LlvmFacts, pass: Asker): Overrides | undefined {
    if (!this.byName.has(fn.name)) return undefined;
    const wanted = { name: fn.name, source: fn.module.sourceName ?? '', triple: target.subtarget.triple };
    const entry = this.find(wanted, llvmLabelOf(pass.name), () => fingerprintForLlvm(fn));
    if (!entry || entry === 'outdated') return entry && { outcome: entry };
    const { decisions = {} } = entry;
    return {
      outcome: 'replayed',
      decisions: [...new Set(Object.keys(decisions).map(decisionOf))],
      answer: (asked) => decode(pass, asked, decisions[asked.key ?? '']),
    };
  }

  private find(
    { name, source, triple }: { name: string; source: string; triple: string | undefined },
    label: string,
    takeFingerprint: () => string,
  ): TunedStep | 'outdated' | undefined {
    const entries = (this.byName.get(name) ?? []).flatMap(
      ([module, { steps }]) => (isFor(module, triple) && this.isFrom(module, source) && steps[label]) || [],
    );
    if (entries.length === 0) return undefined;
    const fingerprint = takeFingerprint();
    // In a source that the file does not know, the function may be a stranger that only has the same name.
    const isKnown = this.areOwn || this.sources.has(source);
    return entries.find((other) => other.fingerprint === fingerprint) ?? (isKnown ? 'outdated' : undefined);
  }

  /** A source that the file does not know may have moved, so its name is enough. */
  private isFrom(module: TunedModule, source: string): boolean {
    if (this.areOwn || module.source === source) return true;
    return !this.sources.has(source) && path.win32.basename(module.source) === path.win32.basename(source);
  }
}

function isFor({ target }: TunedModule, triple: string | undefined): boolean {
  return triple === undefined || target === architectureOf(triple);
}
