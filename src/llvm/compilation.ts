import { readFileSync } from 'node:fs';
import type { MachineFunction } from '../mir/function';
import type { FileReport, FunctionReport } from '../pipeline/report';
import type { Session } from '../run/session';
import type { Strategy, TransformedSource } from '../run/transform';
import { MirpipeError } from '../support/errors';
import { Source } from '../support/source';
import { assemble } from './assemble';
import { type CodeSize, measureObject } from './code-size';
import { affects, hazardsOf } from './hazards';
import { LANDING_PADS } from './hazards/common';
import type { Hazard } from './hazards/hazard';
import { AMDGPU } from './hazards/targets';
import type { IrInput } from './ir-input';
import type { Llc } from './llc';
import { compareWithLlc, estimateCosts, type Figures, measureLlc } from './measure';
import { mergeAssembly } from './merge-assembly';
import { narrow } from './narrow';
import type { LlcPipeline, Stop } from './plan';
import type { Prepared, Product } from './prepare';
import { findRejection } from './rejection';
import { Repairs } from './repairs';
import { ExceptionTables, TYPED_LANDING_PADS } from './repairs/exception-tables';
import { SetAside } from './set-aside';
import { ToolError } from './spawn';
import { SplitModule } from './split-module';
import { workAtStop } from './stop';
import { Workspace } from './workspace';

export interface Compiled extends Pick<FileReport, 'functions' | 'setAside' | 'warnings' | 'measurements'> {
  readonly chunks: readonly Buffer[];
}

export interface CompilationOptions {
  /** How to go through the functions at the last stop of `mir`. */
  readonly strategy?: Strategy;
  /** What `figures` is to have, even if no reporter asks. */
  readonly measures?: 'size' | 'cost';
  /** Takes up an earlier compile of the same module, which set these functions aside. */
  readonly setAside?: Compiled['setAside'];
  /** With `setAside`: what llc wrote at one of that compile's stops, to spare the legs before it. */
  readonly from?: { readonly stop: number; readonly mir: Source };
  /**
   * The functions to measure. Others are dropped at each stop, so there is no program to link.
   * `afterPasses` may take more out of the set.
   */
  readonly only?: ReadonlySet<string>;
  atStop?(stop: number, mir: Source): void;
  afterPasses?(fn: MachineFunction): void;
}

/** Each attempt sets at least one more function aside, and runs llc again from the start. */
const MOST_ATTEMPTS = 25;

/** One run of llc's legs, and of the passes between them. */
export class Compilation {
  /** What was measured, once it has run. */
  figures: Figures = {};
  /** Why each function that is left to llc is. */
  private readonly setAside = new Map<string, string>();
  /** What a restart at each stop must guard against. Nothing restarts after the last stop of `mir`. */
  private readonly hazards: Hazard[][];
  private readonly unremedied: Hazard[];
  /** Whether functions with plain landing pads go through MIR, and get their tables afterwards. */
  private readonly rebuildsTables: boolean;
  private readonly workspace: Workspace;
  private readonly session: Session;
  private readonly ir: IrInput;
  private readonly llc: Llc;
  private readonly pipeline: LlcPipeline;
  private readonly stops: readonly Stop[];
  private readonly product: Product;
  /** The MIR from which the latest attempt's costs are estimated. */
  private finalMir: Source[] = [];

  constructor(
    private readonly prepared: Prepared,
    private readonly options: CompilationOptions = {},
  ) {
    const { session, ir, pipeline, stops } = prepared;
    [this.ir, this.llc, this.product] = [ir, prepared.llc, prepared.product];
    [this.session, this.pipeline, this.stops] = [session, pipeline, stops];
    this.workspace = new Workspace(ir.source.path, session.config.keepTemps);
    this.rebuildsTables = this.product !== 'mir' && ExceptionTables.canBeRebuilt(ir.triple, pipeline, stops);
    this.unremedied = hazardsOf(ir.triple)
      .filter((hazard) => !hazard.hasRemedy)
      .map((hazard) => (hazard === LANDING_PADS && this.rebuildsTables ? TYPED_LANDING_PADS : hazard));
    this.hazards = stops.map((stop) =>
      this.isFinal(stop)
        ? []
        : this.unremedied.filter((hazard) => affects(hazard, pipeline.restartAt(stop, stops))),
    );
  }

  async run(): Promise<Compiled> {
    try {
      const compiled = await this.attemptUntilDone();
      if (this.isMeasured('size') || this.isMeasured('cost')) this.figures = await this.measure(compiled);
      if (!this.session.driver.settings.details.has('measurements')) return compiled;
      const baseline = await measureLlc(this.prepared, this.workspace);
      return { ...compiled, measurements: compareWithLlc(this.ir.module, baseline, this.figures) };
    } finally {
      this.workspace.close();
    }
  }

  private isMeasured(figure: 'size' | 'cost'): boolean {
    return this.options.measures === figure || this.session.driver.settings.details.has('measurements');
  }

  private async measure({ chunks: [bytes] }: Compiled): Promise<Figures> {
    const { llc, workspace, product } = this;
    const finalMir = product === 'mir' ? [new Source(this.ir.source.path, bytes)] : this.finalMir;
    let size: CodeSize | undefined;
    if (this.isMeasured('size') && product !== 'mir' && bytes.length > 0) {
      const object = product === 'obj' ? workspace.write('measured.o', bytes) : workspace.file('measured.o');
      if (product === 'asm') await assemble(llc, this.ir, workspace.write('measured.s', bytes), object);
      size = await measureObject(llc, object);
    }
    return { size, costs: estimateCosts(finalMir, this.prepared.selectTarget) };
  }

  private async attemptUntilDone(): Promise<Compiled> {
    const { setAside: known, from, only } = this.options;
    const hazards = [...new Set(this.hazards.flat())];
    for (const { name, reason } of known ?? []) this.setAside.set(name, reason);
    for (const fn of known ? [] : this.ir.functions) {
      const hazard = hazards.find(({ inIr }) => inIr?.(fn));
      if (hazard) this.setAside.set(fn.name, hazard.reason);
    }
    for (let attempt = 1; ; attempt++) {
      try {
        const { bytes, functions } = await this.attempt();
        const setAside = Array.from(this.setAside, ([name, reason]) => ({ name, reason }));
        return { chunks: [bytes], functions, setAside, warnings: [...this.llc.warnings] };
      } catch (error) {
        if (!(error instanceof SetAside) || from || (known && only)) throw error;
        for (const [name, reason] of error.reasons) this.setAside.set(name, reason);
        if (attempt === MOST_ATTEMPTS) this.setAllAside('llc could not restart on too many others');
      }
    }
  }

  private async attempt(): Promise<{ bytes: Buffer; functions: FunctionReport[] }> {
    const { ir, llc, workspace, product } = this;
    const { from, only } = this.options;
    this.finalMir = [];
    // Neither half's IR is needed then.
    const split = from && only ? undefined : this.split();
    this.checkMandatoryPasses();
    const isAllLeftToLlc = this.stops.length === 0 || this.setAside.size === ir.functions.length;
    if (isAllLeftToLlc && product !== 'mir') {
      const output = workspace.file(`whole.${product}`);
      const whole = workspace.write('whole.ll', ir.source.bytes);
      await llc.run(whole, `-filetype=${product}`, '-o', output);
      await this.keepFinalMir(whole);
      return { bytes: readFileSync(output), functions: [...ir.reports] };
    }

    const hasPads = ir.functions.some((fn) => !this.setAside.has(fn.name) && LANDING_PADS.inIr?.(fn));
    const tables = this.rebuildsTables && hasPads ? new ExceptionTables() : undefined;
    const isJoined = (split !== undefined || tables !== undefined) && product !== 'mir' && !only;
    const legsProduct = isJoined ? 'asm' : product;
    const first = from ?? { stop: 0, mir: await this.runFirstLeg(split, legsProduct) };
    const { result, functions } = await this.runLegs(first.stop, first.mir, legsProduct, new Repairs(tables));
    if (!isJoined) return { bytes: result, functions };

    let text = result.toString('latin1');
    if (split) {
      const half = workspace.write('set-aside.ll', split.half('set-aside'));
      const halfOutput = workspace.file('set-aside.s');
      await llc.run(half, '-filetype=asm', '-asm-verbose', '-o', halfOutput);
      await this.keepFinalMir(half);
      text = mergeAssembly(text, workspace.take(halfOutput).text, ir.triple);
    }
    const merged = Buffer.from(tables?.insertInto(text) ?? text, 'latin1');
    if (product === 'asm') return { bytes: merged, functions };
    const [assembly, object] = [workspace.write('merged.s', merged), workspace.file('merged.o')];
    await assemble(llc, ir, assembly, object);
    return { bytes: readFileSync(object), functions };
  }

  /** Divides the module, if anything is set aside. */
  private split(): SplitModule | undefined {
    const { ir, setAside } = this;
    if (setAside.size === 0) return undefined;
    // A GPU module has one table of its kernels and one layout of their shared memory.
    if (this.product !== 'mir' && (AMDGPU.test(ir.triple) || /apple|darwin|macho|aix|wasm/.test(ir.triple)))
      this.setAllAside(`an object for '${ir.triple}' cannot be made from two parts`);
    const split = new SplitModule(ir.source.text, ir.triple, setAside.keys());
    for (const { name } of ir.functions) {
      if (split.setAside.has(name) && !setAside.has(name))
        setAside.set(name, 'it shares block addresses with a function that is set aside');
    }
    return split;
  }

  private checkMandatoryPasses(): void {
    const step = this.stops.flatMap((stop) => stop.steps).find(({ pass }) => pass.isMandatory);
    if (!step || this.setAside.size === 0) return;
    const lines = Array.from(this.setAside, ([name, reason]) => `\n  ${name}: ${reason}`);
    throw new MirpipeError(
      `pass '${step.pass.name}' must run on every function, but these would be left to llc:${lines.join('')}`,
    );
  }

  private setAllAside(reason: string): void {
    for (const { name } of this.ir.functions) if (!this.setAside.has(name)) this.setAside.set(name, reason);
  }

  private async runFirstLeg(split: SplitModule | undefined, product: Product): Promise<Source> {
    const { workspace, stops } = this;
    const main = workspace.write('main.ll', split?.half('main') ?? this.ir.source.bytes);
    const output = workspace.file(this.nameOfOutput(stops[0], product));
    await this.llc.run(main, ...this.flagsToReach(stops[0], product), '-o', output);
    return workspace.take(output);
  }

  /** If costs are wanted, runs a last leg again as far as llc can be stopped. */
  private async keepFinalMir(...leg: string[]): Promise<void> {
    if (!this.isMeasured('cost')) return;
    const output = this.workspace.file('final.mir');
    await this.llc.run(...leg, `-stop-before=${this.pipeline.pointAt(this.pipeline.end)}`, '-o', output);
    this.finalMir.push(this.workspace.take(output));
  }

  private async runLegs(firstStop: number, firstMir: Source, product: Product, repairs: Repairs) {
    const { session, pipeline, stops, workspace, options } = this;
    const { only } = options;
    const needsProduct = !only || this.isMeasured('size');
    const narrowed = (mir: Source) => (only ? narrow(mir, this.ir.triple, only) : mir);
    const reports = new Map(this.ir.reports.map((report) => [report.name, report]));
    const finish = (result: Buffer) => ({ result, functions: [...reports.values()] });
    let output = '';

    for (let index = firstStop; index < stops.length; index++) {
      const stop = stops[index];
      const next: Stop | undefined = stops[index + 1];
      const printed = index === firstStop ? narrowed(firstMir) : workspace.take(output);
      options.atStop?.(index, printed);
      const laysOutFrame = !this.isFinal(stop) && pipeline.runsBetween(pipeline.frameLayout, stop, next);
      const work = {
        steps: stop.steps,
        hazards: this.hazards[index],
        warnsOf: this.isFinal(stop) ? this.unremedied : [],
        repairs,
        nextLeg: { laysOutFrame, isLast: !next },
        strategy: this.isFinal(stop) ? options.strategy : undefined,
        afterPasses: options.afterPasses,
      };
      const { chunks, functions } = await workAtStop(session, printed, work);
      for (const { name, passes, damage } of functions) {
        const earlier = reports.get(name)?.passes ?? [];
        reports.set(name, {
          name,
          passes: [...earlier, ...passes],
          ...(damage && { damage }),
        });
      }
      if (this.isFinal(stop)) return finish(Buffer.concat(chunks));
      this.checkRequiredPasses(stop, functions);
      if (only?.size === 0) return finish(Buffer.alloc(0));

      const resume = async (from: Stop, { chunks: mir }: Pick<TransformedSource, 'chunks'>) => {
        let bytes: Buffer = Buffer.concat(mir);
        if (only && only.size < functions.length) bytes = narrowed(new Source(printed.path, bytes)).bytes;
        const input = workspace.write('edited.mir', bytes);
        const leg = [input, pipeline.resumeFlag(from)];
        output = workspace.file(this.nameOfOutput(next, product));
        try {
          if (next || needsProduct)
            await this.llc.run(...leg, ...this.flagsToReach(next, product), '-o', output);
          if (!next) await this.keepFinalMir(...leg, ...this.guardFlags);
        } catch (error) {
          const rejection = error instanceof ToolError && findRejection(error.stderr, workspace.take(input));
          if (!rejection) throw error;
          return { ...rejection, error };
        }
        workspace.discard(input);
        return undefined;
      };
      const rejection = await resume(stop, { chunks });
      if (!rejection) continue;

      // The fault is llc's own unless the function gets through without this stop's passes.
      const { functionName, message, error } = rejection;
      const suspects =
        functions.find(({ name }) => name === functionName)?.passes.filter((pass) => pass.changed) ?? [];
      if (suspects.length > 0) {
        const untouched = await workAtStop(session, printed, { ...work, steps: [] });
        if ((await resume({ ...stop, resumeAt: stop.at }, untouched))?.functionName !== functionName) {
          const names = suspects.map(({ pass }) => `'${pass}'`).join(' and ');
          throw new MirpipeError(`llc rejects what ${names} made of '${functionName}'; ${error.message}`);
        }
      }
      throw new SetAside(new Map([[functionName, `llc cannot restart on its MIR (${message})`]]));
    }
    return finish(needsProduct ? readFileSync(output) : Buffer.alloc(0));
  }

  /** llc's own pass is left out for the whole file, so a function that ours passed over would go without. */
  private checkRequiredPasses(stop: Stop, functions: readonly FunctionReport[]): void {
    const reasons = new Map<string, string>();
    for (const { pass } of stop.steps.filter(
      (step) => step.pass.isRequired && this.pipeline.replaces(stop, step.pass),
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
      stop ? `-stop-before=${this.pipeline.pointAt(stop.at)}` : `-filetype=${product}`,
    ];
  }

  private get guardFlags(): string[] {
    return [
      ...(this.forbidsPushes ? ['-no-x86-call-frame-opt'] : []),
      // A callee would save no registers, trusting callers that a stop keeps from learning which it uses.
      ...(AMDGPU.test(this.ir.triple) ? ['-enable-ipra=false'] : []),
    ];
  }

  /** Whether llc would forget that a function pushes arguments, at a stop where that cannot be repaired. */
  private get forbidsPushes(): boolean {
    const { pipeline, ir } = this;
    const pushes = pipeline.passes.indexOf('x86-cf-opt');
    const last = this.stops.findLast(({ at }) => at <= pipeline.frameLayout);
    if (pushes < 0 || !last || last.at <= pushes) return false;
    const hasUsualStack =
      /^x86_64(?!.*x32)/.test(ir.triple) && !ir.module.mentions('override-stack-alignment');
    return !hasUsualStack || last.steps[0]?.stage !== 'allocated' || this.isFinal(last);
  }

  private nameOfOutput(stop: Stop | undefined, product: Product): string {
    return stop ? `before-${this.pipeline.pointAt(stop.at)}.mir` : `main.${product}`;
  }

  private isFinal(stop: Stop): boolean {
    return this.product === 'mir' && stop === this.stops.at(-1);
  }
}
