import { type Block, defOf, type Instr, immediate, type PhysicalRegister, useOf } from 'mirpipe';
import { Emitter, killed, MOST_IN_STEPS } from './emitter';
import { type Frame, idleArguments, liveAtEnd, named } from './shape';

export function addEpilogue(frame: Frame, block: Block): void {
  const { fn, low, high, freeRegisters, argumentsSize } = frame;
  const [sp, lr, pc] = named(fn, ['sp', 'lr', 'pc']);
  const mayPopIntoPc = frame.savesLink && frame.canPopIntoPc;
  if (mayPopIntoPc) absorbReturn(block);
  const end: Instr | undefined = block.terminators[0];
  const code = new Emitter(block, end, ['frame-destroy'], end?.debugLocation);
  const idle = idleArguments(fn, liveAtEnd(block));
  const popsIntoPc = mayPopIntoPc && end?.opcode.name === 'tBX_RET';

  const canDiscardByPop = frame.fillers.length <= idle.length && (popsIntoPc || low.length > 0);
  const discarded =
    canDiscardByPop && !hasLostStackPointer(frame) ? idle.slice(idle.length - frame.fillers.length) : [];
  if (discarded.length === 0) freeLocals(frame, code);

  const carriers = [...idle, ...freeRegisters];
  for (let start = 0; start < high.length; start += carriers.length) {
    const batch = high.slice(start, start + carriers.length);
    code.pop(carriers.slice(0, batch.length));
    for (const [index, reg] of batch.entries()) code.move(reg, killed(carriers[index]));
  }

  const popped = [...discarded, ...low];
  if (popsIntoPc) {
    const results = end.registerOperands
      .filter((operand) => operand.isImplicit)
      .map((operand) => operand.clone());
    code.emit('tPOP_RET', [], [...[...popped, pc].map((reg) => defOf(reg)), ...results]);
    end.erase();
    return;
  }

  // `pop` cannot name lr, so the return address goes through a low register.
  const courier: PhysicalRegister | undefined = idle[0];
  const readsEarly = frame.savesLink && !courier;
  if (readsEarly) {
    code.emit('tLDRspi', [defOf(freeRegisters[0]), useOf(sp), immediate(popped.length)]);
    code.move(lr, killed(freeRegisters[0]));
  }
  if (popped.length > 0) code.pop(popped);
  if (frame.savesLink && courier) {
    code.pop([courier]);
    code.moveStackPointer(argumentsSize);
    // Last, so that llc can merge it with the return.
    code.move(lr, killed(courier));
  } else code.moveStackPointer(argumentsSize + (readsEarly ? 4 : 0));
}

/** Whether the distance from the stack pointer to the saved registers is unknown. */
const hasLostStackPointer = ({ fn, realigns }: Frame) => realigns || fn.frame.facts.hasVariableSizedObjects;

function freeLocals(frame: Frame, code: Emitter): void {
  const { fn, low, high, localsSize } = frame;
  const [sp, r7] = named(fn, ['sp', 'r7']);
  const [scratch] = frame.freeRegisters;
  if (hasLostStackPointer(frame) || (frame.hasFramePointer && scratch && localsSize > MOST_IN_STEPS)) {
    // In one move, so that an interrupt never finds saved registers below the stack pointer.
    code.address(scratch, r7, -4 * (low.length - 1 + high.length));
    code.move(sp, killed(scratch));
  } else code.moveStackPointer(localsSize, scratch);
}

/** A block that only goes on to a shared, bare return can return by itself, with its `pop`. */
function absorbReturn(block: Block): void {
  const { successors, terminators } = block;
  if (successors.length !== 1 || terminators.some(({ opcode }) => opcode.name !== 'tB')) return;
  const [next] = successors;
  const first = next.instrs.find((instr) => !instr.isDebug);
  if (first?.opcode.name !== 'tBX_RET' || next.predecessors.length === 1) return;
  for (const branch of terminators) branch.erase();
  block.removeSuccessor(next);
  block.append(first.clone());
}
