#!/usr/bin/env node
import { useCodeCache } from '../support/code-cache';
import { allowOptimizerTuning } from '../support/optimizer';

useCodeCache();
allowOptimizerTuning();
import('./main').then(({ main }) => main());
