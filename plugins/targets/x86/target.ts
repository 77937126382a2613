import { readTables, type TargetDescription } from 'mirpipe';
import { branches } from './branches';
import { copies } from './copies';
import { frames } from './frames';
import { instrs } from './instrs';
import { registers } from './registers';
import { sinking } from './sinking';

export function describeX86(): TargetDescription {
  return {
    tables: readTables('x86/tables.json'),
    mode: ({ architecture }) => (architecture.startsWith('i') ? 'x86-32' : 'x86-64'),
    branches,
    frames,
    registers,
    instrs,
    copies,
    sinking,
  };
}
