import { updateTest } from '../filecheck/update';
import { findLlvm } from '../llvm/installation';
import { describeFailure } from '../session/jobs';
import { UsageError } from '../support/errors';
import { STANDARD_STREAM } from '../support/links';
import { packagePath } from '../support/package-root';

/** The LLVM that the built-in targets describe. */
const PREFERRED_LLVM = '22';

export async function updateTestCommand(tests: string[], { llc }: { llc?: string }): Promise<number> {
  if (tests.includes(STANDARD_STREAM))
    throw new UsageError('a test is updated in place, so it must be a file');
  let llvm: ReturnType<typeof findLlvm> | undefined;
  const locate = async (tool: 'mirpipe' | 'llc') => {
    if (tool === 'mirpipe') return [process.execPath, packagePath('dist/cli.js')];
    llvm ??= findLlvm({ llc, version: PREFERRED_LLVM }).catch(() => findLlvm({ llc }));
    return [(await llvm).llc];
  };
  let status = 0;
  for (const test of tests) {
    try {
      const { isChanged, warnings } = await updateTest(test, locate);
      process.stderr.write(
        `${[...warnings, `${test}: ${isChanged ? 'updated' : 'unchanged'}`].join('\n')}\n`,
      );
    } catch (error) {
      if (error instanceof UsageError) throw error;
      process.stderr.write(`${describeFailure(test, error)}\n`);
      status = 1;
    }
  }
  return status;
}
