import { SyncWaterfallHook } from 'tapable';
import { messageOf, UsageError } from '../support/errors';
import type { DecisionDefinition } from './decision';
import { checkEdits } from './edits';
import type { Facts } from './facts';
import { blame } from './plugin-error';

/** The part of tapable's waterfall hook that plugins use. Returning nothing keeps the verdict. */
export interface TappableDecision<Verdict, Context> {
  tap(
    name: string | { name: string; stage?: number; before?: string },
    // biome-ignore lint/suspicious/noConfusingVoidType: a tap that only observes has no return statement
    answer: (verdict: Verdict, context: Context) => Verdict | void,
  ): void;
}

/** One decision's taps. Each answer is checked before the next tap or the pass sees it. */
export class DecisionHook {
  readonly hook = new SyncWaterfallHook<[unknown, unknown]>(['verdict', 'context']);
  /** The last plugin to change the verdict in the latest call, if that ended up different. */
  overruledBy: string | undefined;
  /** The plugins that tap it. */
  readonly plugins: string[] = [];
  private proposed: unknown;
  private known: DecisionDefinition<unknown, unknown> | undefined;

  constructor(
    readonly pass: string,
    readonly name: string,
    private readonly definition: () => DecisionDefinition<unknown, unknown>,
    currentPlugin: () => string | undefined,
  ) {
    this.hook.intercept({
      register: (tap) => {
        const plugin = currentPlugin() ?? tap.name;
        this.plugins.push(plugin);
        const answer = tap.fn;
        return {
          ...tap,
          fn: (verdict: unknown, context: unknown) => this.consult(plugin, answer, verdict, context),
        };
      },
    });
  }

  get isTapped(): boolean {
    return this.hook.taps.length > 0;
  }

  /** Throws unless the pass exists and has this decision. */
  checkNames(): void {
    try {
      this.definition();
    } catch (error) {
      if (!this.isTapped) throw error;
      throw new UsageError(`in plugin '${this.plugins[0]}': ${messageOf(error)}`);
    }
  }

  ask(proposed: unknown, context: unknown): unknown {
    this.overruledBy = undefined;
    this.proposed = proposed;
    const verdict = this.hook.call(proposed, context);
    if (isSameVerdict(verdict, proposed)) this.overruledBy = undefined;
    return verdict;
  }

  // biome-ignore lint/complexity/noBannedTypes: tapable's own type for a tap
  private consult(plugin: string, answer: Function, verdict: unknown, context: unknown): unknown {
    try {
      // A tap may sort a list in place, so it gets its own.
      const given = Array.isArray(verdict) ? [...verdict] : verdict;
      const { fn } = context as Facts;
      const { version } = fn;
      this.known ??= this.definition();
      const accepted = this.known.accept(answer(given, context) ?? given, this.proposed, context);
      checkEdits(fn, version);
      if (!isSameVerdict(accepted, verdict)) this.overruledBy = plugin;
      return accepted;
    } catch (error) {
      return blame(plugin, `decision '${this.name}' of '${this.pass}'`, error);
    }
  }
}

export function isSameVerdict(first: unknown, second: unknown): boolean {
  if (!Array.isArray(first) || !Array.isArray(second)) return first === second;
  return first.length === second.length && first.every((item, index) => item === second[index]);
}
