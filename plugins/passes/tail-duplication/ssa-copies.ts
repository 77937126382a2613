import {
  type Block,
  defOf,
  type Instr,
  mir,
  type Register,
  type RegisterClass,
  type RegisterOperand,
  removeIncoming,
  repairSsa,
  useOf,
  type VirtualRegister,
  valueFrom,
} from 'mirpipe';
import { isDeadBlock, RegisterFlag } from 'mirpipe/codegen';
import { getOrCreate } from '../../support';
import type { Copier } from './duplicator';
import { extendPhis, inheritEdges } from './edges';
import { substitute } from './substitution';

/** For each register that the tail defines, what holds its value at the end of each copy. */
type Versions = Map<Register, Map<Block, VirtualRegister>>;

/**
 * Each copy defines new registers, and reads the predecessor's own value in place of each PHI. Later
 * uses of the tail's registers then get whichever version reaches them.
 */
export const copyInSsaForm: Copier = (tail, predecessors, context) => {
  const { fn } = tail;
  const versions: Versions = new Map();
  const moves = predecessors.flatMap((predecessor) => copyInto(predecessor, tail, versions));
  inheritEdges(tail, predecessors);
  // llc gives the remaining predecessors moves too. Nothing reads them, and its next passes delete them.
  for (const other of tail.predecessors) {
    if (other.successors.length > 1) continue;
    for (const phi of tail.phis) moves.push(appendMove(other, phi));
  }

  extendPhis(tail, predecessors, (reg, block) => versions.get(reg)?.get(block) ?? reg);
  if (isDeadBlock(tail)) fn.eraseBlock(tail);
  else trimPhis(tail, new Set(predecessors));
  for (const [reg, byBlock] of versions) {
    const phiCount = repairSsa(reg as VirtualRegister, byBlock);
    if (phiCount > 0) context.count('NumAddedPHIs', phiCount);
  }
  for (const move of moves) coalesce(move);
};

/** Returns the moves that stand for the tail's PHIs. */
function copyInto(predecessor: Block, tail: Block, versions: Versions): Instr[] {
  const { fn, phis } = tail;
  const renamed = new Map<Register, RegisterOperand>();
  for (const phi of phis) renamed.set(phi.registerAt(0).reg, valueFrom(phi, predecessor));
  const incoming = new Set(Array.from(renamed.values(), ({ reg }) => reg));
  const versionsOf = (reg: Register) => getOrCreate(versions, reg, () => new Map());
  // PHIs come first, here as in the block.
  for (const reg of renamed.keys()) versionsOf(reg);

  fn.target.branches.remove(predecessor);
  for (const original of tail.instrs.slice(phis.length)) {
    const copy = original.clone();
    predecessor.append(copy);
    for (const operand of [copy, ...copy.bundled].flatMap((instr) => instr.registerOperands)) {
      const { reg } = operand;
      if (!reg.isVirtual) continue;
      if (operand.isDef) {
        const version = versionsOf(reg).get(predecessor) ?? fn.createRegister(reg.regClass as RegisterClass);
        operand.setRegister(version, operand.subReg);
        renamed.set(reg, operand);
        versionsOf(reg).set(predecessor, version);
      } else if (renamed.has(reg)) substitute(operand, renamed);
      else if (incoming.has(reg)) operand.isKill = false;
    }
  }
  return phis.map((phi) => {
    const move = appendMove(predecessor, phi);
    versionsOf(phi.registerAt(0).reg).set(predecessor, move.registerAt(0).reg as VirtualRegister);
    return move;
  });
}

/** Puts the value that the PHI takes from `predecessor` in a new register of the PHI's class. */
function appendMove(predecessor: Block, phi: Instr): Instr {
  const { fn } = predecessor;
  const { reg, subReg, flags } = valueFrom(phi, predecessor);
  const result = fn.createRegister((phi.registerAt(0).reg as VirtualRegister).regClass as RegisterClass);
  const move = fn.createInstr('COPY', [defOf(result), useOf(reg, flags & RegisterFlag.undef, subReg)]);
  predecessor.insert(move, predecessor.terminators[0]);
  return move;
}

function trimPhis(tail: Block, gone: ReadonlySet<Block>): void {
  for (const phi of tail.phis) {
    removeIncoming(phi, gone);
    if (phi.operands.length > 1) continue;
    // The block stays only because its address is taken.
    phi.replaceWith(mir`${phi.registerAt(0)} = IMPLICIT_DEF`);
  }
}

/** Removes a move that is the only use of its source. */
function coalesce(move: Instr): void {
  const result = move.registerAt(0).reg as VirtualRegister;
  const { reg: source, subReg, isUndef } = move.registerAt(1);
  if (!source.isVirtual || subReg || isUndef || !source.hasOneUse) return;
  if (!source.constrain(result.regClass as RegisterClass)) return;
  move.erase();
  result.replaceWith(source);
  source.clearKillFlags();
}
