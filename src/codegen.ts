// `mirpipe/codegen`: legality rules and edits for passes that rename, sink, merge or copy code.

export {
  constraintOf,
  fitsOperand,
  isGenericMove,
  isIndependent,
  isPinned,
  isRenamable,
  requiredClass,
} from './analysis/constraints';
export {
  canCopyDirectly,
  hasImplicitOperands,
  hasOtherEffects,
  mayClearWiderRegister,
} from './analysis/copies';
export {
  endsInBarrier,
  fallsThrough,
  goesStraightOn,
  invertExit,
  leadsOnlyTo,
  normalSuccessors,
  plainExitOf,
} from './analysis/exits';
export { whyBlocksAreFixed, whyNoBlockIsAdded } from './analysis/fixed-layout';
export { findWrapRefusal } from './analysis/frame-blocks';
export { blocksWithFrame, prologueBlocks, shapesFrame } from './analysis/frame-code';
export { heatOf } from './analysis/frequencies';
export { whyHardeningForbids } from './analysis/hardening';
export { clausesOf } from './analysis/landing-pads';
export { clobberedUnits, liveParts } from './analysis/live-units';
export {
  canCopy,
  conflictsWithPrologue,
  findCopyObstacle,
  isStableUse,
  writesReservedRegister,
} from './analysis/motion';
export { depthFirst, orderBlocks, reachableFrom, reversePostorder } from './analysis/order';
export { bytesOf, countInstrs } from './analysis/sizes';
export { verify } from './analysis/verify';
export { LiveWebs } from './analysis/webs/live-webs';
export { copyInstrs, createJumpBlock, createStandIn, eraseUnreachable, isDeadBlock } from './edit/blocks';
export { appendJump, copyExit, fitBranchesToLayout } from './edit/branches';
export {
  debugOperands,
  debugVariable,
  forgetValuesInDeadResults,
  forgetValuesPassedBy,
  isDebugValue,
} from './edit/debug-values';
export { DebugValuesBelow } from './edit/debug-values-below';
export { describeOperand, mergeDetails, operationOf, whyNeverMerged } from './edit/merging';
export { cloneOperand, cloneUse } from './edit/operands';
export { reassign, removeIdentityCopy } from './edit/renaming';
export { sinkInstr, sinkIntoSuccessors } from './edit/sinking';
export { irIncomingOf } from './ir/code/edits';
export { MemoryFlag } from './machine/memory-operand';
export { isSameOperand, isStackObject, RegisterFlag } from './machine/operand';
export { matchingPart, physicalOf, redirectDebugOperand } from './machine/physical-operands';
export { Trait } from './machine/target/opcode';
