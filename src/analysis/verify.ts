import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import { printOperand } from '../machine/print/operand';
import type { VirtualRegister } from '../machine/register';
import { possibleStages } from '../machine/stage';
import { Trait } from '../machine/target/opcode';
import { TextOrigin } from '../mir/origin';
import { missingImplicitOperands } from '../mir/read/repairs';
import { findOperandShortage } from '../mir/validate/operand-count';
import { dominators } from './dominators';
import { undefinedReads } from './undefined-reads';

/** A way in which a function is not well formed. */
export interface Problem {
  readonly message: string;
  readonly at: Instr | Block;
}

type Report = (at: Instr | Block, message: string) => void;

/** Checks that a function is well formed. That does not show that it computes the right thing. */
export function verify(fn: MachineFunction): Problem[] {
  const problems: Problem[] = [];
  const report: Report = (at, message) => problems.push({ at, message });
  const placed = new Set(fn.blocks);
  for (const block of fn.blocks) {
    checkInstrOrder(block, report);
    for (const instr of block.instrs)
      for (const member of [instr, ...instr.bundled]) checkOperands(member, report);
    for (const successor of block.successors) {
      if (!placed.has(successor)) report(block, `its successor ${successor} is not in the function`);
    }
  }
  // The remaining checks rely on operands being what their opcodes say.
  if (problems.length > 0) return problems;
  for (const block of fn.blocks) {
    checkEdges(block, report);
    checkPhis(block, report);
  }
  for (const { instr, reg } of undefinedReads(fn)) report(instr, `${reg} is read, but is not live`);
  if (fn.get(possibleStages).some((stage) => stage === 'ssa' || stage === 'generic')) checkSsa(fn, report);
  return problems;
}

function checkInstrOrder(block: Block, report: Report): void {
  let isTerminated = false;
  for (const instr of block.instrs) {
    if (instr.isPhi && instr.previous && !instr.previous.isPhi)
      report(instr, 'a PHI must come before other instructions');
    if (isTerminated && !instr.isTerminator && !instr.isDebug)
      report(instr, 'only terminators may follow a terminator');
    isTerminated ||= instr.isTerminator && !block.fn.target.instrs.isPredicated(instr);
  }
}

function checkOperands(instr: Instr, report: Report): void {
  const { opcode, operands } = instr;
  const shortage = findOperandShortage(instr);
  if (shortage) {
    report(instr, shortage);
    return;
  }
  for (const operand of operands)
    if (operand.kind === 'block' && operand.value.isErased) report(instr, `${operand.value} has been erased`);
  if (!instr.isAsRead) checkEditedOperands(instr, report);
  if (instr.isCopy && operands[1].kind !== 'register') report(instr, 'COPY needs a register to copy');
  opcode.operands.forEach(({ regClass, isOptionalDef }, index) => {
    const operand = operands[index];
    const isDef = operand.kind === 'register' && operand.isDef;
    if (index < opcode.defCount && !isDef && !isOptionalDef)
      report(instr, `operand ${index} must define a register`);
    if (operand.kind !== 'register' || !regClass) return;
    const { reg, subReg } = operand;
    const fits = reg.isVirtual
      ? !reg.regClass || subReg !== undefined || regClass.includes(reg.regClass)
      : reg.isNone || regClass.contains(reg);
    if (!fits) report(instr, `operand ${index}, ${reg}, must be in class ${regClass}`);
  });
  for (const { reg, subReg } of instr.registerOperands) {
    if (subReg && reg.isVirtual && reg.regClass?.members[0]?.parts.has(subReg) === false) {
      report(instr, `${reg}, of class ${reg.regClass}, has no ${subReg.name}`);
    }
  }
}

/** What no reader lets through, so that only an edit can cause it. */
function checkEditedOperands(instr: Instr, report: Report): void {
  const { opcode, operands } = instr;
  const [missing] = missingImplicitOperands(opcode, operands);
  // LLVM's own passes drop some, which the reader of text puts back.
  if (missing && instr.fn.origin instanceof TextOrigin)
    report(instr, `${opcode.name} lacks its operand '${printOperand(missing)}'`);
  if (
    operands.some(
      (operand, at) => at < opcode.operands.length && operand.kind === 'register' && operand.isImplicit,
    )
  )
    report(instr, `the first ${opcode.operands.length} operands must be explicit`);
}

const FALLS_ASTRAY = 'it falls through to a block that is not its successor';

function checkEdges(block: Block, report: Report): void {
  const successors = new Set(block.successors);
  if (successors.size < block.successors.length) report(block, 'it lists a successor twice');
  for (const instr of block.terminators) {
    for (const operand of instr.operands) {
      if (operand.kind === 'block' && instr.isBranch && !successors.has(operand.value)) {
        report(instr, `it branches to ${operand.value}, which is not a successor of ${block}`);
      }
    }
  }
  const exit = block.fn.target.branches.analyze(block);
  if (!exit) {
    checkOpaqueExit(block, report);
    return;
  }
  const reached = new Set<Block | undefined>();
  if (exit.kind !== 'fallthrough') reached.add(exit.target);
  if (exit.kind !== 'jump') reached.add((exit.kind === 'conditional' && exit.otherwise) || block.next);
  if (exit.kind === 'conditional' && !exit.otherwise && !(block.next && successors.has(block.next))) {
    report(block, FALLS_ASTRAY);
  }
  for (const successor of successors) {
    if (!reached.has(successor) && !successor.isSideEntry) {
      report(block, `no branch leads to its successor ${successor}`);
    }
  }
}

/** Where the target cannot analyze an exit, such as x86's `JNE` with `JNP`, the opcodes still say whether it falls through. */
function checkOpaqueExit(block: Block, report: Report): void {
  const { lastReal: last, next, successors } = block;
  const isPredicated = last !== undefined && block.fn.target.instrs.isPredicated(last);
  if (last?.has(Trait.barrier | Trait.indirectBranch | Trait.return) && !isPredicated) return;
  const members = block.instrs.flatMap((instr) => [instr, ...instr.bundled]);
  const named = new Set(
    members.flatMap(({ operands }) => operands.flatMap((to) => (to.kind === 'block' ? to.value : []))),
  );
  const unnamed = members.some((instr) => instr.has(Trait.indirectBranch))
    ? []
    : successors.filter((successor) => !named.has(successor) && !successor.isSideEntry);
  // With no branch and no edge left over, it ends in a trap or in a call that does not return.
  const goesOn = unnamed.length > 0 || last?.has(Trait.branch | Trait.return);
  if (goesOn && !(next && successors.includes(next))) report(block, FALLS_ASTRAY);
  else
    for (const successor of unnamed)
      if (successor !== next) report(block, `no branch leads to its successor ${successor}`);
}

function checkPhis(block: Block, report: Report): void {
  for (const phi of block.phis) {
    const missing = new Set(block.predecessors);
    const predecessors = new Set(missing);
    for (let index = 1; index < phi.operands.length; index += 2) {
      const source = phi.operands[index + 1];
      if (phi.operands[index].kind !== 'register' || source?.kind !== 'block') {
        report(phi, 'a PHI takes pairs of a register and a block');
        break;
      }
      if (!predecessors.has(source.value)) report(phi, `${source.value} is not a predecessor of ${block}`);
      missing.delete(source.value);
    }
    if (!block.fn.get(dominators).has(block)) continue;
    for (const predecessor of missing) report(phi, `it has no value for the predecessor ${predecessor}`);
  }
}

function checkSsa(fn: MachineFunction, report: Report): void {
  const tree = fn.get(dominators);
  const defined = new Set<VirtualRegister>();
  const isAvailable = (use: RegisterOperand, reg: VirtualRegister, index: number) => {
    const home = reg.firstDef?.instr.block;
    const source = use.instr.isPhi ? use.instr.operands[index + 1] : undefined;
    if (source?.kind === 'block') return home !== undefined && tree.dominates(home, source.value);
    return home === use.instr.block
      ? defined.has(reg)
      : home !== undefined && tree.dominates(home, use.instr.block);
  };
  for (const block of fn.blocks.filter((candidate) => tree.has(candidate))) {
    for (const instr of block.instrs.filter((candidate) => !candidate.isDebug)) {
      instr.operands.forEach((use, index) => {
        if (use.kind !== 'register' || !use.reg.isVirtual || !use.isUse || !use.readsRegister) return;
        if (!isAvailable(use, use.reg, index))
          report(instr, `${use.reg} is not defined on every path to this use`);
      });
      for (const { reg } of instr.defs) {
        if (!reg.isVirtual) continue;
        if (defined.has(reg)) report(instr, `${reg} is defined twice in SSA form`);
        defined.add(reg);
      }
    }
  }
}
