import {
  conventionOf,
  type FrameBuilder,
  type FrameLoweringRules,
  type FrameNeeds,
  type Instr,
  type MachineFunction,
  needsFramePointer,
  type PhysicalRegister,
} from 'mirpipe';
import { hasSwiftError } from 'mirpipe/target';
import { signsReturnAddress } from '../frames';
import { instructionSetOf } from '../subtarget';
import { STACK_REACH } from './emitter';
import { addEpilogue } from './epilogue';
import { addPrologue } from './prologue';
import { REFERRING_OPCODES, References } from './references';
import {
  ARGUMENTS,
  chooseShape,
  framePointerDepth,
  liveAtEnd,
  liveAtStart,
  mayBranchFar,
  named,
  SAVEABLE,
  type Shape,
  STACK_ALIGNMENT,
  savesOf,
} from './shape';

const CONVENTIONS = new Set(['ccc', 'fastcc', 'coldcc', 'arm_aapcscc', 'arm_aapcs_vfpcc']);
/** What llc allows for spill slots when it guesses whether a local will be within reach of the stack pointer. */
const SPILL_ALLOWANCE = 128;

function obstacle(fn: MachineFunction, references: readonly Instr[]): string | undefined {
  const { ir, target } = fn;
  const { subtarget } = target;
  if (subtarget.isWindows || subtarget.isDarwin || /-(\w*gnu|apcs\w*)$/.test(subtarget.triple))
    return 'its platform does not follow the AAPCS';
  const feature = ['execute-only', 'aapcs-frame-chain'].find((name) => subtarget.has(name));
  if (feature) return `it has the feature '${feature}'`;
  if (!CONVENTIONS.has(conventionOf(fn))) return `it has the calling convention '${conventionOf(fn)}'`;
  if (hasSwiftError(fn) || fn.properties.hasOwnCalleeSaved) return 'it has callee-saved registers of its own';
  if (ir?.has('cmse_nonsecure_entry')) return 'it is a CMSE entry function';
  if (ir?.has('interrupt') && !subtarget.has('mclass')) return 'it is an interrupt handler';
  if (signsReturnAddress(fn)) return 'it signs its return address';
  if (subtarget.has('fpregs')) return 'it may have floating-point registers to save';
  const stranger = references.find(({ opcode }) => !REFERRING_OPCODES.has(opcode.name));
  return stranger && `its '${stranger.opcode.name}' names a stack object`;
}

/** Registers below those that are pushed anyway, if pushing them makes exactly the room for the locals. */
function chooseFillers(shape: Shape, localsSize: number, needs: FrameNeeds): PhysicalRegister[] {
  const { fn, low, high } = shape;
  if (localsSize === 0 || high.length > 0 || (low.length === 0 && !shape.savesLink)) return [];
  const below = named(fn, [...ARGUMENTS, ...SAVEABLE]).slice(0, low[0]?.encoding ?? 8);
  if (localsSize > 4 * below.length) return [];
  const registers = below.slice(-localsSize / 4);
  // One more register in a `push` or `pop` takes the cycle that the instruction it spares would.
  const isWorthwhile = registers.length === 1 || Boolean(fn.ir?.has('minsize'));
  return needs.pushesExtra(isWorthwhile, { purpose: 'locals', registers }) ? registers : [];
}

/**
 * In a realigned frame the debugger finds arguments from r7. MIR cannot say where that points, so llc
 * takes it to be the bottom of the frame, and each address comes out too high by `excess`.
 */
function correctArgumentVariables({ frame }: MachineFunction, excess: number): void {
  const correct = (expression: string) =>
    expression.replace(/\((\))?/, (_, end) => `(DW_OP_constu, ${excess}, DW_OP_minus${end ?? ', '}`);
  frame.updateObjects(({ isFixed, debugExpression }) =>
    isFixed && debugExpression ? { debugExpression: correct(debugExpression) } : undefined,
  );
}

function builderFor(shape: Shape, size: number, localsSize: number, needs: FrameNeeds): FrameBuilder {
  const { fn } = shape;
  const frame = { ...shape, size, localsSize, fillers: chooseFillers(shape, localsSize, needs) };
  const references = new References(frame);
  return {
    locate: (place) => references.locate(place),
    rewrite: (instr, index, place, scavenge) => references.rewrite(instr, index, place, scavenge),
    moveStackPointer: (instr, bytes, scavenge) => references.moveStackPointer(instr, bytes, scavenge),
    addPrologue: (block) => addPrologue(frame, block),
    addEpilogue: (block) => size > 0 && addEpilogue(frame, block),
    finish() {
      if (shape.realigns) correctArgumentVariables(fn, size - framePointerDepth(shape));
      if (!shape.savesLink) return [];
      fn.setTargetInfo('isLRSpilled', 'true');
      const needsLink = fn.blocks.some(
        (block) => block.isReturn && block.lastReal?.opcode.name !== 'tPOP_RET',
      );
      return needsLink ? [] : named(fn, ['lr']);
    },
  };
}

export const thumb1FrameLowering: FrameLoweringRules = {
  supports: ({ subtarget }) => instructionSetOf(subtarget) === 'thumb1',
  obstacle,
  callFrameChange(instr) {
    const { name } = instr.opcode;
    if (name === 'ADJCALLSTACKDOWN' || name === 'tADJCALLSTACKDOWN') return -(instr.immediateAt(0) ?? 0);
    return name === 'ADJCALLSTACKUP' || name === 'tADJCALLSTACKUP' ? (instr.immediateAt(0) ?? 0) : undefined;
  },
  canUse(fn, { saves, restores }) {
    // Realigning the stack pointer, or finding it from r7, sets the flags.
    const flags = fn.target.tables.register('cpsr');
    const wouldSetFlags =
      needsFramePointer(fn, STACK_ALIGNMENT) &&
      [...saves.map(liveAtStart), ...restores.map(liveAtEnd)].some((live) => live.overlaps(flags));
    return !wouldSetFlags && !mayBranchFar(fn);
  },
  plan(fn, needs) {
    const { frame } = fn;
    const shape = chooseShape(fn, needs);
    const saves = savesOf(shape);
    const savedSize = shape.argumentsSize + 4 * saves.length;
    const calls =
      frame.facts.adjustsStack || fn.blocks.some((block) => block.instrs.some(({ isCall }) => isCall));
    return {
      saves,
      savedSize,
      outgoingSize: shape.hasBasePointer ? undefined : needs.callFrameSize,
      alignment: calls || shape.hasBasePointer || shape.realigns ? STACK_ALIGNMENT : 4,
      mayShareBases:
        frame.facts.hasVariableSizedObjects || frame.facts.localFrameSize + SPILL_ALLOWANCE > STACK_REACH,
      build: (size) => builderFor(shape, size, size - savedSize, needs),
    };
  },
};
