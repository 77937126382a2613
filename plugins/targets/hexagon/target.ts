import { readTables, type TargetDescription } from 'mirpipe';
import { branches } from './branches';
import { calls } from './calls';
import { copies } from './copies';
import { instrs, rangeOf, sinking } from './instrs';
import { registers } from './registers';
import { lostState } from './restarts';
import { scheduling } from './scheduling';

export function describe(): TargetDescription {
  return {
    tables: readTables('hexagon/tables.json'),
    mode: (subtarget) => (subtarget.has('hvx-length64b') ? 'hvx64' : 'hvx128'),
    complete: (spec) => ({ ...spec, cpu: spec.cpu || 'hexagonv68' }),
    restarts: { lostState },
    branches,
    calls,
    registers,
    instrs,
    copies,
    meaning: { range: rangeOf },
    sinking,
    scheduling,
  };
}
