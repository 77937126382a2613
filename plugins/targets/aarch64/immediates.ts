// What it costs to put a 64-bit constant in a register. Constants here are strings of 64 bits.

const HALFWORDS = [0, 16, 32, 48];
const ZEROS = '0'.repeat(16);
const ONES = '1'.repeat(16);
const PERIODS = [2, 4, 8, 16, 32, 64];

/** Whether two instructions are enough. */
export function isCheapConstant(value: number | bigint): boolean {
  if (value >= -(2 ** 32) && value < 2 ** 32) return true;
  const bits = BigInt.asUintN(64, BigInt(value)).toString(2).padStart(64, '0');
  const halfword = (at: number) => bits.slice(at, at + 16);
  // A move sets one halfword and fills the rest with zeros or ones, and each `MOVK` sets another.
  if ([ZEROS, ONES].some((filler) => HALFWORDS.filter((at) => halfword(at) === filler).length >= 2))
    return true;
  const isPatchedBitmask = (at: number) =>
    [ZEROS, ONES, halfword(at ^ 32)].some((patch) =>
      isBitmask(bits.slice(0, at) + patch + bits.slice(at + 16)),
    );
  return (
    HALFWORDS.some(isPatchedBitmask) || isUnionOfTwoBitmasks(bits) || isUnionOfTwoBitmasks(complement(bits))
  );
}

/** Logical instructions encode one rotated run of ones, repeated with some period. */
function isBitmask(bits: string): boolean {
  const period = PERIODS.find((length) => bits.slice(0, length).repeat(64 / length) === bits);
  const element = bits.slice(0, period);
  return `${element}${element[0]}`.split('01').length === 2;
}

function isUnionOfTwoBitmasks(bits: string): boolean {
  const firstZero = bits.indexOf('0');
  const rotated = bits.slice(firstZero) + bits.slice(0, firstZero);
  const whole = BigInt(`0b${rotated}`);
  // Each run of ones, repeated as often as fits within the constant.
  const masks = Array.from(rotated.matchAll(/1+/g), ({ 0: run, index }) => {
    let mask = ((1n << BigInt(run.length)) - 1n) << BigInt(64 - index - run.length);
    for (let period = 32n; period > 1n; period /= 2n) {
      const repeated = BigInt.asUintN(64, mask | (mask << period) | (mask >> (64n - period)));
      if ((repeated & whole) !== repeated) break;
      mask = repeated;
    }
    return mask;
  });
  return masks.some((first) => masks.some((second) => (first | second) === whole));
}

function complement(bits: string): string {
  return bits.replace(/./g, (bit) => (bit === '0' ? '1' : '0'));
}

/** About how many instructions put a constant in a register of this width. */
export function movesFor(value: number | bigint, width: 32 | 64): number {
  const bits = BigInt.asUintN(width, BigInt(value)).toString(2).padStart(width, '0');
  const halfwords = bits.match(/.{16}/g) as string[];
  const others = (filler: string) => halfwords.filter((halfword) => halfword !== filler).length;
  const count = Math.min(others(ZEROS), others(ONES));
  if (count <= 1 || isBitmask(bits.repeat(64 / width))) return 1;
  return count > 2 && isCheapConstant(value) ? 2 : count;
}
