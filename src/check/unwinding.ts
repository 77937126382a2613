// What CFI directives say. A row of the unwind table should follow control flow, but the assembler
// carries it on in layout order, and late passes add directives that make the two agree.

import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { PhysicalRegister } from '../machine/target/registers';

import { getOrCreate, NONE } from '../support/collections';

/** `base` and `offset` give the frame address. A saved register's key is its first unit. */
type Row = Readonly<Record<string, PhysicalRegister | string | number | undefined>>;

/** Stands for an entry on which the ways into a block disagree. */
const UNKNOWN = '?';

export function directiveOf({ operands: [first] }: Instr): string | undefined {
  return first?.kind === 'cfi' ? first.value : undefined;
}

export class Unwinding {
  /** The directives that open a block and say only what already holds on every way to it. */
  readonly repairs = new Set<Instr>();
  /** The register that the function gives its frame address from. */
  readonly base: PhysicalRegister;
  private readonly stackPointer: PhysicalRegister;
  private readonly byBlock = new Map<Block, Instr[]>();
  private readonly remembered = new Map<Instr, Row>();
  private knownStale: Block[] | undefined = undefined;
  private hasConflict = false;

  constructor(
    private readonly fn: MachineFunction,
    private readonly directives: readonly Instr[],
  ) {
    const { tables } = fn.target;
    this.stackPointer = tables.registerAt(tables.mode.stackPointer);
    this.base = this.stackPointer;
    for (const instr of directives) {
      const text = directiveOf(instr) ?? '';
      const named = text.startsWith('def_cfa') ? this.registerIn(text) : undefined;
      if (named && this.base === this.stackPointer) this.base = named;
      if (text.startsWith('remember_state')) this.repairs.add(instr);
    }
    // Rows are worked out only if they matter, which is seldom.
    if (directives.some(mayRepair)) this.knownStale = this.followRows();
  }

  /** The blocks whose row in the layout is not the one that control flow gives. */
  get stale(): readonly Block[] {
    this.knownStale ??= this.followRows();
    return this.knownStale;
  }

  /** Whether paths with different rows meet. */
  get isAmbiguous(): boolean {
    this.knownStale ??= this.followRows();
    return this.hasConflict;
  }

  /** The register whose value the directive describes. */
  subjectOf(directive: Instr): PhysicalRegister {
    const text = directiveOf(directive) ?? '';
    return (/^(def_cfa|restore|same_value)/.test(text) && this.registerIn(text)) || this.stackPointer;
  }

  private registerIn(directive: string): PhysicalRegister | undefined {
    const name = /\$\w+/.exec(directive)?.[0];
    return name === undefined ? undefined : this.registerNamed(name);
  }

  /** Finds the repairs, and returns the stale blocks. */
  private followRows(): Block[] {
    for (const instr of this.directives) getOrCreate(this.byBlock, instr.block, () => []).push(instr);
    const initial = { base: this.stackPointer, offset: this.fn.target.checking.entryFrameOffset(this.fn) };
    const laidOut = this.followLayout(initial);
    const stale = [];
    for (const [block, entered] of this.followControl(initial)) {
      let [row, actual] = [entered, laidOut.get(block) as Row];
      for (const instr of this.within(block).filter(isLeading)) {
        const next = this.apply(row, instr);
        if (mayRepair(instr) && this.restates(instr, row, next)) this.repairs.add(instr);
        [row, actual] = [next, this.apply(actual, instr)];
      }
      if (disagreements(row, actual).some((key) => row[key] !== UNKNOWN)) stale.push(block);
    }
    return stale;
  }

  private within(block: Block): readonly Instr[] {
    return this.byBlock.get(block) ?? NONE;
  }

  private followLayout(initial: Row): Map<Block, Row> {
    const rows = new Map<Block, Row>();
    const stack: Row[] = [];
    let row = initial;
    for (const block of this.fn.blocks) {
      rows.set(block, row);
      for (const instr of this.within(block)) {
        const name = directiveOf(instr)?.trim();
        if (name === 'remember_state') stack.push(row);
        if (name === 'restore_state')
          this.remembered.set(instr, stack.pop() ?? { base: 'nothing remembered' });
        row = this.apply(row, instr);
      }
    }
    return rows;
  }

  private followControl(initial: Row): Map<Block, Row> {
    const rows = new Map([[this.fn.entry, initial]]);
    const pending = [this.fn.entry];
    for (const block of pending) {
      const row = this.within(block).reduce((each, instr) => this.apply(each, instr), rows.get(block) as Row);
      for (const successor of block.successors) {
        const known = rows.get(successor);
        const lost = known ? disagreements(known, row).filter((key) => known[key] !== UNKNOWN) : [];
        if (known && lost.length === 0) continue;
        this.hasConflict ||= known !== undefined;
        rows.set(
          successor,
          known ? { ...known, ...Object.fromEntries(lost.map((key) => [key, UNKNOWN])) } : row,
        );
        pending.push(successor);
      }
    }
    return rows;
  }

  private restates(instr: Instr, row: Row, next: Row): boolean {
    const text = directiveOf(instr) ?? '';

    if (text.startsWith('escape') || row.offset === UNKNOWN) return false;
    // An expression may have changed any entry.
    return disagreements(row, next).length === 0 && (!row.expression || text.startsWith('restore_state'));
  }

  private apply(row: Row, instr: Instr): Row {
    const text = directiveOf(instr) ?? '';
    const [name, first, second] = text.split(/,? /);
    const saved = () => `${this.registerNamed(first)?.units[0] ?? first}`;
    switch (name) {
      case 'def_cfa':
        return { ...row, base: this.registerNamed(first), offset: Number(second) };
      case 'def_cfa_register':
        return { ...row, base: this.registerNamed(first) };
      case 'def_cfa_offset':
        return { ...row, offset: Number(first) };
      case 'adjust_cfa_offset':
        return row.offset === UNKNOWN ? row : { ...row, offset: Number(row.offset) + Number(first) };
      case 'offset':
      case 'register':
      case 'undefined':
        return { ...row, [saved()]: text };
      case 'restore':
      case 'same_value':
        return { ...row, [saved()]: undefined };
      case 'remember_state':
        return row;
      case 'restore_state':
        return this.remembered.get(instr) ?? row;
      case 'negate_ra_sign_state':
        return row.signed === UNKNOWN ? row : { ...row, signed: row.signed ? undefined : text };
      default:
        // 0x2e gives the size of a call's arguments, which is no part of a row.
        return first === '0x2e' ? row : { ...row, expression: text };
    }
  }

  private registerNamed(name: string): PhysicalRegister | undefined {
    const reg = this.fn.target.tables.findRegister(name.slice(1));
    return reg?.overlaps(this.stackPointer) ? this.stackPointer : reg;
  }
}

function mayRepair(instr: Instr): boolean {
  return instr.flags.length === 0 && isLeading(instr);
}

function isLeading(instr: Instr): boolean {
  let { previous } = instr;
  while (previous && (previous.isDebug || directiveOf(previous) !== undefined)) previous = previous.previous;
  return previous === undefined;
}

function disagreements(first: Row, second: Row): string[] {
  return first === second
    ? []
    : Object.keys({ ...first, ...second }).filter((key) => first[key] !== second[key]);
}
