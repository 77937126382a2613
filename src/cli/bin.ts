#!/usr/bin/env node
import { useCodeCache } from '../support/code-cache';

useCodeCache();
import('./main').then(({ main }) => main());
