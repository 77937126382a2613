import { definePass, definePlugin } from 'mirpipe';
import { decisions, statistics } from './definition';
import { buildFrame, obstacleTo } from './frame';

export type { StackItem } from './definition';

const pass = definePass({
  name: 'prologepilog',
  description: 'Lays out the stack frame, and adds the prologue and epilogues',
  stages: { allocated: 'prologepilog' },
  decisions,
  statistics,
  changes: 'behaviour',
  isRequired: true,
  supports: (target) => target.frameLowering.supports(target),
  needsLiveness: true,
  skip: obstacleTo,
  run: buildFrame,
});

declare module 'mirpipe' {
  interface Passes {
    prologepilog: typeof pass;
  }
}

export default definePlugin({ name: 'prologepilog', apply: (pipeline) => pipeline.addPass(pass) });
