import {
  type Block,
  type Instr,
  makeUndefined,
  type PhysicalRegister,
  type RegisterOperand,
  setExit,
  updateLiveness,
  useOf,
  valueOperand,
} from 'mirpipe';
import { copyExit, matchingPart, physicalOf, plainExitOf, removeIdentityCopy } from 'mirpipe/codegen';
import { isDirective } from './frame-code';
import type { Plan } from './planner';
import type { Frameless } from './registers';

/**
 *     root: prologue; rbx = rdi            root:  (rdi stands for rbx)
 *       |     \                              |      \
 *       |     call              =>           |      prologue; rbx = rdi; call
 *       |     /                              |       |
 *     use rbx; epilogue                   use rdi   use rbx; epilogue
 *
 * The new blocks go right after the root, so that no code with a frame comes before its prologue.
 */
export function rewrite(frameless: Frameless, plan: Plan): void {
  const { root, prologue, epilogues } = frameless.code;
  const { fn } = root;
  const renamed = newRegisters(plan);
  const oldWays = new Map(plan.blocks.map((block) => [block, plainExitOf(block)]));

  let end = root;
  const standIns = new Map<Block, Block>();
  for (const block of [...plan.shared, ...plan.exits]) {
    if (plan.sealed.has(block)) continue;
    end = fn.createBlock(end);
    standIns.set(block, end);
  }
  const standInOf = (block: Block) => standIns.get(block) ?? block;

  for (const exit of plan.exits) {
    const stub = standInOf(exit);
    const moves = (plan.moves.get(exit) ?? []).map(([to, from]) => frameless.rules.createMove(fn, to, from));
    const { first } = stub;
    for (const instr of [...prologue.map((instr) => instr.clone()), ...moves]) stub.insert(instr, first);
    if (stub === exit) {
      seal(exit);
      continue;
    }
    stub.addSuccessor(exit, 1);
    if (stub.next !== exit) setExit(stub, { kind: 'jump', target: exit });
  }

  for (const block of plan.blocks) {
    const home = standInOf(block);
    for (const original of block.instrs) {
      if (frameless.isFrameCode(original)) {
        if (home === block) original.erase();
        continue;
      }
      const instr = home === block ? original : original.clone();
      if (home !== block) home.append(instr);
      renameOperands(instr, original, renamed, frameless);
    }
    const ways = oldWays.get(block);
    if (!ways) continue;
    const condition = ways.condition && {
      opcode: ways.condition.opcode,
      operands: ways.condition.operands.map((operand) =>
        operand.kind === 'register' ? useOf(renamed.get(operand) ?? operand.reg, operand.flags) : operand,
      ),
    };
    copyExit(
      home,
      block,
      { ...ways, condition },
      ways.otherwise,
      epilogues.has(block) ? undefined : standInOf,
    );
  }

  const changed = new Set([...plan.blocks, ...plan.exits].map(standInOf));
  updateLiveness(fn.blocks.filter((block) => changed.has(block)));
}

/** llc finds the one prologue by the flags of its directives. Without them, it takes the block to have no frame. */
function seal(block: Block): void {
  const directives = block.instrs.filter(isDirective);
  if (directives.length === 0) return;
  for (const directive of directives) directive.update({ flags: [] });
  const create = (text: string) => block.fn.createInstr('CFI_INSTRUCTION', [valueOperand('cfi', text)]);
  block.insert(create('remember_state'), block.first);
  block.append(create('restore_state'));
}

function newRegisters({ values, colors }: Plan): Map<RegisterOperand, PhysicalRegister | undefined> {
  const renamed = new Map<RegisterOperand, PhysicalRegister | undefined>();
  for (const value of values.all)
    for (const operand of [...value.web.operands, ...value.web.debugOperands])
      renamed.set(
        operand,
        matchingPart(physicalOf(operand), value.home, colors.get(value) as PhysicalRegister),
      );
  return renamed;
}

function renameOperands(
  instr: Instr,
  original: Instr,
  renamed: ReadonlyMap<RegisterOperand, PhysicalRegister | undefined>,
  frameless: Frameless,
): void {
  const regs = original.registerOperands.map((operand) => renamed.get(operand));
  for (const [at, operand] of instr.registerOperands.entries()) {
    const [reg, old] = [regs[at], physicalOf(operand)];
    if (reg) operand.setRegister(reg);
    // What it named was not live, or was in the frame.
    else if (instr.isDebug && (frameless.wholeOf(old) || frameless.needsSaving(old))) {
      if (instr.opcode.name === 'DBG_PHI') instr.erase();
      else makeUndefined(instr);
      return;
    }
  }
  removeIdentityCopy(instr);
}
