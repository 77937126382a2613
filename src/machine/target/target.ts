import { getOrCreate } from '../../support/collections';
import { MirpipeError } from '../../support/errors';
import { defaultRules, type TargetRules } from './rules';
import { Subtarget, type SubtargetSpec } from './subtarget';
import type { TableData } from './table-format';
import { Tables } from './tables';

/** What a target plugin registers. Only `load` is costly, and it is called for the target in use alone. */
export interface TargetDefinition {
  name: string;
  description: string;
  /** Matches the first part of the triples that it serves. */
  architectures: RegExp;
  load(): TargetDescription | Promise<TargetDescription>;
}

export type TargetDescription = {
  tables: TableData;
  /** Names the mode of the tables to use; by default the first. */
  mode?(subtarget: Subtarget): string;
  /** Fills in the CPU and features that the triple implies. */
  complete?(spec: SubtargetSpec): SubtargetSpec;
} & { [Subject in keyof TargetRules]?: Partial<TargetRules[Subject]> };

/** The machine that one function is compiled for. */
export interface Target extends TargetRules {
  readonly name: string;
  readonly subtarget: Subtarget;
  readonly tables: Tables;
}

/** A loaded target plugin. Functions of one file may differ in CPU and features. */
export class TargetFamily {
  private readonly targets = new Map<string, Target>();
  private readonly tablesByMode = new Map<number, Tables>();
  private readonly rules: TargetRules;

  constructor(
    readonly name: string,
    private readonly description: TargetDescription,
  ) {
    const subjects = Object.keys(defaultRules) as (keyof TargetRules)[];
    const rules = Object.fromEntries(
      subjects.map((subject) => [subject, { ...defaultRules[subject], ...description[subject] }]),
    ) as unknown as TargetRules;
    const { calleeSaved } = rules.registers;
    this.rules = {
      ...rules,
      registers: { ...rules.registers, calleeSaved: (fn) => fn.part('calleeSaved') ?? calleeSaved(fn) },
    };
  }

  select(spec: SubtargetSpec): Target {
    return getOrCreate(this.targets, `${spec.triple} ${spec.cpu} ${spec.features}`, () => {
      const subtarget = new Subtarget(this.description.tables, this.description.complete?.(spec) ?? spec);
      return { name: this.name, subtarget, tables: this.tablesFor(subtarget), ...this.rules };
    });
  }

  private tablesFor(subtarget: Subtarget): Tables {
    const { tables: data } = this.description;
    const name = this.description.mode?.(subtarget) ?? data.modes[0].name;
    const index = data.modes.findIndex((mode) => mode.name === name);
    if (index < 0) throw new MirpipeError(`the tables of target '${this.name}' have no mode '${name}'`);
    return getOrCreate(this.tablesByMode, index, () => new Tables(data, index));
  }
}
