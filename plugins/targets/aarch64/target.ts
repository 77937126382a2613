import { readTables, type TargetDescription } from 'mirpipe';
import { branches } from './branches';
import { calls } from './calls';
import { checking } from './checking';
import { folding } from './folding';
import { frames } from './frames';
import { instrs, sinking } from './instrs';
import { meaning } from './meaning';
import { registers } from './registers';
import { lostState } from './restarts';
import { sizes } from './sizes';

export function describe(): TargetDescription {
  return {
    tables: readTables('aarch64/tables.json'),
    complete: (spec) => ({
      ...spec,
      cpu: spec.cpu || (spec.triple.startsWith('arm64e-') ? 'apple-a12' : 'generic'),
    }),
    restarts: { lostState },
    branches,
    calls,
    checking,
    frames,
    registers,
    meaning,
    sizes,
    instrs,
    sinking,
    folding,
  };
}
