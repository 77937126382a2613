import { definePlugin, type TargetDescription } from 'mirpipe';

/** A target's tables and rules are loaded only for input that needs them. */
function target(
  name: string,
  description: string,
  architectures: RegExp,
  importRules: () => Promise<{ describe(): TargetDescription }>,
) {
  const load = async () => (await importRules()).describe();
  return definePlugin({
    name,
    apply: (pipeline) => pipeline.addTarget({ name, description, architectures, load }),
  });
}

export const targets = [
  target('x86', 'x86, 64 and 32 bit', /^(x86_64h?|amd64|i[3-9]86)$/, () => import('./x86/target')),
  target(
    'aarch64',
    'AArch64',
    /^(aarch64(_be|_32|_lfi)?|arm64(e|ec|_32)?)$/,
    () => import('./aarch64/target'),
  ),
  target('riscv', 'RISC-V, 64 and 32 bit', /^riscv(32|64)(be)?$/, () => import('./riscv/target')),
  target(
    'arm',
    '32-bit ARM, with Thumb1 and Thumb2',
    /^(arm(?!64)|thumb|xscale)/,
    () => import('./arm/target'),
  ),
  target('hexagon', 'Hexagon, with HVX', /^hexagon$/, () => import('./hexagon/target')),
  target('amdgpu', 'AMD GPUs from GCN on', /^amdgcn$/, () => import('./amdgpu/target')),
];
