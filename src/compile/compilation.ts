import { readFileSync } from 'node:fs';
import { type CodeSize, measureObject } from '../llvm/code-size';
import type { Llc } from '../llvm/llc';
import { mergeAssembly } from '../llvm/merge-assembly';
import type { Stop } from '../llvm/plan';
import { Repairs } from '../llvm/repairs';
import { ExceptionTables, TYPED_LANDING_PADS } from '../llvm/repairs/exception-tables';
import { SetAside } from '../llvm/set-aside';
import { SplitModule } from '../llvm/split-module';
import { Workspace } from '../llvm/workspace';
import type { FileReport, FunctionReport } from '../pipeline/report';
import { hazardsOf } from '../session/hazards';
import { LANDING_PADS } from '../session/hazards/common';
import type { Hazard } from '../session/hazards/hazard';
import { AMDGPU } from '../session/hazards/targets';
import type { Session } from '../session/session';
import { MirpipeError } from '../support/errors';
import { Source } from '../support/source';
import { assemble } from './assemble';
import type { IrInput } from './ir-input';
import { hazardsAt, type LegOptions, Legs } from './legs';
import { compareWithLlc, estimateCosts, type Figures, measureLlc } from './measure';
import type { Prepared, Product } from './prepare';

export interface Compiled extends Pick<FileReport, 'functions' | 'setAside' | 'warnings' | 'measurements'> {
  readonly chunks: readonly Buffer[];
}

export interface CompilationOptions extends LegOptions {
  /** What `figures` is to have, even if no reporter asks. */
  readonly measures?: 'size' | 'cost';
  /** Takes up an earlier compile of the same module, which set these functions aside. */
  readonly setAside?: Compiled['setAside'];
  /** With `setAside`: what llc wrote at one of that compile's stops, to skip the legs before it. */
  readonly from?: { readonly stop: number; readonly mir: Source };
}

/** Each attempt sets at least one more function aside, and runs llc again from the start. */
const MOST_ATTEMPTS = 25;

/** Takes a module through llc's legs, setting aside the functions that cannot pass, and joins the results. */
export class Compilation {
  /** What was measured, once it has run. */
  figures: Figures = {};
  /** Why each function that is left to llc is. */
  private readonly setAside = new Map<string, string>();
  private readonly unremedied: Hazard[];
  /** Whether functions with plain landing pads go through MIR, and get their tables afterwards. */
  private readonly rebuildsTables: boolean;
  private readonly workspace: Workspace;
  private readonly session: Session;
  private readonly ir: IrInput;
  private readonly llc: Llc;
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
    [this.session, this.stops] = [session, stops];
    this.workspace = new Workspace(ir.source.path, session.config.keepTemps);
    this.rebuildsTables = this.product !== 'mir' && ExceptionTables.canBeRebuilt(ir.triple, pipeline, stops);
    this.unremedied = hazardsOf(ir.triple)
      .filter((hazard) => !hazard.hasRemedy)
      .map((hazard) => (hazard === LANDING_PADS && this.rebuildsTables ? TYPED_LANDING_PADS : hazard));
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
    const hazards = [
      ...new Set(this.stops.flatMap((stop) => hazardsAt(this.prepared, stop, this.unremedied))),
    ];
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
    const legs = new Legs(this.prepared, workspace, {
      ...this.options,
      unremedied: this.unremedied,
      needsProduct: !only || this.isMeasured('size'),
      needsFinalMir: this.isMeasured('cost'),
    });
    this.finalMir = legs.finalMir;
    // Neither half's IR is needed then.
    const split = from && only ? undefined : this.split();
    this.checkMandatoryPasses();
    const isAllLeftToLlc = this.stops.length === 0 || this.setAside.size === ir.functions.length;
    if (isAllLeftToLlc && product !== 'mir')
      return { bytes: await legs.runAlone('whole', ir.source.bytes, product), functions: [...ir.reports] };

    const hasPads = ir.functions.some((fn) => !this.setAside.has(fn.name) && LANDING_PADS.inIr?.(fn));
    const tables = this.rebuildsTables && hasPads ? new ExceptionTables() : undefined;
    const isJoined = (split !== undefined || tables !== undefined) && product !== 'mir' && !only;
    const legsProduct = isJoined ? 'asm' : product;
    const first = from ?? {
      stop: 0,
      mir: await legs.runFirst(split?.half('main') ?? ir.source.bytes, legsProduct),
    };
    const { result, functions } = await legs.runFrom(first, legsProduct, new Repairs(tables));
    if (!isJoined) return { bytes: result, functions };

    let text = result.toString('latin1');
    if (split) {
      const half = await legs.runAlone('set-aside', split.half('set-aside'), 'asm', '-asm-verbose');
      text = mergeAssembly(text, half.toString('latin1'), ir.triple);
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
}
