// `mirpipe/jest`: a jest transformer that reads TypeScript as mirpipe itself does.

import { createCompiler, transpile } from '../config/transpile';
import { formatError } from '../support/errors';

const compiler = createCompiler();

function transform(text: string, file: string): { code: string } {
  try {
    return { code: transpile(compiler, file, text, false) };
  } catch (error) {
    throw new SyntaxError(formatError(error));
  }
}

export { transform as process };
