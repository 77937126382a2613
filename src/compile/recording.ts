// Follows functions along LLVM's pipeline, so that instructions keep their ids from stop to stop, and so that
// LLVM's own passes can be reported.

import type { FunctionHandler, Route } from '../llvm/connection';
import type { LiveFunction } from '../llvm/live-origin';
import type { MessageReader } from '../llvm/message';
import type { LlvmPipeline } from '../llvm/pipeline';
import { ChangeReader } from '../llvm/read-changes';
import type { Target } from '../machine/target/target';
import { countInstrs, printListing } from '../pipeline/listing';
import { MachineSubject } from '../pipeline/machine-subject';
import { PluginError } from '../pipeline/plugin-error';
import type { Listing, PassReport, RemarkReport } from '../pipeline/report';
import type { Session } from '../session/session';

/** Asks for a report of each of LLVM's passes. */
export interface Tracing {
  /** Is given a function while LLVM still has it so. What it returns judges the next version. */
  readonly prepareCheck?: (before: LiveFunction) => (after: LiveFunction) => PassReport['check'];
  /** Is given the function as LLVM prints it, after each pass that runs. */
  readonly observe?: (name: string, pass: string, listing: Listing) => void;
}

interface Passes extends Omit<FunctionHandler, 'visit'> {
  visit(fn: LiveFunction, position: number, subject?: MachineSubject): void;
}

/** What is recorded of a module's functions. */
export class Recording {
  /** Whether a plugin wants the function after each of LLVM's passes. */
  readonly isTapped: boolean;
  readonly keepsListings: boolean;
  /** Just after each machine pass, if those are followed. */
  readonly positions: readonly number[];

  constructor(
    readonly session: Session,
    readonly pipeline: LlvmPipeline,
    readonly tracing: Tracing | undefined,
  ) {
    const { kinds } = pipeline.machine;
    const isFollowed = (at: number) =>
      kinds[at - 1] === 'machine' || (kinds[at - 1] === 'module' && pipeline.stageAt(at));
    this.isTapped = session.pipeline.hooks.afterLlvmPass.taps.length > 0;
    this.keepsListings = session.driver.settings.details.has('listings');
    this.positions = tracing || this.isTapped ? kinds.map((_, at) => at + 1).filter(isFollowed) : [];
  }

  get isWanted(): boolean {
    return this.keepsListings || this.positions.length > 0;
  }

  get needsModel(): boolean {
    return this.isTapped || this.tracing?.prepareCheck !== undefined;
  }
}

/** One function's record. It stands in front of the handler that runs the session's passes. */
export class Recorder implements FunctionHandler {
  readonly target: Target;
  readonly route: Route;
  readonly decide: FunctionHandler['decide'];
  private readonly reader = new ChangeReader();
  private readonly stops: number[];
  /** The positions after the passes of LLVM's that are yet to be reported. */
  private readonly ahead: number[];
  private changedAt: number | undefined = undefined;
  /** What the session's passes made of the function, until LLVM has applied it. */
  private edited: { listing: Listing; reports: readonly PassReport[] } | undefined = undefined;
  private check: ((after: LiveFunction) => PassReport['check']) | undefined = undefined;
  private instrCount = 0;

  constructor(
    private readonly recording: Recording,
    private readonly name: string,
    private readonly passes: Passes,
    private readonly reports: PassReport[],
  ) {
    const { positions, isTapped } = recording;
    const { stops } = passes.route;
    this.target = passes.target;
    this.decide = passes.decide;
    this.ahead = [...positions];
    this.stops = [...stops, ...(isTapped ? positions : [])];
    this.route = { ...passes.route, stops: this.stops, watches: [...positions, ...stops] };
  }

  watch(changes: MessageReader, position: number): boolean {
    const { reader, edited } = this;
    const { tracing } = this.recording;
    const before = reader.listing;
    // A function is first seen after the pass that made it.
    if (before.length === 0) this.takeBefore(position);
    this.reportUnchanged(position);
    const remarks = reader.read(changes, edited?.listing);
    this.edited = undefined;
    if (edited) this.observe(edited.reports, before);
    else {
      if (reader.listing !== before) this.changedAt = position;
      for (const at of this.takeBefore(position + 1)) this.report(at, before, remarks);
      if (tracing?.prepareCheck) this.stops.push(position);
    }
    return tracing !== undefined;
  }

  visit(fn: LiveFunction, position: number): void {
    const { reports } = this;
    const { tracing, isTapped } = this.recording;
    this.reportUnchanged(position + 1);
    const changed = this.changedAt === position;
    if (changed && this.check) reports.push({ ...(reports.pop() as PassReport), check: this.check(fn) });
    if (isTapped && this.hasRun(position)) this.callHook(fn, position, changed);
    if (this.passes.route.stops.includes(position)) this.runPasses(fn, position);
    this.check = tracing?.prepareCheck?.(fn);
  }

  finish(): void {
    this.reportUnchanged(Number.POSITIVE_INFINITY);
  }

  private runPasses(fn: LiveFunction, position: number): void {
    const { reader, reports } = this;
    const subject = new MachineSubject(fn, fn.origin.path).adopt(reader.listing, reader.idBound);
    const first = reports.length;
    this.passes.visit(fn, position, subject);
    if (this.recording.tracing) {
      for (const report of reports.splice(first)) {
        const { before = [], after = [] } = report.listings ?? {};
        reports.push({ ...report, instrs: { before: countInstrs(before), after: countInstrs(after) } });
      }
    }
    if (fn.isChanged) this.edited = { listing: subject.listing, reports: reports.slice(first) };
    else this.observe(reports.slice(first), reader.listing);
    reader.idBound = subject.idBound;
  }

  /** LLVM prints the function only once all the passes of a stop have run. */
  private observe(reports: readonly PassReport[], before: Listing): void {
    const { listing } = this.reader;
    const firstChange = reports.findIndex((report) => report.changed);
    this.instrCount = countInstrs(listing);
    for (const [at, { pass }] of reports.entries())
      this.recording.tracing?.observe?.(this.name, pass, at < firstChange ? before : listing);
  }

  private callHook(fn: LiveFunction, position: number, changed: boolean): void {
    const pass = this.recording.pipeline.passes[position - 1];
    try {
      this.recording.session.pipeline.hooks.afterLlvmPass.call({ fn, pass, changed });
    } catch (error) {
      if (error instanceof PluginError) error.subject = { path: fn.origin.path, functionName: fn.name };
      throw error;
    }
  }

  private hasRun(position: number): boolean {
    return this.recording.positions.includes(position) && !this.route.skips.includes(position - 1);
  }

  private takeBefore(end: number): number[] {
    const count = this.ahead.findIndex((at) => at >= end);
    return this.ahead.splice(0, count < 0 ? this.ahead.length : count);
  }

  /** LLVM says nothing after a pass that changes nothing. */
  private reportUnchanged(end: number): void {
    const { listing } = this.reader;
    for (const at of this.takeBefore(end)) if (listing.length > 0) this.report(at, listing, []);
  }

  private report(position: number, before: Listing, remarks: readonly RemarkReport[]): void {
    const { tracing, pipeline, session } = this.recording;
    const after = this.reader.listing;
    const changed = after !== before;
    if (!tracing || !(changed || this.hasRun(position))) return;
    const pass = pipeline.passes[position - 1];
    const instrs = { before: this.instrCount, after: changed ? countInstrs(after) : this.instrCount };
    const wantsText = changed && session.driver.settings.details.has('snapshots');
    this.instrCount = instrs.after;
    this.reports.push({
      pass,
      isLlvm: true,
      changed,
      instrs,
      milliseconds: 0,
      statistics: {},
      snapshots: wantsText ? { before: printListing(before), after: printListing(after) } : undefined,
      listings: { before, after },
      remarks,
    });
    tracing.observe?.(this.name, pass, after);
  }
}
