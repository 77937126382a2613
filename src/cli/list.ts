import { host } from '../api/host';
import { printSignature } from '../machine/signature';
import { Trait } from '../machine/target/opcode';
import type { Configurable, OptionsSchema, OptionValues } from '../pipeline/options';
import type { Pipeline } from '../pipeline/pipeline';
import { openSession, type Session } from '../session/session';
import { messageOf, UsageError } from '../support/errors';
import { suggest } from '../support/suggest';
import { type PipelineFlags, resolveConfig } from './flags';

interface Item {
  readonly name: string;
  readonly description: string;
  /** Short facts, by label. */
  readonly details?: Readonly<Record<string, unknown>>;
}

/** By the names that `mirpipe` exports them under. */
const BUILT_IN_ANALYSES = {
  aliasing: 'Whether two accesses may touch the same memory',
  cycles: 'Loops and irreducible cycles, with their headers and preheaders',
  dataFlow: 'Which definitions of physical registers reach which uses',
  dominators: 'The dominator tree',
  frameBlocks: 'The blocks where the prologue and the epilogues go',
  frequencies: 'How often each block is expected to run',
  liveIntervals: 'Where each virtual register holds a value',
  physicalRegisters: 'Which registers are reserved, allocatable or constant',
  postDominators: 'The post-dominator tree',
  pressure: 'How many registers of each kind a block needs',
} satisfies Partial<Record<keyof typeof import('../index'), string>>;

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
  analyses: ({ analyses }) => [
    ...Object.entries(BUILT_IN_ANALYSES).map(([name, description]) => ({ name, description })),
    ...analyses.all.map(nameAndDescription),
  ],
  targets: ({ targets }) => targets.all.map(nameAndDescription),
  presets: ({ presets }) =>
    presets.all.map(({ name, description, passes }) => ({ name, description, details: passes })),
  reporters: ({ reporters }) => reporters.all.map(nameAndDescription),
};

/** `subject` is a section, or the name of a pass or of anything else, to show only what belongs to it. */
export async function listCommand(
  subject: string | undefined,
  pattern: string | undefined,
  flags: PipelineFlags & { json?: boolean },
): Promise<number> {
  const { json, ...configFlags } = flags;
  const { config } = await resolveConfig([], { ...configFlags, tuning: false });
  const session = await openSession(host, config);
  if (pattern !== undefined && subject !== 'opcodes')
    throw new UsageError("only 'list opcodes' takes a pattern");
  const all =
    subject === 'opcodes'
      ? [[subject, await listOpcodes(session, pattern)] as const]
      : Object.entries(SECTIONS).map(([title, list]) => [title, list(session.pipeline)] as const);
  const belongs = (title: string, { name }: Item) =>
    subject === undefined || subject === title || `${name}.`.startsWith(`${subject}.`);
  const shown = all
    .map(([title, items]) => [title, items.filter((item) => belongs(title, item))] as const)
    .filter(([title, items]) => items.length > 0 || title === subject);
  if (subject !== undefined && shown.length === 0) {
    const names = all
      .flatMap(([title, items]) => [title, ...items.map((item) => item.name)])
      .concat('opcodes');
    throw new UsageError(`nothing is called '${subject}'${suggest(subject, names)}`);
  }
  console.log(
    json ? JSON.stringify(Object.fromEntries(shown), null, 2) : shown.map(printSection).join('\n\n'),
  );
  return 0;
}

/** Those whose names hold a match of a regular expression, in any case. */
async function listOpcodes({ targets, config }: Session, pattern = ''): Promise<Item[]> {
  const triple = config.mtriple ?? 'x86_64-linux-gnu';
  const { tables } = (await targets.forTriple(triple))(undefined);
  let expression: RegExp;
  try {
    expression = new RegExp(pattern, 'i');
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  const names = tables.opcodeNames.filter((name) => expression.test(name));
  if (names.length === 0)
    throw new UsageError(
      `no opcode of '${triple}' matches '${pattern}'${suggest(pattern, tables.opcodeNames)}`,
    );
  const traitNames = Object.keys(Trait).filter((key) => Number.isNaN(Number(key))) as (keyof typeof Trait)[];
  return names.map((name) => {
    const opcode = tables.opcode(name);
    const traits = traitNames.filter((trait) => opcode.traits & Trait[trait]);
    return { name, description: printSignature(opcode), details: traits.length > 0 ? { traits } : {} };
  });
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
