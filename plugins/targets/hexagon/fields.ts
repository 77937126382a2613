import type { Opcode } from 'mirpipe';

/** The position and width of fields in an opcode's target flags. */
const FIELDS = {
  predicated: [10n, 1],
  /** It reads a value that its own packet computes. */
  newValue: [14n, 1],
  addressMode: [40n, 3],
  accessSize: [43n, 4],
  float: [48n, 1],
} as const;

export enum AddressMode {
  baseAndOffset = 3,
  postIncrement = 6,
}

export function fieldOf(opcode: Opcode, name: keyof typeof FIELDS): number {
  const [position, width] = FIELDS[name];
  return Number(BigInt.asUintN(width, opcode.targetFlags >> position));
}
