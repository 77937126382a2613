// A prologue and its epilogues may move, and paths that need no frame may go without them. Such
// functions are compared with that code taken out, once each is shown to use its frame properly.

import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { defOf } from '../machine/operand';
import type { PhysicalRegister } from '../machine/target/registers';
import { Memory } from './memory';
import { type Names, namesOf } from './names';
import { membersOf } from './roles';
import { Frame } from './save-points';
import { snapshot } from './snapshot';
import { type Pair, pairOf } from './verdict';

type Flag = 'frame-setup' | 'frame-destroy';

/** A whole prologue or epilogue. */
interface Run {
  readonly flag: Flag;
  readonly instrs: readonly Instr[];
}

/** Copies of the two with no prologues or epilogues; undefined if that could hide a difference. */
export function withoutFrameCode(functions: Pair<MachineFunction>): Pair<MachineFunction> | undefined {
  if (!functions.before.frame.isLaidOut) return undefined;
  const names = namesOf(functions);
  const { before, after } = pairOf((side) => new FrameCode(snapshot(functions[side]), names[side]));
  const known = new Set(before.runs.map(spell));
  const prologues = new Set(before.runs.filter(({ flag }) => flag === 'frame-setup').map(spell));
  const isSound =
    prologues.size === 1 &&
    after.runs.every((run) => known.has(spell(run))) &&
    before.isProper() &&
    after.isProper() &&
    [...after.lateAccesses].every((access) => before.lateAccesses.has(access));
  return isSound ? { before: before.strip(), after: after.strip() } : undefined;
}

function spell({ flag, instrs }: Run): string {
  const operandsOf = ({ operands }: Instr) =>
    operands.map((operand) => (operand.kind === 'register' ? operand.reg : operand.value));
  return `${flag} ${instrs.map((instr) => `${instr.opcode.name} ${operandsOf(instr)}`).join('; ')}`;
}

class FrameCode {
  readonly runs: Run[] = [];
  /** The accesses after an epilogue that might reach the frame. */
  readonly lateAccesses = new Set<string>();
  private readonly runOf = new Map<Instr, Run>();
  private readonly calleeSaved: readonly PhysicalRegister[];
  private readonly saved: readonly PhysicalRegister[];
  /** The stack pointer, and the other reserved registers that the prologue sets. */
  private readonly pointers: readonly PhysicalRegister[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly names: Names,
  ) {
    for (const block of fn.blocks) this.findRuns(block.instrs);
    const { registers, tables } = fn.target;
    const prologue = this.runs.find(({ flag }) => flag === 'frame-setup')?.instrs ?? [];
    this.calleeSaved = registers.calleeSaved(fn);
    this.saved = this.calleeSaved.filter((reg) =>
      prologue.some((instr) => instr.mayStore && instr.reads(reg)),
    );
    this.pointers = [
      tables.registerAt(tables.mode.stackPointer),
      ...[...registers.reserved(fn)].filter(
        (reg) => !reg.isConstant && prologue.some((instr) => instr.writes(reg)),
      ),
    ];
  }

  /** Whether on every path all that needs the frame runs after one prologue and before one epilogue. */
  isProper(): boolean {
    const memory = new Memory(this.fn, this.names);
    const visits: [Block, Frame][] = [[this.fn.entry, Frame.notYet]];
    const seen = new Set([this.fn.entry.id * 3]);
    for (let [block, frame] of visits) {
      for (const instr of block.instrs) {
        const run = this.runOf.get(instr);
        if (run && run.instrs[0] === instr) {
          if (frame !== (run.flag === 'frame-setup' ? Frame.notYet : Frame.present)) return false;
          frame++;
        }
        if (run) continue;
        if (!membersOf(instr).every((member) => this.isAllowed(member, frame))) return false;
        if (frame === Frame.gone && !instr.isReturn && memory.mayReachFrame(instr))
          this.lateAccesses.add(
            `${instr.opcode.name} ${instr.memoryOperands.map((access) => this.names.ofBase(access))}`,
          );
      }
      for (const successor of block.successors)
        if (seen.size < seen.add(successor.id * 3 + frame).size) visits.push([successor, frame]);
    }
    return true;
  }

  /** What a prologue or epilogue overwrites in passing is left undefined. */
  strip(): MachineFunction {
    const { fn } = this;
    // These keep one prologue's directives from applying to the next block.
    for (const instr of fn.instrs)
      if (
        instr.operands.some(
          (operand) => operand.kind === 'cfi' && /^(remember|restore)_state/.test(operand.value),
        )
      )
        instr.erase();
    for (const instr of this.runOf.keys()) {
      for (const { reg } of instr.defs) {
        if (reg.isVirtual || reg.isConstant || this.isManaged(reg)) continue;
        instr.block.insert(fn.createInstr('IMPLICIT_DEF', [defOf(reg)]), instr);
      }
      instr.erase();
    }
    return fn;
  }

  private isAllowed(instr: Instr, frame: Frame): boolean {
    if (instr.flags.includes('frame-setup') || instr.flags.includes('frame-destroy')) return false;
    if (frame === Frame.present) {
      const isLost = (reg: PhysicalRegister) =>
        instr.writes(reg) && !this.saved.some((other) => other.overlaps(reg));
      return !instr.isReturn && !this.calleeSaved.some(isLost);
    }
    const isNeeded = instr.registerOperands.some(
      ({ reg, isUse, isImplicit, isUndef }) =>
        !reg.isVirtual && this.isManaged(reg) && !(isUse && (isUndef || (isImplicit && instr.isReturn))),
    );
    return !isNeeded && (instr.isReturn || !instr.isCall);
  }

  private isManaged(reg: PhysicalRegister): boolean {
    return [...this.calleeSaved, ...this.pointers].some((other) => other.overlaps(reg));
  }

  /** Unwind directives that follow a flagged instruction belong with it, flagged or not. */
  private findRuns(instrs: readonly Instr[]): void {
    let run: { flag: Flag; instrs: Instr[] } | undefined;
    for (const instr of instrs) {
      const own = instr.flags.find(
        (flag): flag is Flag => flag === 'frame-setup' || flag === 'frame-destroy',
      );
      const flag = own ?? (instr.opcode.name === 'CFI_INSTRUCTION' ? run?.flag : undefined);
      if (!flag || instr.isTerminator || instr.isCall) {
        run = undefined;
        continue;
      }
      if (run?.flag !== flag) {
        run = { flag, instrs: [] };
        this.runs.push(run);
      }
      run.instrs.push(instr);
      this.runOf.set(instr, run);
    }
  }
}
