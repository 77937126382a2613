// The passes of LLVM's that a function can go without. Each is turned off as `optnone` turns it off. A pass is here
// only if no later one relies on it, and never if it hardens, keeps an ABI or works round a processor's fault.

import { architectureOf } from '../machine/target/subtarget';
import type { LlvmPipeline } from './pipeline';
import { DecisionBit } from './protocol';

const ON_EVERY_TARGET = `loop-reduce loop-term-fold mergeicmps expand-memcmp consthoist partially-inline-libcalls
  interleaved-access type-promotion select-optimize simplifycfg codegenprepare early-tailduplication opt-phis
  early-ifcvt early-machinelicm machine-cse machine-sink peephole-opt lrshrink machine-scheduler stack-slot-coloring
  machine-cp machinelicm postra-machine-sink shrink-wrap machine-latecleanup branch-folder tailduplication
  if-converter postmisched post-RA-sched block-placement`;

/** Instruction selection and `twoaddressinstruction` still do their job, but do not optimize. */
const BY_ARCHITECTURE: readonly (readonly [RegExp, string])[] = [
  [
    /^(x86|i\d86)/,
    `x86-isel twoaddressinstruction x86-cmov-conversion x86-optimize-leas x86-cf-opt x86-avoid-sfb
    x86-execution-domain-fix break-false-deps x86-fixup-bw-insts x86-fixup-leas`,
  ],
  [
    /^(aarch64|arm64)/,
    `aarch64-isel aarch64-condopt aarch64-ccmp aarch64-cond-br-tuning aarch64-stp-suppress aarch64-mi-peephole-opt
    aarch64-copyelim aarch64-ldst-opt`,
  ],
  [
    /^riscv/,
    `riscv-isel riscv-codegenprepare riscv-fold-mem-offset riscv-opt-w-instrs riscv-merge-base-offset riscv-copyelim
    riscv-make-compressible`,
  ],
  // `arm-ldst-opt` is needed: it splits a double load or store whose registers turned out not to be a pair.
  [/^(arm|thumb)/, 'arm-isel twoaddressinstruction arm-prera-ldst-opt'],
  [/^hexagon/, ''],
];

/** Their positions. An architecture on which this has not been tested has none. */
export function optionalPasses(pipeline: LlvmPipeline): number[] {
  const architecture = architectureOf(pipeline.machine.triple);
  const own = BY_ARCHITECTURE.find(([pattern]) => pattern.test(architecture))?.[1];
  return own === undefined ? [] : pipeline.find(`${ON_EVERY_TARGET} ${own}`.split(/\s+/));
}

/** The bridge must be told what kind of strategy the target's scheduler has. Other targets' picks are not asked. */
export function pickBitFor({ machine }: LlvmPipeline): number {
  if (/^(x86|i\d86|aarch64|arm|thumb|riscv)/.test(machine.triple)) return DecisionBit.pick;
  return machine.triple.startsWith('hexagon') ? DecisionBit.vliwPick : 0;
}
