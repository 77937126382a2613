import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { useCodeCache } from '../support/code-cache';

useCodeCache();
import('./worker').then(({ serve }) => serve(parentPort as MessagePort, workerData));
