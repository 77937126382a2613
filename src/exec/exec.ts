// `mirpipe exec`: one report for all the compiles of a build.

import path from 'node:path';
import type { Figures } from '../compile/measure';
import type { Config } from '../config/config';
import type { CodeSize } from '../llvm/code-size';
import type { Llvm } from '../llvm/installation';
import type { FileReport, RunReport } from '../pipeline/report';
import { describeFailure, finishRun, reportOf } from '../session/jobs';
import { describeUnmatched } from '../session/selection';
import type { Session } from '../session/session';
import { type BuildOptions, interceptOptions } from './build';
import type { CommandOptions, Exit } from './command';
import { type Attendant, intercept } from './intercept';
import type { Invocation } from './invocation';
import type { Baselines } from './measure';
import type { ModuleResult } from './module';
import { Pool } from './pool';

/** The keys that are left out belong to `run` and `compile`. A build has its own flags for them. */
export interface ExecOptions
  extends Omit<Config, 'input' | 'output' | 'outDir' | 'depfile' | 'mtriple' | 'mcpu' | 'mattr' | 'llcFlags'>,
    CommandOptions {
  /** A program and its arguments. No shell reads them. */
  command: readonly string[];
}

/** It has a file for each run of clang or llc that made code, and for each link with LTO. */
export interface ExecReport extends RunReport, Exit {
  /** What the passes did not reach, and why. */
  readonly warnings: readonly string[];
}

export interface JobOptions extends BuildOptions {
  /** Told the size of each output that was written. */
  onSize?(file: FileReport, size: CodeSize): void;
}

export async function execInSession(
  given: Session,
  command: readonly string[],
  options: JobOptions = {},
): Promise<ExecReport> {
  const session = { ...given, config: { ...given.config, depfile: undefined } };
  const settings = interceptOptions(session, command, options);
  const start = Date.now();
  const isMeasured = session.driver.settings.details.has('measurements');
  await session.pipeline.hooks.beforeRun.promise({ inputs: [] });
  const job = new Job(session, options, isMeasured ? new (await import('./measure')).Baselines() : undefined);
  const exit = await intercept(command, {
    ...settings,
    attend: (invocation, llvm) => job.attend(invocation, llvm),
    notice: (invocation, error) => job.notice(invocation, error),
  }).finally(() => job.close());
  // The order in which compiles end is a matter of chance.
  const files = job.files.sort(
    (first, second) => compare(first.input, second.input) || compare(first.output, second.output),
  );
  const report = reportOf(session, files, start);
  await finishRun(session, report);
  return {
    ...report,
    ...exit,
    warnings: [...job.explainGaps(command, exit), ...describeUnmatched(session, report)],
  };
}

class Job {
  readonly files: FileReport[] = [];
  private readonly pool: Pool;
  private readonly products = new Set<Invocation['product']>();

  constructor(
    private readonly session: Session,
    private readonly options: JobOptions,
    private readonly baselines: Baselines | undefined,
  ) {
    this.pool = new Pool(session);
  }

  close(): Promise<void> {
    this.baselines?.folder.remove();
    return this.pool.close();
  }

  notice({ product, source, output }: Invocation, error: unknown): void {
    this.products.add(product);
    if (error)
      this.files.push({ input: source, output, error: describeFailure(source, error), functions: [] });
  }

  async attend(invocation: Invocation, llvm: Llvm): Promise<Attendant> {
    const { source, product } = invocation;
    const ofBaseline = this.baselines?.resultsOf(invocation);
    const isBaseline = ofBaseline !== undefined;
    const baseline =
      isBaseline || product === 'bitcode' ? undefined : await this.baselines?.measure(invocation, llvm);
    const modules = ofBaseline ?? [];
    let hasBegun = false;
    return {
      serve: async (pipes) => {
        try {
          if (!hasBegun && !isBaseline) this.session.pipeline.hooks.beforeFile.call({ input: source });
          hasBegun = true;
          modules.push(await this.pool.compile({ pipes, source, isBaseline }));
        } catch (error) {
          modules.push({ functions: [], costs: new Map(), error: describeFailure(source, error) });
          throw error;
        }
      },
      finish: async () => {
        if (!isBaseline && modules.length > 0) await this.conclude(invocation, llvm, modules, baseline);
      },
    };
  }

  private async conclude(invocation: Invocation, llvm: Llvm, modules: ModuleResult[], baseline?: Figures) {
    const { source: input, output } = invocation;
    const { onSize } = this.options;
    const error = modules.find((module) => module.error)?.error;
    // ThinLTO's modules end in any order.
    modules.sort((first, second) => compare(first.functions[0]?.name, second.functions[0]?.name));
    let file: FileReport = { input, output, error, functions: modules.flatMap(({ functions }) => functions) };
    if (error === undefined && (baseline || onSize)) {
      const result = await (await import('./measure')).figuresOf(invocation, llvm, modules);
      const { compareFigures } = await import('../compile/measure');
      if (baseline) file = { ...file, measurements: compareFigures(baseline, result) };
      if (result.size) onSize?.(file, result.size);
    }
    const index = this.files.push(file) - 1;
    try {
      this.session.pipeline.hooks.afterFile.call(file);
    } catch (thrown) {
      this.files[index] = { ...file, error: error ?? describeFailure(input, thrown) };
      throw thrown;
    }
  }

  explainGaps([program]: readonly string[], { status }: Exit): string[] {
    const { products, files } = this;
    if (products.has('bitcode') && !products.has('program') && status === 0)
      return [
        'no pass has run on what was compiled with -flto: its code is made at the link, ' +
          'which must be under mirpipe too and use -fuse-ld=lld',
      ];
    if (files.length > 0) return [];
    let reason = 'either there was nothing to rebuild, or the compiler is not clang (try CC=clang-22)';
    if (/(^|-)(gcc|g\+\+|cc|c\+\+)(-[\d.]+)?$/.test(path.basename(program)))
      reason = `'${program}' is not clang`;
    if (products.size > 0) reason = 'clang made no machine code';
    if (products.has('probe')) reason = "a build system's tests of the compiler are left to clang";
    return [`no compile went through mirpipe: ${reason}`];
  }
}

function compare(first = '', second = ''): number {
  return Number(first > second) - Number(first < second);
}
