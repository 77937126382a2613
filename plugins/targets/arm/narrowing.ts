// Which Thumb2 instructions llc will give a 16-bit encoding, once it has their registers.

import type { Instr } from 'mirpipe';

/** Outside an `IT` block, most narrow arithmetic sets the flags, and so cannot stand where they are live. */
type Form = 'wide' | 'narrow' | 'sets-flags';
/** `at` gives the number of the register in an operand. */
type Narrowing = (instr: Instr, at: (index: number) => number) => Form;

const [STACK, LINK, COUNTER] = [13, 14, 15];

export const isLow = (number: number) => number < 8;

const narrowIf = (holds: boolean): Form => (holds ? 'narrow' : 'wide');
const setsFlagsIf = (holds: boolean): Form => (holds ? 'sets-flags' : 'wide');

function fits(instr: Instr, index: number, count: number, scale = 1): boolean {
  const value = instr.immediateAt(index) ?? -1;
  return value >= 0 && value < count * scale && value % scale === 0;
}

const inPlace: Narrowing = (_, at) => setsFlagsIf(at(0) === at(1) && isLow(at(0) | at(2)));
const commuting: Narrowing = (_, at) =>
  setsFlagsIf((at(0) === at(1) || at(0) === at(2)) && isLow(at(0) | at(1) | at(2)));
const threeLow: Narrowing = (_, at) => setsFlagsIf(isLow(at(0) | at(1) | at(2)));
const twoLow: Narrowing = (_, at) => setsFlagsIf(isLow(at(0) | at(1)));
const twoLowAndNoFlags: Narrowing = (_, at) => narrowIf(isLow(at(0) | at(1)));
const extension: Narrowing = (instr, at) => narrowIf(isLow(at(0) | at(1)) && fits(instr, 2, 1));
const byImmediate: Narrowing = (instr, at) =>
  setsFlagsIf(isLow(at(0) | at(1)) && fits(instr, 2, at(0) === at(1) ? 256 : 8));
const constant: Narrowing = (instr, at) => setsFlagsIf(isLow(at(0)) && fits(instr, 1, 256));
const indexed: Narrowing = (instr, at) => narrowIf(isLow(at(0) | at(1) | at(2)) && fits(instr, 3, 1));
const offset =
  (bytes: number): Narrowing =>
  (instr, at) =>
    narrowIf(
      isLow(at(0)) &&
        (at(1) === STACK ? bytes === 4 && fits(instr, 2, 256, 4) : isLow(at(1)) && fits(instr, 2, 32, bytes)),
    );
/** A word that moves its pointer on is a list of one register. */
const stepping: Narrowing = (instr, at) => narrowIf(isLow(at(0) | at(1)) && instr.immediateAt(3) === 4);
const list: Narrowing = ({ operands }, at) =>
  narrowIf(
    operands.every((operand, index) => {
      if (index < 4 || operand.kind !== 'register' || operand.isImplicit) return true;
      return isLow(at(index)) || at(index) === (operand.isDef ? COUNTER : LINK);
    }),
  );

const GROUPS: [names: string, Narrowing][] = [
  ['ADCrr ANDrr EORrr ORRrr MUL', commuting],
  ['ASRrr LSLrr LSRrr RORrr BICrr SBCrr', inPlace],
  ['ASRri LSLri LSRri MVNr', twoLow],
  ['REV REV16 REVSH TSTrr CMNzrr', twoLowAndNoFlags],
  ['SXTB SXTH UXTB UXTH', extension],
  ['MOVi MOVi16', constant],
  ['SUBrr', threeLow],
  ['SUBri', byImmediate],
  ['ADDrr', (instr, at) => (at(0) === at(1) || at(0) === at(2) ? 'narrow' : threeLow(instr, at))],
  [
    'ADDri',
    (instr, at) =>
      at(1) === STACK ? narrowIf(isLow(at(0)) && fits(instr, 2, 256, 4)) : byImmediate(instr, at),
  ],
  ['RSBri', (instr, at) => setsFlagsIf(isLow(at(0) | at(1)) && fits(instr, 2, 1))],
  ['CMPri', (instr, at) => narrowIf(isLow(at(0)) && fits(instr, 1, 256))],
  ['CMPrr MOVr B Bcc', () => 'narrow'],
  ['LDRpci LEApcrel', (_, at) => narrowIf(isLow(at(0)))],
  ['LDRs LDRBs LDRHs LDRSBs LDRSHs STRs STRBs STRHs', indexed],
  ['LDRi12 STRi12', offset(4)],
  ['LDRHi12 STRHi12', offset(2)],
  ['LDRBi12 STRBi12', offset(1)],
  ['LDR_POST STR_POST', stepping],
  ['STMDB_UPD LDMIA_UPD LDMIA_RET', list],
];

export const NARROWINGS: ReadonlyMap<string, Narrowing> = new Map(
  GROUPS.flatMap(([names, narrowing]) => names.split(' ').map((name) => [`t2${name}`, narrowing] as const)),
);
