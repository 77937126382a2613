// `mirpipe/testing`: runs passes and plugins on a snippet, under any test runner.

import { verify } from '../analysis/verify';
import { host } from '../api/host';
import type { Config } from '../config/config';
import { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import { MirFile } from '../mir/file';
import { readFunction } from '../mir/read/function';
import { factsOf } from '../pipeline/facts';
import type { DecisionEvent } from '../pipeline/hooks';
import type { PassName } from '../pipeline/pass';
import { definePlugin } from '../pipeline/plugin';
import type { RemarkReport } from '../pipeline/report';
import { openSession, type Session } from '../session/session';
import { transformSource } from '../session/transform';
import { MirpipeError } from '../support/errors';
import { Source } from '../support/source';
import { type SnippetParts, toFile } from './snippet';

export { mirFile, type SnippetParts } from './snippet';

export interface TestConfig
  extends SnippetParts,
    Pick<Config, 'presets' | 'options' | 'plugins' | 'mtriple' | 'mcpu' | 'mattr' | 'check'> {
  readonly passes?: readonly PassName[];
  /** The function that the result describes; by default the first. */
  readonly function?: string;
}

/** A decision as it was taken. Blocks read `bb.2`, and instructions and registers as they do in MIR. */
export interface DecisionTaken {
  readonly pass: string;
  readonly decision: string;
  readonly context: Readonly<Record<string, unknown>>;
  /** The pass's own verdict. */
  readonly proposed: unknown;
  readonly verdict: unknown;
  readonly overruledBy: string | undefined;
}

export interface TestResult {
  /** The whole output. */
  readonly text: string;
  /** The function, read back from the output. */
  readonly fn: MachineFunction;
  readonly changed: boolean;
  /** The instructions of each block, as in `blocks['bb.1']`. */
  readonly blocks: Readonly<Record<string, readonly string[]>>;
  readonly decisions: readonly DecisionTaken[];
  readonly remarks: readonly RemarkReport[];
  /** Why `check` could not follow a pass, for each one that it could not. */
  readonly unchecked: readonly string[];
  /** What the passes counted, by name. */
  readonly statistics: Readonly<Record<string, number>>;
  /** The block, such as `bb.1`, of the one instruction that contains or matches `pattern`. */
  blockOf(pattern: string | RegExp): string;
}

/**
 * Runs passes on a function's body or on a whole MIR file. It rejects if the verifier finds fault
 * with the snippet, with what any pass makes of it, or with the output when that is read again,
 * and if `check` finds that a pass has changed what a function computes.
 */
export async function runPasses(snippet: string, config: TestConfig = {}): Promise<TestResult> {
  try {
    return await runChecked(toFile(snippet, config), config);
  } catch (error) {
    // A test runner shows only the message, so the place goes into it.
    throw error instanceof MirpipeError ? new Error(error.format(), { cause: error.cause }) : error;
  }
}

const wantsRemarks = definePlugin({
  name: 'testing',
  apply: (pipeline) =>
    pipeline.addReporter({
      name: 'testing',
      description: 'Asks for remarks',
      needs: ['remarks'],
      report() {},
    }),
});

async function runChecked(input: string, config: TestConfig): Promise<TestResult> {
  const plugins = [...(config.plugins ?? []), wantsRemarks];
  const session = await openSession(host, {
    check: true,
    ...config,
    plugins,
    reporters: ['testing'],
    verify: true,
  });
  const source = new Source('<snippet>', Buffer.from(input));
  const { name } = await readVerified(session, source, config.function);
  const decisions: DecisionTaken[] = [];
  session.pipeline.hooks.afterDecision.tap('testing', (event) => {
    if (event.fn.name === name) decisions.push(describeDecision(event));
  });
  const { chunks, functions } = await transformSource(session, source);
  const output = Buffer.concat(chunks);
  const fn = await readVerified(session, new Source('<output>', output), name);
  const reports = functions.find((report) => report.name === name)?.passes ?? [];
  const statistics: Record<string, number> = {};
  for (const [key, amount] of reports.flatMap((report) => Object.entries(report.statistics)))
    statistics[key] = (statistics[key] ?? 0) + amount;
  const blocks = Object.fromEntries(fn.blocks.map((block) => [labelOf(block), block.instrs.map(String)]));
  return {
    text: output.toString(),
    fn,
    changed: reports.some((report) => report.changed),
    blocks,
    decisions,
    remarks: reports.flatMap((report) => report.remarks ?? []),
    unchecked: reports.flatMap(({ check }) => (check?.verdict === 'unchecked' ? check.reason : [])),
    statistics,
    blockOf: (pattern) => findBlock(blocks, pattern),
  };
}

/** Verifies every function, and returns the one with this name. */
async function readVerified(
  session: Session,
  source: Source,
  name: string | undefined,
): Promise<MachineFunction> {
  const file = new MirFile(source);
  const selectTarget = await session.targets.forFile(file);
  const functions = file.functions.map((document) => {
    const ir = file.ir?.findFunction(document.name);
    const fn = readFunction(document, selectTarget(ir), ir);
    const [problem] = fn.blocks.length > 0 ? verify(fn) : [];
    if (problem) throw fn.error(problem.message, problem.at);
    return fn;
  });
  const wanted = functions.find((fn) => name === undefined || fn.name === name);
  if (!wanted) throw new MirpipeError(`the snippet has no function${name ? ` '${name}'` : ''}`);
  return wanted;
}

function findBlock(blocks: TestResult['blocks'], pattern: string | RegExp): string {
  const matches = (text: string) =>
    typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0;
  const found = Object.entries(blocks).flatMap(([label, instrs]) => instrs.filter(matches).map(() => label));
  if (found.length === 1) return found[0];
  throw new Error(`${found.length} instructions match ${pattern}, in ${JSON.stringify(blocks, null, 2)}`);
}

/** Passes go on to edit what a decision was about, so it is put into words at once. */
function describeDecision(event: DecisionEvent): DecisionTaken {
  const { fn, pass, decision, context, proposed, verdict, overruledBy } = event;
  const facts = fn.isIr ? { fn } : factsOf(fn);
  const question = Object.entries(context).filter(([key]) => !(key in facts));
  return {
    pass,
    decision,
    context: Object.fromEntries(question.map(([key, value]) => [key, describe(value)])),
    proposed: describe(proposed),
    verdict: describe(verdict),
    overruledBy,
  };
}

function describe(value: unknown): unknown {
  if (value instanceof Block) return labelOf(value);
  if (Array.isArray(value)) return value.map(describe);
  const hasText = typeof value === 'object' && value !== null && !String(value).startsWith('[object ');
  return hasText ? String(value) : value;
}

function labelOf(block: Block): string {
  return `bb.${block.number}`;
}
