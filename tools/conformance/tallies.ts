import type { Platform } from './platforms';
import { sh } from './shell';

/** How to judge a pass that does not set out to decide as llc does: by what is left in the final code. */
export interface Tally {
  /** A plural noun. */
  readonly of: string;
  /** Matches each one in the disassembly. */
  pattern(platform: Platform): RegExp | undefined;
  /** Whether ours may be no more than llc's, over all programs. Otherwise it is only reported. */
  readonly isLimited?: boolean;
}

export async function countIn(object: string, pattern: RegExp): Promise<number> {
  const listing = await sh`llvm-objdump-22 -d --no-show-raw-insn --no-leading-addr ${object}`;
  return listing.match(pattern)?.length ?? 0;
}

const ARM_MOVE = /\bmovs?\s+(r\d+|lr), (r\d+|lr)$/gm;

/** Moves between general registers, and between pairs of them. */
export const REGISTER_COPIES: Readonly<Record<string, RegExp>> = {
  'x86-64': /\bmov[lq]\s+%[re]\w+, %[re]\w+$/gm,
  aarch64: /\bmov\s+[wx]\d+, [wx]\d+$/gm,
  riscv64: /\bmv\s/g,
  arm: ARM_MOVE,
  thumb1: ARM_MOVE,
  thumb2: ARM_MOVE,
  hexagon: /(?<!\) )\br\d+(:\d+)? = (r\d+(:\d+)?|combine\(r\d+,r\d+\))(?=\s*(;|}|$))/gm,
  amdgpu: /\bs_mov_b(32|64) s\S+, s\S+/g,
};
