// llc's runs from one stop to the next, and the passes between them.

import { readFileSync } from 'node:fs';
import { narrow } from '../llvm/narrow';
import type { Stop } from '../llvm/plan';
import { findRejection } from '../llvm/rejection';
import type { Repairs } from '../llvm/repairs';
import { SetAside } from '../llvm/set-aside';
import { ToolError } from '../llvm/spawn';
import type { Workspace } from '../llvm/workspace';
import type { MachineFunction } from '../machine/function';
import { isSkippable } from '../pipeline/pass';
import type { FunctionReport } from '../pipeline/report';
import { affects } from '../session/hazards';
import type { Hazard } from '../session/hazards/hazard';
import { AMDGPU } from '../session/hazards/targets';
import type { Strategy, TransformedSource } from '../session/transform';
import { MirpipeError } from '../support/errors';
import { Source } from '../support/source';
import type { Prepared, Product } from './prepare';
import { type StopWork, workAtStop } from './stop';

export interface LegOptions {
  /** How to go through the functions at the last stop of `mir`. */
  readonly strategy?: Strategy;
  /**
   * The functions to measure. Others are dropped at each stop, so there is no program to link.
   * `afterPasses` may take more out of the set.
   */
  readonly only?: ReadonlySet<string>;
  atStop?(stop: number, mir: Source): void;
  afterPasses?(fn: MachineFunction): void;
}

export interface LegSettings extends LegOptions {
  /** What MIR cannot carry, and nothing repairs. */
  readonly unremedied: readonly Hazard[];
  /** Whether the last leg must write its product, and whether it must leave its MIR in `finalMir`. */
  readonly needsProduct: boolean;
  readonly needsFinalMir: boolean;
}

/** Whether the result is the MIR at this stop, so that llc does not restart after it. */
function isFinal({ product, stops }: Prepared, stop: Stop): boolean {
  return product === 'mir' && stop === stops.at(-1);
}

/** What a restart at the stop must guard against. */
export function hazardsAt(prepared: Prepared, stop: Stop, unremedied: readonly Hazard[]): Hazard[] {
  if (isFinal(prepared, stop)) return [];
  const restart = prepared.pipeline.restartAt(stop, prepared.stops);
  return unremedied.filter((hazard) => affects(hazard, restart));
}

/** The legs of one attempt. A function that cannot get through them ends it with `SetAside`. */
export class Legs {
  /** The code as late as llc can be stopped, for estimates of its cost. */
  readonly finalMir: Source[] = [];

  constructor(
    private readonly prepared: Prepared,
    private readonly workspace: Workspace,
    private readonly settings: LegSettings,
  ) {}

  /** Has llc compile IR by itself, in one leg. `name` is for the temporary files. */
  async runAlone(name: string, ir: Buffer | string, product: Product, ...flags: string[]): Promise<Buffer> {
    const { workspace } = this;
    const [input, output] = [workspace.write(`${name}.ll`, ir), workspace.file(`${name}.${product}`)];
    await this.prepared.llc.run(input, `-filetype=${product}`, ...flags, '-o', output);
    await this.keepFinalMir(input);
    return workspace.take(output).bytes;
  }

  /** Takes IR as far as the first stop. */
  async runFirst(ir: Buffer | string, product: Product): Promise<Source> {
    const { workspace } = this;
    const [stop] = this.prepared.stops;
    const input = workspace.write('main.ll', ir);
    const output = workspace.file(this.nameOfOutput(stop, product));
    await this.prepared.llc.run(input, ...this.flagsToReach(stop, product), '-o', output);
    return workspace.take(output);
  }

  /** Goes on from what llc wrote at a stop, to the end. */
  async runFrom(first: { stop: number; mir: Source }, product: Product, repairs: Repairs) {
    const { prepared, settings, workspace } = this;
    const { session, stops } = prepared;
    const reports = new Map(prepared.ir.reports.map((report) => [report.name, report]));
    const finish = (result: Buffer) => ({ result, functions: [...reports.values()] });
    let output = '';

    for (let index = first.stop; index < stops.length; index++) {
      const stop = stops[index];
      const next: Stop | undefined = stops[index + 1];
      const printed = index === first.stop ? this.narrowed(first.mir) : workspace.take(output);
      settings.atStop?.(index, printed);
      const work = this.workAt(stop, next, repairs);
      const edited = await workAtStop(session, printed, work);
      for (const { name, passes, damage } of edited.functions) {
        const earlier = reports.get(name)?.passes ?? [];
        reports.set(name, { name, passes: [...earlier, ...passes], ...(damage && { damage }) });
      }
      if (isFinal(prepared, stop)) return finish(Buffer.concat(edited.chunks));
      this.checkRequiredPasses(stop, edited.functions);
      if (settings.only?.size === 0) return finish(Buffer.alloc(0));

      const leg = { next, product, output: workspace.file(this.nameOfOutput(next, product)) };
      const rejection = await this.resume(stop, edited, leg);
      output = leg.output;
      if (!rejection) continue;

      // The fault is llc's own unless the function gets through without this stop's passes.
      const { functionName, message, error } = rejection;
      const suspects =
        edited.functions.find(({ name }) => name === functionName)?.passes.filter((pass) => pass.changed) ??
        [];
      if (suspects.length > 0) {
        const untouched = await workAtStop(session, printed, { ...work, steps: [] });
        if (
          (await this.resume({ ...stop, resumeAt: stop.at }, untouched, leg))?.functionName !== functionName
        ) {
          const names = suspects.map(({ pass }) => `'${pass}'`).join(' and ');
          throw new MirpipeError(`llc rejects what ${names} made of '${functionName}'; ${error.message}`);
        }
      }
      throw new SetAside(new Map([[functionName, `llc cannot restart on its MIR (${message})`]]));
    }
    return finish(settings.needsProduct ? readFileSync(output) : Buffer.alloc(0));
  }

  private workAt(stop: Stop, next: Stop | undefined, repairs: Repairs): StopWork {
    const { prepared } = this;
    const { pipeline } = prepared;
    const { unremedied, strategy, afterPasses } = this.settings;
    const isEnd = isFinal(prepared, stop);
    return {
      steps: stop.steps,
      hazards: hazardsAt(prepared, stop, unremedied),
      warnsOf: isEnd ? unremedied : [],
      repairs,
      nextLeg: {
        laysOutFrame: !isEnd && pipeline.runsBetween(pipeline.frameLayout, stop, next),
        isLast: !next,
      },
      strategy: isEnd ? strategy : undefined,
      afterPasses,
    };
  }

  /** Runs llc on edited MIR. If it fails on one function, says which and why. */
  private async resume(
    from: Stop,
    { chunks, functions }: TransformedSource,
    { next, product, output }: { next: Stop | undefined; product: Product; output: string },
  ) {
    const { workspace } = this;
    const { llc, pipeline, ir } = this.prepared;
    const { only, needsProduct } = this.settings;
    let bytes: Buffer = Buffer.concat(chunks);
    if (only && only.size < functions.length) bytes = this.narrowed(new Source(ir.source.path, bytes)).bytes;
    const input = workspace.write('edited.mir', bytes);
    const leg = [input, pipeline.resumeFlag(from)];
    try {
      if (next || needsProduct) await llc.run(...leg, ...this.flagsToReach(next, product), '-o', output);
      if (!next) await this.keepFinalMir(...leg, ...this.guardFlags);
    } catch (error) {
      const rejection = error instanceof ToolError && findRejection(error.stderr, workspace.take(input));
      if (!rejection) throw error;
      return { ...rejection, error };
    }
    workspace.discard(input);
    return undefined;
  }

  private narrowed(mir: Source): Source {
    const { only } = this.settings;
    return only ? narrow(mir, this.prepared.ir.triple, only) : mir;
  }

  /** If it is wanted, runs a last leg again as far as llc can be stopped. */
  private async keepFinalMir(...leg: string[]): Promise<void> {
    if (!this.settings.needsFinalMir) return;
    const { llc, pipeline } = this.prepared;
    const output = this.workspace.file('final.mir');
    await llc.run(...leg, `-stop-before=${pipeline.pointAt(pipeline.end)}`, '-o', output);
    this.finalMir.push(this.workspace.take(output));
  }

  /** llc's own pass is left out for the whole file, so a function that ours passed over would go without. */
  private checkRequiredPasses(stop: Stop, functions: readonly FunctionReport[]): void {
    const { pipeline } = this.prepared;
    const reasons = new Map<string, string>();
    for (const { pass } of stop.steps.filter(
      (step) => !isSkippable(step.pass) && pipeline.replaces(stop, step.pass),
    )) {
      for (const { name, passes } of functions) {
        const { skipped } = passes.find((report) => report.pass === pass.name) ?? {
          skipped: 'it is at another stage',
        };
        if (skipped) reasons.set(name, `'${pass.name}' must run on it but did not: ${skipped}`);
      }
    }
    if (reasons.size > 0) throw new SetAside(reasons);
  }

  private flagsToReach(stop: Stop | undefined, product: Product): string[] {
    return [
      ...this.guardFlags,
      stop ? `-stop-before=${this.prepared.pipeline.pointAt(stop.at)}` : `-filetype=${product}`,
    ];
  }

  private get guardFlags(): string[] {
    return [
      ...(this.forbidsPushes ? ['-no-x86-call-frame-opt'] : []),
      // A callee would save no registers, trusting callers that a stop keeps from learning which it uses.
      ...(AMDGPU.test(this.prepared.ir.triple) ? ['-enable-ipra=false'] : []),
    ];
  }

  /** Whether llc would forget that a function pushes arguments, at a stop where that cannot be repaired. */
  private get forbidsPushes(): boolean {
    const { pipeline, ir, stops } = this.prepared;
    const pushes = pipeline.passes.indexOf('x86-cf-opt');
    const last = stops.findLast(({ at }) => at <= pipeline.frameLayout);
    if (pushes < 0 || !last || last.at <= pushes) return false;
    const hasUsualStack =
      /^x86_64(?!.*x32)/.test(ir.triple) && !ir.module.mentions('override-stack-alignment');
    return !hasUsualStack || last.steps[0]?.stage !== 'allocated' || isFinal(this.prepared, last);
  }

  private nameOfOutput(stop: Stop | undefined, product: Product): string {
    return stop ? `before-${this.prepared.pipeline.pointAt(stop.at)}.mir` : `main.${product}`;
  }
}
