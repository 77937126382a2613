import type { Source, SourceLocation } from './source';
import { withoutControls } from './words';

/** A failure that is reported as a message, with no stack trace. */
export class MirpipeError extends Error {
  /** The text that the command line prints. */
  format(): string {
    return `error: ${this.message}`;
  }
}

/** Wrong flags or configuration. */
export class UsageError extends MirpipeError {}

/** A fault that says by itself where it lies. */
export class LocatedError extends MirpipeError {
  /** Lines to show under it. */
  details: string | undefined = undefined;
}

/** A fault in a function that has no text. `place` is its file, or a line of the program's source. */
export class FunctionError extends LocatedError {
  constructor(
    private readonly place: string,
    private readonly functionName: string,
    message: string,
  ) {
    super(message);
  }

  override format(): string {
    const { place, functionName, message, details = [] } = this;
    const subject = message.includes(`'${functionName}'`) ? '' : `in function '${functionName}', `;
    return [`${place}: error: ${subject}${message}`, details].flat().join('\n');
  }
}

/** A fault at a known place in an input file. */
export class SourceError extends LocatedError {
  readonly location: SourceLocation;

  constructor(source: Source, offset: number, message: string) {
    super(message);
    this.location = source.locate(offset);
  }

  override format(): string {
    const { path, line, column } = this.location;
    const heading = `${path}:${line}:${column}: error: ${this.message}`;
    return [heading, excerpt(this.location), this.details ?? []].flat().join('\n');
  }
}

/** A fault at a known place in a configuration, a plugin or a tuning file. */
export class LocatedUsageError extends UsageError {
  constructor(private readonly located: SourceError) {
    super(located.message);
  }

  override format(): string {
    return this.located.format();
  }
}

const EXCERPT_WIDTH = 200;

function excerpt({ lineText, column }: SourceLocation): string {
  const start = Math.max(0, column - EXCERPT_WIDTH);
  const shown = withoutControls(lineText.slice(start, start + EXCERPT_WIDTH * 1.5));
  return `${shown}\n${shown.slice(0, column - 1 - start).replace(/[^\t]/g, ' ')}^`;
}

/** The text that the command line prints for any failure. */
export function formatError(error: unknown): string {
  return error instanceof MirpipeError ? error.format() : `error: ${describeError(error)}`;
}

/** What the system refuses, such as space on a disk, is no fault of mirpipe's. */
export function describeError(error: unknown): string {
  const isExpected = error instanceof MirpipeError || (error as NodeJS.ErrnoException | undefined)?.syscall;
  return `${isExpected ? '' : 'internal error: '}${messageOf(error)}`;
}

/** Node's message, without the error code and the system call around it. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]*),.*/s, '$1');
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}
