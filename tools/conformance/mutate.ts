// Plants one fault in each function of a MIR file, chosen by a seed.

import {
  aliasing,
  type Block,
  definePass,
  type Instr,
  immediate,
  type MachineFunction,
  type Register,
  type RegisterOperand,
  recomputeLivenessFlags,
  setExit,
  valueOperand,
} from 'mirpipe';
import { Trait } from 'mirpipe/codegen';
import { hashOf } from '../../src/check/arithmetic/expression';
import { Random } from '../../src/support/random';
import { api, running } from './mirpipe';

/** One fault that could be planted. Each keeps the function well formed. */
type Plant = () => void;

const isReal = (instr: Instr) =>
  !instr.has(Trait.meta | Trait.phi | Trait.inlineAsm) && instr.bundled.length === 0;
const isPure = (instr: Instr) =>
  isReal(instr) && !instr.has(Trait.load | Trait.store | Trait.call | Trait.sideEffects | Trait.terminator);
const isPresent = (reg: Register) => reg.isVirtual || !reg.isNone;
const isCallFrame = ({ fn, opcode }: Instr) => fn.target.tables.mode.callFrameOpcodes.includes(opcode.name);

/** The instructions of a block, up to `end`, whose results no call has overwritten since. */
function recent(block: Block, end?: Instr): Instr[] {
  const instrs = block.instrs.slice(0, end && block.instrs.indexOf(end));
  return instrs.slice(instrs.findLastIndex((instr) => instr.isCall) + 1);
}

/** The register that a virtual one is a copy of, or itself. */
function original(reg: Register): Register {
  const copy = reg.isVirtual ? reg.definition : undefined;
  const source = copy?.isCopy ? copy.registerAt(1) : undefined;
  return source && !source.subReg ? original(source.reg) : reg;
}

/** The uses that could name another register. */
function freeUses(instr: Instr): RegisterOperand[] {
  if (!isReal(instr) || instr.has(Trait.return)) return [];
  const isTied = (use: RegisterOperand) => !use.reg.isVirtual && use.tiedOperand !== undefined;
  return instr.uses.filter((use) => !use.isImplicit && !use.isUndef && isPresent(use.reg) && !isTied(use));
}

function fits(reg: Register, operand: RegisterOperand): boolean {
  const current = operand.reg;
  if (original(reg) === original(current)) return false;
  if (reg.isVirtual || current.isVirtual)
    return reg.isVirtual && current.isVirtual && reg.regClass === current.regClass;
  return operand.instr.opcode.operands[operand.index]?.regClass?.contains(reg) ?? false;
}

function rename(operand: RegisterOperand, reg: Register): void {
  operand.setRegister(reg, operand.subReg);
  operand.isKill = false;
  if (reg.isVirtual) reg.clearKillFlags();
  // llc refuses the flag on a reserved register.
  else operand.isRenamable = false;
}

function wrongRegisters(use: RegisterOperand, earlier: readonly Instr[]): Plant[] {
  const others = earlier
    .slice(-8)
    .flatMap((instr) => instr.defs.filter((def) => !def.isDead && fits(def.reg, use)));
  return others.map((def) => () => rename(use, def.reg));
}

/** Repeats an earlier instruction just before `use`, so that it overwrites the register. */
function clobbers(use: RegisterOperand): Plant[] {
  const { reg, instr } = use;
  if (reg.isVirtual || reg.isNone || reg.isConstant || use.isUndef || instr.previous?.isTerminator) return [];
  const earlier = recent(instr.block, instr);
  const source = earlier.findLast((other) => other.writes(reg));
  return earlier
    .filter((other) => other !== source && isPure(other) && !other.isCopy && !isCallFrame(other))
    .slice(-8)
    .flatMap((other) => {
      const [result] = other.defs;
      const writesAnyway = other.opcode.implicitDefs.includes(reg);
      if (!writesAnyway && !(result && !result.isImplicit && !result.tiedOperand && fits(reg, result)))
        return [];
      return () => {
        const copy = other.clone();
        for (const operand of copy.registerOperands) {
          const old = operand.reg;
          if (operand.isUse) rename(operand, old);
          else if (old.isVirtual && old.regClass) operand.setRegister(instr.fn.createRegister(old.regClass));
        }
        if (!writesAnyway) rename(copy.defs[0], reg);
        for (const def of copy.defs) if (def.reg === reg) def.isDead = false;
        instr.block.insert(copy, instr);
      };
    });
}

function lateLoads(load: Instr): Plant[] {
  if (!load.mayLoad || load.mayStore || load.hasOrderedAccess || load.hasSideEffects) return [];
  const analysis = load.fn.get(aliasing);
  if (analysis.isInvariantLoad(load)) return [];
  for (let other = load.next; other && !other.has(Trait.terminator | Trait.call); other = other.next) {
    const next = other;
    const dependsOn = ({ reg, isDef }: RegisterOperand) =>
      isPresent(reg) && (next.writes(reg) || (isDef && next.reads(reg)));
    if (load.registerOperands.some(dependsOn)) break;
    if (!next.mayStore || !analysis.mayConflict(load, next)) continue;
    return [
      () => {
        for (const use of load.uses) rename(use, use.reg);
        load.block.insert(load, next.next);
      },
    ];
  }
  return [];
}

/** Swapping the operands of these would be no fault. */
const isSymmetric = ({ opcode: { name, traits } }: Instr) =>
  (traits & Trait.commutable ? !/SUB|CMP|CMOV/.test(name) : false) ||
  /^(BEQ|BNE|(ADDS?|ANDS?|ORR|EOR|MADD|MSUB)[WX]rr|[SU]MULH)/.test(name);

/** For each kind of fault, the ways to plant it at an instruction. */
const FAULTS = {
  'dropped store': (instr: Instr): Plant[] =>
    instr.mayStore &&
    isReal(instr) &&
    !instr.isCall &&
    instr.defs.every((def) => def.isDead) &&
    instr.opcode.defCount === 0
      ? [() => instr.erase()]
      : [],
  'swapped operands'(instr: Instr): Plant[] {
    const [first, second] = freeUses(instr);
    if (!second || isSymmetric(instr) || first.subReg !== second.subReg) return [];
    const [one, other] = [first.reg, second.reg];
    const swap = () => {
      rename(first, other);
      rename(second, one);
    };
    return fits(other, first) && fits(one, second) ? [swap] : [];
  },
  'inverted condition'({ block, isBranch, previous, fn }: Instr): Plant[] {
    const exit = isBranch && !previous?.isBranch ? fn.target.branches.analyze(block) : undefined;
    const condition = exit?.kind === 'conditional' && fn.target.branches.invert(exit.condition);
    return condition ? [() => setExit(block, { ...exit, condition })] : [];
  },
  'wrong register': (instr: Instr): Plant[] =>
    freeUses(instr).flatMap((use) => wrongRegisters(use, recent(instr.block, instr))),
  'wrong immediate': (instr: Instr): Plant[] =>
    isReal(instr) && !/^(SUBREG_TO_REG|INSERT_SUBREG|REG_SEQUENCE)$/.test(instr.opcode.name)
      ? instr.operands.flatMap((_, index) => {
          const value = instr.immediateAt(index);
          return value === undefined ? [] : () => instr.setOperand(index, immediate(value + 1));
        })
      : [],
  'load past a store': lateLoads,
  'clobbered register': (instr: Instr): Plant[] => (isReal(instr) ? instr.uses.flatMap(clobbers) : []),
  'crossed instructions'(instr: Instr): Plant[] {
    const { previous, block } = instr;
    if (!previous || !isPure(previous) || !isReal(instr) || instr.isTerminator) return [];
    if (isCallFrame(previous) || isCallFrame(instr)) return [];
    // The earlier one then reads a newer value, so no register is left undefined.
    const isOverwritten = ({ reg, isUndef }: RegisterOperand) =>
      !reg.isVirtual &&
      !reg.isConstant &&
      !reg.isNone &&
      !isUndef &&
      instr.defs.some((def) => def.reg === reg);
    const feeds = previous.defs.some(({ reg }) => instr.reads(reg) || instr.writes(reg));
    const cross = () => {
      block.insert(instr, previous);
      for (const def of instr.defs) if (previous.reads(def.reg)) def.isDead = false;
    };
    return !instr.isCall && !feeds && previous.uses.some(isOverwritten) ? [cross] : [];
  },
  'wrong stack object': (instr: Instr): Plant[] =>
    instr.operands.flatMap((operand, index) => {
      if (!isReal(instr) || operand.kind !== 'stack-object') return [];
      const { frame } = instr.fn;
      const own = frame.object(operand.kind, operand.value);
      return frame.objects
        .filter(
          (other) =>
            other.id !== own?.id && !other.isFixed && other.type === own?.type && other.size === own.size,
        )
        .map((other) => () => instr.setOperand(index, valueOperand('stack-object', other.id)));
    }),
  'wrong PHI input': (instr: Instr): Plant[] =>
    instr.isPhi
      ? instr.uses.flatMap((use) => {
          const from = instr.operands[use.index + 1];
          const isDefined =
            !use.isUndef && use.reg.isVirtual && use.reg.definition?.opcode.name !== 'IMPLICIT_DEF';
          return from.kind === 'block' && isDefined ? wrongRegisters(use, recent(from.value)) : [];
        })
      : [],
};

export type Fault = keyof typeof FAULTS;

const KINDS = Object.keys(FAULTS) as Fault[];

interface Limits {
  kinds?: readonly Fault[];
  /** The functions to mutate. */
  only?: ReadonlySet<string>;
}

export interface Mutant {
  readonly fault: Fault;
  /** The instruction at which it was planted, as it was. */
  readonly site: string;
}

function plantIn(fn: MachineFunction, seed: number, kinds: readonly Fault[]): Mutant | undefined {
  // The same for one function and seed, whichever other functions are mutated.
  const random = new Random(hashOf(`${seed} ${fn.name}`));
  const instrs = random.shuffle(fn.instrs);
  for (const fault of random.shuffle(kinds)) {
    for (const instr of instrs) {
      const [plant] = random.shuffle(FAULTS[fault](instr));
      if (!plant) continue;
      const site = `${instr}`;
      const { block } = instr;
      plant();
      if (!fn.virtualRegisters.some((reg) => reg.firstDef)) recomputeLivenessFlags(block);
      return { fault, site };
    }
  }
  return undefined;
}

/** Returns the mutated file, and the fault in each function that could take one. */
export async function mutate(text: string, seed: number, { kinds = KINDS, only }: Limits = {}) {
  const mutants = new Map<string, Mutant>();
  const pass = definePass({
    name: 'mutate',
    description: 'Plants a fault',
    stages: { ssa: '', allocated: '', framed: '' },
    changes: 'behaviour',
    run(fn) {
      const mutant = only?.has(fn.name) === false ? undefined : plantIn(fn, seed, kinds);
      if (mutant) mutants.set(fn.name, mutant);
    },
  });
  return { text: (await api.transform(text, running(pass))).text, mutants };
}
