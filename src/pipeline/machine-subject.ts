import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { isGeneric, possibleStages, STAGE_DESCRIPTIONS, type Stage } from '../machine/stage';
import type { Pass, PassContext, Remark } from './pass';
import { isSkippable } from './pass';
import { Recorder } from './recorder';
import type { Listing } from './report';
import type { Step } from './schedule';
import { OPTNONE, type RemarkPlace, type Subject } from './subject';

export class MachineSubject implements Subject {
  constructor(readonly fn: MachineFunction) {}

  get path(): string {
    return this.fn.origin.path;
  }

  get listing(): Listing {
    return Recorder.of(this.fn).listing;
  }

  isDue({ isWantedOn, stage }: Step): boolean {
    const { fn } = this;
    return isWantedOn?.(fn.target) !== false && (stage === undefined || stage === fn.get(possibleStages)[0]);
  }

  isAtWrongStage(pass: Pass): boolean {
    const { fn } = this;
    if (isGeneric(fn) || pass.supports?.(fn.target) === false) return false;
    const stages = fn.get(possibleStages);
    return stages.length > 0 ? !stages.some((stage) => stage in pass.stages) : !pass.runsBetweenStages?.(fn);
  }

  reasonToSkip(pass: Pass): string | undefined {
    const { fn } = this;
    if (isGeneric(fn)) return 'its instructions are not selected yet';
    if (pass.supports?.(fn.target) === false) return 'the pass is not for this target';
    if (this.isAtWrongStage(pass)) return `it is not ${describeStages(pass)}`;
    if (isSkippable(pass) && fn.ir?.has('optnone')) return OPTNONE;
    if (pass.needsLiveness && !fn.tracksLiveness) return 'its blocks do not list their live registers';
    return pass.skip?.(fn);
  }

  run(pass: Pass, context: PassContext): unknown {
    return pass.run(this.fn, context);
  }

  locate(instr: Remark['instr'], sourceStart: number): RemarkPlace {
    return Recorder.of(this.fn).locate(instr as Instr | undefined, sourceStart);
  }
}

export function describeStages(pass: Pass): string {
  return (
    (Object.keys(pass.stages) as Stage[]).map((stage) => STAGE_DESCRIPTIONS[stage]).join(', or ') ||
    'in LLVM IR'
  );
}
