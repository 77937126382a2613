import {
  defOf,
  type Instr,
  immediate,
  type PhysicalRegister,
  physicalRegisters,
  type SizeRules,
  useOf,
} from 'mirpipe';
import { physicalOf, RegisterFlag } from 'mirpipe/codegen';

type Respell = SizeRules['respell'];

const { dead, implicit, undef } = RegisterFlag;

const widestOf = (reg: PhysicalRegister) =>
  reg.withSuperRegisters.reduce((widest, other) => (other.contains(widest) ? other : widest));
const registerAt = (instr: Instr, index: number) => physicalOf(instr.registerAt(index));

/** What the instruction says of wider registers. Undefined if it says anything but that it defines one. */
function wideningsOf({ operands, opcode }: Instr, result: PhysicalRegister) {
  const extras = operands.slice(opcode.operands.length + opcode.implicitDefs.length);
  const defined = extras.flatMap((extra) =>
    extra.kind === 'register' && extra.isDef && physicalOf(extra).contains(result) ? physicalOf(extra) : [],
  );
  const isUnderstood = extras.every(
    (extra) => extra.kind === 'register' && (extra.isUse || defined.includes(physicalOf(extra))),
  );
  return isUnderstood ? defined.map((reg) => defOf(reg, implicit)) : undefined;
}

/** An exchange with the accumulator is a byte shorter than a move, and serves for one whose source is dead. */
const exchange: Respell = (move, isDead) => {
  const { fn, opcode } = move;
  const [to, from] = [registerAt(move, 0), registerAt(move, 1)];
  const widenings = wideningsOf(move, to);
  const physical = fn.get(physicalRegisters);
  if ((to.encoding === 0) === (from.encoding === 0) || move.registerAt(1).isUndef || !widenings)
    return undefined;
  if (!isDead(widestOf(from)) || physical.isReserved(from) || physical.isReserved(to)) return undefined;
  const operands =
    from.encoding === 0
      ? [defOf(to), useOf(to, undef), defOf(from, implicit | dead), useOf(from, implicit)]
      : [defOf(from, dead), useOf(from), defOf(to, implicit), useOf(to, implicit | undef)];
  const name = opcode.name === 'MOV32rr' ? 'XCHG32ar' : 'XCHG64ar';
  return { replaced: [move], replacement: fn.createInstr(name, [...operands, ...widenings]), saving: 1 };
};

/** A move and a sum with a constant are one `lea`, if nothing reads the flags. */
const address: Respell = (sum, isDead) => {
  const { fn } = sum;
  const { tables } = fn.target;
  let move = sum.previous;
  while (move?.isDebug) move = move.previous;
  const constant = sum.immediateAt(2);
  if (move?.opcode.name !== 'MOV64rr' || constant === undefined || move.operands.length > 2) return undefined;
  const [to, from] = [registerAt(move, 0), registerAt(move, 1)];
  if (to !== registerAt(sum, 0) || move.registerAt(1).isUndef || !isDead(tables.register('eflags')))
    return undefined;
  const none = () => useOf(tables.noRegister);
  const operands = [defOf(to), useOf(from), immediate(1), none(), immediate(constant), none()];
  return {
    replaced: [move, sum],
    replacement: fn.createInstr('LEA64r', operands),
    saving: (from.encoding & 7) === 4 ? 2 : 3,
  };
};

const RESPELLINGS: Record<string, Respell | undefined> = {
  MOV32rr: exchange,
  MOV64rr: exchange,
  ADD64ri32: address,
};

export const respell: Respell = (instr, isDead) => RESPELLINGS[instr.opcode.name]?.(instr, isDead);
