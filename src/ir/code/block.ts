import { getOrCreate, NONE } from '../../support/collections';
import type { IrInstr } from './instr';
import { readable } from './print';
import type { IrRoutine } from './routine';

/** @internal Reads a block that is laid out as LLVM prints it, or parts of one. */
export interface BlockParser {
  all(block: IrBlock): IrInstr[];
  phis(block: IrBlock): IrInstr[];
  /** The instruction on the line above `offset`, unless there is none or it takes several lines. */
  above(block: IrBlock, offset: number): IrInstr | undefined;
}

export class IrBlock {
  /** One for each edge, so a block may be listed twice. */
  successors: readonly IrBlock[] = NONE;
  predecessors: readonly IrBlock[] = NONE;
  /** The terminator's opcode. */
  exit = '';
  /** The line above the terminator, debug records aside, if the block has not been parsed. */
  preview: string | undefined = undefined;
  /** Where the label starts in the source; -1 for a block that a pass made. */
  sourceStart = -1;
  /** @internal Where the label's line ends, and where the terminator does. */
  bodyStart = -1;
  /** @internal */
  bodyEnd = -1;
  /** @internal Whether the source leaves its number to be counted. */
  isUnlabelled = false;
  /** @internal */
  isEdited = false;
  /** @internal The blocks that passes have put just above it. */
  above: readonly IrBlock[] = NONE;
  /** @internal */
  parsed: IrInstr[] | undefined = undefined;
  /** The instructions that have been parsed ahead of the rest, by where they start. */
  private early: Map<number, IrInstr> | undefined = undefined;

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
    if (!this.parsed) this.adopt(this.fn.parser.all(this).map((instr) => this.reconcile(instr)));
    return this.parsed as IrInstr[];
  }

  get phis(): IrInstr[] {
    if (!this.parsed) return this.fn.parser.phis(this).map((phi) => this.noteEarly(phi));
    const phis = [];
    for (const instr of this.instrs) {
      if (instr.isPhi) phis.push(instr);
      else if (!instr.isDebug) break;
    }
    return phis;
  }

  /** The instructions above the terminator, last first. Only as many are parsed as are taken. */
  *backward(): Generator<IrInstr, undefined> {
    let given = 0;
    for (let offset = this.bodyEnd; !this.parsed && this.exit === 'br'; given++) {
      const instr = this.fn.parser.above(this, offset);
      if (!instr) break;
      offset = instr.sourceStart;
      yield this.noteEarly(instr);
    }
    for (let at = this.instrs.length - 2 - given; at >= 0; at--) yield this.instrs[at];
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
    const at = instr.isPhi ? instrs.indexOf(instr) : instrs.lastIndexOf(instr);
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

  private noteEarly(read: IrInstr): IrInstr {
    this.early ??= new Map();
    return getOrCreate(this.early, read.sourceStart, () => {
      read.block = this;
      this.fn.link(read);
      return read;
    });
  }

  /** An instruction that was parsed early may be held, or even edited, so it is the one that is kept. */
  private reconcile(read: IrInstr): IrInstr {
    const early = this.early?.get(read.sourceStart);
    return early ? Object.assign(early, { lead: read.lead, comment: read.comment }) : read;
  }
}
