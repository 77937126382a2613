import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { useCodeCache } from '../support/code-cache';

useCodeCache();
// A thread serves either the pool of `run` or a search of `tune`.
(workerData.isForTune ? import('../search/worker') : import('./worker')).then(({ serve }) =>
  serve(parentPort as MessagePort, workerData),
);
