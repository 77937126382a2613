import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { MIRPIPE, withTemporaryFolder } from '../tools/conformance/shell';

export interface Measurement {
  readonly seconds: number;
  /** Of all its threads and processes. */
  readonly processorSeconds: number;
  /** Of its largest process. */
  readonly megabytes: number;
}

/** Gives the command line for one run, which may write to `output`. */
export type Contender = (output: string) => string[];

// Where it is set, every start of Node reads the certificates, which is no part of mirpipe's cost.
const { NODE_EXTRA_CA_CERTS: _, ...environment } = process.env;

/**
 * The best of up to `runs` whole-process runs of each. They take turns, so that noise falls on all alike.
 * No further round starts after `patience` seconds.
 */
export function race(contenders: Contender[], runs: number, patience = 2 * runs): Promise<Measurement[]> {
  return withTemporaryFolder(async (folder) => {
    const [output, usage] = [path.join(folder, 'output'), path.join(folder, 'usage')];
    const best = contenders.map(() => ({
      seconds: Infinity,
      processorSeconds: Infinity,
      megabytes: Infinity,
    }));
    const end = performance.now() + patience * 1000;
    for (let run = 0; run < runs && performance.now() < end; run++) {
      for (const [index, contender] of contenders.entries()) {
        rmSync(output, { recursive: true, force: true });
        const command = contender(output);
        const start = performance.now();
        const { status, stderr } = spawnSync('/usr/bin/time', ['-f', '%U %S %M', '-o', usage, ...command], {
          env: environment,
          cwd: folder,
          maxBuffer: 2 ** 28,
        });
        const seconds = (performance.now() - start) / 1000;
        if (status !== 0) throw new Error(`${command.join(' ')} failed:\n${stderr}`);
        const [user, system, kilobytes] = readFileSync(usage, 'utf8').split(' ').map(Number);
        best[index] = {
          seconds: Math.min(best[index].seconds, seconds),
          processorSeconds: Math.min(best[index].processorSeconds, user + system),
          megabytes: Math.min(best[index].megabytes, kilobytes / 1024),
        };
      }
    }
    return best;
  });
}

export function mirpipe(...words: string[]): string[] {
  return [process.execPath, MIRPIPE, ...words];
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((first, second) => first - second)[Math.floor(values.length * share)];
}

export const seconds = (measured: Pick<Measurement, 'seconds'>) =>
  measured.seconds < 1 ? `${(measured.seconds * 1000).toFixed(0)} ms` : `${measured.seconds.toFixed(2)} s`;
export const megabytes = (measured: Pick<Measurement, 'megabytes'>) => `${measured.megabytes.toFixed(0)} MB`;
export const ratio = (larger: number, smaller: number) => `${(larger / smaller).toFixed(1)}x`;

/** Starts a Markdown table. Returns a function that prints a row. */
export function table(title: string, columns: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n## ${title}\n`);
  row(...columns);
  console.log(`|${'---|'.repeat(columns.length)}`);
  return row;
}
