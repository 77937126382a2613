import { getOrCreate, NONE } from '../../support/collections';
import { SourceError } from '../../support/errors';
import type { TextModule } from '../text';
import { type BlockParser, IrBlock } from './block';
import type { IrInstr } from './instr';
import { printRoutine, readable } from './print';

/** After this many searches of a function's text, parsing all of it is cheaper. */
const MOST_SEARCHES = 48;

/** A function of an IR file. */
export class IrRoutine {
  readonly isIr = true;
  /** Counts edits. */
  version = 0;
  /** Every block's id is below this. */
  blockIdBound = 0;
  /** @internal The blocks of the source, in order. */
  readonly written: IrBlock[] = [];
  /** @internal */
  readonly blocksByName = new Map<string, IrBlock>();
  /** @internal Of the parsed instructions, those that name each local value. */
  readonly users = new Map<string, Set<IrInstr>>();
  /** @internal Where the closing brace ends. */
  end = -1;
  private searches = 0;
  private takenNames: Map<string, number> | undefined = undefined;

  /** @internal */
  constructor(
    readonly module: TextModule,
    readonly name: string,
    /** Where `define` stands in the source. */
    readonly start: number,
    /** What follows the parameters. */
    private readonly attributeText: string,
    /** @internal */
    readonly parser: BlockParser,
  ) {}

  /** In layout order. */
  get blocks(): IrBlock[] {
    const withAbove = (block: IrBlock): IrBlock[] => [...block.above.flatMap(withAbove), block];
    return this.written.flatMap(withAbove);
  }

  get entry(): IrBlock {
    return this.written[0];
  }

  get isChanged(): boolean {
    return this.version > 0;
  }

  get optimizesForSize(): boolean {
    return this.has('optsize') || this.has('minsize');
  }

  /** The function as the source has it. */
  get text(): string {
    return this.module.source.text.slice(this.start, this.end);
  }

  /** @internal */
  get newline(): string {
    return this.module.source.newline;
  }

  has(attribute: string): boolean {
    return this.module.parseAttributes(this.attributeText).has(attribute);
  }

  block(name: string): IrBlock {
    return this.blocksByName.get(name) as IrBlock;
  }

  /** The instructions that name a local value. A caller may list the blocks still to be parsed for them, to save a search. */
  usersOf(value: string, within: readonly IrBlock[] = this.blocksMentioning(value)): IrInstr[] {
    for (const block of within) void block.instrs;
    return [...(this.users.get(value) ?? NONE)];
  }

  replaceUses(value: string, replacement: string, users = this.usersOf(value)): void {
    for (const user of users) user.replaceOperands((old) => (old === value ? replacement : undefined));
  }

  /** A local name that nothing has: `%stem`, or that and a number. */
  freshName(stem: string): string {
    this.takenNames ??= new Map(
      this.text.match(/(?<=%"?)[a-zA-Z$._-][-\w$.]*/g)?.map((name) => [name, 0] as const),
    );
    const taken = this.takenNames;
    let name = stem;
    while (taken.has(name) || this.blocksByName.has(`%${name}`)) {
      const count = (taken.get(stem) ?? 0) + 1;
      taken.set(stem, count);
      name = stem + count;
    }
    taken.set(name, 0);
    return `%${name}`;
  }

  /** An error that points at an instruction or block, or at the function if that has no source. */
  error(message: string, at?: IrInstr | IrBlock): SourceError {
    const offset = at && at.sourceStart >= 0 ? at.sourceStart : this.start;
    return new SourceError(this.module.source, offset, readable(message));
  }

  toString(): string {
    return readable(printRoutine(this));
  }

  /** @internal */
  declareBlock(name: string): IrBlock {
    const block = new IrBlock(this, this.blockIdBound++, name);
    this.blocksByName.set(name, block);
    return block;
  }

  /** @internal */
  link(instr: IrInstr): void {
    for (const { value } of instr.operands)
      if (value[0] === '%') getOrCreate(this.users, value, () => new Set()).add(instr);
  }

  private blocksMentioning(value: string): readonly IrBlock[] {
    if (this.searches > MOST_SEARCHES) return NONE;
    const { text, written } = this;
    if (this.searches++ === MOST_SEARCHES) return written;
    const pattern = new RegExp(`${value.replace(/[^%\w]/g, '\\$&')}(?![-\\w$.])`, 'g');
    const found = [];
    for (let at = 0; pattern.test(text); ) {
      while (at < written.length - 1 && written[at].bodyEnd < this.start + pattern.lastIndex) at++;
      found.push(written[at]);
    }
    return found;
  }
}
