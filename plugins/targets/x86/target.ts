import { readTables, type TargetDescription } from 'mirpipe';
import { branches } from './branches';
import { calls } from './calls';
import { checking } from './checking';
import { copies } from './copies';
import { frames } from './frames';
import { instrs } from './instrs';
import { meaning } from './meaning';
import { registers } from './registers';
import { lostState } from './restarts';
import { sinking } from './sinking';
import { sizes } from './sizes';

export function describe(): TargetDescription {
  return {
    tables: readTables('x86/tables.json'),
    mode: ({ architecture }) => (architecture.startsWith('i') ? 'x86-32' : 'x86-64'),
    // Every 64-bit CPU has SSE2, unless it is turned off.
    complete: (spec) =>
      spec.triple.startsWith('i') ? spec : { ...spec, features: `+sse2,${spec.features}` },
    restarts: { lostState },
    branches,
    calls,
    checking,
    frames,
    registers,
    meaning,
    sizes,
    instrs,
    copies,
    sinking,
  };
}
