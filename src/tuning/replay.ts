import path from 'node:path';
import type { AnyFunction } from '../pipeline/hooks';
import type { Step } from '../pipeline/schedule';
import { labelOf, type Steering, type Tuner } from '../pipeline/steering';
import { identity } from '../run/jobs';
import { getOrCreate } from '../support/collections';
import { architectureOf } from '../target/subtarget';
import { decode } from './answers';
import { fingerprintOf } from './fingerprint';
import type { TunedFunction, TunedModule } from './format';
import { Subjects } from './subjects';

/**
 * Applies a tuning file. A step's entry holds only while the pass gets the function that it got
 * when the entry was made, so the result depends on nothing but the function and its source's name.
 */
export class Replay implements Tuner {
  private readonly byName = new Map<string, (readonly [TunedModule, TunedFunction])[]>();
  private readonly sources: Set<string>;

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
  }

  /** Two files may have been compiled from sources of one name, each in its own folder. */
  forInput(input: string): Tuner {
    const wanted = identity(input);
    const own = this.modules.filter((module) => identity(path.resolve(this.folder, module.input)) === wanted);
    return own.length > 0 ? new Replay(own, this.folder, this.mtriple, true) : this;
  }

  steer(fn: AnyFunction, step: Step): Steering | undefined {
    const namesakes = this.byName.get(fn.name);
    if (!namesakes) return undefined;
    const ir = fn.isIr ? fn.module : fn.ir?.module;
    const source = ir?.sourceName ?? (fn.isIr ? fn.module.source.path : '');
    const triple = fn.isIr ? (this.mtriple ?? fn.module.triple) : fn.target.subtarget.triple;
    // A source that the file does not know may be one that has moved, or may be a stranger.
    const isKnown = this.areOwn || this.sources.has(source);
    const isMeant = (module: TunedModule) =>
      (triple === undefined || module.target === architectureOf(triple)) &&
      (this.areOwn || (isKnown ? module.source === source : baseName(module.source) === baseName(source)));
    const label = labelOf(fn, step);
    const entries = namesakes.flatMap(([module, { steps }]) => (isMeant(module) && steps[label]) || []);
    if (entries.length === 0) return undefined;

    const fingerprint = fingerprintOf(fn);
    const entry = entries.find((other) => other.fingerprint === fingerprint);
    if (!entry) return isKnown ? { outcome: 'outdated' } : undefined;
    const { skip, options, decisions } = entry;
    const subjects = decisions && new Subjects(fn);
    return {
      outcome: 'replayed',
      skips: skip,
      options,
      answer: subjects && ((asked) => decode(step.pass, asked, decisions[subjects.keyOf(asked)])),
    };
  }
}

function baseName(file: string): string {
  return path.win32.basename(file);
}
