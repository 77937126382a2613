import type { Opcode } from 'mirpipe';
import { getOrCreate } from '../../support';

/** The position and width of fields in an opcode's target flags. */
const FIELDS = {
  /** It must be alone in its packet. */
  solo: [7n, 1],
  predicated: [10n, 1],
  /** It reads a value that its own packet computes. */
  newValue: [14n, 1],
  mayStoreNewValue: [19n, 1],
  /** One operand can be widened by an extra word; or always is. */
  extendable: [23n, 1],
  extended: [24n, 1],
  extendableOperand: [25n, 3],
  /** The range of that operand without the extra word. */
  extentSigned: [28n, 1],
  extentBits: [29n, 5],
  addressMode: [40n, 3],
  accessSize: [43n, 4],
  float: [48n, 1],
} as const;

export enum AddressMode {
  baseAndOffset = 3,
  postIncrement = 6,
}

type Fields = Record<keyof typeof FIELDS, number>;

/** Arithmetic on big integers is too slow to repeat. */
const decoded = new Map<Opcode, Fields>();

function decode(opcode: Opcode): Fields {
  const entries = Object.entries(FIELDS).map(([name, [position, width]]) => [
    name,
    Number(BigInt.asUintN(width, opcode.targetFlags >> position)),
  ]);
  return Object.fromEntries(entries) as Fields;
}

export function fieldOf(opcode: Opcode, name: keyof Fields): number {
  return getOrCreate(decoded, opcode, decode)[name];
}
