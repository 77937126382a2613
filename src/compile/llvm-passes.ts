// Puts the decisions of LLVM's own passes to the plugins and the tuning.

import type { EmbeddedFunction } from '../ir/function';
import type { IrSize } from '../llvm/connection';
import { optionalPasses, pickBitFor } from '../llvm/optional-passes';
import type { LlvmPipeline } from '../llvm/pipeline';
import { DecisionBit } from '../llvm/protocol';
import type { Decider, LlvmQuestion } from '../llvm/questions';
import type { Target } from '../machine/target/target';
import {
  type Eviction,
  LLVM_PASSES,
  type LlvmFacts,
  type LlvmPassName,
  llvmLabelOf,
  type ReadyInstr,
} from '../pipeline/llvm-decisions';
import { PassRun } from '../pipeline/pass-run';
import { PluginError } from '../pipeline/plugin-error';
import type { PassReport } from '../pipeline/report';
import type { Session } from '../session/session';
import { UsageError } from '../support/errors';

/** Before this version, a plugin cannot reach the allocator's advisors or the target's scheduler. */
const FIRST_WITH_ADVISORS = 21;

type IsWanted = (pass: LlvmPassName, decision: string) => boolean;

/** What LLVM must be ready to ask about some function. */
export function planDecisions(
  { pipeline, driver }: Session,
  llvm: LlvmPipeline,
): { switches: number[]; decisions: number } {
  const { tuner, details } = driver.settings;
  const tuned = tuner?.llvmSteps ?? [];
  const isTapped: IsWanted = (pass, name) => pipeline.findDecisionHook(pass, name)?.isTapped === true;
  const isWanted: IsWanted = (pass, name) =>
    isTapped(pass, name) || details.has('decisions') || tuned.includes(llvmLabelOf(pass));
  const { version } = llvm.machine;
  const canAsk = Number.parseInt(version, 10) >= FIRST_WITH_ADVISORS;
  if (!canAsk && bitsOf(llvm, isTapped) !== 0)
    throw new UsageError(
      `the decisions of 'greedy' and 'machine-scheduler' need LLVM ${FIRST_WITH_ADVISORS} or later, and this is ${version}`,
    );
  // With switches, functions are announced before any pass, which is where a tuning's fingerprints are taken.
  const switches = isWanted('llvm', 'run') || tuned.length > 0 ? optionalPasses(llvm) : [];
  return { switches, decisions: canAsk ? bitsOf(llvm, isWanted) : 0 };
}

function bitsOf(llvm: LlvmPipeline, isWanted: IsWanted): number {
  return (
    (isWanted('greedy', 'priority') ? DecisionBit.priority : 0) |
    (isWanted('greedy', 'evict') ? DecisionBit.evict : 0) |
    (isWanted('machine-scheduler', 'pick') ? pickBitFor(llvm) : 0)
  );
}

interface Run {
  readonly context: PassRun;
  readonly report: PassReport & { changed: boolean };
  isReported: boolean;
}

/** The decisions about one function. */
export class LlvmDecisions {
  private readonly runs = new Map<string, Run>();
  /** How often each question has been asked. */
  private readonly counts = new Map<string, number>();

  /** A pass is added to `reports` once a verdict of its is overruled, or there is other news of it. */
  constructor(
    { pipeline, driver }: Session,
    private readonly llvm: LlvmPipeline,
    private readonly fn: EmbeddedFunction,
    target: Target,
    private readonly path: string,
    private readonly reports: PassReport[],
  ) {
    if (fn.has('optnone')) return;
    const { tuner, details } = driver.settings;
    const facts: LlvmFacts = { fn, target, optimizesForSize: fn.has('optsize') || fn.has('minsize') };
    for (const pass of Object.values(LLVM_PASSES)) {
      const overrides = tuner?.overridesForLlvm?.(facts, pass);
      const context = new PassRun(pipeline, pass, facts, {}, details, overrides);
      const report = {
        pass: pass.name,
        ...(overrides?.outcome && { tuning: overrides.outcome }),
        changed: false,
        milliseconds: 0,
        statistics: context.statistics,
        remarks: context.remark && context.remarks,
        decisions: context.decisions,
      };
      if (report.tuning) reports.push(report);
      this.runs.set(pass.name, { context, report, isReported: report.tuning !== undefined });
    }
  }

  /** What the allocator and the scheduler are to ask. */
  get bits(): number {
    return bitsOf(this.llvm, (pass, name) => this.isTapped(pass, name));
  }

  /** Which of the optional passes at these positions the function goes without. */
  chooseSkips(positions: readonly number[], { blocks, instrs }: IrSize): number[] {
    if (!this.isTapped('llvm', 'run')) return [];
    return positions.filter((position) => {
      const subject = this.llvm.passes[position];
      return !this.decide({
        pass: 'llvm',
        decision: 'run',
        subject,
        proposed: true,
        question: { pass: subject, blocks, instrs },
      });
    });
  }

  readonly decide: Decider = <Verdict>(asked: LlvmQuestion<Verdict>) => {
    const { pass, decision, subject, proposed, question } = asked;
    const run = this.runs.get(pass) as Run;
    const first = `${decision}: ${subject}`;
    const count = (this.counts.get(first) ?? 0) + 1;
    this.counts.set(first, count);
    const key = count > 1 ? `${first} #${count}` : first;
    try {
      const verdict = run.context.ask(decision, proposed, question, key) as Verdict;
      if (verdict !== proposed) this.noteOverruled(run, asked, key, verdict);
      if (!run.isReported && (run.report.changed || run.report.decisions)) {
        run.isReported = true;
        this.reports.push(run.report);
      }
      return verdict;
    } catch (error) {
      if (error instanceof PluginError) error.subject = { path: this.path, functionName: this.fn.name };
      throw error;
    }
  };

  private isTapped(pass: LlvmPassName, decision: string): boolean {
    return this.runs.get(pass)?.context.isTapped(decision) === true;
  }

  private noteOverruled({ context, report }: Run, asked: LlvmQuestion, key: string, verdict: unknown): void {
    const { decision, subject, proposed } = asked;
    report.changed = true;
    context.count(verdict === false ? `skipped ${subject}` : `overruled ${decision}`);
    context.remark?.(
      verdict === false
        ? { kind: 'refused', name: 'Skipped', message: `${subject} did not run`, decision }
        : {
            kind: 'applied',
            name: 'Overruled',
            message: `${key}: ${describe(verdict)} in place of ${describe(proposed)}`,
            decision,
          },
    );
  }
}

function describe(verdict: unknown): string {
  if (typeof verdict !== 'object') return String(verdict);
  const candidate = verdict as Eviction | ReadyInstr;
  return 'opcode' in candidate
    ? `${candidate.opcode.name} at ${candidate.index}`
    : String(candidate.register ?? 'nothing');
}
