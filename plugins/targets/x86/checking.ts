import { defOf, type Instr, type MachineFunction, type Opcode, useOf, valueOperand } from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import type { CheckingRules, FrameClobbers, Step } from 'mirpipe/target';
import { isAbsent } from './instrs';
import { is64Bit } from './subtarget';

/** A base, a scale, an index, a displacement and a segment. */
const ADDRESS_LENGTH = 5;
const WHOLE_MOVE = /^(?:MOV(?:8|16|32|64)|V?MOV(?:[AU]P[SD]|DQ[AU])Y?|V?MOVS[SD])(rm|mr)(?:_alt)?$/;
/** Those whose memory form reads just what the register form's operand holds. */
const FOLDED = new RegExp(
  `^(${[
    '(?:ADD|ADC|SUB|SBB|AND|OR|XOR|CMP|TEST|IMUL|INC|DEC|NEG|NOT|SHL|SHR|SAR|ROL|ROR|CMOV|MOV|MUL)(?:8|16|32|64)',
    'MOV[SZ]X(?:16|32|64)',
    'V?(?:ADD|SUB|MUL|DIV|MIN|MAX|U?COMI|AND|ANDN|OR|XOR)[PS][SD]Y?',
    'V?P(?:(?:ADD|SUB|CMPEQ|CMPGT)[BWDQ]|AND|ANDN|OR|XOR|MULL[WD]|MULUDQ)Y?',
  ].join('|')})(rm|m)(r|i|i8|i32|8|16|32|1|CL|)$`,
);
/** By the width of the register. */
const MOVES: Record<string, string | undefined> = {
  gr8: 'MOV8',
  gr16: 'MOV16',
  gr32: 'MOV32',
  gr64: 'MOV64',
  fr32: 'MOVSS',
  fr64: 'MOVSD',
  vr128: 'MOVAPS',
  vr256: 'VMOVUPSY',
};
const TAIL_JUMPS: Record<string, string | undefined> = {
  TCRETURNdi64: 'TAILJMPd64',
  TCRETURNri64: 'TAILJMPr64',
};

const isStatusWord = ({ name }: { name: string }) => name === 'fpsw';
function expand(instr: Instr): Step[] | undefined {
  const { opcode, operands, fn } = instr;
  const [first, ...rest] = operands.filter((operand) => operand.kind !== 'register' || !operand.isImplicit);
  const { name } = opcode;
  if (name === 'RET' && instr.immediateAt(0) === 0) return [[is64Bit(fn) ? 'RET64' : 'RET32', ...rest]];
  const jump = TAIL_JUMPS[name];
  if (jump) return instr.immediateAt(1) === 0 ? [[jump, first, ...rest.slice(1)]] : undefined;
  if (name === 'MOV32ri64' && first.kind === 'register' && !first.reg.isVirtual) {
    const low = [...first.reg.parts].find(([index]) => index.name === 'sub_32bit')?.[1];
    return low && [['MOV32ri', defOf(low), ...rest]];
  }
  // The block of thread-local variables is the module's, whichever of them is named.
  if (name === 'TLS_base_addr64')
    return [
      ...opcode.implicitDefs.map((reg): Step => ['IMPLICIT_DEF', defOf(reg)]),
      [
        'MOV64ri',
        defOf(fn.target.tables.register('rax')),
        valueOperand('external-symbol', '_TLS_MODULE_BASE_'),
      ],
    ];
  const floating = inFloatDomain(name);
  if (floating !== name && fn.target.tables.findOpcode(floating)) return [[floating, first, ...rest]];
  // Once registers are allocated, nothing says that the rest of the vector is of no use.
  const scalar = /^(V?MOVS[SD])rm_alt$/.exec(name)?.[1];
  if (scalar && !instr.registerAt(0).reg.isVirtual && fn.properties.hasNoVirtualRegisters !== false) {
    const zero = fn.createRegister(fn.target.tables.regClass('vr128'));
    const value = fn.createRegister(fn.target.tables.regClass(scalar.endsWith('SS') ? 'fr32' : 'fr64'));
    return [
      ['V_SET0', defOf(zero)],
      [name, defOf(value), ...rest],
      [`${scalar}rr`, first, useOf(zero), useOf(value)],
    ];
  }
  return unfold(instr);
}

/** Moves and logic on whole vectors have three spellings, which differ only in speed. */
function inFloatDomain(name: string): string {
  const [, prefix, operation, form] =
    /^(V?)(MOV[AU]PD|MOVDQ[AU]|(?:ANDN?|X?OR)PD|P(?:ANDN?|X?OR))(Y?(?:rr|rm|mr))$/.exec(name) ?? [];
  return operation ? `${prefix}${operation.replace(/^P|PD$|DQ/, '')}PS${form}` : name;
}

/** A load, the operation on registers, and a store, as far as the instruction has each. */
function unfold(instr: Instr): Step[] | undefined {
  const { opcode, fn, mayLoad, mayStore } = instr;
  const [, operation, form, suffix] = FOLDED.exec(opcode.name) ?? [];
  if (!operation || WHOLE_MOVE.test(opcode.name) || (mayLoad && mayStore && instr.hasOrderedAccess))
    return undefined;
  const plain: Opcode | undefined = fn.target.tables.findOpcode(
    `${operation}${form.replace('m', 'r')}${suffix}`,
  );
  const operands = instr.operands.slice(0, opcode.operands.length);
  const extra = operands.length - ADDRESS_LENGTH + 1 + Number(mayLoad && mayStore);
  if (plain?.operands.length !== extra) return undefined;
  // In `rm` forms, only immediates follow the address.
  const at = form === 'm' ? 0 : plain.operands.findLastIndex(({ regClass }) => regClass);
  const { regClass } = plain.operands[at];
  const move = MOVES[regClass?.name ?? ''];
  if (!regClass || !move) return undefined;
  const address = operands.splice(at, ADDRESS_LENGTH);
  const [loaded, result] = [fn.createRegister(regClass), fn.createRegister(regClass)];
  operands.splice(at, 0, ...(mayStore ? [defOf(result)] : []), ...(mayLoad ? [useOf(loaded)] : []));
  const load: Step = [`${move}rm${move.startsWith('MOVS') ? '_alt' : ''}`, defOf(loaded), ...address];
  const store: Step = [`${move}mr`, ...address, useOf(result)];
  return [...(mayLoad ? [load] : []), [plain.name, ...operands], ...(mayStore ? [store] : [])];
}

function frameClobbers({ ir, frame, target: { subtarget } }: MachineFunction): FrameClobbers {
  if (subtarget.isWindows) return { whyFixed: "Windows' unwind tables want the prologue first" };
  const hasAsyncContext = ir?.parameters.some((parameter) => /\bswiftasync\b/.test(parameter));
  const probes = ir?.has('probe-stack');
  const canRealign = !ir?.has('no-realign-stack');
  const realigns = canRealign && frame.objects.some(({ isFixed, alignment }) => !isFixed && alignment > 16);
  const mayRealign = ir?.has('stackrealign') || ir?.has('alignstack') || frame.facts.maxAlignment > 16;
  return {
    surely: realigns ? ['eflags'] : [],
    // A loop of probes counts in r11, and a routine takes the size in rax.
    perhaps: probes ? ['eflags', 'eax', 'r11'] : mayRealign || hasAsyncContext ? ['eflags'] : [],
    byEpilogue: hasAsyncContext ? ['eflags'] : [],
  };
}

export const checking: Partial<CheckingRules> = {
  expand,
  movedRegister: (instr) => (instr.has(Trait.moveRegister) ? instr.registerAt(1) : undefined),
  spilledRegister(instr) {
    const form = WHOLE_MOVE.exec(instr.opcode.name)?.[1];
    if (!form) return undefined;
    const at = form === 'rm' ? 1 : 0;
    const [, , index, , segment] = instr.operands.slice(at);
    const isAtStart = instr.immediateAt(at + 3) === 0 && isAbsent(index) && isAbsent(segment);
    return isAtStart ? instr.registerAt(form === 'rm' ? 0 : ADDRESS_LENGTH) : undefined;
  },
  // All x87 instructions set the status word. Only the pseudo-instructions name the registers that they use.
  hasHiddenState: ({ opcode }) =>
    opcode.implicitDefs.length > 0 && opcode.implicitDefs.some(isStatusWord) && !/_Fp/.test(opcode.name),
  isWrittenWhole: () => false,
  buildsRegistersInParts: false,
  isBranchTarget: ({ opcode: { name } }) => name === 'ENDBR64' || name === 'ENDBR32',
  frameClobbers,
  entryFrameOffset: ({ target }) => (target.tables.mode.name === 'x86-64' ? 8 : 4),
};
