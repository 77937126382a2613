import type { Block, Instr, MachineFunction } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';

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

/**
 * The blocks that can hold a prologue of their own, where llc would describe only one. Such a block ends in a
 * call that never returns, so its directives can be undone at its end, and no other block's depend on it. It must
 * stay in one piece: so no other block ends in the same call, and it is reached by one conditional branch.
 */
export function findDeadEnds(fn: MachineFunction, { prologue }: FrameCode): Set<Block> {
  // A pseudo-instruction may become further directives.
  if (prologue.some((instr) => instr.has(Trait.pseudo) && !isDirective(instr))) return new Set();
  const byCallee = new Map<string, Block[]>();
  for (const block of fn.blocks) {
    const last = block.lastReal;
    if (block.successors.length > 0 || !last?.isCall || last.isReturn) continue;
    const callee = last.operands.find(({ kind }) => kind === 'global' || kind === 'external-symbol');
    if (callee?.kind !== 'register') getOrCreate(byCallee, `${callee?.value}`, () => []).push(block);
  }
  const isForked = ({ predecessors }: Block) =>
    predecessors.length === 1 && predecessors[0].successors.length > 1;
  return new Set(
    [...byCallee.values()].flatMap((blocks) => (blocks.length === 1 ? blocks.filter(isForked) : [])),
  );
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
