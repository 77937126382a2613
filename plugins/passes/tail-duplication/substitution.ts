import {
  defOf,
  makeUndefined,
  type Register,
  type RegisterClass,
  type RegisterOperand,
  type SubRegisterIndex,
  useOf,
  type VirtualRegister,
} from 'mirpipe';

/**
 * Makes a use in a copy of the tail read what `renamed` has for its register. If no class suits both,
 * the value is first moved to a new register, which later uses share.
 */
export function substitute(use: RegisterOperand, renamed: Map<Register, RegisterOperand>): void {
  const original = use.reg as VirtualRegister;
  const wanted = original.regClass as RegisterClass;
  const source = renamed.get(original) as RegisterOperand;
  const reg = source.reg as VirtualRegister;
  const { instr } = use;
  use.isKill = false;
  if (source.isUse && source.isUndef) use.isUndef = true;

  // A debug value must not narrow a class.
  if (instr.isDebug) {
    if (source.subReg && use.subReg) makeUndefined(instr);
    else use.setRegister(reg, source.subReg ?? use.subReg);
    return;
  }
  const required = source.subReg ? classWithPartIn(reg, source.subReg, wanted) : wanted;
  if (required && reg.constrain(required)) {
    use.setRegister(
      reg,
      source.subReg && use.subReg
        ? partOfPart(required, source.subReg, use.subReg)
        : (source.subReg ?? use.subReg),
    );
    return;
  }
  const { fn } = instr;
  const result = defOf(fn.createRegister(wanted));
  const move = fn.createInstr('COPY', [result, useOf(reg, undefined, source.subReg)]);
  move.registerAt(1).isUndef = source.isUndef;
  move.update({ debugLocation: instr.debugLocation });
  instr.block.insert(move, instr.bundleHead ?? instr);
  renamed.set(original, result);
  use.setRegister(result.reg, use.subReg);
}

/** The largest class for `reg` whose members all have their `part` in `partClass`. */
function classWithPartIn(
  reg: VirtualRegister,
  part: SubRegisterIndex,
  partClass: RegisterClass,
): RegisterClass | undefined {
  return reg.regClass?.subclasses.find(({ members }) =>
    members.every(({ parts }) => {
      const piece = parts.get(part);
      return piece !== undefined && partClass.contains(piece);
    }),
  );
}

function partOfPart(
  { members: [sample] }: RegisterClass,
  outer: SubRegisterIndex,
  inner: SubRegisterIndex,
): SubRegisterIndex | undefined {
  const piece = sample.parts.get(outer)?.parts.get(inner);
  return piece && sample.indexOf(piece);
}
