import { choose } from './command-line';
import type { Program } from './corpus';
import { words } from './shell';

/** How to build and run programs for one target. */
export interface Platform {
  readonly name: string;
  /** The major version of clang and llc, if not 22. */
  readonly llvm?: number;
  readonly compileFlags: readonly string[];
  readonly llcFlags?: readonly string[];
  /** Absent if programs cannot be run here: llc then only verifies and assembles them. */
  readonly linkFlags?: readonly string[];
  readonly emulator?: string;
  /** A file of runtime/ that stands in for the C library. */
  readonly runtime?: string;
  /** GCC's command for the same machine and library, if sizes are compared with its own. */
  readonly gcc?: readonly string[];
  /** Which programs it can compile; by default, all but GPU kernels. */
  builds?(program: Program): boolean;
  /** Which of those it can link and run; by default, all. */
  runs?(program: Program): boolean;
  /** Matches the `define` lines of functions that llc cannot restart from MIR. They are compiled apart. */
  readonly unrestartable?: RegExp;
}

export function crossLinux(
  name: string,
  triple: string,
  emulator: string,
  compileFlags = [`--target=${triple}`],
): Platform {
  return { name, compileFlags, linkFlags: [`--target=${triple}`, '-static', '-fuse-ld=lld'], emulator };
}

export function canBuild(platform: Platform, program: Program): boolean {
  if (program.platforms?.includes(platform.name) === false) return false;
  return platform.builds?.(program) ?? !program.isKernel;
}

/** Debian's C library is for ARMv5, and code for any later ARM links with it. */
function arm(name: string, ...compileFlags: string[]): Platform {
  const headers = '/usr/arm-linux-gnueabi/include';
  const includes = words`-cxx-isystem ${headers}/c++/12 -cxx-isystem ${headers}/c++/12/arm-linux-gnueabi`;
  const flags = [...compileFlags, ...includes, ...borrowedHeaders('arm-linux-gnueabi')];
  const platform = crossLinux(name, 'armv5te-linux-gnueabi', 'qemu-arm', flags);
  // MIR does not hold the size of the area where a function stores its register arguments.
  return { ...platform, unrestartable: /\.\.\.\)|\bbyval\(/ };
}

/** The declarations of another target's C library, with the same sizes of types. */
function borrowedHeaders(triple: string): string[] {
  return ['-nostdlibinc', '-idirafter', `/usr/${triple}/include`, '-idirafter', '/usr/include'];
}

const isPlainC = ({ isCpp, isKernel }: Program) => !isCpp && !isKernel;

/** A microcontroller, whose programs link with picolibc and GCC's support routines for one `multilib` of `triple`. */
function bareMetal(
  name: string,
  triple: string,
  multilib: string,
  emulator: string,
  flags: string[],
): Platform {
  const picolibc = `/usr/lib/picolibc/${triple}`;
  const version = triple.startsWith('arm') ? '12.2.1' : '12.2.0';
  const folders = [`${picolibc}/lib`, `/usr/lib/gcc/${triple}/${version}`];
  return {
    name,
    compileFlags: [...flags, '-isystem', `${picolibc}/include`, '-idirafter', '/usr/include'],
    linkFlags: [...folders.map((folder) => `-L${folder}/${multilib}`), '-lc', '-lgcc'],
    runtime: 'picolibc.c',
    emulator,
    gcc: [`${triple}-gcc`, '--specs=picolibc.specs', '-idirafter', '/usr/include', ...flags.slice(1)],
    builds: isPlainC,
    runs: ({ name }) => name !== 'position-independent',
  };
}

function cortexM(core: string, version: string): Platform {
  const flags = words`--target=arm-none-eabi -mcpu=cortex-${core} -mfloat-abi=soft -fomit-frame-pointer`;
  return bareMetal(`cortex-${core}`, 'arm-none-eabi', `thumb/${version}/nofp`, 'qemu-arm', flags);
}

function rv32(name: string, extensions = ''): Platform {
  const flags = words`--target=riscv32-unknown-elf -march=rv32imac${extensions} -mabi=ilp32`;
  return bareMetal(name, 'riscv64-unknown-elf', 'rv32imac/ilp32', 'qemu-riscv32', flags);
}

export const X86_64: Platform = { name: 'x86-64', compileFlags: [], linkFlags: ['-no-pie', '-fuse-ld=lld'] };

const PLATFORMS: readonly Platform[] = [
  X86_64,
  {
    ...crossLinux('x86-32', 'i686-linux-gnu', 'qemu-i386'),
    compileFlags: ['--target=i686-linux-gnu', ...borrowedHeaders('i686-linux-gnu')],
    // For the comparisons that restart llc: MIR does not say that a function pushes its arguments.
    llcFlags: ['-no-x86-call-frame-opt'],
    // Stock llc's build of it crashes too.
    runs: ({ name }) => name !== 'duktape',
    builds: isPlainC,
  },
  crossLinux('aarch64', 'aarch64-linux-gnu', 'qemu-aarch64'),
  crossLinux('riscv64', 'riscv64-linux-gnu', 'qemu-riscv64'),
  {
    name: 'riscv32',
    compileFlags: ['--target=riscv32-linux-gnu', ...borrowedHeaders('arm-linux-gnueabi')],
    builds: isPlainC,
  },
  rv32('rv32imac'),
  // qemu 7.2 does not know these extensions.
  { ...rv32('rv32-zc', '_zcb_zcmp'), linkFlags: undefined, gcc: undefined },
  arm('arm', '--target=armv7a-linux-gnueabi', '-mfloat-abi=softfp'),
  arm('thumb1', '--target=thumbv6m-linux-gnueabi'),
  arm('thumb2', '--target=armv7a-linux-gnueabi', '-mthumb', '-mfloat-abi=softfp'),
  cortexM('m0', 'v6-m'),
  cortexM('m4', 'v7e-m'),
  {
    name: 'hexagon',
    compileFlags: ['--target=hexagon-unknown-elf', '-mv60', '-G0', ...borrowedHeaders('arm-linux-gnueabi')],
    // qemu 7.2 refuses the later version that llc would otherwise stamp on the object.
    llcFlags: ['-mcpu=hexagonv60', '-hexagon-small-data-threshold=0'],
    linkFlags: [],
    runtime: 'hexagon.c',
    emulator: 'qemu-hexagon',
    builds: isPlainC,
    runs: ({ name }) => name !== 'duktape',
  },
  {
    name: 'amdgpu',
    // Without `-fno-builtin`, a call of `printf` is taken for OpenCL's.
    compileFlags: words`--target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -fno-builtin
      ${borrowedHeaders('aarch64-linux-gnu')}`,
    llcFlags: ['-mcpu=gfx900'],
    // Inlining makes the first two so large that llc's verifier takes many minutes. llc miscompiles the third.
    builds: ({ isCpp, name }) => !isCpp && !['duktape', 'stb-image', 'stack-frames'].includes(name),
  },
];

export const platformNamed = (name: string) => chosenPlatforms([name])[0];

/** The bare-metal ones are chosen only by name, since they need packages that CI does without. */
export function chosenPlatforms(names: readonly string[] | undefined): Platform[] {
  if (!names) return PLATFORMS.filter(({ runtime }) => runtime !== 'picolibc.c');
  return choose('platform', PLATFORMS, names, ({ name }) => name);
}
