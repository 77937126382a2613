import {
  allocated,
  type Block,
  conflictsWithPrologue,
  type Instr,
  LiveUnits,
  type MachineFunction,
  type PhysicalRegister,
  type RegisterOperand,
  sinkInstr,
} from 'mirpipe';
import { DebugUsersBelow } from './debug-values';
import type { CopySinkContext } from './definition';
import { isLiveIn, updateLiveIns } from './live-ins';

/**
 * Walks up a block as far as its last call, moving copies into the successor that needs them. The
 * other paths are spared the copy, and often the saving of its callee-saved destination too:
 *
 *     bb.0:  $rbx = COPY $rdi          ; sinks into bb.2
 *            JE bb.2
 *     bb.1:  RET
 *     bb.2:  liveins: $rbx
 */
export class CopySinker {
  /** What the instructions that stay below the current one write and read. */
  private readonly written: LiveUnits;
  private readonly read: LiveUnits;
  /** Their last uses of values that a copy above could still be reading. */
  private kills: RegisterOperand[] = [];
  private debugUsers: DebugUsersBelow | undefined = undefined;

  constructor(
    fn: MachineFunction,
    private readonly context: CopySinkContext,
  ) {
    this.written = new LiveUnits(fn);
    this.read = new LiveUnits(fn);
  }

  run(block: Block): void {
    if (!block.successors.some((successor) => canReceive(successor, block))) return;
    const highest = highestCandidate(block);
    if (!highest) return;
    this.written.clear();
    this.read.clear();
    this.kills = [];
    this.debugUsers = undefined;
    const end = highest.previous;
    for (let instr = block.last, above: Instr | undefined; instr && instr !== end; instr = above) {
      above = instr.previous;
      if (instr.isDebug) {
        this.debugUsers ??= new DebugUsersBelow();
        this.debugUsers.add(instr);
      } else if (!isCandidate(instr) || !this.trySinking(instr)) this.keep(instr);
    }
  }

  private keep(instr: Instr): void {
    for (const { operands } of [instr, ...instr.bundled]) {
      for (const operand of operands) {
        if (operand.kind !== 'register' || operand.isDef) continue;
        // As in llc, an undefined use counts too.
        this.read.add(allocated(operand));
        if (operand.isKill && !this.written.covers(allocated(operand))) this.kills.push(operand);
      }
    }
    this.written.addWrites(instr);
  }

  private trySinking(instr: Instr): boolean {
    const { context, written, read } = this;
    const from = instr.block;
    const results = instr.defs.map(allocated);
    const sources = instr.uses.map(allocated).filter((reg) => !reg.isNone);
    if (results.some((reg) => written.overlaps(reg) || read.overlaps(reg)))
      return this.refuse(instr, 'ResultUsed', 'its destination is used further down the block');
    if (sources.some((reg) => written.overlaps(reg)))
      return this.refuse(instr, 'SourceOverwritten', 'its source is overwritten further down the block');
    const to = onlySuccessorNeeding(results, from);
    if (!to)
      return this.refuse(instr, 'NoSingleSuccessor', 'its result is not live in exactly one successor');
    if (!canReceive(to, from))
      return this.refuse(instr, 'SharedSuccessor', `there are other ways into ${to}`);
    if (conflictsWithPrologue(instr, to))
      return this.refuse(instr, 'PrologueInterferes', `the code that must open ${to} uses its registers`);

    const isApproved = context.decide('sink', true, { instr, from, to });
    context.remark?.({
      kind: isApproved ? 'applied' : 'refused',
      name: isApproved ? 'Sunk' : 'Declined',
      message: `only ${to} needs the copy`,
      instr,
      to,
      decision: 'sink',
    });
    if (isApproved) this.sink(instr, to, results, sources);
    return isApproved;
  }

  private sink(instr: Instr, to: Block, results: PhysicalRegister[], sources: PhysicalRegister[]): void {
    for (const use of instr.uses) this.takeOverKills(use);
    const debugValues = this.debugUsers?.release(instr, results, this.written) ?? [];
    const position = to.insertionPoint;
    sinkInstr(instr, to, position);
    for (const debugValue of debugValues) to.insert(debugValue, position);
    updateLiveIns(to, results, sources);
    this.context.count('NumPostRACopySink');
  }

  /** The copy now comes after what was the last use of its source. */
  private takeOverKills(use: RegisterOperand): void {
    for (const kill of this.kills) {
      if (!kill.isKill || !allocated(kill).overlaps(allocated(use))) continue;
      kill.isKill = false;
      use.isKill ||= allocated(kill).contains(allocated(use));
    }
  }

  private refuse(instr: Instr, name: string, message: string): false {
    this.context.remark?.({ kind: 'refused', name, message, instr });
    return false;
  }
}

function isCandidate(instr: Instr): boolean {
  return instr.isCopy && instr.registerAt(0).isRenamable && instr.bundled.length === 0;
}

function highestCandidate(block: Block): Instr | undefined {
  let highest: Instr | undefined;
  for (let instr = block.last; instr && !instr.isCall; instr = instr.previous)
    if (isCandidate(instr)) highest = instr;
  return highest;
}

/** Whether `to` runs only after all of `from` has. A landing pad is entered from the middle. */
function canReceive(to: Block, from: Block): boolean {
  return to.predecessors.length === 1 && to !== from && to !== to.fn.entry && !to.isLandingPad;
}

function onlySuccessorNeeding(results: PhysicalRegister[], block: Block): Block | undefined {
  const needing = block.successors.filter((successor) => results.some((reg) => isLiveIn(reg, successor)));
  return needing.length === 1 && results.every((reg) => isLiveIn(reg, needing[0])) ? needing[0] : undefined;
}
