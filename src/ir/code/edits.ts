import type { IrBlock } from './block';
import { IrInstr } from './instr';

/** What a PHI takes when control comes from each block. */
export type IrIncoming = readonly (readonly [block: IrBlock, value: string])[];

export function irIncomingOf(phi: IrInstr): IrIncoming {
  const { operands, block } = phi;
  const incoming: [IrBlock, string][] = [];
  for (let at = 0; at < operands.length; at += 2)
    incoming.push([block.fn.block(operands[at + 1].value), operands[at].value]);
  return incoming;
}

/** A value's or block's name as a part of another name. A number gives nothing. */
function stemOf(value: string): string {
  return /^[%@]([a-zA-Z$._][-\w$.]*)$/.exec(value)?.[1] ?? '';
}

/** Adds a PHI at the top of `block`, and returns its name. That starts with the name of `original`, if it has one. */
export function addIrPhi(
  block: IrBlock,
  stem: string,
  type: string,
  incoming: IrIncoming,
  original = '',
): string {
  const phi = new IrInstr('phi');
  Object.assign(phi, { name: block.fn.freshName(stemOf(original) + stem), type });
  setIncoming(phi, incoming);
  block.prepend(phi);
  return phi.name as string;
}

/** Sends blocks that lead only to `join` through a new block, which is placed just above it. */
export function splitIrPredecessors(join: IrBlock, blocks: readonly IrBlock[], suffix: string): IrBlock {
  const { fn } = join;
  // Parsing a block checks its PHIs against its edges, so it must come before those change.
  const phis = join.instrs.filter((instr) => instr.isPhi);
  const middle = fn.declareBlock(fn.freshName(stemOf(join.name) + suffix));
  const moved = new Set(blocks);
  const jump = new IrInstr('br');
  jump.operands.push({ value: join.name, type: 'label', before: ' label ', role: 'plain' });
  middle.adopt([jump]);
  middle.exit = 'br';
  middle.successors = [join];
  middle.predecessors = [...blocks];
  join.above = [...join.above, middle];
  join.markEdited();

  const branches = blocks.map(({ instrs }) => instrs[instrs.length - 1]);
  // A loop's hints belong on its latch.
  const [hints, ...others] = branches.map(({ metadata }) => metadata?.get('!llvm.loop'));
  if (hints && others.every((other) => other === hints)) jump.metadata = new Map([['!llvm.loop', hints]]);
  for (const branch of branches) {
    fn.replaceUses(join.name, middle.name, [branch]);
    if (jump.metadata)
      branch.update({
        metadata: new Map([...(branch.metadata ?? [])].filter(([kind]) => kind !== '!llvm.loop')),
      });
    branch.block.successors = [middle];
  }
  join.predecessors = [...join.predecessors.filter((block) => !moved.has(block)), middle];

  for (const phi of phis.toReversed()) {
    const incoming = irIncomingOf(phi);
    const merged = incoming.filter(([block]) => moved.has(block));
    const isUniform = merged.every(([, value]) => value === merged[0][1]);
    const value = isUniform ? merged[0][1] : addIrPhi(middle, '.ph', phi.type, merged, phi.name);
    for (const operand of phi.operands) fn.users.get(operand.value)?.delete(phi);
    setIncoming(phi, [...incoming.filter(([block]) => !moved.has(block)), [middle, value]]);
    fn.link(phi);
    phi.update({});
  }
  return middle;
}

function setIncoming(phi: IrInstr, incoming: IrIncoming): void {
  const { operands, type } = phi;
  operands.length = 0;
  for (const [block, value] of incoming) {
    operands.push(
      { value, type, before: operands.length === 0 ? ` ${type} [ ` : ' ], [ ', role: 'plain' },
      { value: block.name, type: 'label', before: ', ', role: 'plain' },
    );
  }
  phi.suffix = ' ]';
}
