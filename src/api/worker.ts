import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { useCodeCache } from '../support/code-cache';

useCodeCache();
// A thread serves either the pool of `run` or a search of `tune`.
Promise.all([
  import('./host'),
  workerData.isForTune ? import('../search/worker') : import('../run/worker'),
]).then(([{ host }, { serve }]) => serve(host, parentPort as MessagePort, workerData));
