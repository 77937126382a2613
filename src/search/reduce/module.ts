// The reductions of the embedded IR, and of the list of functions. mirpipe has no verifier for IR, so each
// of them keeps it valid by construction: a definition is removed only with all that refers to it.

import { splitSignature } from '../../ir/function';
import { NAME, splitOutside, unquote } from '../../ir/syntax';
import type { FunctionDocument } from '../../mir/file';
import { choicesOf, type Draft, omit, type Reduction, rewriting } from './draft';

/** One of a module's top-level definitions. */
interface Entity {
  /** With its sigil, as a reference spells it. Absent on a line that nothing can refer to. */
  readonly name: string | undefined;
  readonly text: string;
}

const REFERENCE = new RegExp(`[@%$]${NAME}|[!#]\\d+|"[^"]*"`, 'g');
const DEFINED = new RegExp(`^(?:(?:define|declare)\\b[^@]*|attributes\\s+)?([@%$]${NAME}|[!#][-\\w$.]+)`);
const LINKAGE = /\b(?:private|internal|available_externally|linkonce(?:_odr)?|weak(?:_odr)?|dllexport) /g;
const CONVENTION = /\b(?:\w+cc|cc ?\d+|(?:amdgpu|ptx|spir)_\w+) /;
const MACHINE_ATTRIBUTE = /^"target-(?:cpu|features)"/;
const NAMES_IR = /%ir[.-]|\bbb\.\d+\.|%stack\.\d+\.|\bid: *\d+,\s*name: *(?!'')[^ ]/;

export const functions: Reduction = {
  name: 'functions',
  open: (draft) =>
    choicesOf(draft.file.functions, (chosen) => withFunctions(draft, omit(draft.file.functions, chosen))),
};

/** The text with only these functions. The IR declares the others. */
export function withFunctions(draft: Draft, kept: readonly FunctionDocument[]): string {
  const names = new Set(kept.map(({ name }) => name));
  const isBodiless = ({ name, text }: Entity) =>
    text.startsWith('define') && !names.has(unquote(name?.slice(1) ?? ''));
  const entities = entitiesOf(draft);
  const declared = new Set(entities.filter(isBodiless).map(({ name }) => name));
  // An alias and the address of a block need a definition.
  const needsBody = (entity: Entity) =>
    /^@.*\b(?:alias|ifunc|blockaddress)\b/.test(entity.text) &&
    referencesOf(entity.text).some((name) => declared.has(name));
  const simpler = entities.map((entity) => {
    if (isBodiless(entity)) return { ...entity, text: asDeclaration(entity) };
    return needsBody(entity) ? { ...entity, text: asExternal(entity) } : entity;
  });
  return assemble(draft, simpler, kept);
}

/** Removes what the machine functions do not refer to. */
export const unusedIr: Reduction = {
  name: 'the IR',
  open(draft) {
    const entities = entitiesOf(draft);
    const needed = closure(draft, entities, []);
    const unused = entities.filter((entity) => !needed.has(entity) && !isOnlyReferred(entity));
    const keep = (chosen: readonly Entity[]) => {
      const kept = closure(draft, entities, omit(unused, chosen));
      return assemble(
        draft,
        entities.filter((entity) => kept.has(entity)),
      );
    };
    // With nothing to choose, there may still be metadata and attributes that have lost their last use.
    return unused.length > 0 ? choicesOf(unused, keep) : { count: 1, without: () => keep([]) };
  },
};

/** Takes away the bodies of functions and the initial values of globals. */
export const irBodies = replacing((entity, canLoseBody) => {
  if (entity.text.startsWith('@')) return /= external\b/.test(entity.text) ? entity.text : asExternal(entity);
  if (!canLoseBody) return entity.text;
  return `${asDeclaration(entity).replace('declare', 'define')} { unreachable }`;
});

/** Takes away types and parameters. With opaque pointers, every use stays valid. */
export const irSignatures = replacing((entity, canLoseBody) => {
  const { name, text } = entity;
  if (text.startsWith('@')) return asExternal(entity);
  const { prefix, suffix } = splitSignature(text);
  const space = /addrspace\(\d+\)/.exec(suffix.split('{', 1)[0])?.[0];
  const tail = [space, /^[^{]*?(#\d+)/.exec(suffix)?.[1]].filter(Boolean).map((word) => ` ${word}`);
  const signature = `${CONVENTION.exec(prefix)?.[0] ?? ''}void ${name}()`;
  if (text.startsWith('declare') && !name?.startsWith('@llvm.'))
    return `declare ${signature}${space ? ` ${space}` : ''}`;
  return canLoseBody ? `define ${signature}${tail.join('')} { unreachable }` : text;
});

/** The CPU and its features stay, since llc's verifier knows more of them than mirpipe's. */
export const irAttributes: Reduction = {
  name: 'attributes',
  open(draft) {
    const entities = entitiesOf(draft);
    const wordsOf = ({ text }: Entity) =>
      splitOutside(text.slice(text.indexOf('{') + 1, text.lastIndexOf('}')), ' ');
    const groups = entities.filter(({ name }) => name?.startsWith('#'));
    const items = groups.flatMap((group) => {
      const words = wordsOf(group);
      const isKept = (word: string) =>
        MACHINE_ATTRIBUTE.test(word) || (word === 'noinline' && words.includes('optnone'));
      return words.filter((word) => !isKept(word)).map((word) => `${group.name} ${word}`);
    });
    return choicesOf(items, (chosen) => {
      const removed = new Set(chosen);
      const rest = (group: Entity) => wordsOf(group).filter((word) => !removed.has(`${group.name} ${word}`));
      const emptied = new Set(groups.filter((group) => rest(group).length === 0).map(({ name }) => name));
      const edited = entities
        .filter(({ name }) => !emptied.has(name))
        .map((entity) => ({
          ...entity,
          text: entity.name?.startsWith('#')
            ? `attributes ${entity.name} = { ${rest(entity).join(' ')} }`
            : entity.text.replace(/"[^"]*"| (#\d+)/g, (all, name) => (emptied.has(name) ? '' : all)),
        }));
      return assemble(draft, edited);
    });
  },
};

export const wholeIr = rewriting('the IR', (draft) => assemble(draft, []));

function replacing(simplify: (entity: Entity, canLoseBody: boolean) => string): Reduction {
  return {
    name: 'the IR',
    open(draft) {
      const entities = entitiesOf(draft);
      const unneeded = unneededBodies(draft);
      const canLoseBody = ({ name = '', text }: Entity) =>
        text.startsWith('define') && unneeded.has(unquote(name.slice(1)));
      const simpler = new Map(entities.map((entity) => [entity, simplify(entity, canLoseBody(entity))]));
      const items = entities.filter((entity) => simpler.get(entity) !== entity.text);
      return choicesOf(items, (chosen) => {
        const texts = new Map(chosen.map((entity) => [entity, simpler.get(entity)]));
        return assemble(
          draft,
          entities.map((entity) => ({ ...entity, text: texts.get(entity) ?? entity.text })),
        );
      });
    },
  };
}

function entitiesOf(draft: Draft): Entity[] {
  const { ir } = draft.file;
  const lines = ir ? draft.slice(ir.span).split('\n') : [];
  const indent = lines.find((line) => line.trim() !== '')?.search(/\S/) ?? 0;
  const groups: string[][] = [];
  let depth = 0;
  for (const line of lines) {
    const code = line.replace(/("[^"]*")|\s*;.*/g, '$1').trimEnd();
    if (code.trim() === '') continue;
    const last = groups.at(-1);
    // People put a function's brace on a line of its own.
    if (last && (depth > 0 || /^\s*\{/.test(code)))
      last.push(code.slice(Math.min(indent, code.search(/\S/))));
    else groups.push([code.trim()]);
    for (const [mark] of code.matchAll(/"[^"]*"|[{[(]|[}\])]/g))
      if (mark[0] !== '"') depth += '{[('.includes(mark) ? 1 : -1;
  }
  return groups.map((group) => ({ name: DEFINED.exec(group[0])?.[1], text: group.join('\n') }));
}

function referencesOf(text: string): string[] {
  return text.match(REFERENCE) ?? [];
}

/** Whether it matters only through what refers to it: a type, a comdat, attributes or numbered metadata. */
function isOnlyReferred({ name = '' }: Entity): boolean {
  return /^(?:[%$#]|!\d)/.test(name);
}

/** These entities, those that the machine functions need, and all that any of them refers to. */
function closure(draft: Draft, entities: readonly Entity[], roots: readonly Entity[]): Set<Entity> {
  const key = (name = '') => name[0] + unquote(name.slice(1));
  const byName = new Map(entities.map((entity) => [key(entity.name), entity]));
  const kept = new Set([...roots, ...entities.filter(({ text }) => /^target\s+triple/.test(text))]);
  const keep = (names: readonly string[]) => {
    for (const entity of names.map((name) => byName.get(key(name)))) if (entity) kept.add(entity);
  };
  for (const document of draft.file.functions) {
    const text = draft.slice(document);
    const callees = Array.from(text.matchAll(/\bcallee: *'?([^\s,']+)/g), ([, name]) => `@${name}`);
    keep([`@${document.name}`, ...callees, ...referencesOf(text)]);
  }
  for (const { name = '', text } of kept) {
    keep(referencesOf(text));
    if (/\bcomdat\b(?!\s*\()/.test(text)) keep([`$${name.slice(1)}`]);
    // Without these, llc drops all debug information as it reads the file.
    if (text.includes('!DICompileUnit(')) keep(['!llvm.dbg.cu', '!llvm.module.flags']);
  }
  return kept;
}

/** The names of the IR's functions whose bodies nothing refers to. */
function unneededBodies(draft: Draft): Set<string> {
  const addressed = new Set(
    Array.from(draft.text.matchAll(/blockaddress\(@(.*?),/g), ([, name]) => unquote(name)),
  );
  const free = draft.file.functions.filter(
    (fn) => !addressed.has(fn.name) && !NAMES_IR.test(draft.slice(fn)),
  );
  return new Set(free.map(({ name }) => name));
}

function asDeclaration({ name, text }: Entity): string {
  const { prefix, parameters, suffix } = splitSignature(text.split(/\{\s*(?:\n|unreachable \}$)/, 1)[0]);
  const tail =
    suffix.split(/\b(?:prefix|prologue|personality)\b|\{/, 1)[0].match(/ (?:addrspace\(\d+\)|#\d+)/g) ?? [];
  return `${prefix.replace('define', 'declare').replace(LINKAGE, '')}${name}(${parameters.join(', ')})${tail.join('')}`;
}

function asExternal({ name, text }: Entity): string {
  const [head] = text.slice(name?.length).split(/\b(?:global|constant|alias|ifunc)\b/, 1);
  const kept = head.match(/\b(?:thread_local(?:\(\w+\))?|addrspace\(\d+\)) /g) ?? [];
  return `${name} = external ${kept.join('')}global i8`;
}

/** The file with this IR, under its RUN lines. */
function assemble(
  draft: Draft,
  entities: readonly Entity[],
  documents = draft.file.functions as readonly FunctionDocument[],
): string {
  const lines = entities.flatMap(({ text }) => text.split('\n')).map((line) => `  ${line}\n`);
  return [
    ...(draft.text.match(/^#\s*RUN:.*\n/gm) ?? []),
    lines.length > 0 ? `--- |\n${lines.join('')}...\n` : '',
    ...documents.map(
      (document) =>
        `---\n${draft
          .slice(document)
          .replace(/^#\s*RUN:.*\n/gm, '')
          .replace(/^\s*\n/, '')
          .trimEnd()}\n...\n`,
    ),
  ].join('');
}
