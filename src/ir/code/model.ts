// LLVM IR that passes can edit. A value is its spelling: `%x`, `@g`, `42`. Text has a character per byte.

import { getOrCreate, NONE } from '../../support/collections';
import { SourceError } from '../../support/errors';
import type { Span } from '../../support/source';
import type { IrModule } from '../module';
import { printInstr, printRoutine, readable } from './print';

export interface IrOperand {
  value: string;
  readonly type: string;
  /** The text between the last operand and this one. */
  readonly before: string;
  readonly role: 'plain' | 'argument' | 'callee' | 'bundled';
}

export class IrInstr {
  /** Undefined until the instruction is inserted. */
  block: IrBlock = undefined as never;
  /** The value that it defines. */
  name: string | undefined = undefined;
  /** The result's type; empty where it would take work to find. */
  type = '';
  /** Such as `tail `. */
  marker = '';
  /** Promises that may be dropped, such as `nsw` and `fast`. */
  flags: readonly string[] = NONE;
  /** In the order written, blocks included. */
  readonly operands: IrOperand[] = [];
  /** The text between the last operand and the metadata. */
  suffix = '';
  /** By kind, as in `!dbg`. */
  metadata: ReadonlyMap<string, string> | undefined = undefined;
  /** A debug record, or a call of a debug intrinsic. */
  isDebug = false;
  /** Where it starts in the source; -1 for one that a pass made. */
  sourceStart = -1;
  /** @internal As written, until it is edited. */
  text: string | undefined = undefined;
  /** @internal The spaces and comments before it. */
  lead = '';
  /** @internal The comment that ends its line. */
  comment = '';

  constructor(readonly opcode: string) {}

  get isPhi(): boolean {
    return this.opcode === 'phi';
  }

  get isCall(): boolean {
    return this.callee !== undefined;
  }

  get callee(): string | undefined {
    return this.operands[0]?.role === 'callee' ? this.operands[0].value : undefined;
  }

  get debugLocation(): string | undefined {
    return this.metadata?.get('!dbg');
  }

  setOperand(index: number, value: string): void {
    const { fn } = this.block;
    const old = this.operands[index].value;
    this.operands[index].value = value;
    if (!this.operands.some((operand) => operand.value === old)) fn.users.get(old)?.delete(this);
    fn.link(this);
    this.update({});
  }

  update(details: Partial<Pick<IrInstr, 'flags' | 'metadata' | 'name'>>): void {
    Object.assign(this, details, { text: undefined });
    this.block.markEdited();
  }

  erase(): void {
    this.block.detach(this);
    for (const { value } of this.operands) this.block.fn.users.get(value)?.delete(this);
  }

  toString(): string {
    return readable(printInstr(this));
  }
}

export class IrBlock {
  /** One for each edge, so a block may be listed twice. */
  readonly successors: IrBlock[] = [];
  readonly predecessors: IrBlock[] = [];
  /** The terminator's opcode. */
  exit = '';
  /** The line above the terminator, debug records aside, if the block has not been parsed. */
  preview: string | undefined = undefined;
  /** Where the label starts in the source; -1 for a block that a pass made. */
  sourceStart = -1;
  /** @internal Where the label's line ends, and where the terminator does. */
  readonly body: Span = { start: -1, end: -1 };
  /** @internal Whether the source leaves its number to be counted. */
  isUnlabelled = false;
  /** @internal */
  isEdited = false;
  /** @internal The blocks that passes have put just above it. */
  above: readonly IrBlock[] = NONE;
  /** @internal */
  parsed: IrInstr[] | undefined = undefined;

  /** @internal */
  constructor(
    readonly fn: IrRoutine,
    /** Dense, for side tables. */
    readonly id: number,
    /** As operands spell it. */
    readonly name: string,
  ) {}

  /** What remarks and listings know it by. */
  get number(): number {
    return this.id;
  }

  /** Parsed when first asked for. The list is the block's own, and changes with it. */
  get instrs(): readonly IrInstr[] {
    if (!this.parsed) this.adopt(this.fn.parseBlock(this));
    return this.parsed as IrInstr[];
  }

  get phis(): IrInstr[] {
    const phis = [];
    for (const instr of this.instrs) {
      if (instr.isPhi) phis.push(instr);
      else if (!instr.isDebug) break;
    }
    return phis;
  }

  /** Puts an instruction first, or first after the PHIs. One that is already in a block moves. */
  prepend(instr: IrInstr): void {
    instr.block?.detach(instr);
    const at = instr.isPhi ? 0 : this.instrs.findIndex((other) => !other.isPhi);
    (this.instrs as IrInstr[]).splice(at < 0 ? this.instrs.length : at, 0, instr);
    instr.block = this;
    this.fn.link(instr);
    this.markEdited();
  }

  toString(): string {
    return readable(this.name);
  }

  /** @internal */
  adopt(instrs: IrInstr[]): void {
    this.parsed = instrs;
    this.preview = undefined;
    for (const instr of instrs) {
      instr.block = this;
      this.fn.link(instr);
    }
  }

  /** @internal Comment lines above the instruction stay behind. */
  detach(instr: IrInstr): void {
    const instrs = this.instrs as IrInstr[];
    const at = instrs.lastIndexOf(instr);
    instrs.splice(at, 1);
    const [comments, next] = [instr.lead.trimEnd(), instrs[at]];
    if (comments && next)
      next.lead = comments + (next.lead.includes('\n') ? next.lead : `${this.fn.newline}  `);
    instr.lead = '';
    this.markEdited();
  }

  /** @internal */
  markEdited(): void {
    this.isEdited = true;
    this.fn.version++;
  }
}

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
    readonly module: IrModule,
    readonly name: string,
    /** Where `define` stands in the source. */
    readonly start: number,
    /** What follows the parameters. */
    private readonly attributeText: string,
    /** @internal */
    readonly parseBlock: (block: IrBlock) => IrInstr[],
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

  /** The instructions that name a local value. A caller that knows which blocks can hold them spares a search. */
  usersOf(value: string, within: readonly IrBlock[] = this.blocksMentioning(value)): IrInstr[] {
    for (const block of within) void block.instrs;
    return [...(this.users.get(value) ?? NONE)];
  }

  replaceUses(value: string, replacement: string, users = this.usersOf(value)): void {
    for (const user of users) {
      for (const [index, operand] of user.operands.entries())
        if (operand.value === value) user.setOperand(index, replacement);
    }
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
      while (at < written.length - 1 && written[at].body.end < this.start + pattern.lastIndex) at++;
      found.push(written[at]);
    }
    return found;
  }
}
