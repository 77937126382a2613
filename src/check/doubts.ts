// A proof that fails is not always evidence. The model knows nothing of some instructions, and takes every
// path for possible, so a correct rewrite that rests on either looks like a fault. This finds such rewrites.
// What is left is a mismatch among instructions that both functions have: one of them is wired wrongly.

import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { Trait } from '../machine/target/opcode';
import { getOrCreate } from '../support/collections';
import type { Effect } from './machine';
import type { Link, Misfit } from './product';
import type { Goal, Refutation } from './prover';
import { isLifetimeMarker } from './roles';
import type { Survey } from './survey';
import { Kind, type Term, ZERO } from './term';
import { directiveOf } from './unwinding';
import type { Pair } from './verdict';

/** How far into two mismatched values a rewritten instruction counts as the cause. */
const DEPTH = 3;
const MOVES = /^(COPY|PHI|KILL|IMPLICIT_DEF|CFI_INSTRUCTION|LIFETIME_START|LIFETIME_END)$/;

/** The instructions that only one of the two functions has. */
class Inventory {
  readonly forkCount: number;
  readonly instrCount: number;
  readonly objectCount: number;
  /** By `formOf`. */
  private readonly counts = new Map<string, number>();
  private readonly spellings = new Set<string>();
  private readonly instrs: Instr[];

  constructor(fn: MachineFunction) {
    const all = fn.blocks.flatMap((block) => block.instrs).filter((instr) => !instr.isDebug);
    const isJump = (instr: Instr) =>
      instr.isBranch && instr.has(Trait.barrier) && !instr.has(Trait.indirectBranch);
    this.instrs = all.filter((instr) => !isJump(instr) && !MOVES.test(instr.opcode.name));
    for (const instr of this.instrs) {
      const form = formOf(instr);
      this.counts.set(form, (this.counts.get(form) ?? 0) + 1);
      this.spellings.add(spellingOf(instr));
    }
    this.instrCount = all.length;
    this.forkCount = this.instrs.filter((instr) => instr.isBranch).length;
    const operands = all.flatMap((instr) => instr.operands);
    this.objectCount = new Set(
      operands.flatMap((each) => (each.kind === 'stack-object' ? each.value : [])),
    ).size;
  }

  /** Those of a form that the other has fewer of, unless it has one just like them. */
  missingFrom(other: Inventory): Set<Instr> {
    const isScarcer = (form: string) => (other.counts.get(form) ?? 0) < (this.counts.get(form) ?? 0);
    return new Set(
      this.instrs.filter((instr) => isScarcer(formOf(instr)) && !other.spellings.has(spellingOf(instr))),
    );
  }
}

/** The opcode, with the operands that are not registers, blocks or numbered by llc. */
function formOf({ opcode, operands }: Instr): string {
  const values = operands.flatMap((operand) => {
    if (operand.kind === 'register') return [];
    const isNumbered = operand.kind === 'block' || operand.kind.endsWith('stack-object');
    return isNumbered ? operand.kind : `${operand.value}+${operand.offset}`;
  });
  return `${opcode.name} ${values}`;
}

function spellingOf(instr: Instr): string {
  return `${formOf(instr)} ${instr.uses.map(({ reg }) => reg)}`;
}

export class Doubts {
  private readonly inventories: Pair<Inventory>;
  private readonly lost: Set<Instr>;
  private readonly gained: Set<Instr>;

  constructor(private readonly surveys: Pair<Survey>) {
    const [before, after] = [new Inventory(surveys.before.fn), new Inventory(surveys.after.fn)];
    this.inventories = { before, after };
    this.lost = before.missingFrom(after);
    this.gained = after.missingFrom(before);
  }

  /** Why effects that do not line up may be right all the same. */
  aboutMisfit({ link, before, after }: Misfit): string | undefined {
    const instrs = [before?.instr, after?.instr].flatMap((instr) => instr ?? []);
    if (instrs.some(isLifetimeMarker)) return 'lifetime markers have moved';
    const isAmbiguous =
      this.surveys.before.unwinding?.isAmbiguous || this.surveys.after.unwinding?.isAmbiguous;
    if (isAmbiguous && instrs.some((instr) => directiveOf(instr) !== undefined))
      return 'unwind directives have changed, where paths with different frames meet';
    const near = (side: 'before' | 'after') => link[side].effects.map(({ instr }) => instr);
    return (
      this.aboutControl() ??
      this.aboutFrame(instrs) ??
      this.aboutRewrite(near('before'), near('after'), instrs)
    );
  }

  /** Why values that are shown to differ for some inputs may never get those inputs. */
  aboutPath({ goal }: Refutation): string | undefined {
    const isShorter = this.inventories.after.instrCount < this.inventories.before.instrCount;
    if (isShorter && restsOnCondition(goal)) return 'a value may be known from the branch that leads there';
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
    const near = (side: 'before' | 'after') => [
      ...new Set([
        ...within(goal[side], DEPTH).flatMap(({ instr }) => instr ?? []),
        ...chain.flatMap((each) => each[side].instr ?? []),
        effects[side].instr,
      ]),
    ];
    const [before, after] = [near('before'), near('after')];
    if (chain.some(isRegrouped)) return 'sums or products are grouped in another way';
    return (
      this.aboutFrame([...before, ...after]) ??
      this.aboutRewrite(before, after, []) ??
      this.aboutRemoval(goal)
    );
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
    const hasLifetimes = this.surveys.before.lifetimeMarkers.length > 0;
    if (hasLifetimes && after.objectCount < before.objectCount) return 'stack objects have been merged';
    const isRespilled =
      after.objectCount !== before.objectCount && named.some(({ type }) => type === 'spill-slot');
    return isRespilled ? 'spill slots have changed, and not all are only stored and reloaded' : undefined;
  }

  /** One instruction that only got other constants is a fault, unless they are the same bits. */
  private aboutRewrite(
    before: readonly Instr[],
    after: readonly Instr[],
    culprits: readonly Instr[],
  ): string | undefined {
    const lost = before.filter((instr) => this.lost.has(instr));
    const gained = after.filter((instr) => this.gained.has(instr));
    if (lost.length + gained.length === 0 || this.lost.size === 0 || this.gained.size === 0) return undefined;
    if (culprits.length > 0 && gained.length === 0) return undefined;
    const [old] = lost.length > 0 ? lost : this.lost;
    const [fresh] = gained.length > 0 ? gained : this.gained;
    const isOneEdit = lost.length <= 1 && gained.length <= 1;
    const twin =
      isOneEdit && gained.length === 1 ? before.find((instr) => isEditOf(instr, fresh)) : undefined;
    if (twin && (lost.length === 0 || twin === old) && !hasSameBits(twin, fresh)) return undefined;
    return `'${old}' has given way to '${fresh}', and what they compute is not known well enough to compare`;
  }

  /** An extension or a mask may be needless, for what its input can be. */
  private aboutRemoval({ before }: Goal): string | undefined {
    const removed = within(before, 1).find(
      ({ instr, kind }) => instr && kind === Kind.apply && this.lost.has(instr),
    )?.instr;
    const inputs = removed?.uses.filter(({ reg }) => reg.isVirtual || !reg.isConstant);
    return inputs?.length === 1 ? `'${removed}' has gone, and is not shown to be needless` : undefined;
  }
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

/** Whether they are one instruction with other constants, or a branch and its opposite. */
function isEditOf(first: Instr, second: Instr): boolean {
  if (first.opcode === second.opcode) return true;
  if (!first.isBranch || !second.isBranch) return false;
  const { branches } = first.fn.target;
  const exit = branches.analyze(first.block);
  return exit?.kind === 'conditional' && branches.invert(exit.condition)?.opcode === second.opcode.name;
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
    if (familyOf(term) !== family || depth === 0) {
      const name = outlineOf(term, 2);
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
  visit(before, 1, family, 12);
  visit(after, -1, family, 12);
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

function outlineOf({ label, reg, amount, args }: Term, depth: number): string {
  return `${label} ${reg} ${amount}(${depth > 0 ? args.map((arg) => outlineOf(arg, depth - 1)) : ''})`;
}
