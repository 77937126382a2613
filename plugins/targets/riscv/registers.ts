import {
  conventionOf,
  type MachineFunction,
  needsFramePointer,
  type PhysicalRegister,
  type RegisterRules,
  realignsStack,
} from 'mirpipe';
import { defaultRules } from 'mirpipe/target';
import { abiSuffix, calleeSaved } from './conventions';

/** The embedded ABIs align the stack to one register. */
function stackAlignment(fn: MachineFunction): number {
  return abiSuffix(fn) === 'e' ? fn.target.tables.regClass('gpr').spillSize : 16;
}

function hasFramePointer(fn: MachineFunction): boolean {
  return needsFramePointer(fn, stackAlignment(fn));
}

function hasBasePointer(fn: MachineFunction): boolean {
  if (!realignsStack(fn, stackAlignment(fn))) return false;
  // With vectors on the stack, the stack pointer moves around each call that passes arguments there.
  const movesForCalls = fn.target.subtarget.has('zve32x') && fn.frame.facts.maxCallFrameSize !== 0;
  return fn.frame.facts.hasVariableSizedObjects || movesForCalls;
}

function usesThreadLocals(fn: MachineFunction): boolean {
  for (const block of fn.blocks) {
    for (let instr = block.first; instr; instr = instr.next) {
      if (/^Pseudo(LA_TLS|AddTPRel)/.test(instr.opcode.name)) return true;
      for (const operand of instr.operands)
        if (operand.kind === 'global' && /tls|tprel/.test(operand.targetFlags ?? '')) return true;
    }
  }
  return false;
}

/** `gp` and `tp` can hold a variable with no flag given, unless `tp` is serving as the thread pointer. */
function globals(fn: MachineFunction): PhysicalRegister[] {
  const names = ['x3'];
  if (!usesThreadLocals(fn)) names.push('x4');
  if (conventionOf(fn) === 'graalcc') names.push('x23', 'x27');
  return [...defaultRules.registers.globals(fn), ...names.map((name) => fn.target.tables.register(name))];
}

function reserved(fn: MachineFunction): PhysicalRegister[] {
  const { tables, subtarget } = fn.target;
  const numbers = subtarget.numbersAfter('reserve-x');
  if (hasFramePointer(fn)) numbers.push(8);
  if (hasBasePointer(fn)) numbers.push(9);
  if (conventionOf(fn) === 'graalcc') numbers.push(23, 27);
  if (subtarget.has('e')) for (let number = 16; number < 32; number++) numbers.push(number);
  return [
    ...defaultRules.registers.reserved(fn),
    ...numbers.flatMap((number) => tables.register(`x${number}`).aliases),
  ];
}

export const registers: Partial<RegisterRules> = { reserved, globals, calleeSaved };
