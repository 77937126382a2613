import { readTables, type TargetDescription } from 'mirpipe';
import { folding } from './accesses';
import { branches } from './branches';
import { calls } from './calls';
import { checking } from './checking';
import { copies } from './copies';
import { frames } from './frames';
import { instrs, sinking } from './instrs';
import { meaning } from './meaning';
import { registers } from './registers';
import { lostState } from './restarts';
import { sizes } from './sizes';

const widthOf = (triple: string) => (triple.startsWith('riscv32') ? 32 : 64);

export function describe(): TargetDescription {
  return {
    tables: readTables('riscv/tables.json'),
    mode: ({ triple }) => `riscv${widthOf(triple)}`,
    complete: (spec) =>
      spec.cpu && spec.cpu !== 'generic' ? spec : { ...spec, cpu: `generic-rv${widthOf(spec.triple)}` },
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
    folding,
  };
}
