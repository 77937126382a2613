import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'hexagon',
  apply(pipeline) {
    pipeline.addTarget({
      name: 'hexagon',
      description: 'Hexagon, with HVX',
      architectures: /^hexagon$/,
      load: async () => (await import('./target')).describeHexagon(),
    });
  },
});
