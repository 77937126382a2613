// Takes parts out of a preset, by saying no to each of their decisions.
module.exports = {
  name: 'refuse',
  isStateless: true,
  options: {
    parts: { type: 'string', default: '', description: 'Each a pass or pass/decision, joined by +' },
  },
  apply(pipeline, { parts }) {
    for (const part of parts.split('+').filter(Boolean)) {
      const [pass, decision] = part.split('/');
      for (const name of decision ? [decision] : Object.keys(pipeline.passes.get(pass).decisions))
        pipeline.anyDecision(pass, name).tap('refuse', () => false);
    }
  },
};
