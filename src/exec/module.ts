// One module of a build, on whichever thread it is given to.

import type { MessagePort } from 'node:worker_threads';
import { Compilation } from '../compile/compilation';
import { KeptMir } from '../compile/kept-mir';
import type { Pipes } from '../llvm/channel';
import { type ModuleHandler, serve as serveModule } from '../llvm/connection';
import type { MachineDescription } from '../llvm/pipeline';
import type { FunctionReport } from '../pipeline/report';
import { describeFailure } from '../session/jobs';
import { type Host, type Session, withoutPasses } from '../session/session';
import type { Setup } from '../session/threads';
import { openSetup, serveTasks } from '../session/worker';

export interface ModuleTask {
  readonly pipes: Pipes;
  readonly source: string;
  /** Whether LLVM is to compile it by itself, for the sake of the costs. */
  readonly isBaseline: boolean;
}

export interface ModuleResult {
  readonly functions: readonly FunctionReport[];
  readonly costs: ReadonlyMap<string, number>;
  readonly machine?: Pick<MachineDescription, 'triple' | 'cpu' | 'features'>;
  /** As the compiler has printed it. */
  readonly error?: string;
}

export async function compileLive(
  session: Session,
  { pipes, source, isBaseline }: ModuleTask,
): Promise<ModuleResult> {
  const { keepTemps } = session.config;
  const describe = (error: unknown) => describeFailure(source, error);
  const compilation = new Compilation(isBaseline ? withoutPasses(session) : session, source, {
    measuresCost: session.driver.settings.details.has('measurements'),
    keptMir: keepTemps === undefined || isBaseline ? undefined : new KeptMir(keepTemps, source),
  });
  const handler: ModuleHandler = Object.assign(compilation, { describe });
  const error = await serveModule(pipes, handler).then(() => undefined, describe);
  if (error !== undefined) return { functions: [], costs: new Map(), error };
  const { functions, costs, pipeline } = compilation;
  const { triple, cpu, features } = pipeline.machine;
  return { functions, costs, machine: { triple, cpu, features } };
}

/** The entry of a worker. */
export async function serve(host: Host, port: MessagePort, setup: Setup): Promise<void> {
  const session = await openSetup(host, setup);
  serveTasks(port, (task: ModuleTask) => compileLive(session, task));
}
