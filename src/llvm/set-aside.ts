import { MirpipeError } from '../support/errors';

/** Ends an attempt: these functions, each with the reason, must be left to llc in the next. */
export class SetAside extends MirpipeError {
  constructor(readonly reasons: ReadonlyMap<string, string>) {
    const [[name, reason]] = reasons;
    super(`'${name}' must be set aside, because ${reason}`);
  }
}
