/** Ends an attempt: these functions, each with the reason, must be left to llc in the next. */
export class SetAside extends Error {
  constructor(readonly reasons: ReadonlyMap<string, string>) {
    super('functions must be set aside');
  }
}
