import type { Block, LiveIn } from '../block';
import { inferSuccessors } from '../inference';

/** Whether a reader would get the block's successors right with no list. */
export function canInferSuccessors(block: Block): boolean {
  const inferred = inferSuccessors(block);
  return (
    inferred.length === block.successors.length &&
    inferred.every((successor, at) => successor === block.successors[at])
  );
}

/** The label, the lists of successors and live-ins, and the blank line under them. */
export function printBlockHeader(block: Block): string {
  const { indent } = block.fn;
  const name = block.irName === undefined ? '' : `.${block.irName}`;
  const attributes = block.attributes.length === 0 ? '' : ` (${block.attributes.join(', ')})`;
  let lists = '';
  if (block.successors.length > 0 || !canInferSuccessors(block))
    lists += `${indent}  successors:${printSuccessors(block)}\n`;
  if (block.liveIns.length > 0) lists += `${indent}  liveins: ${block.liveIns.map(printLiveIn).join(', ')}\n`;
  if (lists && block.first && !/^\s*\n/.test(block.first.linesAbove)) lists += `${indent}\n`;
  return `${indent}bb.${block.number}${name}${attributes}:\n${block.headerComments}${lists}`;
}

function printSuccessors({ successors, weights }: Block): string {
  const hasWeights = weights.some((weight) => weight > 0);
  return successors
    .map((successor, at) =>
      hasWeights ? ` ${successor}(0x${weights[at].toString(16).padStart(8, '0')})` : ` ${successor}`,
    )
    .join(',');
}

function printLiveIn({ reg, laneMask }: LiveIn): string {
  return laneMask === undefined
    ? `${reg}`
    : `${reg}:0x${laneMask.toString(16).toUpperCase().padStart(16, '0')}`;
}
