import { getOrCreate } from '../support/collections';
import { encode } from './answers';
import { type Facts, factsOf } from './facts';
import { describeQuestion } from './features';
import type { AnyFunction } from './hooks';
import type { LlvmFacts } from './llvm-decisions';
import type { OptionValues } from './options';
import type { Asker, Explanation, PassContext, Remark } from './pass';
import type { Pipeline } from './pipeline';
import type { ReportDetail } from './plugin';
import type { DecisionReport, RemarkReport } from './report';
import type { Subject } from './subject';
import type { Asked, Overrides } from './tuner';

/** The context of one pass on one function, which collects what the pass counts and remarks. */
export class PassRun implements PassContext {
  readonly statistics: Record<string, number> = {};
  readonly remarks: RemarkReport[] = [];
  readonly remark: ((remark: Remark) => void) | undefined;
  readonly decisions: DecisionReport[] | undefined;
  readonly options: OptionValues;
  private readonly isObserved: boolean;
  /** By decision: who changed its latest verdict. */
  private overrulers: Map<string, string | undefined> | undefined = undefined;
  private refusals: Map<unknown, Set<string>> | undefined = undefined;
  private facts: Facts | LlvmFacts | { fn: AnyFunction } | undefined = undefined;

  constructor(
    private readonly pipeline: Pipeline,
    private readonly pass: Asker,
    /** One of LLVM's passes keeps the function to itself, and gives only facts. */
    private readonly subject: Subject | LlvmFacts,
    options: OptionValues,
    details: ReadonlySet<ReportDetail>,
    private readonly overrides?: Overrides,
  ) {
    this.options = overrides?.options ? { ...options, ...overrides.options } : options;
    this.remark = details.has('remarks') ? (remark) => this.record(remark) : undefined;
    this.decisions = details.has('decisions') ? [] : undefined;
    this.isObserved = 'locate' in subject && pipeline.hooks.afterDecision.taps.length > 0;
  }

  isTapped(name: string): boolean {
    if (this.isObserved || this.decisions) return true;
    if (this.overrides?.answer && this.overrides.decisions?.includes(name) !== false) return true;
    return this.pipeline.findDecisionHook(this.pass.name, name)?.isTapped === true;
  }

  decide(
    name: string,
    proposed: unknown,
    question: unknown,
    explain?: (verdict: unknown) => Explanation,
  ): unknown {
    const verdict = this.isTapped(name) ? this.ask(name, proposed, question) : proposed;
    if (this.remark && explain) {
      const explanation = explain(verdict);
      const kind = verdict === false ? 'refused' : 'applied';
      const remarkName = explanation[kind];
      if (remarkName) this.record({ ...explanation, kind, name: remarkName, decision: name });
    }
    return verdict;
  }

  ask(name: string, proposed: unknown, question: unknown, key?: string): unknown {
    const { pass, pipeline, subject } = this;
    this.facts ??=
      'locate' in subject ? (subject.fn.isIr ? { fn: subject.fn } : factsOf(subject.fn)) : subject;
    const context = { ...this.facts, ...(question as Record<string, unknown>) };
    const hook = pipeline.decisionHook(pass.name, name);
    const tapped = hook.ask(proposed, context);
    const asked = { decision: name, key, question: question as Asked['question'], proposed, verdict: tapped };
    const tuned = this.overrides?.answer?.(asked);
    const verdict = tuned ?? tapped;
    const overruledBy = tuned === undefined ? hook.overruledBy : 'tuning';
    if (this.remark) this.overrulers = (this.overrulers ?? new Map()).set(name, overruledBy);
    this.decisions?.push({
      decision: name,
      ...describeQuestion(pass, asked),
      verdict: encode(pass, asked, verdict),
      overruledBy,
    });
    if (this.isObserved && 'locate' in subject) {
      pipeline.hooks.afterDecision.call({
        fn: subject.fn,
        pass: pass.name,
        decision: name,
        context,
        proposed,
        verdict,
        overruledBy,
      });
    }
    return verdict;
  }

  count(statistic: string, amount = 1): void {
    this.statistics[statistic] = (this.statistics[statistic] ?? 0) + amount;
  }

  private record({ kind, name, message, instr, from = instr?.block, to, decision }: Remark): void {
    const overruledBy = decision && this.overrulers?.get(decision);
    if (kind === 'refused') {
      // A pass that works in rounds refuses the same move in each.
      this.refusals ??= new Map();
      const seen = getOrCreate(this.refusals, instr, () => new Set());
      if (seen.size === seen.add(`${name} ${from} ${to} ${overruledBy} ${message}`).size) return;
    }
    const sourceStart = instr && instr.sourceStart >= 0 ? instr.sourceStart : (from?.sourceStart ?? -1);
    this.remarks.push({
      kind,
      name,
      message,
      instr: instr?.toString(),
      ...('locate' in this.subject && this.subject.locate(instr, sourceStart)),
      from: from?.number,
      to: to?.number,
      decision,
      overruledBy,
    });
  }
}
