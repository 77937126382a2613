import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { RegisterFlag, type RegisterOperand } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';
import type { PhysicalRegister } from '../machine/target/registers';
import { StandInTables } from '../machine/target/stand-in';
import { LiveUnits, liveParts } from './live-units';

const ENDS_LIFE = RegisterFlag.kill | RegisterFlag.dead;

/** The reads of physical registers of which no part is live in or defined above. LLVM's verifier refuses the same. */
export function undefinedReads(fn: MachineFunction): RegisterOperand[] {
  const found: RegisterOperand[] = [];
  if (!fn.tracksLiveness) return found;
  const live = new LiveUnits(fn);
  for (let block: Block | undefined = fn.entry; block; block = block.next) {
    live.clear().addLiveIns(block);
    for (let instr = block.first; instr; instr = instr.next) if (!instr.isDebug) step(instr, live, found);
  }
  return found;
}

/** Passes take `liveins` on trust, so a register that is missing there would cost the code that sets it. */
export function refuseUndefinedReads(fn: MachineFunction): void {
  const { tables } = fn.target;
  if (tables instanceof StandInTables) return;
  for (const { reg, instr, isRenamable } of undefinedReads(fn)) {
    // A flag of llc that the file does not record may have reserved a frame or base pointer.
    const mayBeReserved = tables.registerList(tables.mode.mayBeReserved).includes(reg as PhysicalRegister);
    if (fn.properties.failsVerification || (mayBeReserved && !isRenamable)) continue;
    throw fn.error(
      `${reg} is read, but is not live: list it in the liveins of ${instr.block}, or define it above with no dead or killed flag`,
      instr,
    );
  }
}

function step(instr: Instr, live: LiveUnits, found: RegisterOperand[]): void {
  const { operands, bundled } = instr;
  let flags = 0;
  for (let index = 0; index < operands.length; index++) {
    const use = operands[index];
    if (use.kind !== 'register' || use.reg.isVirtual || use.reg.isNone) continue;
    flags |= use.flags;
    if (use.readsRegister && !live.overlaps(use.reg) && !isExcused(use, use.reg)) found.push(use);
  }
  for (let index = 0; flags & ENDS_LIFE && index < operands.length; index++) {
    const operand = operands[index];
    if (operand.kind === 'register' && operand.flags & ENDS_LIFE && !operand.reg.isVirtual)
      live.delete(operand.reg);
  }
  if (flags & RegisterFlag.def) addResults(instr, live);
  for (let index = 0; index < bundled.length; index++) addResults(bundled[index], live);
}

function addResults({ operands }: Instr, live: LiveUnits): void {
  for (let index = 0; index < operands.length; index++) {
    const def = operands[index];
    if (def.kind === 'register' && def.isDef && !def.isDead && !def.reg.isVirtual) live.add(def.reg);
  }
}

function isExcused({ instr }: RegisterOperand, reg: PhysicalRegister): boolean {
  const { fn } = instr;
  if (fn.get(physicalRegisters).isReserved(reg)) return true;
  // A wider register that the instruction also reads answers for its parts.
  const isWider = ({ reg: other, isImplicit }: RegisterOperand) =>
    isImplicit && !other.isVirtual && other !== reg && reg.units.every((unit) => other.units.includes(unit));
  return (
    instr.uses.some(isWider) ||
    pristinesOf(fn).overlaps(reg) ||
    [reg, ...reg.parts.values()].some((part) => isLiveByName(part, instr))
  );
}

/** Older files do not say that the frame is laid out, but show it by the registers that it saves. */
function pristinesOf(fn: MachineFunction): LiveUnits {
  const isImplied = !fn.frame.isLaidOut && fn.frame.objects.some(({ savedRegister }) => savedRegister);
  return isImplied ? new LiveUnits(fn).addCalleeSaved() : new LiveUnits(fn).addPristines();
}

/** Units cannot tell `$w0` from `$x0`, but killing the first leaves the second live. */
function isLiveByName(reg: PhysicalRegister, reader: Instr): boolean {
  for (let instr = reader.previous; instr; instr = instr.previous) {
    const naming = instr.registerOperands.filter((other) => !other.reg.isVirtual && other.reg.contains(reg));
    if (naming.some(({ isDef, isDead }) => isDef && !isDead)) return true;
    if (naming.some(({ flags }) => flags & ENDS_LIFE)) return false;
  }
  return reader.block.liveIns.flatMap(liveParts).some((liveIn) => liveIn.contains(reg));
}
