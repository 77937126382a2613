// Compares two versions of a function. docs/check.md states the model.
//
// Each function is cut at its forks into stretches, which are run on symbolic values (stretch.ts).
// The two are walked side by side, and the effects of stretches that run together are paired
// (product.ts). What remains is to prove that paired effects get equal values (prover.ts).

import { verify } from '../analysis/verify';
import type { MachineFunction } from '../machine/function';
import type { VirtualRegister } from '../machine/register';
import { isGeneric, possibleStages } from '../machine/stage';
import { Trait } from '../machine/target/opcode';
import type { PhysicalRegister } from '../machine/target/registers';
import { StandInTables } from '../machine/target/stand-in';
import { compareByArithmetic } from './arithmetic';
import { aboutInstrumentation, Doubts } from './doubts';
import { explainMisfit, explainRefutation } from './explain';
import { Geometry } from './geometry';
import { checkMarkers } from './markers';
import { isHarmless, Memory } from './memory';
import { isFounded } from './moves';
import { Names } from './names';
import { type Link, Product } from './product';
import { withoutFrameCode } from './prologues';
import { Prover, type Theory } from './prover';
import type { Setting } from './registers';
import { checkSavePoints } from './save-points';
import { simplified } from './simplify';
import { Stretches } from './stretch';
import { Survey } from './survey';
import { type Access, createInput, Kind, Term } from './term';
import { Budget, type Pair, Unchecked, type Verdict } from './verdict';

export function checkFunction(before: MachineFunction, after: MachineFunction): Verdict {
  try {
    const verdict = compare({ before, after });
    const instrumentation = verdict.verdict === 'differs' && aboutInstrumentation({ before, after });
    if (instrumentation) throw new Unchecked(instrumentation);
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

/** Tries the functions as they are, and then in the forms that hide more of what passes do. */
function compare(functions: Pair<MachineFunction>): Verdict {
  const comparison = new Comparison(functions);
  const broken = checkMarkers(comparison.surveys);
  if (broken?.verdict === 'differs') return broken;
  let outcome = comparison.decide();
  const bare = isUnproved(outcome) ? withoutFrameCode(functions) : undefined;
  if (bare) outcome = new Comparison(bare, true).decide();
  const simple = isUnproved(outcome) ? simplified(bare ?? functions) : undefined;
  if (simple) {
    const retried = new Comparison(simple, bare !== undefined).decide();
    // A difference is best shown in the instructions as they were written, unless it was only of spills.
    if (!isUnproved(retried) || simple.hadSpills) outcome = retried;
  }
  if (isUnproved(outcome)) outcome = new Comparison(bare ?? functions, bare !== undefined).reckon(outcome);
  const hasCounterexample = outcome.verdict === 'differs' && outcome.counterexample;
  if (simple && isUnproved(outcome) && !hasCounterexample) {
    const retried = new Comparison(simple, bare !== undefined).reckon(outcome);
    if (retried.verdict === 'same') outcome = retried;
  }
  if (outcome.verdict === 'doubted') return { verdict: 'unchecked', reason: outcome.reason };
  return outcome.verdict === 'same' ? (broken ?? outcome) : outcome;
}

/** A mismatch is doubted if a correct rewrite could account for it. */
type Outcome = Verdict | { readonly verdict: 'doubted'; readonly reason: string };

/** How many doubted mismatches to look past, for one that is evidence. */
const MOST_DOUBTS = 4;

function isUnproved({ verdict }: Outcome): boolean {
  return verdict === 'differs' || verdict === 'doubted';
}

function isAllocated(fn: MachineFunction): boolean {
  return fn.get(possibleStages).some((stage) => stage !== 'ssa' && stage !== 'generic');
}

/** To the list that passes go by, this adds what the features reserve and what the function itself assigns. */
function globalsOf(
  fn: MachineFunction,
  reserved: ReadonlySet<PhysicalRegister>,
  assigned: ReadonlySet<PhysicalRegister>,
): PhysicalRegister[] {
  const { registers, subtarget, tables } = fn.target;
  const stackPointer = tables.registerAt(tables.mode.stackPointer);
  const isVariable = (reg: PhysicalRegister) =>
    reserved.has(reg) && reg.isInAllocatableClass && !reg.isConstant && !reg.overlaps(stackPointer);
  return [
    ...new Set([
      ...registers.globals(fn),
      ...subtarget.reservedNames.flatMap((name) => tables.findRegister(name) ?? []),
      ...(fn.ir?.calls('llvm.write_register.i64') || fn.ir?.calls('llvm.write_register.i32')
        ? [...assigned].filter(isVariable)
        : []),
    ]),
  ];
}

/** A register that nothing writes is an unknown constant, as in a fragment written by hand. */
function startingValueOf(reg: VirtualRegister): Term {
  return reg.firstDef ? createInput(reg) : new Term(Kind.apply, `${reg}, which nothing defines`);
}

class Comparison {
  readonly surveys: Pair<Survey>;
  private knownDoubts: Doubts | undefined = undefined;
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

    const surveys = [new Survey(before), new Survey(after)];
    const [old, fresh] = surveys;
    this.surveys = { before: old, after: fresh };
    const written = new Map(old.written);
    for (const [reg, isRead] of fresh.written) if (!written.get(reg)) written.set(reg, isRead);
    const hasPrologue = (old.hasPrologue || fresh.hasPrologue) && before.frame.isLaidOut !== false;
    const reserved = new Set(target.registers.reserved(before));
    const globals = globalsOf(before, reserved, old.assigned).filter((reg) =>
      reg.aliases.some((alias) => old.named.has(alias) || fresh.named.has(alias)),
    );
    // Any call may write them, and what it runs may read them.
    for (const reg of globals) written.set(reg, true);
    const changing = [...written.keys()].filter((reg) => !reg.isConstant && !reg.isNone);
    const isWritten = (reg: PhysicalRegister) => changing.some((other) => other.overlaps(reg));
    // llc gives up a base pointer that inline assembly overwrites, and then allocates it like any other.
    const isGivenUp = (reg: PhysicalRegister) =>
      old.earlyClobbers.some(
        (instr) =>
          instr.has(Trait.inlineAsm) && instr.defs.some((def) => !def.reg.isVirtual && def.reg.overlaps(reg)),
      ) && reg.aliases.some((alias) => fresh.allocated.has(alias));
    const seenByCallees = changing.filter((reg) => reserved.has(reg) && written.get(reg) && !isGivenUp(reg));
    // Until the frame is laid out, callee-saved registers are free to use: the saves come later.
    const saved =
      (before.frame.isLaidOut && !lacksFrameCode) || hasPrologue ? target.registers.calleeSaved(before) : [];
    const seenByCaller = [...new Set([...seenByCallees, ...saved.filter(isWritten)])];
    const shared = {
      target,
      geometry: Geometry.of(target),
      reserved,
      globals,
      seenByCallees,
      seenByCaller,
      comparesRows: old.unwinding !== undefined && fresh.unwinding !== undefined,
      heedsLifetimes: fresh.lifetimeMarkers.length > 0,
    };
    const [claimed, reclaimed] = surveys.map(({ widenings }) =>
      widenings.filter((instr) => !isFounded(instr)),
    );
    this.settings = {
      before: {
        ...shared,
        unwinding: old.unwinding,
        unfounded: new Set(),
        names: new Names(before, after),
        inputs: before.virtualRegisters.map(startingValueOf),
      },
      after: {
        ...shared,
        unwinding: fresh.unwinding,
        unfounded: new Set(reclaimed.length > claimed.length ? reclaimed : []),
        names: new Names(after, before),
        inputs: after.virtualRegisters.map(startingValueOf),
      },
    };
    this.memory = { before: new Memory(before), after: new Memory(after) };
    this.budget = new Budget(old.instrCount + fresh.instrCount);
    const isUnchanging = (reg: PhysicalRegister) => reg.isConstant || (reserved.has(reg) && !isWritten(reg));
    // Not assigned directly: V8 would put the closure in the old generation, and keep both models alive.
    this.isUnchanging = isUnchanging;
  }

  decide(): Outcome {
    const verdict = this.attempt(this.divide());
    if (!isUnproved(verdict)) return checkSavePoints(this.functions, this.memory) ?? verdict;

    // A pass may have dropped a branch that decided nothing.
    const sides = this.divide();
    const hasIdle = [sides.before, sides.after]
      .map(({ control }) => control.skipIdleBranches())
      .includes(true);
    const retried = hasIdle ? this.attempt(sides) : verdict;
    if (!isUnproved(retried)) return checkSavePoints(this.functions, this.memory) ?? retried;

    if (this.functions.before.target.lanes.hasLaneMask && !isUnproved(this.attempt(this.divide(true))))
      throw new Unchecked('values are computed with other lanes active');
    return verdict;
  }

  /** Tries again by what the instructions compute. */
  reckon(earlier: Outcome): Outcome {
    const { functions, settings, memory, budget } = this;
    const attempt = (sides: Pair<Stretches>, theory: Theory) => {
      const outcome = this.attempt(sides, theory);
      return outcome.verdict === 'differs' || outcome.verdict === 'doubted'
        ? undefined
        : (checkSavePoints(functions, memory) ?? outcome);
    };
    const verdict = compareByArithmetic({ functions, settings, memory, budget, attempt });
    if (verdict?.verdict !== 'differs' || earlier.verdict !== 'differs') return verdict ?? earlier;
    // The first attempt may have found the cause, such as a load that has passed a store.
    const isSamePlace = verdict.after.at === earlier.after.at && earlier.reason.startsWith(verdict.reason);
    if (!isSamePlace) return verdict;
    const [before, after] = (['before', 'after'] as const).map((side) => ({
      ...verdict[side],
      origin: earlier[side].origin,
    }));
    return { ...verdict, reason: earlier.reason, before, after };
  }

  private get doubts(): Doubts {
    this.knownDoubts ??= new Doubts(this.surveys);
    return this.knownDoubts;
  }

  private divide(ignoresLaneMask = false): Pair<Stretches> {
    const { functions, settings, budget } = this;
    return {
      before: new Stretches(functions.before, { ...settings.before, ignoresLaneMask }, budget),
      after: new Stretches(functions.after, { ...settings.after, ignoresLaneMask }, budget),
    };
  }

  private attempt(sides: Pair<Stretches>, theory?: Theory): Outcome {
    const { links, misfit, following } = new Product(sides, this.memory, this.budget);
    const prover = new Prover(this.memory, this.isUnchanging, this.budget, theory);
    const doubts: string[] = [];
    for (const link of links) {
      // Values mean nothing once effects are out of order, or may be paired wrongly.
      if (link === misfit?.link && (link.isReordered || this.doubts.aboutMisfit(misfit))) break;
      for (const [position, partner] of link.partners.entries()) {
        const effects = { before: link.before.effects[position], after: link.after.effects[partner] };
        for (const [argument, value] of effects.before.args.entries()) {
          const refutation = prover.refute(link, value, effects.after.args[argument]);
          if (!refutation) continue;
          const doubt = this.doubts.aboutPath(refutation) ?? this.doubts.aboutValues(refutation, effects);
          if (!doubt) return explainRefutation(refutation, effects, argument);
          // Past a branch that is in doubt, the arms may be paired wrongly.
          if (doubts.push(doubt) > MOST_DOUBTS || effects.before.instr.isBranch)
            return { verdict: 'doubted', reason: doubts[0] };
        }
      }
    }
    const doubt = misfit && this.doubts.aboutMisfit(misfit);
    if (misfit && !doubt) return explainMisfit(misfit);
    const reason = doubts[0] ?? doubt;
    if (reason) return { verdict: 'doubted', reason };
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
