import { type Block, type BlockAttributes, CERTAIN, type LiveIn } from '../block';
import { inferSuccessors } from '../inference';
import { isStandIn } from '../target/stand-in';

/** What each attribute starts with, in llc's order. */
export const ATTRIBUTE_SPELLINGS: Record<keyof BlockAttributes, string> = {
  irBlock: '%ir-block.',
  isAddressTaken: 'machine-block-address-taken',
  addressOf: 'ir-block-address-taken ',
  isLandingPad: 'landing-pad',
  isInlineAsmTarget: 'inlineasm-br-indirect-target',
  isFuncletEntry: 'ehfunclet-entry',
  isScopeEntry: 'ehscope-entry',
  alignment: 'align ',
  section: 'bbsections ',
  profileId: 'bb_id ',
  callFrameSize: 'call-frame-size ',
};
const ATTRIBUTE_KEYS = Object.keys(ATTRIBUTE_SPELLINGS) as (keyof BlockAttributes)[];

/** Whether a reader would get the block's successors right with no list. */
export function canInferSuccessors(block: Block): boolean {
  // Inference needs to know which opcodes never fall through.
  if (isStandIn(block.fn.target)) return !block.listsSuccessors;
  const inferred = inferSuccessors(block);
  return (
    inferred.length === block.successors.length &&
    inferred.every((successor, at) => successor === block.successors[at])
  );
}

/** The label, the lists of successors and live-ins, and the blank line under them. */
export function printBlockHeader(block: Block, simplify = false): string {
  const { indent } = block.fn;
  const name = block.irName === undefined ? '' : `.${block.irName}`;
  let lists = '';
  const hasWeights = block.weights.some((weight) => weight !== (simplify ? block.weights[0] : 0));
  if (hasWeights || !mayOmitSuccessors(block, simplify))
    lists += `${indent}  successors:${printSuccessors(block, hasWeights)}\n`;
  if (block.liveIns.length > 0) lists += `${indent}  liveins: ${block.liveIns.map(printLiveIn).join(', ')}\n`;
  if (lists && block.first && !/^\s*\n/.test(block.first.linesAbove)) lists += `${indent}\n`;
  return `${indent}bb.${block.number}${name}${printAttributes(block.attributes)}:\n${block.headerComments}${lists}`;
}

function printAttributes(attributes: BlockAttributes): string {
  let text = '';
  for (let index = 0; index < ATTRIBUTE_KEYS.length; index++) {
    const key = ATTRIBUTE_KEYS[index];
    const value = attributes[key];
    if (value) text += `${text ? ', ' : ' ('}${ATTRIBUTE_SPELLINGS[key]}${value === true ? '' : value}`;
  }
  return text && `${text})`;
}

function mayOmitSuccessors(block: Block, simplify: boolean): boolean {
  const count = block.successors.length;
  const wasOmitted = block.sourceStart >= 0 && !block.listsSuccessors;
  // llc rounds equal shares down for inferred edges, and to the nearest for listed ones.
  const roundsAlike = Math.floor(CERTAIN / count) === Math.round(CERTAIN / count);
  return (count === 0 || wasOmitted || (simplify && roundsAlike)) && canInferSuccessors(block);
}

function printSuccessors({ successors, weights }: Block, hasWeights: boolean): string {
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
