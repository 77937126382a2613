import path from 'node:path';
import { MirpipeError } from '../support/errors';
import { STANDARD_STREAM } from '../support/links';
import { packagePath } from '../support/package-root';
import type { Job } from './jobs';

/** A rule for each output, in the syntax of `gcc -MD`. `scripts` are the configuration's files. */
export function printDepfile(jobs: readonly Job[], scripts: readonly string[]): string {
  const shared = scripts.map((file) => path.relative('', file));
  const rules = jobs.map(({ input, output = '' }) => {
    const needed = input === STANDARD_STREAM || input === output ? shared : [input, ...shared];
    // Make reads `out: a=b` as an assignment, and Ninja knows no escape. Both read `out: other a=b` as a rule.
    const lead = needed[0]?.includes('=') ? [packagePath('package.json')] : [];
    return `${quoteTarget(output)}:${[...lead, ...needed].map((file) => ` \\\n  ${quote(file)}`).join('')}\n`;
  });
  return rules.join('');
}

/** Make has no escape for `=`, but it tells rules from assignments before it expands functions. */
function quoteTarget(file: string): string {
  return quote(file).replaceAll('%', '\\%').replaceAll('=', '$(strip =)');
}

function quote(file: string): string {
  if (/[\r\n]/.test(file)) throw new MirpipeError(`a depfile cannot name ${JSON.stringify(file)}`);
  return (
    file
      .replace(/^(?=[+?!]?=)/, './')
      .replace(/(\\*)([ \t])/g, '$1$1\\$2')
      .replace(/[#:|]/g, '\\$&')
      // Make looks for `;` twice, and takes away one level of quoting each time.
      .replaceAll(';', '\\\\\\;')
      .replaceAll('$', '$$$$')
  );
}
