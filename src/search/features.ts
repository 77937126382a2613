import { Cycle } from '../analysis/cycles';
import { IrBlock } from '../ir/code/block';
import { IrInstr } from '../ir/code/instr';
import { Block } from '../machine/block';
import { Instr } from '../machine/instr';
import { PhysicalRegister } from '../machine/target/registers';
import { factsOf } from '../pipeline/facts';
import type { Asked } from '../pipeline/tuner';
import { isCode } from '../tuning-file/fingerprint';
import { isRecord, opcodeOf } from '../tuning-file/subjects';
import type { DecisionRecord } from './tasks';

/** A question's fields as numbers and words, under names such as `to.frequency`. */
export function featuresOf({ question }: Asked): DecisionRecord['features'] {
  const features: Record<string, string | number | boolean> = {};
  const add = (name: string, value: unknown, depth: number) => {
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
      features[name] = value;
    else if (value instanceof PhysicalRegister) features[name] = String(value);
    else if (typeof value === 'object' && value !== null && depth < 3)
      for (const [key, part] of Object.entries(partsOf(value))) add(`${name}.${key}`, part, depth + 1);
  };
  for (const [name, value] of Object.entries(question)) add(name, value, 0);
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

/** The opcode that a question is about, or else the rough size of what it is about. */
export function traitOf({ question }: Asked): string {
  const values = Object.values(question);
  const instr = values.find((value) => value instanceof Instr || value instanceof IrInstr);
  if (instr) return opcodeOf(instr);
  const figure = values.find((value) => typeof value === 'number');
  return figure === undefined ? '' : String(Math.sign(figure) * Math.ceil(Math.log2(1 + Math.abs(figure))));
}
