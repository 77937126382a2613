// Says no to every decision of the passes that MIRPIPE_REFUSE lists, or to those given as `pass/decision`.
module.exports = {
  name: 'refuse',
  isStateless: true,
  apply(pipeline) {
    for (const part of process.env.MIRPIPE_REFUSE.split(',')) {
      const [pass, decision] = part.split('/');
      for (const name of decision ? [decision] : Object.keys(pipeline.passes.get(pass).decisions))
        pipeline.anyDecision(pass, name).tap('refuse', () => false);
    }
  },
};
