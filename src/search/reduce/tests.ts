// The two ways to tell whether a candidate is still of interest.

import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Session } from '../../session/session';
import { formatError, MirpipeError, UsageError } from '../../support/errors';
import { makeTemporaryFolder } from '../../support/temporary-folder';
import { runScript } from '../script';
import { patienceAfter, withinTime } from '../time-limit';
import type { Draft } from './draft';
import { signatureOf } from './failure';

const GRACE_FOR_PASSES = 1000;
const GRACE_FOR_COMMAND = 5000;

export interface Test {
  /** Throws unless the input is of interest. If one function is to blame, returns its index. */
  start(input: Draft): Promise<number | undefined>;
  holds(candidate: Draft): Promise<boolean>;
  /** How the last candidate of interest failed. */
  readonly failure?: string;
  close?(): void;
}

/** Holds while the session's passes fail as they did on the input. */
export class PassesFail implements Test {
  failure: string | undefined = undefined;
  private signature = '';
  private limit: number;

  /** With `timeout`, in milliseconds, passes that take longer over a function have failed. */
  constructor(
    private readonly session: Session,
    private readonly timeout: number | undefined,
  ) {
    this.limit = timeout ?? Number.POSITIVE_INFINITY;
  }

  async start(input: Draft): Promise<number> {
    const start = Date.now();
    const found = await this.findFailure(input);
    if (!found)
      throw new MirpipeError(
        `no pass fails on '${input.source.path}'. Name the passes with --passes, and add --check or --verify for built-in ones; ` +
          'or say with --command what is of interest',
      );
    if (found.error instanceof UsageError) throw found.error;
    this.signature = signatureOf(found.error);
    this.failure = formatError(found.error);
    this.limit = this.timeout ?? patienceAfter(Date.now() - start, GRACE_FOR_PASSES);
    return found.index;
  }

  async holds(candidate: Draft): Promise<boolean> {
    const found = await this.findFailure(candidate);
    if (!found || signatureOf(found.error) !== this.signature) return false;
    this.failure = formatError(found.error);
    return true;
  }

  private async findFailure(draft: Draft): Promise<{ index: number; error: unknown } | undefined> {
    for (const index of draft.file.functions.keys()) {
      const fn = draft.read(index);
      try {
        if (fn.blocks.length > 0) withinTime(this.limit, () => this.session.driver.run(fn));
      } catch (error) {
        return { index, error };
      }
    }
    return undefined;
  }
}

/** Holds while a shell command, given the candidate's path, exits with 0. That is llvm-reduce's convention. */
export class CommandHolds implements Test {
  private readonly folder = makeTemporaryFolder();

  constructor(
    private readonly command: string,
    private timeout: number | undefined,
  ) {}

  async start(input: Draft): Promise<undefined> {
    const start = Date.now();
    const { problem, output } = await this.run(input);
    if (problem)
      throw new MirpipeError(
        `the command must exit with 0 for a file of interest, but on '${input.source.path}' it ${problem}${output && `:\n${output}`}`,
      );
    this.timeout ??= patienceAfter(Date.now() - start, GRACE_FOR_COMMAND);
  }

  async holds(candidate: Draft): Promise<boolean> {
    return (await this.run(candidate)).problem === undefined;
  }

  close(): void {
    this.folder.remove();
  }

  private run({ source }: Draft) {
    const file = path.join(this.folder.path, 'candidate.mir');
    writeFileSync(file, source.bytes);
    return runScript(this.command, [file], this.timeout);
  }
}
