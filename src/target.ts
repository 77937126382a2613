// `mirpipe/target`: what only the finer rules of a target need.

export { hasSwiftError } from './machine/target/conventions';
export { defaultRules } from './machine/target/rules';
export type { CheckingRules, FrameClobbers, Step } from './machine/target/rules/checking';
export { formulaOf, plusImmediate } from './machine/target/rules/meaning';
export type { Bits, Execution, Family, Semantics } from './machine/target/rules/semantics';
export { ANY_DISTANCE, LOOP_PASSES } from './machine/target/rules/sizes';
