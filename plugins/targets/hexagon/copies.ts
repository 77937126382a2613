import {
  allocated,
  type CopiedPart,
  type CopyRules,
  defaultRules,
  type Instr,
  isRenamable,
  Trait,
} from 'mirpipe';

function halvesOf(instr: Instr): CopiedPart[] {
  const { tables } = instr.fn.target;
  const pair = allocated(instr.registerAt(0));
  return [...pair.parts].flatMap(([index, destination]) => {
    const position = ['isub_hi', 'isub_lo'].findIndex((name) => tables.findSubRegister(name) === index);
    return position < 0 ? [] : { destination, source: instr.registerAt(1 + position) };
  });
}

const TRANSFERS = new Set(['A2_tfr', 'A2_tfrp', 'V6_vassign']);

export const copies: Partial<CopyRules> = {
  copiedParts(instr) {
    const { opcode, operands } = instr;
    if (opcode.name === 'A2_combinew') return halvesOf(instr);
    const addsNothing =
      opcode.name === 'A2_addi' && instr.immediateAt(2) === 0 && operands[1].kind === 'register';
    return addsNothing || TRANSFERS.has(opcode.name)
      ? [{ destination: allocated(instr.registerAt(0)), source: instr.registerAt(1) }]
      : defaultRules.copies.copiedParts(instr);
  },
  // Classes say all that there is to say about other operands, whoever chose their registers.
  isFixed: (use) =>
    use.instr.has(Trait.call | Trait.return | Trait.inlineAsm | Trait.fixedSources) && !isRenamable(use),
};
