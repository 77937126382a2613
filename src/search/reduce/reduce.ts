// Shrinks a MIR file while it stays of interest, by delta debugging over one kind of thing after another.

import { statSync } from 'node:fs';
import { architectureOf } from '../../machine/target/subtarget';
import { readSource, writeOutput } from '../../session/files';
import { refuseOverwrite } from '../../session/jobs';
import type { Session } from '../../session/session';
import { getOrCreate } from '../../support/collections';
import { digest } from '../../support/digest';
import { MirpipeError, messageOf } from '../../support/errors';
import { STANDARD_STREAM } from '../../support/links';
import { blocks, edges, joins } from './blocks';
import { allAtOnce, type Choices, Draft, type Reduction } from './draft';
import { defaults, fields, registerList } from './header';
import { bypassing, debugInfo, details, instructions, namesFromIr, operands } from './instrs';
import { functions, irAttributes, irBodies, irSignatures, unusedIr, wholeIr, withFunctions } from './module';
import { CommandHolds, PassesFail, type Test } from './tests';
import { comments, numbers, spacing } from './tidy';
import { flawsOf } from './validity';

/** Those that remove the most text come first, so that the later candidates are quick to read. */
const REDUCTIONS: readonly Reduction[] = [
  ...[functions, comments, unusedIr, defaults, registerList],
  ...[debugInfo, namesFromIr, irBodies, unusedIr].map(allAtOnce),
  ...[blocks, debugInfo, namesFromIr, irBodies, unusedIr],
  ...[edges, joins, instructions, bypassing(0), bypassing(1), operands, details],
  ...[0, 1, 2].map(fields),
  ...[wholeIr, irSignatures, irAttributes],
];

export interface ReduceOptions {
  readonly input: string;
  readonly output: string;
  /** A shell command that exits with 0 if the file that it is given is of interest. */
  readonly command?: string;
  /** In milliseconds: for one run of the command, or of the passes on a function. */
  readonly timeout?: number;
  onProgress?(progress: Progress): void;
}

export interface Progress {
  readonly removing: string;
  readonly linesBefore: number;
  readonly lines: number;
  readonly candidates: number;
}

/** The output is written at each gain, so an interrupt leaves the best so far. */
export async function reduce(
  session: Session,
  options: ReduceOptions,
): Promise<Progress & { readonly failure?: string }> {
  const { input, output, command, timeout } = options;
  refuseOverwrite(input, output);
  const source = await readSource(input).catch((error) => {
    throw new MirpipeError(`${input}: ${messageOf(error)}`);
  });
  const text = source.text.slice(source.start).replaceAll('\r\n', '\n');
  const first = await Draft.open(session.targets, source.path, text);
  if (first.file.functions.length === 0) throw new MirpipeError(`'${input}' has no machine function`);
  const test: Test =
    command === undefined ? new PassesFail(session, timeout) : new CommandHolds(command, timeout);
  try {
    const reducer = new Reducer(session, first, test, options);
    await reducer.run();
    return { ...reducer.progress, failure: test.failure };
  } finally {
    test.close?.();
  }
}

class Reducer {
  progress: Progress;
  private best: Draft;
  private readonly refused = new Set<string>();
  /** Where each function stands in the input. */
  private readonly indexes: Map<string, number>;
  private readonly knownFlaws = new Map<string, Set<string>>();

  constructor(
    private readonly session: Session,
    private readonly input: Draft,
    private readonly test: Test,
    private readonly options: ReduceOptions,
  ) {
    this.best = input;
    this.indexes = new Map(input.file.functions.map(({ name }, index) => [name, index]));
    const lines = countLines(input.text);
    this.progress = { removing: 'functions', linesBefore: lines, lines, candidates: 0 };
  }

  async run(): Promise<void> {
    const { input } = this;
    const culprit = await this.test.start(input);
    const kept = culprit === undefined ? input.file.functions : [input.file.functions[culprit]];
    // A flaw that the reader finds is the user's to mend, and would otherwise refuse every candidate.
    this.flawsInInput(kept[0].name);
    if (!(await this.offer(withFunctions(input, kept)))) await this.save();
    for (let size = Number.POSITIVE_INFINITY; this.best.text.length < size; ) {
      size = this.best.text.length;
      for (const reduction of REDUCTIONS) await this.apply(reduction);
    }
    for (const reduction of [defaults, numbers, spacing]) await this.apply(reduction);
    await writeOutput(this.options.output, this.best.source.bytes);
  }

  /** Tries to remove all that it offers, then each half, each quarter, and so on down to single things. */
  private async apply(reduction: Reduction): Promise<void> {
    this.progress = { ...this.progress, removing: reduction.name };
    // Opening reads the functions, so what was opened for its count serves for the next candidate too.
    let unused: Choices | undefined = reduction.open(this.best);
    let { count } = unused;
    for (let size = count; size > 0; size = size === 1 ? 0 : Math.ceil(Math.min(size, count) / 2)) {
      for (let start = 0; start < count; ) {
        const before = count;
        const text = this.attempt(unused ?? reduction.open(this.best), start, start + size);
        unused = (await this.offer(text)) ? reduction.open(this.best) : undefined;
        count = unused?.count ?? count;
        // What followed the things that went has moved up into their place.
        if (count >= before) start += size;
      }
    }
  }

  private attempt(choices: Choices, start: number, end: number): string | undefined {
    try {
      return choices.without(start, end);
    } catch (error) {
      if (error instanceof TypeError) throw error;
      // The model has refused an edit, as it may on unusual input. The other candidates are still worth trying.
      return undefined;
    }
  }

  /** Returns whether the text is the new best. */
  private async offer(text: string | undefined): Promise<boolean> {
    if (text === undefined || text === this.best.text) return false;
    const key = digest(text);
    if (this.refused.has(key)) return false;
    const draft = await this.openIfValid(text);
    const holds = draft !== undefined && (await this.test.holds(draft));
    const { candidates, lines } = this.progress;
    this.progress = {
      ...this.progress,
      candidates: candidates + Number(draft !== undefined),
      lines: holds ? countLines(text) : lines,
    };
    this.options.onProgress?.(this.progress);
    if (holds) {
      this.best = draft;
      await this.save();
    } else this.refused.add(key);
    // Lets the display turn, and Ctrl-C be heard.
    await new Promise(setImmediate);
    return holds;
  }

  private async openIfValid(text: string): Promise<Draft | undefined> {
    const { targets } = this.session;
    const { output } = this.options;
    const architecture = ({ file }: Draft) => architectureOf(targets.tripleOf(file));
    try {
      const path = output === STANDARD_STREAM ? '<stdout>' : output;
      const draft = await Draft.open(targets, path, text);
      if (draft.file.functions.length === 0 || architecture(draft) !== architecture(this.input))
        return undefined;
      for (const [index, { name }] of draft.file.functions.entries())
        if (flawsOf(draft, draft.read(index)).some((flaw) => !this.flawsInInput(name).has(flaw)))
          return undefined;
      return draft;
    } catch (error) {
      if (error instanceof MirpipeError) return undefined;
      throw error;
    }
  }

  /** An input that is malformed already may stay so, in the same ways. */
  private flawsInInput(name: string): Set<string> {
    const { input, indexes } = this;
    return getOrCreate(
      this.knownFlaws,
      name,
      () => new Set(flawsOf(input, input.read(indexes.get(name) as number))),
    );
  }

  private async save(): Promise<void> {
    const { output } = this.options;
    // A pipe can be written only once.
    if (statSync(output, { throwIfNoEntry: false })?.isFile() ?? output !== STANDARD_STREAM)
      await writeOutput(output, this.best.source.bytes);
  }
}

function countLines(text: string): number {
  return text.split('\n').length - Number(text.endsWith('\n'));
}
