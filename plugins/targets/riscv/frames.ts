import {
  type Block,
  type BlockEnd,
  defOf,
  type FrameRules,
  immediate,
  type MachineFunction,
  useOf,
} from 'mirpipe';

/** Whether the prologue and epilogue are calls of `__riscv_save_N` and `__riscv_restore_N`. */
function usesRoutines({ target: { subtarget }, frame, ir }: MachineFunction): boolean {
  const canPush =
    subtarget.has('xqccmp') || (subtarget.has('zcmp') && ir?.attributes.get('frame-pointer') !== 'all');
  return subtarget.has('save-restore') && !canPush && !frame.facts.hasTailCall;
}

function canHoldPrologue(block: Block): boolean {
  const { subtarget, tables } = block.fn.target;
  const isLive = (name: string) => block.hasLiveIn(tables.register(name));
  if (subtarget.has('prefer-vsetvli-over-read-vlenb') && (isLive('vtype') || isLive('vl'))) return false;
  // The routine's return address goes in t0.
  return !(usesRoutines(block.fn) && isLive('x5'));
}

/** The restoring routine returns to the function's caller, so nothing but a return may be left to do. */
function canHoldEpilogue({ fn, successors }: BlockEnd): boolean {
  if (!usesRoutines(fn) || successors.length === 0) return true;
  const [next] = successors;
  return (
    successors.length === 1 && next.isReturn && next.instrs.filter((instr) => !instr.isDebug).length === 1
  );
}

/**
 * Only an epilogue's own directives end the frame. One that leaves the rest to `__riscv_restore_N` stops short,
 * and those after a pop are dropped when it and the return become one instruction.
 */
function leaksUnwindRow({ instrs }: Block): boolean {
  const epilogue = instrs.filter(({ flags }) => flags.includes('frame-destroy'));
  const endsFrame = epilogue.some(
    ({ operands: [first] }) => first?.kind === 'cfi' && first.value === 'def_cfa_offset 0',
  );
  return !endsFrame || epilogue.some(({ opcode }) => opcode.name.endsWith('CM_POP'));
}

export const frames: Partial<FrameRules> = {
  stackPointer: ({ tables }) => tables.register('x2'),
  prefersShrinkWrapping: () => true,
  canHoldPrologue,
  canHoldEpilogue,
  leaksUnwindRow,
  generalRegisters: ({ tables }) => ({
    regClass: tables.regClass('gpr'),
    createMove: (fn, to, from) => fn.createInstr('ADDI', [defOf(to), useOf(from), immediate(0)]),
  }),
};
