import { readFileSync } from 'node:fs';
import type { FileReport, FunctionReport } from '../pipeline/report';
import type { Session } from '../run/session';
import type { Strategy, TransformedSource } from '../run/transform';
import { MirpipeError } from '../support/errors';
import type { Source } from '../support/source';
import { assemble } from './assemble';
import { affects, hazardsOf } from './hazards';
import type { Hazard } from './hazards/hazard';
import { AMDGPU } from './hazards/targets';
import { type IrInput, openIr } from './ir-input';
import { checkFlags, commonFlags, Llc } from './llc';
import { mergeAssembly } from './merge-assembly';
import { LlcPipeline, planStops, type Stop } from './plan';
import { findRejection } from './rejection';
import { Repairs } from './repairs';
import { SetAside } from './set-aside';
import { ToolError } from './spawn';
import { SplitModule } from './split-module';
import { workAtStop } from './stop';
import { Workspace } from './workspace';

/** `mir` is the program as the last pass leaves it. */
export type Product = 'obj' | 'asm' | 'mir';

export interface Compiled extends Pick<FileReport, 'functions' | 'setAside' | 'warnings'> {
  readonly chunks: readonly Buffer[];
}

export interface CompilationOptions {
  readonly signal?: AbortSignal;
  /** How to go through the functions at the last stop of `mir`. */
  readonly strategy?: Strategy;
}

/** Each attempt sets at least one more function aside, and runs llc again from the start. */
const MOST_ATTEMPTS = 25;

/** Works out how to take IR or bitcode through llc, with the session's passes in place of llc's own. */
export async function prepareIr(
  session: Session,
  source: Source,
  product: Product,
  { signal, strategy }: CompilationOptions,
): Promise<Compilation> {
  const { config } = session;
  const ir = await openIr(session, source, signal);
  checkFlags(config.llcFlags ?? [], ir.triple);
  if (product !== 'mir' && /windows|mingw|cygwin|uefi/.test(ir.triple))
    throw new MirpipeError(`cannot compile for '${ir.triple}': the state of Windows frames is not in MIR`);
  const llc = new Llc(ir.llvm, commonFlags(config, ir.triple, ir.source.text), signal);
  const pipeline = new LlcPipeline(await llc.listPasses());

  const selectTarget = await session.targets.forTriple(ir.triple);
  const targets = [...new Set(ir.functions.map(selectTarget))];
  const { settings } = session.driver;
  const steps = settings.steps.filter(
    (step) =>
      !settings.irSteps.includes(step) &&
      targets.some((target) => (step.pass.supports?.(target) ?? true) && (step.isWantedOn?.(target) ?? true)),
  );
  const missing = settings.steps.find(
    (step) =>
      step.isNamed && step.pass.isRequired && !settings.irSteps.includes(step) && !steps.includes(step),
  );
  if (missing && targets.length > 0)
    throw new MirpipeError(`pass '${missing.pass.name}' is not for the target '${ir.triple}'`);
  const stops = planStops(pipeline, steps, (pass) => session.pipeline.placements.has(pass));
  const running = [...settings.irSteps, ...stops.flatMap((stop) => stop.steps)].map((step) => step.pass);
  const absent = session.pipeline.passes.all.find((pass) => pass.isMandatory && !running.includes(pass));
  if (absent && product !== 'mir' && targets.length > 0)
    throw new MirpipeError(
      `pass '${absent.name}' must run on every function, but is not among the passes for '${ir.triple}'`,
    );
  if (product === 'mir' && stops.length === 0) {
    const at = pipeline.usualPosition('ssa');
    stops.push({ at, resumeAt: at, steps: [] });
  }

  return new Compilation(session, ir, llc, pipeline, stops, product, strategy);
}

export class Compilation {
  /** Why each function that is left to llc is. */
  private readonly setAside = new Map<string, string>();
  /** What a restart at each stop must guard against. Nothing restarts after the last stop of `mir`. */
  private readonly hazards: Hazard[][];
  private readonly unremedied: Hazard[];
  private readonly workspace: Workspace;

  constructor(
    private readonly session: Session,
    private readonly ir: IrInput,
    private readonly llc: Llc,
    private readonly pipeline: LlcPipeline,
    private readonly stops: readonly Stop[],
    private readonly product: Product,
    private readonly strategy: Strategy | undefined,
  ) {
    this.workspace = new Workspace(ir.source.path, session.config.keepTemps);
    this.unremedied = hazardsOf(ir.triple).filter((hazard) => !hazard.hasRemedy);
    this.hazards = stops.map((stop) =>
      this.isFinal(stop)
        ? []
        : this.unremedied.filter((hazard) => affects(hazard, pipeline.restartAt(stop, stops))),
    );
  }

  run(): Promise<Compiled> {
    return this.attemptUntilDone().finally(this.workspace.close);
  }

  private async attemptUntilDone(): Promise<Compiled> {
    const hazards = [...new Set(this.hazards.flat())];
    for (const fn of this.ir.functions) {
      const hazard = hazards.find(({ inIr }) => inIr?.(fn));
      if (hazard) this.setAside.set(fn.name, hazard.reason);
    }
    for (let attempt = 1; ; attempt++) {
      try {
        const { bytes, functions } = await this.attempt();
        const setAside = Array.from(this.setAside, ([name, reason]) => ({ name, reason }));
        return { chunks: [bytes], functions, setAside, warnings: [...this.llc.warnings] };
      } catch (error) {
        if (!(error instanceof SetAside)) throw error;
        for (const [name, reason] of error.reasons) this.setAside.set(name, reason);
        if (attempt === MOST_ATTEMPTS) this.setAllAside('llc could not restart on too many others');
      }
    }
  }

  private async attempt(): Promise<{ bytes: Buffer; functions: FunctionReport[] }> {
    const { ir, llc, workspace, product } = this;
    const split = this.split();
    this.checkMandatoryPasses();
    const isAllLeftToLlc = this.stops.length === 0 || this.setAside.size === ir.functions.length;
    if (isAllLeftToLlc && product !== 'mir') {
      const output = workspace.file(`whole.${product}`);
      await llc.run(workspace.write('whole.ll', ir.source.bytes), `-filetype=${product}`, '-o', output);
      return { bytes: readFileSync(output), functions: [...ir.reports] };
    }

    const main = workspace.write('main.ll', split?.half('main') ?? ir.source.bytes);
    const { result, functions } = await this.runLegs(main, split && product === 'obj' ? 'asm' : product);
    if (!split || product === 'mir') return { bytes: result, functions };

    const half = workspace.write('set-aside.ll', split.half('set-aside'));
    const halfOutput = workspace.file('set-aside.s');
    await llc.run(half, '-filetype=asm', '-asm-verbose', '-o', halfOutput);
    const merged = Buffer.from(
      mergeAssembly(result.toString('latin1'), workspace.take(halfOutput).text, ir.triple),
      'latin1',
    );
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

  private async runLegs(ir: string, product: Product) {
    const { session, pipeline, stops, workspace } = this;
    const repairs = new Repairs();
    const reports = new Map(this.ir.reports.map((report) => [report.name, report]));
    let output = workspace.file(this.nameOfOutput(stops[0], product));
    await this.llc.run(ir, ...this.flagsToReach(stops[0], product), '-o', output);

    for (const [index, stop] of stops.entries()) {
      const next: Stop | undefined = stops[index + 1];
      const printed = workspace.take(output);
      const laysOutFrame = !this.isFinal(stop) && pipeline.runsBetween(pipeline.frameLayout, stop, next);
      const work = {
        steps: stop.steps,
        hazards: this.hazards[index],
        warnsOf: this.isFinal(stop) ? this.unremedied : [],
        repairs,
        nextLeg: { laysOutFrame, isLast: !next },
        strategy: this.isFinal(stop) ? this.strategy : undefined,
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
      if (this.isFinal(stop)) return { result: Buffer.concat(chunks), functions: [...reports.values()] };
      this.checkRequiredPasses(stop, functions);

      const resume = async (from: Stop, { chunks: mir }: Pick<TransformedSource, 'chunks'>) => {
        const input = workspace.write('edited.mir', Buffer.concat(mir));
        output = workspace.file(this.nameOfOutput(next, product));
        try {
          await this.llc.run(
            input,
            pipeline.resumeFlag(from),
            ...this.flagsToReach(next, product),
            '-o',
            output,
          );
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
    return { result: readFileSync(output), functions: [...reports.values()] };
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
      ...(this.forbidsPushes ? ['-no-x86-call-frame-opt'] : []),
      // A callee would save no registers, trusting callers that a stop keeps from learning which it uses.
      ...(AMDGPU.test(this.ir.triple) ? ['-enable-ipra=false'] : []),
      stop ? `-stop-before=${this.pipeline.pointAt(stop.at)}` : `-filetype=${product}`,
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
