import { isLiveAt } from '../analysis/live-registers';
import { isInCallSequence } from '../edit/split-block';
import { unquote } from '../ir/syntax';
import type { MachineFunction } from '../machine/function';
import { defOf, RegisterFlag, RegisterOperand, useOf } from '../machine/operand';
import { physicalRegisters } from '../machine/physical-registers';
import { type Register, VirtualRegister } from '../machine/register';
import type { PhysicalRegister } from '../machine/target/registers';
import type { CallingConvention } from '../machine/target/rules/calls';
import type { Builder } from './builder';
import { mir } from './mir';
import { isAllocated } from './stage';

export type Argument = number | bigint | string | Register | RegisterOperand;

/** Everything is checked before anything is inserted. */
export function insertCall(
  builder: Builder,
  callee: string,
  parameters: readonly Argument[],
): VirtualRegister | undefined {
  const { fn } = builder.block;
  const { tables, calls, subtarget } = fn.target;
  const convention = calls.convention(fn);
  const refuse = (reason: string) => new Error(`cannot call ${callee} in ${builder.block}: ${reason}`);
  if (!convention) throw refuse(`there is no calling convention for '${subtarget.triple}'`);
  const { argumentRegisters, resultRegister, classes } = convention;
  const obstacle = findCallObstacle(builder);
  if (obstacle) throw refuse(obstacle);
  const declaration = findGlobal(fn, callee);
  if (!/^(?:declare|define)\s/.test(declaration ?? ''))
    throw refuse('get the callee from fn.module.declareFunction');
  if (parameters.length > argumentRegisters.length)
    throw refuse(`at most ${argumentRegisters.length} arguments go in registers`);
  const places = parameters.map((parameter, index) => {
    const whole = tables.register(argumentRegisters[index]);
    const place = findPlace(fn, parameter, whole, convention);
    if (place) return place;
    const kinds = `an integer, a global that is internal or dso_local, or a virtual register of class ${classes.join(' or ')}`;
    throw refuse(`argument ${index} must be ${kinds}, but is '${parameter}'`);
  });

  const values = parameters.map((parameter) => {
    if (typeof parameter === 'object') return parameter;
    return builder.insert(
      typeof parameter === 'string'
        ? convention.address(parameter)
        : convention.constant(BigInt.asIntN(64, BigInt(parameter))),
    ).value;
  });
  const result = /\bvoid\s+@/.test(declaration ?? '') ? undefined : tables.register(resultRegister);
  const [setup, call, destroy] = convention.sequence(callee, [
    ...places.map((reg) => useOf(reg, RegisterFlag.implicit)),
    ...(result ? [defOf(result, RegisterFlag.implicit)] : []),
  ]);
  builder.insert(setup);
  for (const [index, place] of places.entries()) builder.insert(mir`${place} = COPY ${values[index]}`);
  builder.insert(call);
  builder.insert(destroy);
  fn.frame.update({ hasCalls: true, adjustsStack: true });
  return (
    result && (builder.insert(mir`%result:${classes[0]} = COPY killed ${result}`).result as VirtualRegister)
  );
}

function findGlobal(fn: MachineFunction, spelling: string): string | undefined {
  return typeof spelling === 'string' && spelling[0] === '@'
    ? fn.module.find(unquote(spelling.slice(1)))
    : undefined;
}

function findCallObstacle({ block, position }: Builder): string | undefined {
  const { fn } = block;
  if (isAllocated(fn)) return 'registers are allocated already';
  if (fn.ir?.has('naked')) return 'the function is naked';
  if (isInCallSequence(block, position))
    return "this is between another call's ADJCALLSTACKDOWN and ADJCALLSTACKUP";
  // A call leaves nothing in such a register, so what is live has been written since.
  const written: Register[] = [];
  let above = position ? position.previous : block.last;
  for (; above; above = above.previous) {
    for (const { reg, isDead } of above.defs) if (!reg.isVirtual && !isDead) written.push(reg);
    if (above.isCall) break;
  }
  if (!above) written.push(...block.liveIns.map(({ reg }) => reg));
  const physical = fn.get(physicalRegisters);
  // Control registers, such as the one with the rounding mode, outlast calls.
  const isLost = (reg: PhysicalRegister) =>
    physical.isAllocatable(reg) || reg.name === fn.target.calls.flagsRegister;
  const live = [...new Set(written)].find(
    (reg) => !reg.isVirtual && isLost(reg) && isLiveAt(reg, block, position),
  );
  return live && `${live} is live here`;
}

/** The argument's register, or the part of it that a narrower value goes in. */
function findPlace(
  fn: MachineFunction,
  parameter: Argument,
  whole: PhysicalRegister,
  { classes }: CallingConvention,
): PhysicalRegister | undefined {
  if (typeof parameter === 'bigint' || Number.isInteger(parameter)) return whole;
  if (typeof parameter === 'string') {
    const words = findGlobal(fn, parameter)?.replace(/"[^"]*"/g, '') ?? '';
    return /(?:^| )(?:internal|private|dso_local|hidden) /.test(words) && !/ thread_local\b/.test(words)
      ? whole
      : undefined;
  }
  const reg = parameter instanceof RegisterOperand && !parameter.subReg ? parameter.reg : parameter;
  if (!(reg instanceof VirtualRegister)) return undefined;
  const regClass = classes
    .map((name) => fn.target.tables.regClass(name))
    .find((each) => reg.regClass?.intersect(each));
  return [whole, ...whole.parts.values()].find((part) => regClass?.contains(part));
}
