import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'aarch64',
  apply(pipeline) {
    pipeline.addTarget({
      name: 'aarch64',
      description: 'AArch64',
      architectures: /^(aarch64(_be|_32|_lfi)?|arm64(e|ec|_32)?)$/,
      load: async () => (await import('./target')).describeAArch64(),
    });
  },
});
