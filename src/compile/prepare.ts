import { checkFlags, commonFlags, Llc } from '../llvm/llc';
import { LlcPipeline, planStops, type Stop } from '../llvm/plan';
import { type Session, withTuner } from '../session/session';
import type { TargetSelector } from '../session/targets';
import { MirpipeError } from '../support/errors';
import type { Source } from '../support/source';
import { asText, type IrInput, moduleOf, openIr } from './ir-input';

/** `mir` is the program as the last pass leaves it. */
export type Product = 'obj' | 'asm' | 'mir';

/** A module that the passes on IR have finished with, and its way through llc. */
export interface Prepared {
  /** The one given, with the part of its tuning that is for this input. */
  readonly session: Session;
  /** As it was given. */
  readonly source: Source;
  readonly ir: IrInput;
  readonly llc: Llc;
  readonly pipeline: LlcPipeline;
  readonly stops: readonly Stop[];
  readonly product: Product;
  readonly selectTarget: TargetSelector;
}

/** Works out how to take IR or bitcode through llc, with the session's passes in place of llc's own. */
export async function prepareIr(
  given: Session,
  source: Source,
  product: Product,
  signal?: AbortSignal,
): Promise<Prepared> {
  const { config, driver } = given;
  const text = await asText(given, source, signal);
  const { sourceName = source.path, triple } = moduleOf(text);
  const session = withTuner(
    given,
    driver.settings.tuner?.forInput?.(source.path, sourceName, config.mtriple ?? triple),
  );
  const ir = await openIr(session, text, signal);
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
  return { session, source, ir, llc, pipeline, stops, product, selectTarget };
}
