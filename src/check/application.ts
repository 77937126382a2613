// An instruction as an unknown function, named by everything in it but its choice of registers.

import type { Instr } from '../machine/instr';
import type { RegisterOperand } from '../machine/operand';
import type { Register } from '../machine/register';
import type { Condition } from '../machine/target/rules/branches';
import { evaluate } from './formulas';
import { caughtBy } from './pads';
import type { Registers } from './registers';
import { isPinned, isUntied, JUMPS, membersOf, onlyKeepsAlive } from './roles';
import { Kind, Term, UNDEFINED } from './term';

export interface Application {
  label: string;
  readonly args: Term[];
  /** For messages about an effect: what each argument is. */
  readonly sources: (Register | string)[] | undefined;
}

/** An `undef` operand that repeats an earlier one: `XOR undef $eax, undef $eax` is no unknown value. */
const REPEATED = new Term(Kind.apply, 'the same undefined value');

export function apply(instr: Instr, registers: Registers, keepsSources: boolean): Application {
  const application = { label: '', args: [], sources: keepsSources ? [] : undefined };
  if (instr.bundled.length === 0) addOperands(application, instr, registers);
  else for (const member of membersOf(instr)) addOperands(application, member, registers);
  return application;
}

function addOperands(application: Application, instr: Instr, registers: Registers): void {
  const { names, target, ignoresLaneMask } = registers.setting;
  const { operands } = instr;
  // When its condition fails, a predicated instruction leaves what was there.
  const readsResults = target.instrs.isPredicated(instr);
  let label = instr.opcode.name;
  // A register that could be any other is only counted, which spares building most of the label.
  let free = 0;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    let name: string | undefined;
    if (operand.kind !== 'register') {
      name =
        operand.kind === 'block' && instr.has(JUMPS) ? 'block' : (purposeOfPad(instr) ?? names.of(operand));
    } else if (!operand.reg.isVirtual && operand.reg.isNone) name = 'none';
    else if (
      ignoresLaneMask &&
      !application.sources &&
      operand.isUse &&
      target.instrs.isIgnorableUse(operand)
    )
      continue;
    else if (operand.isUse && !readsResults && onlyKeepsAlive(operand)) continue;
    else if (operand.isInternal) name = producersOf(operand);
    else {
      if (operand.isUse || readsResults) {
        application.args.push(argumentFor(operand, at, registers));
        application.sources?.push(operand.reg);
      }
      if (operand.isDef && operand.isImplicit && !readsResults) continue;
      if (!operand.reg.isVirtual && (isPinned(operand, at) || isUntied(operand, at))) name = operand.reg.name;
    }
    if (name === undefined) free++;
    else {
      label += gap(free) + name;
      free = 0;
    }
  }
  application.label += free === 0 ? label : label + gap(free);
}

/** A landing pad's own label stands for what it catches, so that equal pads can serve for each other. */
function purposeOfPad(label: Instr): string | undefined {
  if (label.opcode.name !== 'EH_LABEL' || !label.block.isLandingPad) return undefined;
  const isFirst = label.block.instrs.find(({ opcode }) => opcode === label.opcode) === label;
  return isFirst ? caughtBy(label.block) : undefined;
}

function argumentFor(operand: RegisterOperand, index: number, registers: Registers): Term {
  if (isRepeated(operand, index)) return REPEATED;
  // Where liveness is tracked, as a virtual register's always is, a predicated instruction lists the old value as a use if there is one.
  const { instr, reg } = operand;
  const hasNoValue =
    operand.isDef &&
    (reg.isVirtual ? !operand.readsRegister : instr.fn.tracksLiveness) &&
    !(instr.bundleHead ?? instr).reads(reg);
  return hasNoValue ? UNDEFINED : registers.valueOf(operand);
}

/** The place of an explicit use among the arguments of an instruction that is in no bundle. */
export function argumentIndex({ instr, index }: RegisterOperand): number {
  const readsResults = instr.fn.target.instrs.isPredicated(instr);
  return instr.registerOperands.filter(
    (other) =>
      other.index < index && (other.isUse || readsResults) && (other.reg.isVirtual || !other.reg.isNone),
  ).length;
}

const GAPS: string[] = [];

function gap(free: number): string {
  GAPS[free] ??= `${' _'.repeat(free)} `;
  return GAPS[free];
}

function isRepeated({ reg, isUndef, instr }: RegisterOperand, index: number): boolean {
  return (
    isUndef &&
    instr.operands
      .slice(0, index)
      .some((other) => other.kind === 'register' && other.isUse && other.reg === reg)
  );
}

/** Which of its bundle's results an `internal` operand reads, and which part of them. */
function producersOf({ reg, instr }: RegisterOperand): string {
  const members = membersOf(instr.bundleHead ?? instr);
  const earlier = members.slice(0, members.indexOf(instr)).flatMap((member) => member.defs);
  const places = earlier.map(({ reg: written }) => {
    if (written === reg) return 'all';
    return !reg.isVirtual && !written.isVirtual && written.overlaps(reg) ? `${reg} of ${written}` : '';
  });
  return `internal(${places})`;
}

/** A branch that the target has analysed, whose one argument says which arm it takes. */
export function applyBranch(
  branch: Instr,
  { opcode, operands }: Condition,
  registers: Registers,
): Application {
  const { names, target } = registers.setting;
  const formula = target.meaning.formula(opcode, operands, branch);
  let test = formula === undefined ? undefined : evaluate(formula, branch, registers);
  if (!test) {
    let label = opcode;
    const args = [];
    for (const operand of [
      ...operands,
      ...branch.uses.filter((use) => use.isImplicit && !onlyKeepsAlive(use)),
    ]) {
      if (operand.kind === 'register') args.push(registers.valueOf(operand));
      else if (operand.kind !== 'block') label += gap(args.length) + names.of(operand);
    }
    test = new Term(Kind.apply, label, args, branch);
  }
  return { label: 'branch', args: [test], sources: ['the condition'] };
}
