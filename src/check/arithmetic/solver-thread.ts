// Runs SMT-LIB scripts for solver.ts.

import { workerData } from 'node:worker_threads';
import type { SolverSetup } from './solver';

const { port, signal, library } = workerData as SolverSetup;
const loading = Promise.resolve().then(() => (require(library) as typeof import('z3-solver')).init());

port.on('message', async (script: string) => {
  port.postMessage(await run(script).catch(String));
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
});

/** Each script gets a new context, so that its answer does not depend on earlier ones. */
async function run(script: string): Promise<string> {
  const { Z3, em } = await loading;
  const config = Z3.mk_config();
  const context = Z3.mk_context(config);
  // The wrapper would start yet another thread, and copy the script onto a stack that it may not fit.
  const bytes = Buffer.from(`${script}\0`);
  const address = em._malloc(bytes.length);
  em.HEAPU8.set(bytes, address);
  const reply = em.ccall('Z3_eval_smtlib2_string', 'string', ['number', 'number'], [context, address]);
  em._free(address);
  Z3.del_context(context);
  Z3.del_config(config);
  return reply;
}
