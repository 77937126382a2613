// A proof that fails is not always evidence. The model knows nothing of some instructions, and takes every
// path for possible, so a correct rewrite that rests on either looks like a fault. This finds such rewrites.
// What is left is a mismatch among instructions that both functions have: one of them is wired wrongly.

import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { getOrCreate } from '../support/collections';
import { Inventory, MOVES, spell } from './inventory';
import type { Effect } from './machine';
import { isFounded } from './moves';
import type { Link, Misalignment } from './product';
import type { Goal, Refutation } from './prover';
import { isLifetimeMarker } from './roles';
import type { Summary } from './summary';
import { Kind, outlineOf, type Term, ZERO } from './term';
import { directiveOf } from './unwinding';
import { type Pair, pairOf, type Side } from './verdict';

/** How deep in a branch's condition the value that it tests may lie. */
const DEPTH = 3;

export class Doubts {
  private readonly inventories: Pair<Inventory>;
  private readonly lost: Set<Instr>;
  private readonly gained: Set<Instr>;
  /** Instructions of the second function with constants that are new to their opcode. */
  private readonly edited: Set<Instr>;
  /** Those of the first with constants that their opcode has lost. */
  private readonly outdated: Set<Instr>;

  constructor(private readonly summaries: Pair<Summary>) {
    this.inventories = pairOf((side) => new Inventory(summaries[side].fn));
    const { before, after } = this.inventories;
    this.lost = before.missingFrom(after, 'operation');
    this.gained = after.missingFrom(before, 'operation');
    this.outdated = before.missingFrom(after, 'withConstants');
    const opcodes = new Set(Array.from(this.outdated, ({ opcode }) => opcode));
    this.edited = new Set(
      [...after.missingFrom(before, 'withConstants')].filter(({ opcode }) => opcodes.has(opcode)),
    );
  }

  /** Why effects that do not line up may be right all the same. */
  aboutMisalignment({ link, before, after }: Misalignment): string | undefined {
    const instrs = [before?.instr, after?.instr].flatMap((instr) => instr ?? []);
    if (instrs.some(isLifetimeMarker)) return 'lifetime markers have moved';
    const isAmbiguous =
      this.summaries.before.unwinding?.isAmbiguous || this.summaries.after.unwinding?.isAmbiguous;
    if (isAmbiguous && instrs.some((instr) => directiveOf(instr) !== undefined))
      return 'unwind directives have changed, where paths with different frames meet';
    const near = (side: Side) => link[side].effects.map(({ instr }) => instr);
    return (
      this.aboutControl() ??
      this.aboutFrame(instrs) ??
      (near('after').some((instr) => this.edited.has(instr) || this.gained.has(instr))
        ? this.aboutRewrite(near('before'), near('after'))
        : undefined)
    );
  }

  /** Why values that are shown to differ for some inputs may never get those inputs. */
  aboutPath(refutation: Refutation): string | undefined {
    const isShorter = this.inventories.after.constantCount < this.inventories.before.constantCount;
    if (
      isShorter &&
      [refutation, ...(refutation.alternatives ?? [])].some(({ goal }) => restsOnCondition(goal))
    )
      return 'a value may be known from the branch that leads there';
    return this.aboutControl();
  }

  /** Why values that are not shown to be equal may be so all the same. */
  aboutValues(refutation: Refutation, effects: Pair<Effect>): string | undefined {
    for (const each of [refutation, ...(refutation.alternatives ?? [])]) {
      const doubt = this.aboutMismatch(each, effects) ?? aboutShape(each.goal);
      if (doubt) return doubt;
    }
    return undefined;
  }

  private aboutMismatch({ goal, obstacle }: Refutation, effects: Pair<Effect>): string | undefined {
    const marker = obstacle ?? goal.before.obstacle ?? goal.after.obstacle;
    if (marker && isLifetimeMarker(marker)) return 'a load has moved past a lifetime marker';
    const chain = chainOf(goal);
    const near = (side: Side) => {
      const terms = new Set(chain.map((each) => each[side]));
      for (const { args } of terms) for (const arg of args) terms.add(arg);
      return [...new Set([...[...terms].flatMap(({ instr }) => instr ?? []), effects[side].instr])];
    };
    const [before, after] = [near('before'), near('after')];
    if (chain.some((each) => each.before.kind === Kind.widen) && this.isClaimLost(goal))
      return 'a SUBREG_TO_REG claims zeros that no instruction is seen to make';
    if (chain.some(isRegrouped)) return 'sums or products are grouped in another way';
    return (
      this.aboutFrame([...before, ...after]) ?? this.aboutRewrite(before, after) ?? this.aboutRemoval(chain)
    );
  }

  /** The coalescer may turn a `SUBREG_TO_REG` into a copy to a part, and count on the move that it becomes. */
  private isClaimLost({ after }: Goal): boolean {
    const [old, fresh] = [this.summaries.before.widenings, this.summaries.after.widenings];
    const isPartial = after.kind === Kind.insert || after.kind === Kind.undefined;
    return !old.every(isFounded) || (isPartial && fresh.length < old.length);
  }

  /** If-conversion and its opposite leave no way to pair the branches. */
  private aboutControl(): string | undefined {
    const { before, after } = this.inventories;
    const isComputed = (instr: Instr) => !instr.isBranch && !instr.mayStore;
    if (after.forkCount < before.forkCount && [...this.gained].some(isComputed))
      return 'branches have been replaced by other instructions';
    if (after.forkCount > before.forkCount && this.lost.size > 0)
      return 'instructions have been replaced by branches';
    return undefined;
  }

  private aboutFrame(instrs: readonly Instr[]): string | undefined {
    const named = instrs.flatMap(({ operands, fn }) =>
      operands.flatMap(
        (operand) => (operand.kind === 'stack-object' && fn.frame.object(operand.kind, operand.value)) || [],
      ),
    );
    const { before, after } = this.inventories;
    const hasLifetimes = this.summaries.before.lifetimeMarkers.length > 0;
    if (hasLifetimes && after.objectCount < before.objectCount) return 'stack objects have been merged';
    const isBlocked = ({ fn }: Summary) =>
      fn.frame.objects.some(({ localOffset }) => localOffset !== undefined);
    if (isBlocked(this.summaries.after) && !isBlocked(this.summaries.before))
      return 'stack objects now share a base register';
    const isRespilled =
      after.objectCount !== before.objectCount && named.some(({ type }) => type === 'spill-slot');
    return isRespilled ? 'spill slots have changed, and not all are only stored and reloaded' : undefined;
  }

  private aboutRewrite(before: readonly Instr[], after: readonly Instr[]): string | undefined {
    const lost = before.find((instr) => this.lost.has(instr));
    const gained = after.find((instr) => this.gained.has(instr));
    const edited = after.filter((instr) => this.edited.has(instr));
    const old = lost ?? (gained && (before.find((instr) => this.outdated.has(instr)) ?? [...this.lost][0]));
    const fresh = gained ?? edited[0] ?? [...this.gained][0];
    if (old && fresh) return `'${old}' has given way to '${fresh}', and the two are not shown to agree`;
    // One constant that is new is a fault, but a second may make up for it.
    if (edited.length > 1) return `constants have changed in both '${edited[0]}' and '${edited[1]}'`;
    const [only] = edited;
    // Commuting some opcodes takes another constant, such as the opposite condition.
    const isRespelt =
      only && (only.has(Trait.commutable) || before.some((instr) => hasSameBits(instr, only)));
    return isRespelt ? `'${only}' may be another spelling of what it was` : undefined;
  }

  /** An extension or a mask may be needless, for what its input can be. */
  private aboutRemoval(chain: readonly Goal[]): string | undefined {
    const isUnary = ({ uses }: Instr) =>
      uses.filter(({ reg }) => reg.isVirtual || !reg.isConstant).length === 1;
    const isAlike = (first: Term, second: Term) =>
      (first.isVariable && second.isVariable) || first.instr?.opcode === second.instr?.opcode;
    const removed = chain.find(
      ({ before: { kind, instr, args }, after }) =>
        kind === Kind.apply &&
        instr &&
        this.lost.has(instr) &&
        isUnary(instr) &&
        instr.opcode !== after.instr?.opcode &&
        args.some((arg) => isAlike(arg, after)),
    )?.before;
    return removed && `'${removed.instr}' has gone, and is not shown to be needless`;
  }
}

/** Attributes for which one of LLVM's passes adds code that is meant to do something new. */
const INSTRUMENTATION =
  /^(speculative_load_hardening|patchable-function|fentry-call|function-instrument|xray-|branch-target-enforcement|sign-return-address|ptrauth-|fn_ret_thunk_extern|hw-shadow-stack)/;
const MODULE_INSTRUMENTATION = ['cf-protection-branch', 'kcfi'];

/** Why a real difference may be just what was asked for. */
export function aboutInstrumentation({ before, after }: Pair<MachineFunction>): string | undefined {
  const { ir, target } = before;
  const request =
    [...(ir?.attributes.keys() ?? [])].find((name) => INSTRUMENTATION.test(name)) ??
    MODULE_INSTRUMENTATION.find((name) => ir?.module.flag(name) !== undefined) ??
    target.subtarget.features.find((name) => /harden|retpoline|lvi-|seses/.test(name));
  if (!request) return undefined;
  const [old, fresh] = [before, after].map((fn) => fn.instrs);
  const known = new Set(old.map(spell).map(({ withConstants }) => withConstants));
  const opcodes = new Set(old.map(({ opcode }) => opcode));
  const isNew = (instr: Instr) =>
    !instr.isBranch &&
    !MOVES.test(instr.opcode.name) &&
    (instr.hasSideEffects ? !known.has(spell(instr).withConstants) : !opcodes.has(instr.opcode));
  const added = fresh.length > old.length ? fresh.find(isNew) : undefined;
  return added && `'${added}' is new, in a function that asks for ${request}`;
}

function aboutShape({ before, after }: Goal): string | undefined {
  const [whole] = after.kind === Kind.part && before.kind !== Kind.part ? after.args : [];
  const isExtension = whole?.instr && /[SZ]X|EXT|BFM/.test(whole.instr.opcode.name);
  if (isExtension) return `a value is now read from a part of '${whole.instr}'`;
  const isOneOpcode =
    before.kind === Kind.apply && before.instr && before.instr.opcode === after.instr?.opcode;
  if (
    isOneOpcode &&
    before.instr.operands.length < after.instr.operands.length &&
    before.args.length < after.args.length
  )
    return `'${after.instr}' has more implicit operands than it had`;
  return undefined;
}

/** Whether the immediates are the same at the width of the operation, as -1 and 255 are in a byte. */
function hasSameBits(first: Instr, second: Instr): boolean {
  const bits = first.opcode.operands.find(({ regClass }) => regClass)?.regClass?.bits ?? 64;
  return (
    first.opcode === second.opcode &&
    first.operands.every((operand, at) => {
      const other = second.operands[at];
      if (operand.kind === 'register' || operand.kind === 'block') return true;
      if (operand.kind !== 'immediate' || other?.kind !== 'immediate')
        return (
          other?.kind === operand.kind && other.value === operand.value && other.offset === operand.offset
        );
      return BigInt.asUintN(bits, BigInt(operand.value) - BigInt(other.value)) === 0n;
    })
  );
}

function chainOf(last: Goal): Goal[] {
  const chain = [];
  for (let goal: Goal | undefined = last; goal; goal = goal.parent) chain.push(goal);
  return chain;
}

function within(term: Term, depth: number): Term[] {
  return depth === 0 ? [term] : [term, ...term.args.flatMap((arg) => within(arg, depth - 1))];
}

function isConstant(term: Term): boolean {
  return (
    term === ZERO ||
    (term.kind !== Kind.load &&
      (term.args.length > 0 ? term.args.every(isConstant) : term.kind === Kind.apply))
  );
}

/** Whether a constant has given way to a value that a branch on the way there tests. */
function restsOnCondition(last: Goal): boolean {
  return chainOf(last).some(({ link, before, after }) => {
    const test = conditionOf(link);
    if (!test || within(before, DEPTH + 1).length > within(before, DEPTH).length || !isConstant(before))
      return false;
    const values = within(after, 1);
    return within(test, DEPTH).some((term) => term !== ZERO && values.includes(term));
  });
}

function conditionOf({ after }: Link): Term | undefined {
  return after.fork?.condition && after.effects.at(-1)?.args[0];
}

/** Whether both are chains of one operation and its inverse over the same values. */
function isRegrouped({ before, after }: Goal): boolean {
  const tally = new Map<string, number>();
  let count = 0;
  const visit = (term: Term, sign: number, family: string, depth: number): void => {
    if (familyOf(term) !== family || depth === 0 || count > 1000) {
      // A chain of another operation may have been regrouped too.
      const name = familyOf(term) ?? outlineOf(term, 1);
      tally.set(name, getOrCreate(tally, name, () => 0) + sign);
      count++;
      return;
    }
    const isDifference = term.instr?.opcode.name.includes('SUB');
    visit(term.args[0], sign, family, depth - 1);
    visit(term.args[1], isDifference ? -sign : sign, family, depth - 1);
  };
  const family = familyOf(before);
  if (family === undefined || familyOf(after) !== family) return false;
  visit(before, 1, family, 500);
  visit(after, -1, family, 500);
  return (
    count > 4 &&
    [...tally.values()].every((balance) => balance === 0) &&
    outlineOf(before, 2) !== outlineOf(after, 2)
  );
}

function familyOf({ kind, instr, args, output }: Term): string | undefined {
  if (kind !== Kind.apply || !instr || args.length < 2 || output !== 0) return undefined;
  return /ADD|SUB|MUL|AND|OR|MIN|MAX/.test(instr.opcode.name)
    ? instr.opcode.name.replace('SUB', 'ADD')
    : undefined;
}
