import { checkFunction } from '../check/function';
import { describeSides, locateSides } from '../check/report';
import { snapshot } from '../check/snapshot';
import type { MachineFunction } from '../machine/function';
import { withFault } from './fault';
import type { Pass } from './pass';
import type { PassReport } from './report';

/**
 * Call it before a pass runs, and call what it returns if the pass changes the function. That throws
 * if the function now computes something else. `original` gives the function as it is now, which spares a copy.
 */
export function prepareCheck(
  fn: MachineFunction,
  pass: Pass,
  plugin: string,
  original?: () => MachineFunction,
): () => PassReport['check'] {
  if (pass.changes === 'behaviour')
    return () => ({ verdict: 'unchecked', reason: 'the pass changes behaviour' });
  const copy = original ? undefined : snapshot(fn);
  return () => {
    const verdict = checkFunction(original ? original() : (copy as MachineFunction), fn);
    if (verdict.verdict !== 'differs') return verdict;
    const { counterexample } = verdict;
    if (pass.changes === 'opcodes' && !counterexample)
      return { verdict: 'unchecked', reason: 'the pass rewrites opcodes' };
    const error = `pass '${pass.name}' of plugin '${plugin}' changed what '${fn.name}' computes: ${verdict.reason}`;
    const details = describeSides({ ...locateSides(verdict), counterexample });
    const fault = { pass: pass.name, foundBy: 'check', reason: verdict.reason } as const;
    throw withFault(Object.assign(fn.error(error, verdict.after.at), { details }), fault);
  };
}
