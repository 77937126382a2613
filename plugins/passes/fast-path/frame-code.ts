import { type Block, type Instr, type MachineFunction, Trait } from 'mirpipe';

/** The instructions that frame lowering added, with their unwind directives. */
export interface FrameCode {
  /** The block that starts with the prologue. */
  readonly root: Block;
  readonly prologue: readonly Instr[];
  /** Each stands just before its block's terminators. */
  readonly epilogues: ReadonlyMap<Block, readonly Instr[]>;
}

const isSetUp = (instr: Instr) => instr.flags.includes('frame-setup');
const isTakeDown = (instr: Instr) => instr.flags.includes('frame-destroy');
export const isDirective = (instr: Instr) => instr.opcode.name === 'CFI_INSTRUCTION';

/** Undefined unless there is one prologue, and it and each epilogue are in one piece and call nothing. */
export function findFrameCode(fn: MachineFunction): FrameCode | undefined {
  let root: Block | undefined;
  let prologue: Instr[] = [];
  const epilogues = new Map<Block, Instr[]>();
  for (const block of fn.blocks) {
    const instrs = block.instrs.filter((instr) => !instr.isDebug);
    if (instrs.some(isSetUp)) {
      if (root) return undefined;
      root = block;
      prologue = runAtStart(instrs, isSetUp);
      if (instrs.slice(prologue.length).some(isSetUp)) return undefined;
    }
    if (!instrs.some(isTakeDown)) continue;
    const body = instrs.filter((instr) => !instr.isTerminator).reverse();
    const epilogue = runAtStart(body, isTakeDown).reverse();
    if (epilogue.filter(isTakeDown).length < instrs.filter(isTakeDown).length) return undefined;
    epilogues.set(block, epilogue);
  }
  const isPlain = (instr: Instr) => !instr.has(Trait.call | Trait.terminator) && instr.bundled.length === 0;
  if (!root || epilogues.has(root) || ![...prologue, ...[...epilogues.values()].flat()].every(isPlain))
    return undefined;
  return { root, prologue, epilogues: isNested(root, epilogues) ? epilogues : new Map() };
}

/** Some directives lack the flag. */
function runAtStart(instrs: readonly Instr[], isFlagged: (instr: Instr) => boolean): Instr[] {
  const end = instrs.findIndex((instr) => !isFlagged(instr) && !isDirective(instr));
  return end < 0 ? [...instrs] : instrs.slice(0, end);
}

/** Whether each run passes the prologue once, and then one whole epilogue. Tail merging may have cut one in two. */
function isNested(root: Block, epilogues: ReadonlyMap<Block, unknown>): boolean {
  const inside = new Set([root]);
  const after = new Set<Block>();
  for (const block of inside)
    for (const successor of block.successors) (epilogues.has(block) ? after : inside).add(successor);
  for (const block of after) for (const successor of block.successors) after.add(successor);
  return (
    !root.predecessors.some((block) => inside.has(block)) &&
    [...inside].every((block) => !after.has(block) && (epilogues.has(block) || !block.isReturn)) &&
    [...epilogues.keys()].every((block) => inside.has(block))
  );
}
