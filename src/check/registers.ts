import type { Instr } from '../machine/instr';
import type { Operand, RegisterOperand } from '../machine/operand';
import type { Register, VirtualRegister } from '../machine/register';
import type { PhysicalRegister, RegisterMask } from '../machine/target/registers';
import type { Target } from '../machine/target/target';
import type { Names } from './names';
import { insert, join, part, UPPER, widen } from './parts';
import type { RegisterLayout } from './register-layout';
import { inputOf, Kind, offset, Term, UNDEFINED, ZERO } from './term';
import type { Unwinding } from './unwinding';

/** What holds throughout one function. */
export interface Setting {
  readonly target: Target;
  readonly names: Names;
  readonly registerLayout: RegisterLayout;
  /** Masks say nothing of these. Calls leave them alone, unless they hold global variables. */
  readonly reserved: ReadonlySet<PhysicalRegister>;
  /** Whether to follow just one lane, taken to be active, on a target that runs many at once. */
  readonly ignoresLaneMask: boolean;
  readonly unwinding: Unwinding | undefined;
  /** Whether both functions have unwind directives. */
  readonly comparesRows: boolean;
  /** False if the second function has no lifetime markers. Its objects then live throughout, which is safe. */
  readonly heedsLifetimes: boolean;
  /** The `SUBREG_TO_REG`s that claim zeros which the first function does not vouch for. */
  readonly unfounded: ReadonlySet<Instr>;
  /** The input term of each virtual register, by id. */
  readonly inputs: readonly Term[];
  /** The registers of global variables that either function names. */
  readonly globals: readonly PhysicalRegister[];
  /** Registers that other code sees, though no operand says so. */
  readonly seenByCallees: readonly PhysicalRegister[];
  readonly seenByCaller: readonly PhysicalRegister[];
}

interface Write {
  readonly reg: PhysicalRegister;
  readonly value: Term;
  readonly time: number;
  /** Whether the bits of a wider register in the same slots are left undefined, as by a `COPY`, or zeroed. */
  readonly isLoose: boolean;
}

interface Clobber {
  readonly outcome: Term;
  readonly time: number;
}

/** What each register holds, in terms of what the registers held where the segment began. */
export class Registers {
  private readonly virtuals = new Map<VirtualRegister, Term>();
  private readonly writes = new Map<number, Write>();
  /** The latest call with each mask. */
  private clobbers: Map<RegisterMask, Clobber> | undefined = undefined;
  private time = 0;

  constructor(readonly setting: Setting) {}

  valueOf(operand: Operand): Term {
    if (operand.kind !== 'register') {
      const isSmall = operand.kind === 'immediate' && Math.abs(Number(operand.value)) <= 2 ** 32;
      if (isSmall && operand.targetFlags === undefined) return offset(ZERO, Number(operand.value), undefined);
      return new Term(Kind.apply, this.setting.names.of(operand));
    }
    if (operand.isUndef) return UNDEFINED;
    const { reg, subReg } = operand;
    const whole = this.read(reg);
    return subReg ? part(whole, subReg, this.setting.registerLayout.shapeOf(reg, subReg)) : whole;
  }

  assign({ reg, subReg, isUndef }: RegisterOperand, value: Term, isLoose = false): void {
    const shape = subReg && this.setting.registerLayout.shapeOf(reg, subReg);
    if (!subReg) this.write(reg, value, isLoose);
    // As it will once the register is allocated, the write clears the rest.
    else if (!isLoose && shape && this.setting.registerLayout.isClearedBy(shape, subReg))
      this.write(reg, widen(value, subReg, shape));
    else this.write(reg, insert(value, isUndef ? UNDEFINED : this.read(reg), subReg, shape));
  }

  read(reg: Register): Term {
    if (reg.isVirtual) return this.virtuals.get(reg) ?? this.setting.inputs[reg.id];
    if (reg.isConstant) return this.setting.target.meaning.isZero(reg) ? ZERO : inputOf(reg);
    const slots = this.setting.registerLayout.slotsOf(reg);
    let oldest = this.writes.get(slots[0]);
    let newest = oldest;
    for (let at = 1; at < slots.length; at++) {
      const write = this.writes.get(slots[at]);
      if ((write?.time ?? 0) < (oldest?.time ?? 0)) oldest = write;
      if ((write?.time ?? 0) > (newest?.time ?? 0)) newest = write;
    }
    const clobber = this.clobberOf(reg, oldest?.time ?? 0);
    const isWhole = clobber ? clobber.time > (newest?.time ?? 0) : oldest === newest;
    return isWhole ? asLeft(reg, clobber, oldest) : this.readInPieces(reg, asLeft(reg, clobber, oldest));
  }

  private readInPieces(reg: PhysicalRegister, earlier: Term): Term {
    const cells = this.setting.registerLayout.cellsOf(reg);
    const pieces = cells.map((index) =>
      index === UPPER ? part(earlier, UPPER, reg) : this.read(reg.parts.get(index) as PhysicalRegister),
    );
    return join(pieces, cells, reg);
  }

  write(reg: Register, value: Term, isLoose = false): void {
    if (reg.isVirtual) {
      this.virtuals.set(reg, value);
    } else if (!reg.isNone && !reg.isConstant) {
      const write = { reg, value, time: ++this.time, isLoose };
      for (const slot of this.setting.registerLayout.slotsOf(reg)) this.writes.set(slot, write);
    }
  }

  clobber(mask: RegisterMask, outcome: Term): void {
    this.clobbers ??= new Map();
    this.clobbers.set(mask, { outcome, time: ++this.time });
  }

  private clobberOf(reg: PhysicalRegister, since: number): Clobber | undefined {
    if (!this.clobbers || this.setting.reserved.has(reg)) return undefined;
    let latest: Clobber | undefined;
    for (const [mask, clobber] of this.clobbers)
      if (clobber.time > (latest?.time ?? since) && mask.clobbers(reg)) latest = clobber;
    return latest;
  }
}

/** What `reg` holds if nothing has written it since a call, a write or the start, whichever is given first. */
function asLeft(reg: PhysicalRegister, clobber: Clobber | undefined, write: Write | undefined): Term {
  if (clobber) return clobber.outcome.variant(`${reg.name} left over`);
  return write ? view(write, reg) : inputOf(reg);
}

/** What `reg` holds when one write has set all its slots. */
function view({ reg: written, value, isLoose }: Write, reg: PhysicalRegister): Term {
  if (reg === written) return value;
  const within = written.indexOf(reg);
  if (within) return part(value, within, written);
  const around = reg.indexOf(written);
  if (around) return isLoose ? insert(value, UNDEFINED, around, reg) : widen(value, around, reg);
  return new Term(Kind.apply, `${reg} of ${written}`, [value], value.instr);
}
