/** What the verifier or the check found wrong with the work of a pass. */
export interface Fault {
  readonly pass: string;
  readonly foundBy: 'verifier' | 'check';
  readonly reason: string;
}

/** Tags an error, so that `reduce` need not pick its message apart. */
export function withFault<Failure extends Error>(error: Failure, fault: Fault): Failure {
  return Object.assign(error, { fault });
}

export function faultOf(error: unknown): Fault | undefined {
  return (error as { fault?: Fault } | undefined)?.fault;
}
