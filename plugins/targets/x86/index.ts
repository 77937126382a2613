import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'x86',
  apply(pipeline) {
    pipeline.addTarget({
      name: 'x86',
      description: 'x86, 64 and 32 bit',
      architectures: /^(x86_64h?|amd64|i[3-9]86)$/,
      load: async () => (await import('./target')).describeX86(),
    });
  },
});
