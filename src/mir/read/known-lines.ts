// A file of 150,000 instructions has about 1,500 shapes of line. Each shape is parsed once, and the
// result is a template for the others.

import type { Block, BlockAttributes } from '../../machine/block';
import type { Writable } from '../../machine/operand';
import { getOrCreate } from '../../support/collections';
import type { InstrTemplate } from './known-instrs';
import { LineShapes } from './line-shapes';
import type { Scope } from './scope';
import type { Vocabulary } from './vocabulary';

/** The first hole is the block's number. */
interface LabelTemplate {
  readonly kind: 'label';
  /** What the second hole is, if there is one. */
  readonly origin: 'name' | 'number' | undefined;
  readonly attributes: BlockAttributes;
}

/** Each hole is a successor. */
interface SuccessorsTemplate {
  readonly kind: 'successors';
  readonly weights: readonly number[];
}

export type Template = InstrTemplate | LabelTemplate | SuccessorsTemplate | { readonly kind: 'blank' };

const shapesByTarget = new WeakMap<Vocabulary, LineShapes<Template>>();

export function shapesFor(vocabulary: Vocabulary): LineShapes<Template> {
  return getOrCreate(shapesByTarget, vocabulary, () => new LineShapes<Template>());
}

// These are about the line last found in `shapes`.

export function describeLabel(
  shapes: LineShapes<Template>,
  block: Block,
  text: string,
): LabelTemplate | undefined {
  const { irName, attributes } = block;
  const { holeCount, values, starts, ends } = shapes;
  if (values[0] !== block.number || holeCount > 2) return undefined;
  if (holeCount === 1)
    return irName === undefined ? { kind: 'label', origin: undefined, attributes } : undefined;
  if (irName === text.slice(starts[1], ends[1])) return { kind: 'label', origin: 'name', attributes };
  const isNumbered =
    irName === undefined && values[1] >= 0 && `${Object.entries(attributes)}` === `irBlock,${values[1]}`;
  return isNumbered ? { kind: 'label', origin: 'number', attributes } : undefined;
}

/** Undefined if the block is defined twice, so that the parser may say so. */
export function makeLabel(
  { values, starts, ends }: LineShapes<Template>,
  { origin, attributes }: LabelTemplate,
  scope: Scope,
): Block | undefined {
  const { text } = scope.scanner.source;
  const block = scope.block(values[0], starts[0] - 'bb.'.length);
  if (block.sourceStart >= 0) return undefined;
  const details = block as Writable<Block>;
  details.attributes = origin === 'number' ? { irBlock: text.slice(starts[1], ends[1]) } : attributes;
  if (origin === 'name') details.irName = text.slice(starts[1], ends[1]);
  return block;
}

export function describeSuccessors(
  { holeCount, values }: LineShapes<Template>,
  { successors, weights }: Block,
): SuccessorsTemplate | undefined {
  const isPlain =
    holeCount === successors.length && successors.every(({ number }, at) => number === values[at]);
  return isPlain ? { kind: 'successors', weights: weights.slice() } : undefined;
}

export function makeSuccessors(
  { values, starts }: LineShapes<Template>,
  { weights }: SuccessorsTemplate,
  scope: Scope,
  block: Block,
): void {
  for (let at = 0; at < weights.length; at++)
    block.link(scope.block(values[at], starts[at] - '%bb.'.length), weights[at]);
  block.listsSuccessors = true;
}
