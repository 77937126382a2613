import { readTables, type TargetDescription } from 'mirpipe';
import { branches } from './branches';
import { calls } from './calls';
import { frames } from './frames';
import { instrs } from './instrs';
import { meaning } from './meaning';
import { registers } from './registers';
import { lostState } from './restarts';
import { sinking } from './sinking';
import { sizes } from './sizes';
import { complete, instructionSetOf } from './subtarget';
import { thumb1FrameLowering } from './thumb1';

export function describe(): TargetDescription {
  return {
    tables: readTables('arm/tables.json'),
    mode: instructionSetOf,
    complete,
    restarts: { lostState },
    branches,
    calls,
    frames,
    frameLowering: thumb1FrameLowering,
    registers,
    meaning,
    instrs,
    sinking,
    sizes,
  };
}
