import type { CopiedPart, CopyRules, Instr } from 'mirpipe';
import { isRenamable, physicalOf, Trait } from 'mirpipe/codegen';
import { defaultRules } from 'mirpipe/target';

function halvesOf(instr: Instr): CopiedPart[] {
  const { tables } = instr.fn.target;
  const pair = physicalOf(instr.registerAt(0));
  return [...pair.parts].flatMap(([index, destination]) => {
    const position = ['isub_hi', 'isub_lo'].findIndex((name) => tables.findSubRegister(name) === index);
    return position < 0 ? [] : { destination, source: instr.registerAt(1 + position) };
  });
}

/** How far from a transfer to look for its partner. */
const PAIRING_DISTANCE = 8;

/** Transfers to the two halves of a pair become one `combine`. */
function isAbsorbed(copy: Instr): boolean {
  const half = physicalOf(copy.registerAt(0));
  if (!/^r\d+$/.test(half.name)) return false;
  const otherHalf = copy.fn.target.tables.register(`r${half.encoding ^ 1}`);
  return (['previous', 'next'] as const).some((way) => {
    let distance = 0;
    for (let instr = copy[way]; instr && !instr.isCall && distance < PAIRING_DISTANCE; instr = instr[way]) {
      if (instr.isDebug) continue;
      if (instr.writes(otherHalf)) return instr.isCopy || /^A2_tfr(si)?$/.test(instr.opcode.name);
      distance++;
    }
    return false;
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
      ? [{ destination: physicalOf(instr.registerAt(0)), source: instr.registerAt(1) }]
      : defaultRules.copies.copiedParts(instr);
  },
  isAbsorbed,
  // Classes say all that there is to say about other instructions' operands, whoever chose their registers.
  isFixed: (operand) =>
    operand.instr.has(
      Trait.call | Trait.return | Trait.inlineAsm | Trait.fixedSources | Trait.fixedResults,
    ) && !isRenamable(operand),
};
