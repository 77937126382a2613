import { getOrCreate } from '../support/collections';
import type { AnyFunction } from './hooks';
import { isSkippable, type Pass, type PassContext, type Remark } from './pass';
import type { Listing, PassReport, RemarkReport } from './report';
import type { Step } from './schedule';

export type RemarkPlace = Pick<RemarkReport, 'instrId' | 'lineInFunction' | 'source'>;
export type Skip = Pick<PassReport, 'skipped' | 'isAtWrongStage'>;

/** A function that passes are run on. Its two kinds hold all that the driver does differently for MIR and for IR. */
export abstract class Subject<Kind extends AnyFunction = AnyFunction> {
  protected readonly ids = new Map<object, number>();
  /** No instruction or block has this id, or a higher one. */
  idBound = 0;
  protected latest: { version: number; listing: Listing } | undefined = undefined;

  constructor(
    readonly fn: Kind,
    /** Of its file. */
    readonly path: string,
  ) {}

  /** The function as plain data for reporters. It is the same object until the function is edited. */
  get listing(): Listing {
    const { version } = this.fn;
    if (this.latest?.version !== version) this.latest = { version, listing: this.list() };
    return this.latest.listing;
  }

  /** Whether the step concerns it at all. One that does not gets no report. */
  isDue(_: Step): boolean {
    return true;
  }

  /** Why the pass cannot run on it, if it cannot. */
  findSkip(pass: Pass): Skip | undefined {
    const fn: AnyFunction = this.fn;
    const isExempt = isSkippable(pass) && (fn.isIr ? fn : fn.ir)?.has('optnone');
    return isExempt ? { skipped: 'it is marked optnone' } : undefined;
  }

  abstract run(pass: Pass, context: PassContext): unknown;
  /** Where a remark's subject is: in the listings, in the file and in the program's source. */
  abstract locate(instr: Remark['instr'], sourceStart: number): RemarkPlace;
  protected abstract list(): Listing;

  /** An instruction or a block keeps its id from pass to pass. */
  protected idOf(part: object): number {
    return getOrCreate(this.ids, part, () => this.idBound++);
  }
}
