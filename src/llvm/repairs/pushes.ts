// x86 pushes some calls' arguments. A function that does must adjust the stack pointer around those
// calls, but MIR does not say so, and a restarted `prologepilog` would drop the adjustments. The repair
// spells them out, and leaves `prologepilog` calls that seem to need no stack:
//
//     ADJCALLSTACKDOWN64 8, 0, 8        ADJCALLSTACKDOWN64 0, 0, 0
//                                       $rsp = SUB64ri32 $rsp, 8
//     PUSH64rmm %stack.0, ..., 0        PUSH64rmm %stack.0, ..., 8
//     CALL64pcrel32 @f                  CALL64pcrel32 @f
//                                       $rsp = ADD64ri32 $rsp, 16
//     ADJCALLSTACKUP64 8, 0             ADJCALLSTACKUP64 0, 0

import type { Instr } from '../../machine/instr';
import { defOf, immediate, useOf, valueOperand } from '../../machine/operand';
import type { TextFunction } from '../../mir/origin';
import { SetAside } from '../set-aside';

const STACK_ALIGNMENT = 16;
const SLOT_BYTES = 8;
/** How far an address's displacement comes after its base. */
const DISPLACEMENT = 3;

/** For a function of x86-64 whose registers are allocated, and whose stack is not realigned. */
export function spellOutPushes(fn: TextFunction): void {
  // With a dynamic allocation, `prologepilog` adjusts around every call anyway.
  if (!fn.frame.facts.adjustsStack || fn.frame.facts.hasVariableSizedObjects) return;
  for (const block of fn.blocks) {
    for (let instr = block.first; instr; instr = instr.next)
      if (instr.opcode.name === 'ADJCALLSTACKDOWN64' && instr.immediateAt(2)) spellOut(instr);
  }
}

function spellOut(open: Instr): void {
  const sequence = [];
  let close = open.next;
  for (; close && close.opcode.name !== 'ADJCALLSTACKUP64'; close = close.next) sequence.push(close);
  if (close?.immediateAt(1) !== 0 || sequence.some(({ opcode }) => opcode.name === 'STATEPOINT'))
    throw new SetAside(new Map([[open.fn.name, 'it pushes arguments for an unusual call']]));

  // llc describes each push to the unwinder unless there is a frame pointer.
  const lacksFramePointer = sequence.some(({ opcode }) => opcode.name === 'CFI_INSTRUCTION');
  const total = Math.ceil((open.immediateAt(0) ?? 0) / STACK_ALIGNMENT) * STACK_ALIGNMENT;
  let depth = total - (open.immediateAt(2) ?? 0);
  if (depth > 0) growStack(depth, sequence[0], open, lacksFramePointer);
  for (const instr of lacksFramePointer ? sequence : []) {
    if (!instr.isDebug) displaceStackObjects(instr, depth);
    if (instr.opcode.name.startsWith('PUSH64')) depth += SLOT_BYTES;
  }
  growStack(-total, close, close, lacksFramePointer);
  open.spliceOperands(0, 3, immediate(0), immediate(0), immediate(0));
  close.setOperand(0, immediate(0));
}

function displaceStackObjects(instr: Instr, bytes: number): void {
  for (const [index, { kind }] of instr.operands.entries()) {
    if (kind !== 'stack-object' && kind !== 'fixed-stack-object') continue;
    const displacement = instr.immediateAt(index + DISPLACEMENT);
    if (displacement === undefined)
      throw new SetAside(new Map([[instr.fn.name, 'it pushes arguments from an unusual address']]));
    instr.setOperand(index + DISPLACEMENT, immediate(displacement + bytes));
  }
}

function growStack(bytes: number, before: Instr, { fn, debugLocation }: Instr, tellsUnwinder: boolean): void {
  const pointer = fn.target.tables.register('rsp');
  const operands = [defOf(pointer), useOf(pointer), immediate(Math.abs(bytes))];
  const added = [fn.createInstr(bytes > 0 ? 'SUB64ri32' : 'ADD64ri32', operands)];
  if (tellsUnwinder)
    added.push(fn.createInstr('CFI_INSTRUCTION', [valueOperand('cfi', `adjust_cfa_offset ${bytes}`)]));
  for (const instr of added) {
    instr.update({ debugLocation });
    before.block.insert(instr, before);
  }
}
