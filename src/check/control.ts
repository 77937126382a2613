import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { isSameOperand, type Operand } from '../machine/operand';
import { Trait } from '../machine/target/opcode';
import type { Condition } from '../machine/target/rules/branches';
import { getOrCreate } from '../support/collections';
import { JUMPS } from './roles';
import { Unchecked } from './verdict';

/** A way for control to go on. */
export interface Arm {
  /** Undefined if it leads nowhere, as after a call that does not return. */
  readonly block: Block | undefined;
  /** The block that it leaves, for the PHIs; undefined if it stays in its block. */
  readonly from: Block | undefined;
  readonly start: Instr | undefined;
}

/** A point at which control goes one of several ways. Arms of one name correspond in the two functions. */
export interface Fork {
  readonly arms: ReadonlyMap<string, Arm>;
  /** Set if the target understands the branch. The arms are then `true` and `false`. */
  readonly condition?: Condition;
}

export function armTo(block: Block | undefined, from: Block | undefined): Arm {
  return { block, from, start: block?.first };
}

/** The unwinder arrives at the pad's label, so code above that never runs. */
function landingAt(pad: Block, from: Block): Arm {
  return {
    block: pad,
    from,
    start: pad.instrs.find(({ opcode }) => opcode.name === 'EH_LABEL') ?? pad.first,
  };
}

export function armAfter(instr: Instr): Arm {
  return { block: instr.block, from: undefined, start: instr.next };
}

export function fallthroughOf(block: Block): Arm {
  return armTo(block.next && block.successors.includes(block.next) ? block.next : undefined, block);
}

/** The operand that a PHI takes on coming from a block. */
export function inputFrom(phi: Instr, from: Block): Operand | undefined {
  const at = phi.operands.findIndex((operand) => operand.kind === 'block' && operand.value === from);
  return phi.operands[at - 1];
}

/** How control moves through one function. */
export class Control {
  private readonly ways = new Map<Instr, Fork | Arm | undefined>();
  /** For branches that are to be taken as jumps, either arm. */
  private readonly idle = new Map<Block, Arm>();

  constructor(private readonly fn: MachineFunction) {}

  /** A jump gives its arm, and an instruction that chooses gives its fork. Others give nothing. */
  at(instr: Instr): Fork | Arm | undefined {
    if (!instr.has(Trait.branch | Trait.terminator | Trait.call | Trait.inlineAsm)) return undefined;
    if (instr.isBranch && this.idle.has(instr.block)) return this.idle.get(instr.block);
    return getOrCreate(this.ways, instr, () => this.analyzed(instr) ?? this.spelledOut(instr));
  }

  /** Takes as jumps the branches whose arms do nothing and meet again. Returns whether there are any. */
  skipIdleBranches(): boolean {
    for (let count = -1; count !== this.idle.size; ) {
      count = this.idle.size;
      for (const block of this.fn.blocks.toReversed()) {
        const [branch] = block.terminators;
        const way = branch && this.at(branch);
        if (!way || !('arms' in way) || !way.condition || branch.defs.length > 0) continue;
        const [first, second] = [...way.arms.values()].map((arm) => this.pastEmptyBlocks(arm));
        if (areAlike(first, second)) this.idle.set(block, first);
      }
    }
    return this.idle.size > 0;
  }

  private pastEmptyBlocks(start: Arm): Arm {
    const seen = new Set<Block>();
    let arm = start;
    while (arm.block && !seen.has(arm.block)) {
      seen.add(arm.block);
      let first = arm.start;
      while (first?.isDebug) first = first.next;
      const next = first ? this.at(first) : fallthroughOf(arm.block);
      if (!next || 'arms' in next) break;
      arm = next;
    }
    return arm;
  }

  /** The block's branches as the target reads them, if `instr` is the first and nothing else is among them. */
  private analyzed(instr: Instr): Fork | Arm | undefined {
    const { block } = instr;
    if (!instr.isBranch) return undefined;
    const { terminators } = block;
    const branches = terminators.slice(terminators.findIndex((other) => other.isBranch));
    const isPlain = (branch: Instr) =>
      branch.isBranch && branch.bundled.length === 0 && branch.opcode.defCount === 0;
    const exit = branches[0] === instr && branches.every(isPlain) && this.fn.target.branches.analyze(block);
    if (!exit || exit.kind === 'fallthrough') return undefined;
    const taken = armTo(exit.target, block);
    if (exit.kind === 'jump') return taken;
    const otherwise = exit.otherwise ? armTo(exit.otherwise, block) : fallthroughOf(block);
    // Of a condition and its opposite, both functions choose the one that sorts first.
    const opposite = this.fn.target.branches.invert(exit.condition);
    const isInverted = opposite !== undefined && spell(opposite) < spell(exit.condition);
    return {
      condition: isInverted ? opposite : exit.condition,
      arms: new Map([
        ['true', isInverted ? otherwise : taken],
        ['false', isInverted ? taken : otherwise],
      ]),
    };
  }

  private spelledOut(instr: Instr): Fork | Arm | undefined {
    const { block } = instr;
    const jumps = [instr, ...instr.bundled].filter((member) => member.opcode.traits & JUMPS);
    const operands = jumps.flatMap((member) => member.operands);
    const targets = operands.flatMap((operand) => (operand.kind === 'block' ? [operand.value] : []));
    const isConditional = operands.some(
      (operand) =>
        operand.kind === 'register' && operand.isUse && (operand.reg.isVirtual || !operand.reg.isNone),
    );
    const isJump = instr.has(Trait.barrier) && instr.bundled.length === 0 && !isConditional;
    if (isJump && targets.length === 1 && instr.opcode.defCount === 0) return armTo(targets[0], block);

    const arms = new Map(targets.map((target, at) => [`target ${at}`, armTo(target, block)]));
    if (instr.isBranch && !instr.isReturn && (targets.length === 0 || instr.has(Trait.indirectBranch)))
      this.addIndirectArms(instr, arms);
    if (mayUnwind(instr)) {
      const pads = block.successors.filter((successor) => successor.isLandingPad);
      for (const [at, pad] of pads.entries()) arms.set(`unwinds ${at}`, landingAt(pad, block));
    }
    if (arms.size === 0) return undefined;
    if (!instr.has(Trait.barrier) || instr.next) arms.set('goes on', armAfter(instr));
    else if (block.next && block.successors.includes(block.next) && !leadsTo(arms, block.next))
      arms.set('goes on', armAfter(instr));
    return { arms };
  }

  /** Blocks correspond by their place in a jump table, or by the IR block whose address is taken. */
  private addIndirectArms(branch: Instr, arms: Map<string, Arm>): void {
    const { block } = branch;
    const toBlock = new Map(block.successors.map((successor) => [successor, armTo(successor, block)]));
    const possible = [...this.fn.jumpTables.all].filter(([, entries]) =>
      entries.some((entry) => toBlock.has(entry)),
    );
    const named = this.fn.target.branches.jumpTable(branch);
    const within = possible.filter(([, entries]) => entries.every((entry) => toBlock.has(entry)));
    const exact = within.filter(([, entries]) => new Set(entries).size === toBlock.size);
    const mentioned = block.instrs.flatMap(({ operands }) =>
      operands.flatMap((operand) => (operand.kind === 'jump-table' ? [operand.value] : [])),
    );
    const choices = [
      possible.filter(([id]) => id === named),
      // Merging blocks can make two tables equal.
      exact.filter(([id]) => mentioned.includes(id)),
      exact,
      within,
      possible,
    ];
    for (const [id, entries] of choices.find((tables) => tables.length > 0) ?? []) {
      for (const [at, entry] of entries.entries())
        arms.set(`entry ${at} of jump table ${id}`, toBlock.get(entry) ?? armTo(undefined, block));
    }
    const reached = new Set(Array.from(arms.values(), (arm) => arm.block));
    for (const [successor, arm] of toBlock) {
      const { addressOf } = successor.attributes;
      if (addressOf) arms.set(`ir-block-address-taken ${addressOf}`, arm);
      else if (
        !reached.has(successor) &&
        !successor.isLandingPad &&
        branch === block.terminators[0] &&
        !branch.next
      )
        throw new Unchecked(`no jump table says how ${block} reaches ${successor}`);
    }
  }
}

function leadsTo(arms: ReadonlyMap<string, Arm>, block: Block): boolean {
  return [...arms.values()].some((arm) => arm.block === block);
}

function spell({ opcode, operands }: Condition): string {
  return [opcode, ...operands.map((operand) => (operand.kind === 'immediate' ? operand.value : ''))].join(
    ' ',
  );
}

/** The call that a block's landing pads belong to is the last before an `EH_LABEL`, or else the last. */
function mayUnwind(instr: Instr): boolean {
  if (!instr.isCall || !instr.block.successors.some((successor) => successor.isLandingPad)) return false;
  const { instrs } = instr.block;
  const end = instrs.findLastIndex((other) => other.opcode.name === 'EH_LABEL');
  const isCall = (other: Instr) => other.isCall;
  return instr === (instrs.slice(0, end + 1).findLast(isCall) ?? instrs.findLast(isCall));
}

function areAlike(first: Arm, second: Arm): boolean {
  return (
    first.block === second.block &&
    (first.block?.phis ?? []).every((phi) => {
      const [one, other] = [first, second].map((arm) => inputFrom(phi, arm.from as Block));
      return one && other && isSameOperand(one, other);
    })
  );
}
