import type { AnyFunction } from './hooks';
import type { Pass, PassContext, Remark } from './pass';
import type { Listing, RemarkReport } from './report';
import type { Step } from './schedule';

export type RemarkPlace = Pick<RemarkReport, 'instrId' | 'lineInFunction' | 'source'>;

/** A function that passes are run on. It holds all that the driver does differently for MIR and for IR. */
export interface Subject {
  readonly fn: AnyFunction;
  /** Of its file. */
  readonly path: string;
  /** The same object until the function is edited. */
  readonly listing: Listing;
  /** Whether the step concerns it at all. One that does not gets no report. */
  isDue(step: Step): boolean;
  /** Whether the pass is for another stage than the function's. */
  isAtWrongStage?(pass: Pass): boolean;
  reasonToSkip(pass: Pass): string | undefined;
  run(pass: Pass, context: PassContext): unknown;
  locate(instr: Remark['instr'], sourceStart: number): RemarkPlace;
}

export const OPTNONE = 'it is marked optnone';
