import { Compilation } from '../compile/compilation';
import type { FileReport, RunReport } from '../pipeline/report';
import { describeFailure, finishRun } from '../session/jobs';
import type { Session } from '../session/session';
import { type BuildOptions, runBuild } from './build';
import type { Exit } from './command';
import type { Invocation } from './invocation';

export type ExecReport = RunReport & Exit;

export async function execInSession(
  session: Session,
  command: readonly string[],
  options: BuildOptions = {},
): Promise<ExecReport> {
  const { hooks, passes } = session.pipeline;
  const start = Date.now();
  const compiled: [Invocation, Compilation][] = [];
  await hooks.beforeRun.promise({ inputs: [] });
  const handlerFor = (invocation: Invocation) => {
    const compilation = new Compilation(session, invocation.source);
    compiled.push([invocation, compilation]);
    return compilation;
  };
  const { status, signal, errors } = await runBuild(session, command, handlerFor, options);
  const files = compiled.map(([invocation, { functions }]): FileReport => {
    const failure = errors.find((other) => other.invocation === invocation);
    const { source: input, output } = invocation;
    return { input, output, functions, error: failure && describeFailure(input, failure.error) };
  });
  const statistics = Object.fromEntries(passes.all.map((pass) => [pass.name, pass.statistics ?? {}]));
  const report = { files, statistics, milliseconds: Date.now() - start };
  await finishRun(session, report);
  return { ...report, status, signal };
}
