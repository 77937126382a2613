// The commands of the built package. Within this repository, the types of `mirpipe` are those that plugins see.

export const { check, compile, definePlugin, run, transform } =
  require('mirpipe') as typeof import('../../src/api');
