import { definePlugin } from 'mirpipe';

export default definePlugin({
  name: 'amdgpu',
  apply(pipeline) {
    pipeline.addTarget({
      name: 'amdgpu',
      description: 'AMD GPUs from GCN on',
      architectures: /^amdgcn$/,
      load: async () => (await import('./target')).describeAmdgpu(),
    });
  },
});
