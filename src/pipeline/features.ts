// A decision as plain data, for reporters and for models to learn from.

import { Cycle } from '../analysis/cycles';
import { IrBlock } from '../ir/code/block';
import { IrInstr } from '../ir/code/instr';
import { Block } from '../machine/block';
import { Instr } from '../machine/instr';
import { type Opcode, Trait } from '../machine/target/opcode';
import { PhysicalRegister, RegisterClass } from '../machine/target/registers';
import { candidatesOf, encode } from './answers';
import { factsOf } from './facts';
import type { Asker } from './pass';
import type { DecisionReport, Features } from './report';
import type { Asked } from './tuner';

const MOST_DEPTH = 3;

export function describeQuestion(
  pass: Asker,
  asked: Asked,
): Pick<DecisionReport, 'features' | 'candidates' | 'proposed'> {
  const candidates = candidatesOf(pass, asked)?.map((item) =>
    featuresOf(isRecord(item) ? item : { candidate: item }),
  );
  return { proposed: encode(pass, asked, asked.proposed), features: featuresOf(asked.question), candidates };
}

/** A record's fields as numbers and words, under names such as `to.frequency`. */
function featuresOf(record: object): Features {
  const features: Record<string, string | number | boolean> = {};
  const add = (name: string, value: unknown, depth: number) => {
    // JSON has no infinity.
    if (typeof value === 'number') features[name] = value === Infinity ? Number.MAX_VALUE : value;
    else if (typeof value === 'string' || typeof value === 'boolean') features[name] = value;
    else if (value instanceof PhysicalRegister) features[name] = String(value);
    else if (value instanceof RegisterClass || (name === 'opcode' && value))
      features[name] = (value as Pick<Opcode, 'name'>).name;
    else if (typeof value === 'object' && value !== null && depth < MOST_DEPTH)
      for (const [key, part] of Object.entries(partsOf(value))) add(`${name}.${key}`, part, depth + 1);
  };
  for (const [name, value] of Object.entries(record)) add(name, value, 0);
  return features;
}

function partsOf(value: object): object {
  if (Array.isArray(value)) return { length: value.length };
  if (value instanceof Cycle) return { depth: value.depth };
  if (value instanceof IrInstr) return { opcode: value.opcode, isCall: value.isCall };
  if (value instanceof Instr) {
    const { isCopy, isCall, mayLoad, mayStore, block } = value;
    return { opcode: opcodeOf(value), isCopy, isCall, mayLoad, mayStore, block };
  }
  if (!(value instanceof Block || value instanceof IrBlock)) return isRecord(value) ? value : {};
  const edges = { predecessors: value.predecessors.length, successors: value.successors.length };
  if (value instanceof IrBlock)
    return { ...edges, size: value.instrs.filter(({ isDebug }) => !isDebug).length };
  const { frequencyOf, loopDepthOf } = factsOf(value.fn);
  const size = value.instrs.filter(isCode).length;
  return { ...edges, size, frequency: frequencyOf(value), loopDepth: loopDepthOf(value) };
}

/** `-g` brings unwind directives too, in a function that has none without it. */
export function isCode(instr: Instr): boolean {
  return !instr.has(Trait.debug | Trait.position);
}

export function opcodeOf(instr: Instr | IrInstr): string {
  return instr instanceof Instr ? instr.opcode.name : instr.opcode;
}

/** Whether it is an object literal, of this realm or another. */
export function isRecord(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) === null;
}
