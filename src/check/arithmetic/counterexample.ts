// Looks for inputs on which the two functions can be seen to differ, by running both from the entry.
// Only such a run counts, so no value is one that the path or an earlier instruction rules out.

import type { Block } from '../../machine/block';
import type { MachineFunction } from '../../machine/function';
import { getOrCreate } from '../../support/collections';
import type { Arm } from '../control';
import type { Effect } from '../machine';
import type { Memory } from '../memory';
import { type Link, wayTo } from '../product';
import type { Goal } from '../prover';
import type { Segment, Segments } from '../segment';
import {
  Budget,
  type Counterexample,
  type Evidence,
  type Pair,
  pairOf,
  SIDES,
  type Side,
  Unchecked,
} from '../verdict';
import { constant, type Expression, hashOf } from './expression';
import { Inputs, Layout, type Presets } from './inputs';
import type { ArithmeticSegments } from './machine';
import { Run, type Stored, VOID } from './run';
import { solve } from './solver';
import { termWidth, type Visit } from './values';
import { registerWidth } from './widths';

export interface Finding extends Pair<Evidence> {
  readonly reason: string;
  readonly counterexample: Counterexample;
}

const MOST_ROUNDS = 400;
/** Runs with the solver's values, and samples for the inputs that it left open. */
const REPLAYS = 6;
const MOST_VISITS = 400;
const MOST_INPUTS_SHOWN = 8;

export class Search {
  private readonly layout = new Layout();
  private readonly hints: bigint[];
  private budget = new Budget(0);

  constructor(
    private readonly functions: Pair<MachineFunction>,
    private readonly sides: Pair<ArithmeticSegments>,
    private readonly memory: Pair<Memory>,
    /** Whether effects correspond one to one, so that reaching another one is a difference. */
    private readonly areAligned: boolean,
  ) {
    const operands = SIDES.flatMap((side) =>
      functions[side].blocks.flatMap((block) => block.instrs.flatMap((instr) => instr.operands)),
    );
    this.hints = [
      ...new Set(operands.flatMap((operand) => (operand.kind === 'immediate' ? BigInt(operand.value) : []))),
    ];
  }

  bySampling(): Finding | undefined {
    return this.within(200_000, () => this.tryRounds(MOST_ROUNDS));
  }

  /** Asks the solver for inputs that take the path of a failed proof, and make its first goal false. */
  bySolving(failed: Goal, segments: Segments): Finding | undefined {
    return this.within(200_000, () => {
      const way = wayTo(failed.link);
      let root = failed;
      for (; root.parent; root = root.parent) if (root.isEarlier) way.push(root.parent.link);
      const presets = this.solveFor(way, root, segments);
      return presets && this.tryRounds(REPLAYS, presets);
    });
  }

  private within(steps: number, search: () => Finding | undefined): Finding | undefined {
    this.budget = new Budget(0, steps);
    try {
      return search();
    } catch (error) {
      if (error instanceof Unchecked || error === VOID) return undefined;
      throw error;
    }
  }

  private start(round: number | undefined, presets?: Presets): { inputs: Inputs; runs: Pair<Run> } {
    const { functions, memory, budget } = this;
    const inputs = new Inputs(
      functions.before,
      this.sides.before.arithmetic.semantics,
      this.layout,
      this.hints,
      round,
      presets,
    );
    const runs = pairOf((side) => new Run(functions[side], memory[side], inputs, side === 'before', budget));
    return { inputs, runs };
  }

  private solveFor(way: readonly Link[], goal: Goal, segments: Segments): Presets | undefined {
    const { inputs, runs } = this.start(undefined);
    for (const [at, link] of way.entries()) {
      for (const side of SIDES) Array.from(runs[side].through(link[side]));
      const { fork, effects } = link.before;
      const next = way[at + 1]?.before;
      if (!next || !fork?.condition) continue;
      const test = runs.before
        .valueOf(runs.before.visit as Visit, effects[effects.length - 1].args[0])
        .bit(0);
      inputs.assume(segments.from(fork.arms.get('true') as Arm) === next ? test : test.not());
    }
    const [one, other] = SIDES.map((side) => runs[side].valueOf(runs[side].visit as Visit, goal[side]));
    const width = Math.min(one.width, other.width);
    const differs = one.slice(0, width).equals(other.slice(0, width)).not();
    const condition = inputs.assumptions.reduce((all, each) => all.and(each), differs);
    const model = condition.value === undefined ? solve(condition) : undefined;
    if (typeof model !== 'object') return undefined;
    // An input that does not matter may still be a pointer, which must not meet another.
    const presets = new Map(Array.from(model, ([{ name }, value]) => [name, value]));
    const evaluate = (expression: Expression) =>
      expression.substitute(({ name, width }) =>
        constant(
          getOrCreate(presets, name, () => BigInt(hashOf(name)) << 12n),
          width,
        ),
      ).value as bigint;
    for (const { address, byte } of inputs.bytes.values())
      presets.set(`byte ${evaluate(address)}`, evaluate(byte));
    return presets;
  }

  private tryRounds(count: number, presets?: Presets): Finding | undefined {
    for (let round = 0; round < count; round++) {
      try {
        const finding = this.tryRound(round, presets);
        if (finding) return finding;
      } catch (error) {
        if (error !== VOID) throw error;
      }
    }
    return undefined;
  }

  private tryRound(round: number, presets: Presets | undefined): Finding | undefined {
    const { inputs, runs } = this.start(round, presets);
    const choices = new Map<string, string>();
    const [first, second] = SIDES.map((side) => this.eventsOf(side, runs[side], choices, round));
    for (;;) {
      const [before, after] = [first.next().value, second.next().value];
      if (!before || !after) return undefined;
      const difference =
        this.compareMemory(runs, inputs, before) ?? this.compareEvents(runs, inputs, { before, after });
      if (!difference) continue;
      const shown = [...inputs.read].sort(
        ([one], [other]) => Number(other[0] === '$') - Number(one[0] === '$'),
      );
      const read = shown.slice(0, MOST_INPUTS_SHOWN).map(([name, value]) => ({ name, value: format(value) }));
      const { results, ...rest } = difference;
      return { ...rest, counterexample: { inputs: read, omitted: shown.length - read.length, ...results } };
    }
  }

  private *eventsOf(
    side: Side,
    run: Run,
    choices: Map<string, string>,
    round: number,
  ): Generator<Effect, undefined> {
    const segments = this.sides[side];
    for (let arm = segments.entry, count = 0; count < MOST_VISITS; count++) {
      const segment = segments.from(arm);
      yield* run.through(segment);
      const { fork } = segment;
      if (!fork) return;
      const onward = fork.arms.get('goes on');
      const isPlain = (onward && segment.effects.at(-1)?.instr.isCall) || segment.isEndless;
      const name = isPlain
        ? undefined
        : this.choose(segment, run, choices, side === 'before' ? round : undefined);
      arm = (name === undefined ? (onward ?? [...fork.arms.values()][0]) : fork.arms.get(name)) as Arm;
      if (!arm) throw VOID;
    }
  }

  /** A branch that the model cannot decide goes either way, but the same way in both functions. */
  private choose(
    { effects, fork }: Segment,
    run: Run,
    choices: Map<string, string>,
    round: number | undefined,
  ): string {
    const { args, label } = effects[effects.length - 1];
    const values = (fork?.condition ? args.slice(0, 1) : args).map((arg) =>
      run.valueOf(run.visit as Visit, arg),
    );
    const test = fork?.condition && values[0].bit(0);
    if (test?.value !== undefined) return `${test.value === 1n}`;
    if (test?.nodes.some(({ operator }) => operator === 'undefined')) throw VOID;
    const key = test ? test.key : `${label} ${values.map((value) => value.key)}`;
    if (!choices.has(key)) {
      if (round === undefined) throw VOID;
      const names = [...(fork?.arms.keys() ?? [])].sort();
      const name = names[hashOf(`${round} ${choices.size}`) % names.length];
      choices.set(key, name);
      if (test) choices.set(test.not().key, `${name !== 'true'}`);
    }
    return choices.get(key) as string;
  }

  private compareEvents(runs: Pair<Run>, inputs: Inputs, effects: Pair<Effect>): Difference | undefined {
    const { before, after } = effects;
    const places = () => placesOf((side) => ({ effect: effects[side], visit: runs[side].visit as Visit }));
    if (before.label !== after.label || before.args.length !== after.args.length) {
      if (!this.areAligned) throw VOID;
      const results = pairOf((side) => `${effects[side].instr}`.replace(/, (csr|implicit).*/, ''));
      return { reason: 'control goes another way', results, ...places() };
    }
    const { target, reserved } = this.sides.before.arithmetic;
    for (const [at, source] of (before.sources ?? []).entries()) {
      const isRegister = typeof source === 'object';
      if (isRegister && !source.isVirtual && reserved.has(source)) continue;
      const values = SIDES.map((side) =>
        runs[side].valueOf(runs[side].visit as Visit, effects[side].args[at]),
      );
      const most = isRegister
        ? registerWidth(source, target.tables)
        : (termWidth(before.args[at], target) ?? 64);
      const width = Math.min(most || 64, values[0].width, values[1].width);
      const [one, other] = values.map((value) => value.slice(0, width));
      if (one.key === other.key) continue;
      // Objects of the frame may have moved, and then a callee sees other memory.
      if (inputs.isLocal(one) && inputs.isLocal(other)) throw VOID;
      if (!areUnequal(one, other)) continue;
      const reason = `${isRegister ? `the value of ${source}` : source} differs`;
      return { reason, results: { before: format(one), after: format(other) }, ...places() };
    }
    return undefined;
  }

  /** What code outside can read at an event must be the same, in whatever order and pieces it was stored. */
  private compareMemory(runs: Pair<Run>, inputs: Inputs, event: Effect): Difference | undefined {
    for (const [key, address] of [...runs.before.changed, ...runs.after.changed]) {
      const stores = SIDES.map((side) => runs[side].stored.get(key));
      const last = (stores[0] ?? stores[1]) as Stored;
      if (inputs.isLocal(address)) {
        // A callee may read a variable, but not a spill slot, and a variable may have moved.
        const [one, other] = stores.map((store) =>
          store?.effect.instr.memoryOperands.find(({ isStore }) => isStore),
        );
        const isSeen = one?.addressKind === 'ir' || one?.addressKind === 'stack';
        if (!isSeen || event.instr.isReturn || !other) continue;
        if (this.memory.before.names.ofBase(one) !== this.memory.after.names.ofBase(other)) continue;
        if (inputs.isLocal(last.byte) || !this.areAligned) continue;
      }
      const [one, other] = SIDES.map((side) => runs[side].byteAt(address, last.effect.instr));
      if (!one || !other || !areUnequal(one, other)) continue;
      const start = runs[stores[0] ? 'before' : 'after'].valueOf(last.visit, last.effect.args[0]);
      const words = SIDES.map((side) => {
        const bytes = Array.from({ length: last.effect.bytes as number }, (_, at) =>
          runs[side].byteAt(start.plus(at), last.effect.instr),
        );
        return bytes.reduce((low, high) => low && high?.concat(low));
      });
      if (words.every((word) => word && inputs.isLocal(word))) throw VOID;
      const [before, after] = words.map((word, at) =>
        word?.value === undefined ? format([one, other][at]) : format(word),
      );
      const placeOf = (side: Side) =>
        runs[side].stored.get(key) ?? {
          effect: runs[side].event as Effect,
          visit: runs[side].visit as Visit,
        };
      return {
        reason: `what is stored at ${inputs.nameOf(start)} differs`,
        results: { before, after },
        ...placesOf(placeOf),
      };
    }
    for (const side of SIDES) runs[side].changed.clear();
    return undefined;
  }
}

type Difference = Omit<Finding, 'counterexample'> & { readonly results: Pair<string> };

/** Whether some bit is known on both sides, and differs. */
function areUnequal(one: Expression, other: Expression): boolean {
  if (one.value !== undefined && other.value !== undefined) return one.value !== other.value;
  return (
    one.width > 8 &&
    [32, 16, 8].some(
      (width) => width < one.width && isKnownUnequal(one.slice(0, width), other.slice(0, width)),
    )
  );
}

function isKnownUnequal({ value: one }: Expression, { value: other }: Expression): boolean {
  return one !== undefined && other !== undefined && one !== other;
}

function format(value: Expression): string {
  const { width } = value;
  if (value.value === undefined)
    return width > 8 ? `...${format(value.slice(0, width > 32 ? 32 : width > 16 ? 16 : 8))}` : 'unknown';
  const signed = BigInt.asIntN(width, value.value);
  return width > 1 && signed > -4096n && signed < 4096n ? `${signed}` : `0x${value.value.toString(16)}`;
}

function placesOf(find: (side: Side) => { effect: Effect; visit: Visit }): Pair<Evidence> {
  return pairOf((side): Evidence => {
    const { effect, visit } = find(side);
    const pieces: (readonly Block[])[] = [];
    for (let each: Visit | undefined = visit; each; each = each.previous) {
      const { blocks, startsMidBlock } = each.segment;
      pieces.push(
        blocks.slice(
          Number(startsMidBlock),
          each === visit ? blocks.lastIndexOf(effect.instr.block) + 1 : undefined,
        ),
      );
    }
    return { at: effect.instr, path: pieces.reverse().flat() };
  });
}
