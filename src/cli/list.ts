import { host } from '../api/host';
import type { Configurable, OptionsSchema, OptionValues } from '../pipeline/options';
import type { Pipeline } from '../pipeline/pipeline';
import { openSession } from '../session/session';
import { UsageError } from '../support/errors';
import { suggest } from '../support/suggest';
import { type PipelineFlags, resolveConfig } from './flags';

interface Item {
  readonly name: string;
  readonly description: string;
  /** Short facts, by label. */
  readonly details?: Readonly<Record<string, unknown>>;
}

const SECTIONS: Record<string, (pipeline: Pipeline) => Item[]> = {
  passes: ({ passes }) =>
    passes.all.map(({ name, description, stages, ir }) => ({
      name,
      description,
      details: {
        stages: [...(ir ? ['ir'] : []), ...Object.keys(stages)],
        'llc -stop-before': Object.values(stages),
      },
    })),
  decisions: ({ askers }) =>
    askers.flatMap((pass) =>
      Object.entries(pass.decisions ?? {}).map(([name, { description, kind }]) => ({
        name: `${pass.name}.${name}`,
        description,
        details: { verdict: kind },
      })),
    ),
  options: (pipeline) =>
    pipeline.configurables.flatMap((owner) => optionsOf(owner, pipeline.options[owner.name])),
  analyses: ({ analyses }) => analyses.all.map(nameAndDescription),
  targets: ({ targets }) => targets.all.map(nameAndDescription),
  presets: ({ presets }) =>
    presets.all.map(({ name, description, passes }) => ({ name, description, details: passes })),
  reporters: ({ reporters }) => reporters.all.map(nameAndDescription),
};

/** `subject` is a section, or the name of a pass or of anything else, to show only what belongs to it. */
export async function listCommand(
  subject: string | undefined,
  flags: PipelineFlags & { json?: boolean },
): Promise<number> {
  const { json, ...configFlags } = flags;
  const { pipeline } = await openSession(
    host,
    (await resolveConfig([], { ...configFlags, tuning: false })).config,
  );
  const all = Object.entries(SECTIONS).map(([title, list]) => [title, list(pipeline)] as const);
  const belongs = (title: string, { name }: Item) =>
    subject === undefined || subject === title || `${name}.`.startsWith(`${subject}.`);
  const shown = all
    .map(([title, items]) => [title, items.filter((item) => belongs(title, item))] as const)
    .filter(([title, items]) => items.length > 0 || title === subject);
  if (subject !== undefined && shown.length === 0) {
    const names = all.flatMap(([title, items]) => [title, ...items.map((item) => item.name)]);
    throw new UsageError(`nothing is called '${subject}'${suggest(subject, names)}`);
  }
  console.log(
    json ? JSON.stringify(Object.fromEntries(shown), null, 2) : shown.map(printSection).join('\n\n'),
  );
  return 0;
}

function nameAndDescription({ name, description }: Item): Item {
  return { name, description };
}

function optionsOf({ name: owner, options = {} }: Configurable, values: OptionValues | undefined): Item[] {
  return Object.entries(options as OptionsSchema<OptionValues>).map(([name, schema]) => ({
    name: `${owner}.${name}`,
    description: schema.description,
    details: { default: schema.default, 'one of': schema.enum, 'set to': values?.[name] },
  }));
}

function printSection([title, items]: readonly [string, Item[]]): string {
  const lines = items.map(({ name, description, details = {} }) => {
    const facts = Object.entries(details)
      .filter(([, value]) => value !== undefined)
      .map(([label, value]) => `${label}: ${printValue(value)}`);
    return `  ${name}${facts.length > 0 ? `  (${facts.join('; ')})` : ''}\n      ${description}`;
  });
  return [`${title[0].toUpperCase()}${title.slice(1)}`, ...lines].join('\n');
}

function printValue(value: unknown): string {
  if (Array.isArray(value) && value.length > 0) return value.map(printValue).join(', ');
  return typeof value === 'string' && value !== '' ? value : JSON.stringify(value);
}
