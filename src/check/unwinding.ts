// What CFI directives say. A row of the unwind table should follow control flow, but the assembler
// carries it on in layout order, and late passes add directives that make the two agree.

import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { PhysicalRegister } from '../machine/target/registers';

/** `base` and `offset` give the frame address. A saved register's key is its first unit. */
type Row = Readonly<Record<string, PhysicalRegister | string | number | undefined>>;

/** Stands for an entry on which the ways into a block disagree. */
const UNKNOWN = '?';

export function directiveOf({ operands: [first] }: Instr): string | undefined {
  return first?.kind === 'cfi' ? first.value : undefined;
}

export class Unwinding {
  /** The directives that say only what already holds on every way to them. */
  readonly restating = new Set<Instr>();
  /** How many of those are no part of a prologue or an epilogue. */
  readonly repairCount: number;
  /** The blocks whose row in the layout is not the one that control flow gives. */
  readonly stale: Block[] = [];
  isAmbiguous = false;
  private readonly stackPointer: PhysicalRegister;
  private readonly directives = new Map<Block, Instr[]>();
  private readonly remembered = new Map<Instr, Row>();
  /** The register that the frame address is given from, after a directive or at a block's end. */
  private readonly bases = new Map<Instr | Block, Row[string]>();

  constructor(
    private readonly fn: MachineFunction,
    directives: readonly Instr[],
  ) {
    const { tables, checking } = fn.target;
    this.stackPointer = tables.registerAt(tables.mode.stackPointer);
    for (const instr of directives) this.directives.set(instr.block, [...this.within(instr.block), instr]);
    const initial = { base: this.stackPointer, offset: checking.entryFrameOffset(fn) };
    const laidOut = this.followLayout(initial);
    for (const [block, entered] of this.followControl(initial)) {
      let [row, actual] = [entered, laidOut.get(block) as Row];
      for (const instr of this.within(block)) {
        const next = this.apply(row, instr);
        if (this.restates(instr, row, next)) this.restating.add(instr);
        // Repairs stand at the block's start, before any code.
        if (isLeading(instr)) actual = this.apply(actual, instr);
        row = next;
        this.bases.set(instr, row.base);
      }
      this.bases.set(block, row.base);
      const expected = this.within(block)
        .filter(isLeading)
        .reduce((each, instr) => this.apply(each, instr), entered);
      if (disagreements(expected, actual).some((key) => expected[key] !== UNKNOWN)) this.stale.push(block);
    }
    this.repairCount = [...this.restating].filter(
      (instr) => instr.flags.length === 0 && isLeading(instr),
    ).length;
  }

  /** The register that an unwinder relies on once the directive has run, or at the end of the block. */
  registerAt(place: Instr | Block): PhysicalRegister {
    const restored = 'opcode' in place && /^(?:restore|same_value) (\S+)/.exec(directiveOf(place) ?? '')?.[1];
    const reg = restored ? this.registerNamed(restored) : this.bases.get(place);
    return typeof reg === 'object' ? reg : this.stackPointer;
  }

  private within(block: Block): readonly Instr[] {
    return this.directives.get(block) ?? [];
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
        this.isAmbiguous ||= known !== undefined;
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
    if (text.startsWith('remember_state')) return true;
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
