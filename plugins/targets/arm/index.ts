import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'arm',
  apply(pipeline) {
    pipeline.addTarget({
      name: 'arm',
      description: '32-bit ARM, with Thumb1 and Thumb2',
      architectures: /^(arm(?!64)|thumb|xscale)/,
      load: async () => (await import('./target')).describeArm(),
    });
  },
});
