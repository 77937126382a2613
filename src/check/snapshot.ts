import type { Block } from '../machine/block';
import { MachineFunction } from '../machine/function';
import { Instr } from '../machine/instr';
import { blockOperand, type Operand, RegisterOperand, type Writable } from '../machine/operand';

/** A copy of what the check looks at, for comparing with what a pass makes of the original. */
export function snapshot(fn: MachineFunction): MachineFunction {
  const copy = new MachineFunction(fn.origin, fn.target, fn.ir);
  copy.edits = fn.edits;
  const registers = fn.virtualRegisters.map(({ name, regClass }) =>
    Object.assign(copy.declareRegister(name), { regClass }),
  );
  const blocks: Writable<Block>[] = [];
  for (const { id, number, sourceStart, attributes, irName } of fn.blocks) {
    const block = copy.declareBlock(number);
    copy.placeBlock(block, copy.lastBlock);
    blocks[id] = Object.assign(block, { sourceStart, attributes, irName });
  }
  const copyOperand = (operand: Operand): Operand => {
    if (operand.kind === 'block') return { ...operand, ...blockOperand(blocks[operand.value.id] as Block) };
    if (operand.kind !== 'register') return operand;
    const { reg, flags, subReg } = operand;
    return new RegisterOperand(reg.isVirtual ? registers[reg.id] : reg, flags, subReg);
  };
  const copyInstr = (original: Instr): Instr => {
    const instr = new Instr(original.opcode, original.operands.map(copyOperand));
    (instr as Writable<Instr>).sourceStart = original.sourceStart;
    (instr as Writable<Instr>).flags = original.flags;
    (instr as Writable<Instr>).annotations = original.annotations;
    instr.accesses = original.accesses;
    if (original.bundled.length > 0) instr.bundle(original.bundled.map(copyInstr));
    return instr;
  };
  for (const original of fn.blocks) {
    const block = blocks[original.id];
    for (const successor of original.successors) block.addSuccessor(blocks[successor.id] as Block);
    for (let instr = original.first; instr; instr = instr.next)
      if (!instr.isDebug) block.append(copyInstr(instr));
  }
  return copy;
}
