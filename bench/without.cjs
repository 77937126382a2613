// Takes passes out of a preset, by refusing each of their moves.

module.exports = {
  name: 'without',
  isStateless: true,
  options: { passes: { type: 'string', default: '', description: 'Their names, joined by +' } },
  apply(pipeline, { passes }) {
    for (const pass of passes.split('+').filter(Boolean))
      for (const decision of Object.keys(pipeline.passes.get(pass).decisions))
        pipeline.anyDecision(pass, decision).tap('without', () => false);
  },
};
