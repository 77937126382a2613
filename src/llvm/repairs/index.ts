import type { Instr } from '../../machine/instr';
import { Trait } from '../../machine/target/opcode';
import type { TextFunction } from '../../mir/origin';
import { AARCH64, X86 } from '../../session/hazards/targets';
import type { ExceptionTables } from './exception-tables';
import { pinLocalBlock, unpinLocalBlock } from './local-block';
import { spellOutPushes } from './pushes';
import { SharedSlots } from './shared-slots';

const NUMBER = 'debug-instr-number';

/** What llc does next with the MIR. */
export interface NextLeg {
  readonly laysOutFrame: boolean;
  readonly isLast: boolean;
}

/** Edits that give a restarted llc back what it left out of MIR. One object serves all stops of a compile. */
export class Repairs {
  private readonly sharedSlots = new SharedSlots();

  /** `exceptionTables` is given if functions with landing pads go through MIR. */
  constructor(private readonly exceptionTables?: ExceptionTables) {}

  afterLeg(fn: TextFunction): void {
    this.exceptionTables?.nameLabels(fn);
    unpinLocalBlock(fn);
    this.sharedSlots.takeOut(fn);
  }

  beforeLeg(fn: TextFunction, { laysOutFrame, isLast }: NextLeg): void {
    const { triple } = fn.target.subtarget;
    if (isLast) this.sharedSlots.giveBack(fn);
    if (isLast) this.exceptionTables?.record(fn);
    if (laysOutFrame) pinLocalBlock(fn);
    if (laysOutFrame && X86.test(triple) && !fn.origin.header.flag('isSSA')) spellOutPushes(fn);
    dropMarkersOfUnnamedSlots(fn);
    dropNumbersOfMetaInstrs(fn);
    reserveDebugNumbers(fn);
    if (fn.frame.isLaidOut && X86.test(triple)) protectRedZone(fn);
    if (fn.frame.isLaidOut && AARCH64.test(triple)) findVariablesFromStackPointer(fn);
  }
}

/**
 * Stack colouring crashes on a slot with no alloca, and MIR ties the two by name alone. `compile` names
 * every alloca, but llc adds a few of its own; with no lifetime markers, those are not coloured.
 */
function dropMarkersOfUnnamedSlots(fn: TextFunction): void {
  if (!fn.origin.header.flag('isSSA') || !fn.origin.header.text('stack').includes("name: ''")) return;
  for (const instr of instrsOf(fn)) {
    const [slot] = instr.operands;
    if (instr.opcode.name.startsWith('LIFETIME_') && slot.kind === 'stack-object' && !slot.irName)
      instr.erase();
  }
}

/** llc refuses a number on an instruction that makes no code, yet leaves it on a copy that it turns into a `KILL`. */
function dropNumbersOfMetaInstrs(fn: TextFunction): void {
  if (!fn.origin.header.flag('debugInstrRef')) return;
  for (const instr of instrsOf(fn)) {
    if (!instr.has(Trait.meta) || !instr.annotations?.has(NUMBER)) continue;
    instr.update({ annotations: new Map([...instr.annotations].filter(([name]) => name !== NUMBER)) });
  }
}

/**
 * llc goes on numbering instructions from the highest number that one still has. It would hand out
 * again the number of a deleted instruction or of a `DBG_PHI`, and a variable would show a stranger's value.
 */
function reserveDebugNumbers(fn: TextFunction): void {
  const { source, start, end } = fn.origin.document;
  if (!fn.origin.header.flag('debugInstrRef')) return;
  const mentions = /(?:dbg-instr-ref\(|(?:src|dst)inst: +|DBG_PHI [^,\n]*, )(\d+)/g;
  let highest = 0;
  for (const [, number] of source.text.slice(start, end).matchAll(mentions))
    highest = Math.max(highest, +number);
  if (highest === 0) return;
  const instrs = instrsOf(fn);
  if (instrs.some((instr) => Number(instr.annotations?.get(NUMBER)) >= highest)) return;
  const holder = instrs.find(
    (instr) => !instr.has(Trait.debug | Trait.meta) && !instr.annotations?.has(NUMBER),
  );
  holder?.update({ annotations: new Map(holder.annotations).set(NUMBER, String(highest + 1)) });
}

/** For size, llc loads a small constant with a push and a pop, unless it remembers using the red zone. */
function protectRedZone(fn: TextFunction): void {
  const {
    frame,
    ir,
    origin: { header },
  } = fn;
  const mayUseRedZone =
    !fn.target.subtarget.architecture.startsWith('i') && !frame.facts.adjustsStack && !ir?.has('noredzone');
  const hasFrame = frame.facts.stackSize > 0 || header.text('stack').includes('id:');
  if (!ir?.has('minsize') || !mayUseRedZone || !hasFrame) return;
  for (const instr of instrsOf(fn)) {
    const bits = /^MOV(32|64)ImmSExti8$/.exec(instr.opcode.name)?.[1];
    if (!bits) continue;
    const move = fn.createInstr(`MOV${bits}ri`, instr.clone().operands);
    move.update({ flags: instr.flags, debugLocation: instr.debugLocation, annotations: instr.annotations });
    instr.block.insert(move, instr);
    instr.erase();
  }
}

/**
 * llc forgets where among the saved registers the frame record is, which matters when vector registers
 * lie below it. Told that there is no frame, it gives the debugger offsets from the stack pointer.
 */
function findVariablesFromStackPointer({ origin: { header } }: TextFunction): void {
  const stack = header.text('stack');
  if (!/callee-saved-register: '?\$[dqzp]\d/.test(stack)) return;
  const info = header.text('machineFunctionInfo');
  header.setText('machineFunctionInfo', info.replace(/(?<=hasStackFrame: +)true/, 'false'));
}

function instrsOf(fn: TextFunction): Instr[] {
  return fn.blocks.flatMap((block) => block.instrs);
}
