import { readTables, type SubtargetSpec, type TargetDescription } from 'mirpipe';
import { branches } from './branches';
import { copies } from './copies';
import { instrs } from './instrs';
import { lanes } from './lanes';
import { isWave32 } from './occupancy';
import { registers } from './registers';
import { sinking } from './sinking';

function complete({ triple, cpu, features }: SubtargetSpec): SubtargetSpec {
  const isHsa = triple.includes('-amdhsa');
  return {
    triple,
    cpu: cpu || (isHsa ? 'generic-hsa' : 'generic'),
    features: isHsa ? `+trap-handler,${features}` : features,
  };
}

export function describe(): TargetDescription {
  return {
    tables: readTables('amdgpu/tables.json'),
    mode: (subtarget) =>
      (isWave32(subtarget) ? 'wave32' : 'wave64') + (subtarget.has('vgpr-align2') ? '-aligned' : ''),
    complete,
    branches,
    registers,
    instrs,
    copies,
    frames: { savesRegistersEarly: true },
    sinking,
    lanes,
  };
}
