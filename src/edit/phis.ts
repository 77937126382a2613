import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { blockOperand, defOf, type Operand, type RegisterOperand } from '../machine/operand';
import type { VirtualRegister } from '../machine/register';

/** The value that a PHI takes when control comes from `block`. */
export interface Incoming {
  readonly value: RegisterOperand;
  readonly block: Block;
}

/** Shorter operand lists are searched. */
const INDEXED_LENGTH = 32;

/**
 * Where each predecessor's value was last seen, so that editing the edges into a join of thousands
 * one by one takes linear time. Any edit may outdate an entry, so it is checked before use.
 */
const indexes = new WeakMap<Instr, Index>();

interface Index {
  readonly positions: Map<Block, number>;
  /** Instruction selection may list a predecessor more than once. */
  readonly hasRepeats: boolean;
}

/** Puts a PHI with no values yet at the top of `block`. */
export function createPhi(block: Block, result: VirtualRegister): Instr {
  const { fn } = block;
  const phi = fn.createInstr('PHI', [defOf(result)]);
  block.insert(phi, block.first);
  if (fn.properties.hasNoPhis) fn.setParts({ properties: { ...fn.properties, hasNoPhis: false } });
  return phi;
}

export function incomingOf(phi: Instr): Incoming[] {
  const incoming = [];
  for (let at = 1; at < phi.operands.length; at += 2)
    incoming.push({ value: phi.registerAt(at), block: blockAt(phi, at) as Block });
  return incoming;
}

export function valueFrom(phi: Instr, predecessor: Block): RegisterOperand {
  return phi.registerAt(locate(phi, predecessor).at);
}

export function addIncoming(phi: Instr, incoming: Incoming): void {
  put(phi, phi.operands.length, incoming);
}

/** Puts another value and block in the place of those from `predecessor`. */
export function replaceIncoming(phi: Instr, predecessor: Block, incoming: Incoming): void {
  const { at, hasRepeats } = locate(phi, predecessor);
  put(phi, at, incoming);
  if (hasRepeats) removeIncoming(phi, new Set([predecessor]));
}

/** Makes the block's PHIs take from `replacement` what they took from `old`. */
export function renameIncoming(block: Block, old: Block, replacement: Block): void {
  for (const phi of block.phis) {
    phi.operands.forEach((operand, index) => {
      if (operand.kind === 'block' && operand.value === old) phi.setOperand(index, blockOperand(replacement));
    });
  }
}

export function removeIncoming(phi: Instr, predecessors: ReadonlySet<Block>): void {
  for (let at = phi.operands.length - 2; at > 0; at -= 2)
    if (predecessors.has(blockAt(phi, at) as Block)) phi.spliceOperands(at, 2);
}

function put(phi: Instr, at: number, { value, block }: Incoming): void {
  phi.spliceOperands(at, 2, value, blockOperand(block));
  indexes.get(phi)?.positions.set(block, at);
}

function blockAt(phi: Instr, at: number): Block | undefined {
  const operand: Operand | undefined = phi.operands[at + 1];
  return operand?.kind === 'block' ? operand.value : undefined;
}

function locate(phi: Instr, predecessor: Block): { at: number; hasRepeats: boolean } {
  let index = indexes.get(phi);
  if (!index || blockAt(phi, index.positions.get(predecessor) ?? -1) !== predecessor) {
    const positions = new Map<Block, number>();
    for (let at = phi.operands.length - 2; at > 0; at -= 2) positions.set(blockAt(phi, at) as Block, at);
    index = { positions, hasRepeats: 2 * positions.size + 1 < phi.operands.length };
    if (phi.operands.length >= INDEXED_LENGTH) indexes.set(phi, index);
  }
  const at = index.positions.get(predecessor);
  if (at === undefined) throw phi.fn.error(`the PHI has no value for ${predecessor}`, phi);
  return { at, hasRepeats: index.hasRepeats };
}
