import { verify } from '../analysis/verify';
import type { AnyFunction } from './hooks';

/** The other hooks, and decisions, fire in the middle of a pass, which an edit would mislead. */
const BETWEEN_PASSES = ['beforeFunction', 'afterPass'];

/** Throws if a tap has edited the function when it may not, or has left it broken. */
export function checkEdits(fn: AnyFunction, versionBefore: number, hook?: string): void {
  if (fn.version === versionBefore) return;
  if (!BETWEEN_PASSES.includes(hook ?? ''))
    throw new Error('it edited the function while a pass was at work');
  const [problem] = fn.isIr ? [] : verify(fn);
  if (problem) throw new Error(`its edit left the function malformed at '${problem.at}': ${problem.message}`);
}
