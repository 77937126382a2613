import type { IrRoutine } from '../ir/code/routine';
import { getOrCreate } from '../support/collections';
import type { DriverSettings } from './driver';
import { withDefaults } from './options';
import { type Locator, PassRun } from './pass-run';
import type { Pipeline } from './pipeline';
import { blame, PluginError, refusePromise } from './plugin-error';
import type { Listing, PassReport } from './report';
import type { Step } from './schedule';
import { SKIPPED_BY_TUNING } from './steering';

/** Runs passes on a function of an IR file, with the hooks and reports that a machine function gets. */
export function runOnIr(
  pipeline: Pipeline,
  { irSteps, options, details, tuner }: DriverSettings,
  fn: IrRoutine,
): PassReport[] {
  const ids = new Map<object, number>();
  const idOf = (instr: object) => getOrCreate(ids, instr, () => ids.size);
  const list = () => (details.has('listings') ? listingOf(fn, idOf) : undefined);

  const runPass = (step: Step): PassReport => {
    const { pass } = step;
    const listing = list();
    const unchanged = listing && { before: listing, after: listing };
    const isExempt = !pass.isRequired && !pass.isMandatory && fn.has('optnone');
    const steering = isExempt ? undefined : tuner?.steer(fn, step);
    const tuning = steering?.outcome && { tuning: steering.outcome };
    if (isExempt || steering?.skips) {
      const skipped = isExempt ? 'it is marked optnone' : SKIPPED_BY_TUNING;
      return {
        pass: pass.name,
        changed: false,
        skipped,
        milliseconds: 0,
        statistics: {},
        listings: unchanged,
        ...tuning,
      };
    }
    const values = withDefaults(pass, options[pass.name]);
    const locate: Locator = (instr, offset) => {
      const { source, debugInfo } = fn.module;
      return {
        instrId: listing && instr && idOf(instr),
        lineInFunction: offset < 0 ? undefined : source.lineOf(offset) - source.lineOf(fn.start),
        source: debugInfo.sourceOf(instr?.debugLocation),
      };
    };
    const context = new PassRun(pipeline, pass, fn, values, details.has('remarks'), locate, steering);
    const before = details.has('snapshots') ? fn.toString() : undefined;
    const { version } = fn;
    const start = process.hrtime.bigint();
    try {
      refusePromise(pass.ir?.run(fn, context));
    } catch (error) {
      blame(pipeline.ownerOf(pass)?.name ?? pass.name, `pass '${pass.name}'`, error);
    }
    const milliseconds = Number(process.hrtime.bigint() - start) / 1e6;
    const changed = fn.version !== version;
    pipeline.hooks.afterPass.call({ fn, pass: pass.name, changed });
    return {
      pass: pass.name,
      changed,
      milliseconds,
      statistics: context.statistics,
      snapshots: changed && before !== undefined ? { before, after: fn.toString() } : undefined,
      listings: changed && listing ? { before: listing, after: listingOf(fn, idOf) } : unchanged,
      remarks: context.remark && context.remarks,
      ...tuning,
    };
  };

  try {
    pipeline.hooks.beforeFunction.call({ fn });
    return irSteps.map(runPass);
  } catch (error) {
    if (error instanceof PluginError) error.subject = { path: fn.module.source.path, functionName: fn.name };
    throw error;
  }
}

/** Frequencies and loops are not worked out for IR, so every block and every edge counts alike. */
function listingOf(fn: IrRoutine, idOf: (instr: object) => number): Listing {
  return fn.blocks.map((block) => {
    const successors = [...new Set(block.successors)];
    return {
      number: block.number,
      label: `bb.${block.number}.${String(block).slice(1)}`,
      frequency: 1,
      loopDepth: 0,
      successors: successors.map(({ number }) => ({ to: number, probability: 1 / successors.length })),
      liveIns: '',
      instrs: block.instrs.map((instr) => ({ id: idOf(instr), text: instr.toString() })),
    };
  });
}
