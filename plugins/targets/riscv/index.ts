import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'riscv',
  apply(pipeline) {
    pipeline.addTarget({
      name: 'riscv',
      description: 'RISC-V, 64 and 32 bit',
      architectures: /^riscv(32|64)(be)?$/,
      load: async () => (await import('./target')).describeRiscV(),
    });
  },
});
