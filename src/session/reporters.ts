import { withDefaults } from '../pipeline/options';
import { blame } from '../pipeline/plugin-error';
import type { RunReport } from '../pipeline/report';
import { UsageError } from '../support/errors';
import { identity, STANDARD_STREAM } from '../support/links';
import { settled } from '../support/settle';
import { writeOutput } from './files';
import type { Session } from './session';

export async function callReporters(
  { pipeline, reporters, options }: Session,
  report: RunReport,
): Promise<void> {
  // A trace has no other output.
  const stream = report.isTrace ? process.stdout : process.stderr;
  for (const reporter of reporters) {
    try {
      const reported = reporter.report(report, {
        options: withDefaults(reporter, options[reporter.name]),
        log: (text) => stream.write(`${text}\n`),
        write: (file, text) => writeReport(report, file, text),
        hasColors: stream.isTTY === true && stream.hasColors(),
      });
      await settled(reported);
    } catch (error) {
      blame(pipeline.ownerOf(reporter)?.name ?? reporter.name, `reporter '${reporter.name}'`, error);
    }
  }
}

async function writeReport({ files }: RunReport, file: string, text: string): Promise<void> {
  const taken = files.flatMap(({ input, output }) => (output === undefined ? input : [input, output]));
  const isTaken = (other: string) => identity(other) === identity(file);
  if (file === STANDARD_STREAM ? files.some(({ output }) => output === file) : taken.some(isTaken))
    throw new UsageError(`a report cannot go to '${file}', which the run's MIR also uses`);
  await writeOutput(file, Buffer.from(text));
}
