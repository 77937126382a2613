import { addIrPhi, type IrBlock, type IrInstr, type IrRoutine, splitIrPredecessors } from 'mirpipe';
import { irIncomingOf, orderBlocks } from 'mirpipe/codegen';
import type { Level } from '../level';
import { canVary, findObstacle } from './legality';
import { commonFlags, commonMetadata } from './merging';

/** The opcode of a line of IR and the word that refines it, or the callee of a direct call. Lines that differ in it cannot merge. */
const SKETCH =
  /^\s*(?:%\S+ = )?(?:(?:\w+ )?call [^@%"(]*(@[-\w$.]+)\(|(?:tail |notail )?((?:store|load) \w+|\w+))/;

export class IrLevel implements Level<IrBlock, IrInstr> {
  readonly name = 'ir';
  readonly canSplit = true;
  readonly order: readonly IrBlock[];
  readonly incomingOf = irIncomingOf;
  readonly findObstacle = findObstacle;
  readonly canVary = canVary;
  private readonly rank: Int32Array;

  constructor(private readonly fn: IrRoutine) {
    ({ blocks: this.order, rank: this.rank } = orderBlocks(fn.entry, fn.blockIdBound));
  }

  sourcesOf({ predecessors }: IrBlock): IrBlock[] {
    const sources = [];
    for (const block of predecessors) {
      if (this.rank[block.id] < 0 || (block.exit !== 'br' && block.exit !== 'switch')) return [];
      if (block.successors.length === 1) sources.push(block);
    }
    return sources.length > 1 && mayEndAlike(sources) ? sources : [];
  }

  *tailOf(block: IrBlock): Generator<IrInstr, undefined> {
    for (const instr of block.backward()) if (!instr.isDebug) yield instr;
  }

  kindOf({ opcode, type, operands }: IrInstr): string {
    const detail = /^(?:[if]cmp|load|store)$/.test(opcode)
      ? /[a-z]{2,}(?= )/.exec(operands[0].before)?.[0]
      : '';
    return `${opcode} ${type} ${opcode.endsWith('cmp') || detail === 'volatile' || detail === 'atomic' ? detail : ''}`;
  }

  resultsOf({ name }: IrInstr): string[] {
    return name === undefined ? [] : [name];
  }

  operandsOf({ operands }: IrInstr): string[] {
    return operands.map(({ value }) => value);
  }

  usersOf(instr: IrInstr, join: IrBlock): IrInstr[][] {
    return this.resultsOf(instr).map((name) =>
      this.findUsers(instr, join).flatMap((user) =>
        user.isDebug
          ? []
          : user.isPhi
            ? [user]
            : user.operands.filter(({ value }) => value === name).map(() => user),
      ),
    );
  }

  isFree(): boolean {
    return false;
  }

  watchCuts(): () => boolean {
    return () => true;
  }

  split(join: IrBlock, blocks: readonly IrBlock[]): IrBlock {
    return splitIrPredecessors(join, blocks, '.gvnsink.split');
  }

  supplyByPhi(row: readonly IrInstr[], operand: number, target: IrBlock): void {
    const { value, type } = row[0].operands[operand];
    const incoming = row.map(({ block, operands }) => [block, operands[operand].value] as const);
    row[0].setOperand(operand, addIrPhi(target, '.sink', type, incoming, value));
  }

  merge(row: readonly IrInstr[], target: IrBlock): void {
    const { fn } = this;
    const [kept] = row;
    // Numbers must rise through the function, so a numbered value gets a name when it moves.
    const name =
      kept.name && /^%\d+$/.test(kept.name) ? fn.freshName(`sunk.${kept.name.slice(1)}`) : kept.name;
    const results = new Set(row.flatMap((instr) => this.resultsOf(instr)));
    // The search asked for the same users, so they are all parsed.
    for (const user of new Set([...results].flatMap((result) => fn.usersOf(result, [])))) {
      const replacement = user.isDebug ? 'poison' : name;
      user.replaceOperands((value) => (results.has(value) ? replacement : undefined));
    }
    kept.update({ name, flags: commonFlags(row), metadata: commonMetadata(row) });
    for (const instr of row.slice(1)) instr.erase();
    target.prepend(kept);
  }

  foldPhi(phi: IrInstr): void {
    const [name] = this.resultsOf(phi);
    const { value } = phi.operands[0];
    phi.erase();
    this.fn.replaceUses(name, value === name ? 'poison' : value);
  }

  /** If `join` can be reached without a block that goes nowhere else, that block's values go no further. */
  private findUsers({ name = '', block }: IrInstr, join: IrBlock): IrInstr[] {
    const { fn, rank, order } = this;
    const isBypassed =
      order.length === rank.length &&
      join.predecessors.some((other) => other !== block && rank[other.id] < rank[join.id]);
    // The instructions below it and the join's PHIs are parsed by now.
    return isBypassed ? fn.usersOf(name, []) : fn.usersOf(name);
  }
}

/** Rules out most joins before any of their blocks is parsed. */
function mayEndAlike(blocks: readonly IrBlock[]): boolean {
  const seen = new Set<string>();
  for (const { preview } of blocks) {
    if (preview === undefined) return true;
    const [, callee, opcode] = SKETCH.exec(preview) ?? [];
    const sketch = callee ?? opcode;
    if (sketch === undefined || sketch === 'phi') continue;
    if (seen.has(sketch)) return true;
    seen.add(sketch);
  }
  return false;
}
