import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { useCodeCache } from '../support/code-cache';

useCodeCache();
// A thread serves either the compiles of `exec` or a search of `tune`.
Promise.all([
  import('./host'),
  workerData.isForTune ? import('../search/tune/worker') : import('../exec/module'),
]).then(([{ host }, { serve }]) => serve(host, parentPort as MessagePort, workerData));
