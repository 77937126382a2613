/** How to build and run programs for one target. */
export interface Platform {
  readonly name: string;
  readonly compileFlags: readonly string[];
  readonly llcFlags?: readonly string[];
  /** Absent if programs cannot be run here: llc then only verifies and assembles them. */
  readonly linkFlags?: readonly string[];
  readonly emulator?: string;
}

function crossLinux(
  name: string,
  triple: string,
  emulator: string,
  compileFlags = [`--target=${triple}`],
): Platform {
  return { name, compileFlags, linkFlags: [`--target=${triple}`, '-static', '-fuse-ld=lld'], emulator };
}

export const PLATFORMS: readonly Platform[] = [
  { name: 'x86-64', compileFlags: [], linkFlags: ['-no-pie', '-fuse-ld=lld'] },
  crossLinux('aarch64', 'aarch64-linux-gnu', 'qemu-aarch64'),
  crossLinux('riscv64', 'riscv64-linux-gnu', 'qemu-riscv64'),
];
