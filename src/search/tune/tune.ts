import { availableParallelism } from 'node:os';
import { planJobs } from '../../run/plan';
import { type Host, openSession } from '../../session/session';
import { UsageError } from '../../support/errors';
import { identity, STANDARD_STREAM } from '../../support/links';
import { withPassesOf } from '../../tuning-file/load';
import { TuneJob } from './job';
import { checkOptions, DEFAULT_TUNING_FILE, type TuneOptions, type TuneReport } from './options';
import { TaskPool } from './pool';
import { Scratch } from './scratch';
import { readTuning, Store } from './store';

const WITHOUT_OUTPUTS = {
  output: undefined,
  outDir: undefined,
  depfile: undefined,
  keepTemps: undefined,
  reporters: [],
};

export async function tune(host: Host, options: TuneOptions): Promise<TuneReport> {
  const start = Date.now();
  const asked = checkOptions(options);
  const { tuning: file = DEFAULT_TUNING_FILE, signal, onProgress, ...rest } = options;
  if (file === STANDARD_STREAM) throw new UsageError('the tuning file cannot be standard output');
  const earlier = readTuning(file);
  const session = await openSession(host, {
    ...(earlier ? withPassesOf(earlier.tuning, rest) : rest),
    ...WITHOUT_OUTPUTS,
  });
  earlier?.checkAgainst(session.pipeline);
  const inputs = options.build ? [] : (await planJobs(session)).map(({ input }) => input);
  if (inputs.includes(STANDARD_STREAM))
    throw new UsageError('standard input cannot be tuned, as entries name their file');
  const taken = new Set(inputs.map(identity));
  for (const output of [file, options.export ?? []].flat())
    if (taken.size === taken.add(identity(output)).size)
      throw new UsageError(`'${output}' is named for two purposes`);

  const objective = asked ?? (earlier?.tuning.objective === 'cost' ? 'cost' : 'size');
  const store = new Store(file, earlier?.tuning, objective, session.config);
  const scratch = new Scratch();
  const pool = new TaskPool(session, options.jobs ?? availableParallelism(), scratch.folder);
  try {
    return await new TuneJob(options, session, objective, store, scratch, pool, start).run(inputs);
  } finally {
    await pool.close();
    scratch.close();
  }
}
