import type { EmbeddedFunction } from '../../ir/function';
import { NAME, unquote } from '../../ir/syntax';
import type { Block } from '../../machine/block';
import { getOrCreate } from '../../support/collections';
import type { MirFile } from '../file';
import { isRecord } from '../header';
import type { TextFunction } from '../origin';
import { LocalNames, ModuleNames } from './ir-names';

/** What is wrong, and the text to point at. */
export interface Fault {
  readonly message: string;
  readonly spelling: string;
}

/** `explain` names the groups. */
const REFERENCE = new RegExp(
  [
    `blockaddress\\s*\\(\\s*@(${NAME})\\s*,\\s*%ir-block\\.(${NAME})`,
    `%(bb|stack|fixed-stack|const|jump-table)\\.(\\d+)(?:\\.([-\\w$.]+))?`,
    `%(ir|ir-block)\\.(${NAME})`,
    `@(${NAME})`,
    '!(\\d+)',
    '"[^"]*"|/\\*.*?\\*/',
  ].join('|'),
  'g',
);

const TABLES: Record<string, [field: string, noun: string]> = {
  stack: ['stack', 'stack object'],
  'fixed-stack': ['fixedStack', 'fixed stack object'],
  const: ['constants', 'constant'],
  'jump-table': ['jumpTable', 'jump table'],
};

const namesByFile = new WeakMap<MirFile, ModuleNames>();

function namesOf({ ir, functions }: MirFile): ModuleNames {
  const names = new ModuleNames(ir);
  if (!ir) for (const { name } of functions) names.globals.add(name);
  return names;
}

/** Resolves what a function's text refers to: its header's lists, its blocks and the embedded IR. */
export class References {
  private readonly ids = new Map<string, Set<number>>();
  private readonly locals = new Map<EmbeddedFunction, LocalNames>();
  private readonly blocks = new Map<number, Block>();
  private readonly ownNodes: Set<number>;

  constructor(
    private readonly fn: TextFunction,
    private readonly file: MirFile,
    /** Whether names of the IR must be defined. */
    private readonly checksIr: boolean,
  ) {
    for (const block of fn.blocks) this.blocks.set(block.number, block);
    const nodes = fn.origin.header.text('machineMetadataNodes').match(/(?<=!)\d+(?=\s*=)/g);
    this.ownNodes = new Set(nodes?.map(Number));
  }

  /** The first reference in a piece of MIR that leads nowhere. */
  findFault(text: string): Fault | undefined {
    REFERENCE.lastIndex = 0;
    for (let match = REFERENCE.exec(text); match; match = REFERENCE.exec(text)) {
      const message = this.explain(match);
      if (message) return { message, spelling: match[0] };
    }
    return undefined;
  }

  hasGlobal(name: string): boolean {
    // llc declares and renames intrinsics as it reads.
    return !this.checksIr || name.startsWith('llvm.') || this.moduleNames.globals.has(name);
  }

  hasLocal(spelling: string, owner = this.fn.ir): boolean {
    if (owner) return this.localsOf(owner).has(spelling);
    // For a file with no IR, llc makes up a function with one block.
    return !this.checksIr || this.file.ir !== undefined || unquote(spelling) === 'entry';
  }

  private get moduleNames(): ModuleNames {
    return getOrCreate(namesByFile, this.file, namesOf);
  }

  private localsOf(owner: EmbeddedFunction): LocalNames {
    return getOrCreate(this.locals, owner, () => new LocalNames(owner));
  }

  private explain(match: RegExpExecArray): string | undefined {
    const [spelling, owner, label, table, id, name, sort, local, global, node] = match;
    if (table) return this.explainEntry(table, Number(id), name);
    if (owner) return this.explainBlockAddress(owner, label);
    if (global && !this.hasGlobal(unquote(global))) return `use of undefined global '${spelling}'`;
    if (
      node &&
      this.checksIr &&
      !this.ownNodes.has(Number(node)) &&
      !this.moduleNames.metadata.has(Number(node))
    )
      return `use of undefined metadata '${spelling}'`;
    if (sort && !this.hasLocal(local))
      return `use of undefined IR ${sort === 'ir' ? 'value' : 'block'} '${spelling}'`;
    if (sort === 'ir' && this.fn.ir && this.localsOf(this.fn.ir).isKnownNonPointer(local))
      return `'${spelling}' is not a pointer`;
    return undefined;
  }

  private explainEntry(table: string, id: number, name: string | undefined): string | undefined {
    const { header } = this.fn.origin;
    if (table === 'bb') {
      const block = this.blocks.get(id);
      if (!block) return `use of undefined block %bb.${id}`;
      return name && name !== unquote(block.irBlock ?? '') ? `${block} is not named '${name}'` : undefined;
    }
    const [field, noun] = TABLES[table];
    if (!getOrCreate(this.ids, field, () => new Set(header.ids(field))).has(id))
      return `use of undefined ${noun} '%${table}.${id}'; '${field}' has no such id`;
    const object = name && table === 'stack' ? header.entry('stack', id) : undefined;
    return isRecord(object) && object.name !== name ? `%stack.${id} is not named '${name}'` : undefined;
  }

  private explainBlockAddress(owner: string, label: string): string | undefined {
    const { ir } = this.file;
    const name = unquote(owner);
    if (!this.hasGlobal(name)) return `use of undefined global '@${owner}'`;
    if (ir?.global(name) !== undefined) return `'@${owner}' is not a function`;
    const fn = ir?.findFunction(name);
    return fn && !this.hasLocal(label, fn) ? `'@${owner}' has no block '%ir-block.${label}'` : undefined;
  }
}
