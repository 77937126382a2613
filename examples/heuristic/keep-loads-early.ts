import { definePlugin } from 'mirpipe';

/** A load that starts early has its value ready in time, so it sinks only to a block that seldom runs. */
export default definePlugin({
  name: 'keep-loads-early',
  isStateless: true,
  options: {
    coldShare: {
      type: 'number',
      minimum: 0,
      maximum: 1,
      default: 0.1,
      description: 'Sink a load only to a block that runs at most this often, relative to its own',
    },
  },
  apply(pipeline, { coldShare }) {
    pipeline
      .decision('machine-sink', 'sink')
      .tap('keep-loads-early', (verdict, { instr, from, to, frequencyOf }) => {
        if (!instr.mayLoad) return verdict;
        return verdict && frequencyOf(to) <= coldShare * frequencyOf(from);
      });
  },
});
