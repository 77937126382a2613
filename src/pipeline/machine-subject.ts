import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { isGeneric, possibleStages, STAGE_DESCRIPTIONS, type Stage } from '../machine/stage';
import type { Pass, PassContext, Remark } from './pass';
import { Recorder } from './recorder';
import type { Listing, PassReport } from './report';
import type { Step } from './schedule';
import { OPTNONE, type RemarkPlace, type Subject, sparesOptnone } from './subject';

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

  reasonToSkip(pass: Pass): string | undefined {
    const { fn } = this;
    if (isGeneric(fn)) return 'its instructions are not selected yet';
    if (pass.supports?.(fn.target) === false) return 'the pass is not for this target';
    const stages = fn.get(possibleStages);
    const fits =
      stages.length > 0 ? stages.some((stage) => stage in pass.stages) : pass.runsBetweenStages?.(fn);
    if (!fits) return WRONG_STAGE + describeStages(pass);
    if (sparesOptnone(pass) && fn.ir?.has('optnone')) return OPTNONE;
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

const WRONG_STAGE = 'it is not ';

/** Whether a pass skipped a function for being at another stage. */
export function isWrongStage(report: PassReport): boolean {
  return report.skipped?.startsWith(WRONG_STAGE) ?? false;
}

export function describeStages(pass: Pass): string {
  return (
    (Object.keys(pass.stages) as Stage[]).map((stage) => STAGE_DESCRIPTIONS[stage]).join(', or ') ||
    'in LLVM IR'
  );
}
