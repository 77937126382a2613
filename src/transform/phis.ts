import type { Block } from '../mir/block';
import type { Instr } from '../mir/instr';
import { blockOperand, type Operand, type RegisterOperand } from '../mir/operand';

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
const indexes = new WeakMap<Instr, Map<Block, number>>();

export function incomingOf(phi: Instr): Incoming[] {
  const incoming = [];
  for (let at = 1; at < phi.operands.length; at += 2)
    incoming.push({ value: phi.registerAt(at), block: blockAt(phi, at) as Block });
  return incoming;
}

export function valueFrom(phi: Instr, predecessor: Block): RegisterOperand {
  return phi.registerAt(positionOf(phi, predecessor));
}

export function addIncoming(phi: Instr, incoming: Incoming): void {
  put(phi, phi.operands.length, incoming);
}

/** Puts another value and block in the place of those from `predecessor`. */
export function replaceIncoming(phi: Instr, predecessor: Block, incoming: Incoming): void {
  const isRepeated = phi.operands.length > 2 * phi.block.predecessors.length + 1;
  put(phi, positionOf(phi, predecessor), incoming);
  if (isRepeated) removeIncoming(phi, new Set([predecessor]));
}

export function removeIncoming(phi: Instr, predecessors: ReadonlySet<Block>): void {
  for (let at = phi.operands.length - 2; at > 0; at -= 2)
    if (predecessors.has(blockAt(phi, at) as Block)) phi.spliceOperands(at, 2);
}

function put(phi: Instr, at: number, { value, block }: Incoming): void {
  phi.spliceOperands(at, 2, value, blockOperand(block));
  indexes.get(phi)?.set(block, at);
}

function blockAt(phi: Instr, at: number): Block | undefined {
  const operand: Operand | undefined = phi.operands[at + 1];
  return operand?.kind === 'block' ? operand.value : undefined;
}

function positionOf(phi: Instr, predecessor: Block): number {
  const known = indexes.get(phi)?.get(predecessor);
  if (known !== undefined && blockAt(phi, known) === predecessor) return known;
  const index = new Map<Block, number>();
  for (let at = phi.operands.length - 2; at > 0; at -= 2) index.set(blockAt(phi, at) as Block, at);
  if (phi.operands.length >= INDEXED_LENGTH) indexes.set(phi, index);
  const position = index.get(predecessor);
  if (position === undefined) throw phi.fn.error(`the PHI has no value for ${predecessor}`, phi);
  return position;
}
