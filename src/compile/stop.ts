import type { NextLeg, Repairs } from '../llvm/repairs';
import { SetAside } from '../llvm/set-aside';
import type { FunctionDocument } from '../mir/file';
import type { TextFunction } from '../mir/origin';
import { Driver } from '../pipeline/driver';
import type { PassReport } from '../pipeline/report';
import type { Step } from '../pipeline/schedule';
import { asPrinted } from '../session/hazards';
import type { Hazard } from '../session/hazards/hazard';
import type { Session } from '../session/session';
import {
  type FunctionTransform,
  inTurn,
  type Strategy,
  type TransformedSource,
  transformSource,
} from '../session/transform';
import { SourceError } from '../support/errors';
import type { Source } from '../support/source';

/** The work at one of llc's stops. */
export interface StopWork {
  readonly steps: readonly Step[];
  /** What sets a function aside. */
  readonly hazards: readonly Hazard[];
  /** What is only reported, since no leg follows. */
  readonly warnsOf: readonly Hazard[];
  readonly repairs: Repairs;
  readonly nextLeg: NextLeg;
  readonly strategy?: Strategy;
  afterPasses?(fn: TextFunction): void;
}

/** Runs a stop's passes on the MIR that llc wrote. Throws `SetAside` if llc could not restart on it. */
export function workAtStop(session: Session, source: Source, work: StopWork): Promise<TransformedSource> {
  const driver = new RepairingDriver(session, work);
  return transformSource({ ...session, driver, warnsOf: work.warnsOf }, source, (file, transform) => {
    const reasons = new Map<string, string>();
    for (const document of file.functions) {
      const printed = asPrinted(document, file.ir?.findFunction(document.name));
      const hazard = work.hazards.find(({ inMir }) => inMir?.(printed));
      if (hazard) reasons.set(document.name, hazard.reason);
    }
    if (reasons.size > 0) throw new SetAside(reasons);
    return (work.strategy ?? inTurn)(file, (document) => driver.guardReading(document, transform));
  });
}

class RepairingDriver extends Driver {
  private lastRead: FunctionDocument | undefined;

  constructor(
    { pipeline, driver }: Session,
    private readonly work: StopWork,
  ) {
    const steps = work.steps.map((step) => ({ ...step, isNamed: false }));
    // What is measured is the whole compile, and not each stop's part.
    const details = new Set([...driver.settings.details].filter((detail) => detail !== 'measurements'));
    super(pipeline, { ...driver.settings, steps, details });
  }

  override run(fn: TextFunction): PassReport[] {
    const { repairs, nextLeg } = this.work;
    this.lastRead = fn.origin.document;
    repairs.afterLeg(fn);
    const reports = super.run(fn);
    this.work.afterPasses?.(fn);
    repairs.beforeLeg(fn, nextLeg);
    return reports;
  }

  /** A function that llc printed in a way that cannot be read is no fault of the user's program. */
  guardReading(document: FunctionDocument, transform: FunctionTransform) {
    try {
      return transform(document);
    } catch (error) {
      if (!(error instanceof SourceError) || this.lastRead === document) throw error;
      throw new SetAside(new Map([[document.name, `its MIR cannot be read (${error.message})`]]));
    }
  }
}
