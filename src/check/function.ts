// Compares two versions of a function. docs/check.md states the model.
//
// Each function is cut at its forks into stretches, which are run on symbolic values (stretch.ts).
// The two are walked side by side, and the effects of stretches that run together are paired
// (product.ts). What remains is to prove that paired effects get equal values (prover.ts).

import { verify } from '../analysis/verify';
import type { MachineFunction } from '../machine/function';
import { globalRegisters } from '../machine/global-registers';
import type { VirtualRegister } from '../machine/register';
import { isGeneric, possibleStages } from '../machine/stage';
import type { PhysicalRegister } from '../machine/target/registers';
import { StandInTables } from '../machine/target/stand-in';
import { explainMisfit, explainRefutation } from './explain';
import { Geometry } from './geometry';
import { isHarmless, Memory } from './memory';
import { Names } from './names';
import { type Link, Product } from './product';
import { withoutFrameCode } from './prologues';
import { Prover } from './prover';
import type { Setting } from './registers';
import { membersOf } from './roles';
import { checkSavePoints } from './save-points';
import { Stretches } from './stretch';
import { type Access, createInput, Kind, Term } from './term';
import { Budget, type Pair, Unchecked, type Verdict } from './verdict';

export function checkFunction(before: MachineFunction, after: MachineFunction): Verdict {
  try {
    let verdict = new Comparison({ before, after }).decide();
    const bare = verdict.verdict === 'differs' ? withoutFrameCode({ before, after }) : undefined;
    if (bare) verdict = new Comparison(bare, true).decide();
    const isAcrossAllocation = isAllocated(before) !== isAllocated(after) && !isGeneric(before);
    if (verdict.verdict === 'differs' && isAcrossAllocation && after.properties.hasNoVirtualRegisters)
      throw new Unchecked('registers are allocated in only one of the two');
    return verdict;
  } catch (error) {
    if (error instanceof Unchecked) return { verdict: 'unchecked', reason: error.message };
    // The model trusts operands to be what their opcodes say.
    for (const fn of [before, after]) for (const { message, at } of verify(fn)) throw fn.error(message, at);
    throw error;
  }
}

function isAllocated(fn: MachineFunction): boolean {
  return fn.get(possibleStages).some((stage) => stage !== 'ssa');
}

/** A register that nothing writes is an unknown constant, as in a fragment written by hand. */
function startingValueOf(reg: VirtualRegister): Term {
  return reg.firstDef ? createInput(reg) : new Term(Kind.apply, `${reg}, which nothing defines`);
}

/** What one pass over both functions tells. */
interface Survey {
  instrCount: number;
  hasPrologue: boolean;
  /** Each physical register that is written, and whether any such value may be read. */
  readonly written: Map<PhysicalRegister, boolean>;
  readonly named: Set<PhysicalRegister>;
}

function survey(functions: readonly MachineFunction[]): Survey {
  const found: Survey = { instrCount: 0, hasPrologue: false, written: new Map(), named: new Set() };
  for (const block of functions.flatMap((fn) => fn.blocks)) {
    for (let instr = block.first; instr; instr = instr.next) {
      if (instr.isDebug) continue;
      found.instrCount++;
      found.hasPrologue ||= instr.flags.includes('frame-setup');
      for (const { operands, opcode } of membersOf(instr)) {
        for (const reg of opcode.implicitDefs) if (!found.written.has(reg)) found.written.set(reg, false);
        for (const operand of operands) {
          if (operand.kind !== 'register' || operand.reg.isVirtual) continue;
          found.named.add(operand.reg);
          if (operand.isDef && !found.written.get(operand.reg))
            found.written.set(operand.reg, !operand.isDead || !operand.isImplicit);
        }
      }
    }
  }
  return found;
}

class Comparison {
  private readonly memory: Pair<Memory>;
  private readonly settings: Pair<Omit<Setting, 'ignoresLaneMask'>>;
  private readonly budget: Budget;
  private readonly isUnchanging: (reg: PhysicalRegister) => boolean;

  constructor(
    private readonly functions: Pair<MachineFunction>,
    lacksFrameCode = false,
  ) {
    const { before, after } = functions;
    const { target } = before;
    if (target.tables instanceof StandInTables) throw new Unchecked('no plugin describes its target');
    if (target.tables !== after.target.tables) throw new Unchecked('the two are for different targets');
    if (before.blocks.length === 0 || after.blocks.length === 0) throw new Unchecked('it has no body');
    if (Boolean(before.frame.isLaidOut) !== Boolean(after.frame.isLaidOut))
      throw new Unchecked('the frame is laid out in only one of the two');
    if (isGeneric(before) || isGeneric(after)) throw new Unchecked('its instructions are not selected yet');

    const { instrCount, hasPrologue, written, named } = survey([before, after]);
    const globals = before
      .get(globalRegisters)
      .filter((reg) => reg.aliases.some((alias) => named.has(alias)));
    // Any call may write them, and what it runs may read them.
    for (const reg of globals) written.set(reg, true);
    const reserved = new Set(target.registers.reserved(before));
    const changing = [...written.keys()].filter((reg) => !reg.isConstant && !reg.isNone);
    const isWritten = (reg: PhysicalRegister) => changing.some((other) => other.overlaps(reg));
    const seenByCallees = changing.filter((reg) => reserved.has(reg) && written.get(reg));
    // Until the frame is laid out, callee-saved registers are free to use: the saves come later.
    const saved =
      (before.frame.isLaidOut && !lacksFrameCode) || hasPrologue ? target.registers.calleeSaved(before) : [];
    const seenByCaller = [...new Set([...seenByCallees, ...saved.filter(isWritten)])];
    const shared = { target, geometry: Geometry.of(target), reserved, globals, seenByCallees, seenByCaller };
    this.settings = {
      before: {
        ...shared,
        names: new Names(before, after),
        inputs: before.virtualRegisters.map(startingValueOf),
      },
      after: {
        ...shared,
        names: new Names(after, before),
        inputs: after.virtualRegisters.map(startingValueOf),
      },
    };
    this.memory = { before: new Memory(before), after: new Memory(after) };
    this.budget = new Budget(instrCount);
    const isUnchanging = (reg: PhysicalRegister) => reg.isConstant || (reserved.has(reg) && !isWritten(reg));
    // Not assigned directly: V8 would put the closure in the old generation, and keep both models alive.
    this.isUnchanging = isUnchanging;
  }

  decide(): Verdict {
    const verdict = this.attempt(this.divide());
    if (verdict.verdict !== 'differs') return checkSavePoints(this.functions, this.memory) ?? verdict;

    // A pass may have dropped a branch that decided nothing.
    const sides = this.divide();
    const hasIdle = [sides.before, sides.after]
      .map(({ control }) => control.skipIdleBranches())
      .includes(true);
    const retried = hasIdle ? this.attempt(sides) : verdict;
    if (retried.verdict !== 'differs') return checkSavePoints(this.functions, this.memory) ?? retried;

    if (
      this.functions.before.target.lanes.hasLaneMask &&
      this.attempt(this.divide(true)).verdict !== 'differs'
    )
      throw new Unchecked('values are computed with other lanes active');
    return verdict;
  }

  private divide(ignoresLaneMask = false): Pair<Stretches> {
    const { functions, settings, budget } = this;
    return {
      before: new Stretches(functions.before, { ...settings.before, ignoresLaneMask }, budget),
      after: new Stretches(functions.after, { ...settings.after, ignoresLaneMask }, budget),
    };
  }

  private attempt(sides: Pair<Stretches>): Verdict {
    const { links, misfit, following } = new Product(sides, this.memory, this.budget);
    const prover = new Prover(this.memory, this.isUnchanging, this.budget);
    for (const link of links) {
      // Values mean nothing once effects are out of order.
      if (link === misfit?.link && link.isReordered) break;
      for (const [position, partner] of link.partners.entries()) {
        const effects = { before: link.before.effects[position], after: link.after.effects[partner] };
        for (const [argument, value] of effects.before.args.entries()) {
          const refutation = prover.refute(link, value, effects.after.args[argument]);
          if (refutation) return explainRefutation(refutation, effects, argument);
        }
      }
    }
    if (misfit) return explainMisfit(misfit);
    for (const link of links) {
      const risky = link.after.loads.find(
        (load) => mayAddFault(load, link, prover) && !prover.isLoadedSoon(link, load, following),
      );
      if (risky)
        return {
          verdict: 'unchecked',
          reason: `'${risky.instr}' may fault, on a path where it did not run before`,
        };
    }
    return { verdict: 'same' };
  }
}

/** Equal values do not make it safe to load earlier: the branch in between may be what guards the address. */
function mayAddFault(load: Term, link: Link, prover: Prover): boolean {
  const access = load.access as Access;
  if (prover.isMatched(link, access) || isHarmless(access.instr)) return false;
  return !link.before.loads.some((other) => other.label === load.label && !prover.refute(link, other, load));
}
