import path from 'node:path';
import { type Job, STANDARD_STREAM } from './jobs';

/** A rule for each output, in the syntax of `gcc -MD`. `scripts` are the configuration's files. */
export function printDepfile(jobs: readonly Job[], scripts: readonly string[]): string {
  const shared = scripts.map((file) => path.relative('', file));
  const rules = jobs.map(({ input, output = '' }) => {
    const needed = input === STANDARD_STREAM || input === output ? shared : [input, ...shared];
    return `${quote(output)}:${needed.map((file) => ` \\\n  ${quote(file)}`).join('')}\n`;
  });
  return rules.join('');
}

function quote(file: string): string {
  return file
    .replace(/(\\*)([ \t])/g, '$1$1\\$2')
    .replace(/[#:]/g, '\\$&')
    .replaceAll('$', '$$$$');
}
