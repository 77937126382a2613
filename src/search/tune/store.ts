import { accessSync, constants, existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Config } from '../../config/config';
import { writeOutput } from '../../session/files';
import { MirpipeError, messageOf, UsageError } from '../../support/errors';
import { identity } from '../../support/links';
import { TuningDocument } from '../../tuning-file/document';
import {
  FORMAT_VERSION,
  type Objective,
  printTuning,
  type TunedModule,
  type Tuning,
} from '../../tuning-file/format';

type Purpose = Pick<Tuning, 'objective' | 'presets' | 'passes'>;

export function readTuning(file: string): TuningDocument | undefined {
  if (!existsSync(file)) return undefined;
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    throw new UsageError(`cannot read the tuning file '${file}': ${messageOf(error)}`);
  }
  return new TuningDocument(file, text);
}

/** The tuning file that a search adds to. What it has for other inputs stays. */
export class Store {
  private readonly purpose: Purpose;
  private readonly earlier: Map<string, TunedModule>;

  /** It throws if the search's results could not be saved. */
  constructor(
    readonly file: string,
    earlier: Tuning | undefined,
    objective: Objective,
    { presets = ['llvm'], passes }: Config,
  ) {
    this.purpose = { objective, ...(passes ? { passes } : { presets }) };
    this.checkPurpose(earlier);
    this.earlier = this.byInput(earlier?.modules ?? []);
    try {
      mkdirSync(path.dirname(file), { recursive: true });
      accessSync(path.dirname(file), constants.W_OK);
    } catch (error) {
      throw new UsageError(`cannot write '${file}': ${messageOf(error)}`);
    }
  }

  /** An input as the file names it. */
  nameOf(input: string): string {
    return path.relative(path.dirname(this.file), input).replaceAll(path.sep, '/');
  }

  /** What the file had for an input when the search began. */
  find(input: string, target: string): TunedModule | undefined {
    return this.earlier.get(this.keyOf({ input: this.nameOf(input), target }));
  }

  /** The file is read again, as another search may have added to it. */
  async save(modules: readonly TunedModule[]): Promise<void> {
    let present: Tuning | undefined;
    try {
      present = readTuning(this.file)?.tuning;
      this.checkPurpose(present);
    } catch (error) {
      const fallback = `${this.file}.new`;
      await this.write(fallback, [...this.earlier.values(), ...modules]);
      throw new MirpipeError(
        `'${this.file}' changed during the search (${messageOf(error)}); the results are in '${fallback}'`,
      );
    }
    await this.write(this.file, [...(present?.modules ?? []), ...modules]);
  }

  private write(file: string, given: readonly TunedModule[]): Promise<void> {
    const order = ({ input, target }: TunedModule) => `${input}\0${target}`;
    const modules = [...this.byInput(given).values()].sort((first, second) =>
      order(first) < order(second) ? -1 : 1,
    );
    return writeOutput(file, Buffer.from(printTuning({ version: FORMAT_VERSION, ...this.purpose, modules })));
  }

  /** Of two modules for one input, the later is kept. */
  private byInput(modules: readonly TunedModule[]): Map<string, TunedModule> {
    return new Map(modules.map((module) => [this.keyOf(module), module]));
  }

  private keyOf({ input, target }: Pick<TunedModule, 'input' | 'target'>): string {
    return `${target} ${identity(path.resolve(path.dirname(this.file), input))}`;
  }

  /** Entries that serve another end would be thrown away as useless. */
  private checkPurpose(tuning: Tuning | undefined): void {
    if (!tuning) return;
    const [theirs, ours] = [tuning, this.purpose].map(describePurpose);
    if (theirs !== ours)
      throw new UsageError(
        `'${this.file}' was tuned for ${theirs}, not for ${ours}; name another file with -o, or remove it`,
      );
  }
}

function describePurpose({ objective, presets = ['llvm'], passes }: Purpose): string {
  const start = passes ? `--passes ${passes.join() || 'none'}` : `--preset ${presets.join()}`;
  return `${objective === 'command' ? 'a command' : objective} with ${start}`;
}
