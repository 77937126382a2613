// Folding removes an instruction by having every user do its work:
//
//     %1 = ADD %0, 16
//     %2 = LOAD %1, 8      ->    %2 = LOAD %0, 24
//     $r0 = COPY %1        ->    $r0 = ADD %0, 16

import {
  type AddressFold,
  defOf,
  forgetDebugUses,
  type Instr,
  type Operand,
  onlyComputes,
  type PhysicalRegister,
  type RegisterClass,
  type RegisterOperand,
  type VirtualRegister,
} from 'mirpipe';
import { canCopy, isStableUse, RegisterFlag, Trait } from 'mirpipe/codegen';
import type { SinkContext } from './definition';
import type { Profitability } from './profitability';

const MAX_INPUTS = 2;

/** A use of the value, and what will stand in place of its instruction. */
interface Site extends AddressFold {
  readonly use: RegisterOperand;
}

interface Plan {
  readonly sites: readonly Site[];
  /** The result, and the virtual registers that it reaches the sites through. */
  readonly carriers: readonly VirtualRegister[];
}

/** Folds a movable instruction into its users, if all can take it. Returns what has taken their place. */
export function fold(instr: Instr, context: SinkContext, profitability: Profitability): Instr[] | undefined {
  const result = foldableResult(instr);
  const plan = result && planFold(instr, result);
  if (!plan) return undefined;
  const objection = findObjection(instr, plan.sites, profitability);
  const users = plan.sites.map(({ use }) => use.instr);
  const isApproved = context.decide('fold', objection === undefined, { instr, users }, (verdict) => ({
    applied: 'Folded',
    refused: 'NotFolded',
    message: objection ?? `its users ${verdict ? 'can' : 'could'} do its work`,
    instr,
  }));
  if (!isApproved) return undefined;
  context.count('NumFolded');
  return carryOut(plan);
}

const canAbsorb = (user: Instr) => user.has(Trait.load | Trait.store) || user.isCopy;

/** The one result of an instruction that computes it from numbers and a few registers. */
function foldableResult(instr: Instr): VirtualRegister | undefined {
  const { operands } = instr;
  const def = operands[0];
  if (def?.kind !== 'register' || !def.isDef || !def.reg.isVirtual) return undefined;
  if (!def.reg.firstUse || !canAbsorb(def.reg.firstUse.instr)) return undefined;
  if (canAbsorb(instr) || instr.opcode.name === 'REG_SEQUENCE') return undefined;
  let inputs = 0;
  for (let index = 1; index < operands.length; index++) {
    const operand = operands[index];
    if (!isPlainInput(operand)) return undefined;
    if (operand.kind === 'register' && operand.reg.isVirtual) inputs++;
  }
  return inputs <= MAX_INPUTS && isWholeValue(def) && onlyComputes(instr) ? def.reg : undefined;
}

function isPlainInput(operand: Operand): boolean {
  if (operand.kind === 'register') return operand.isUse && isStableUse(operand);
  return operand.kind === 'immediate' || operand.kind === 'sub-register';
}

function isWholeValue({ reg, subReg, instr }: RegisterOperand): boolean {
  return reg.isVirtual && !subReg && reg.regClass !== undefined && reg.definition === instr;
}

function planFold(instr: Instr, result: VirtualRegister): Plan | undefined {
  const sites: Site[] = [];
  const carriers = [result];
  const users = new Set<Instr>();
  const pending = [result];
  for (let carrier = pending.pop(); carrier; carrier = pending.pop()) {
    for (let use = carrier.firstUse; use; use = use.nextInChain) {
      const user = use.instr;
      if (!canAbsorb(user) || use.subReg || users.has(user) || !isRewritable(user)) return undefined;
      // A use above its definition is not SSA, and the walk up the block must not lose its next step.
      if (user === instr.previous) return undefined;
      users.add(user);
      const copy = user.isCopy ? user.registerAt(0) : undefined;
      let rewrite: AddressFold | undefined;
      if (!copy) rewrite = instr.fn.target.folding.intoAddress(use, instr);
      else if (!copy.reg.isVirtual) rewrite = intoCopy(instr, result, copy.reg);
      else if (isWholeValue(copy)) {
        carriers.push(copy.reg);
        pending.push(copy.reg);
        continue;
      }
      if (!rewrite) return undefined;
      sites.push({ use, ...rewrite });
    }
  }
  return sites.length > 0 ? { sites, carriers } : undefined;
}

/** A replacement would lose a bundle's other members, or operands that the opcode does not declare. */
function isRewritable({ operands, opcode, bundleHead, bundled }: Instr): boolean {
  return !bundleHead && bundled.length === 0 && operands.length === opcode.operands.length;
}

function intoCopy(
  instr: Instr,
  result: VirtualRegister,
  destination: PhysicalRegister,
): AddressFold | undefined {
  const isCheap = instr.fn.target.instrs.isAsCheapAsMove(instr);
  const def = instr.registerAt(0);
  if (!isCheap || !canCopy(instr) || !result.regClass?.contains(destination) || def.tiedOperand)
    return undefined;
  return {
    isWorthwhile: true,
    build() {
      for (const { reg } of instr.uses) if (reg.isVirtual) reg.clearKillFlags();
      const clone = instr.clone();
      clone.setOperand(
        0,
        defOf(destination, def.isEarlyClobber ? RegisterFlag.earlyClobber : RegisterFlag.none),
      );
      return [clone];
    },
  };
}

/** Why LLVM would not fold. The inputs become live up to each site, and the result no longer is. */
function findObjection(
  instr: Instr,
  sites: readonly Site[],
  profitability: Profitability,
): string | undefined {
  if (instr.fn.target.sinking.prefersToStay(instr)) return 'the target keeps it next to its operands';
  if (sites.some((site) => !site.isWorthwhile)) return 'the addressing mode would be slower';
  let growth = instr.uses.flatMap((use) => classOf(use) ?? []);
  for (const { use } of sites) {
    const { block } = use.instr;
    if (block === instr.block) continue;
    const relieved = growth.findIndex((input) => classOf(use)?.includes(input));
    if (relieved >= 0) growth.splice(relieved, 1);
    // As in LLVM, each class counts only once after the first site.
    const classes = [...new Set(growth)];
    const count = growth.length / classes.length;
    if (classes.some((regClass) => profitability.wouldSaturate(block, regClass, count)))
      return 'its operands would raise register pressure past the limit';
    growth = classes;
  }
  return undefined;
}

function classOf({ reg }: RegisterOperand): RegisterClass | undefined {
  return reg.isVirtual ? reg.regClass : undefined;
}

function carryOut({ sites, carriers }: Plan): Instr[] {
  const added = [];
  for (const { use, build } of sites) {
    const { instr: old } = use;
    const replacements = build();
    for (const replacement of replacements) {
      replacement.update({ debugLocation: replacement.debugLocation ?? old.debugLocation });
      old.block.insert(replacement, old);
      added.push(replacement);
    }
    const { flags, memoryOperands, annotations } = old;
    if (!old.isCopy) replacements.at(-1)?.update({ flags, memoryOperands, annotations });
    old.erase();
  }
  for (const carrier of carriers) {
    forgetDebugUses(carrier);
    carrier.definition?.erase();
  }
  return added;
}
