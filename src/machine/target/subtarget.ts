import { expand, type TableData } from './table-format';

/** The triple, CPU and feature string that a function is compiled for, as llc's flags spell them. */
export interface SubtargetSpec {
  readonly triple: string;
  readonly cpu: string;
  readonly features: string;
}

export function architectureOf(triple: string): string {
  return triple.split('-', 1)[0];
}

export class Subtarget {
  readonly triple: string;
  readonly cpu: string;
  /** The registers that features set aside: `x18` for `reserve-x18`. */
  readonly reservedNames: readonly string[];
  private readonly enabled = new Set<string>();

  constructor(
    private readonly data: TableData,
    { triple, cpu, features }: SubtargetSpec,
  ) {
    this.triple = triple;
    this.cpu = cpu;
    if (Object.hasOwn(data.cpus, cpu)) for (const id of expand(data.cpus[cpu])) this.enable(id);
    const ids = new Map(data.features.map((feature, id) => [feature[0], id]));
    for (const setting of features.split(',')) {
      const id = ids.get(setting.replace(/^[+-]/, ''));
      if (id === undefined) continue;
      if (setting.startsWith('-')) this.disable(id);
      else this.enable(id);
    }
    this.reservedNames = this.features.flatMap((name) => /^reserved?-(\w+)$/.exec(name)?.[1] ?? []);
  }

  get architecture(): string {
    return architectureOf(this.triple);
  }

  get isDarwin(): boolean {
    return /-(darwin|macos|ios|tvos|watchos|bridgeos|driverkit|xros|visionos)/.test(this.triple);
  }

  get isWindows(): boolean {
    return /-(windows|win32|mingw|cygwin)/.test(this.triple);
  }

  /** The `-mattr` names of the features that are on. */
  get features(): string[] {
    return [...this.enabled];
  }

  /** Whether a feature is on, by its `-mattr` name. Features that others imply count. */
  has(feature: string): boolean {
    return this.enabled.has(feature);
  }

  /** The numbers that end the features that are on and start with `prefix`: 18 for `reserve-x18`. */
  numbersAfter(prefix: string): number[] {
    const rests = this.features
      .filter((name) => name.startsWith(prefix))
      .map((name) => name.slice(prefix.length));
    return rests.filter((rest) => /^\d+$/.test(rest)).map(Number);
  }

  private enable(id: number): void {
    const [name, implied] = this.data.features[id];
    if (this.enabled.has(name)) return;
    this.enabled.add(name);
    for (const other of expand(implied)) this.enable(other);
  }

  private disable(id: number): void {
    if (!this.enabled.delete(this.data.features[id][0])) return;
    this.data.features.forEach(([, implied], other) => {
      if (expand(implied).includes(id)) this.disable(other);
    });
  }
}
