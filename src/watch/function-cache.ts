import { IrModule, type IrQuestion } from '../ir/module';
import type { FunctionDocument, MirFile } from '../mir/file';
import type { FunctionReport } from '../pipeline/report';
import { type FunctionResult, type FunctionTransform, inTurn } from '../session/transform';

/** A function whose result is not what it was. `before` or `after` is absent if it is new or gone. */
export interface FunctionChange {
  readonly name: string;
  readonly before: Buffer | undefined;
  readonly after: Buffer | undefined;
}

interface Entry {
  readonly input: Buffer;
  /** Absent if it is the same as the input. */
  readonly output: Buffer | undefined;
  readonly report: FunctionReport;
  /** What the passes asked about the embedded IR, and what they were told. */
  readonly answers: readonly (readonly [IrQuestion, string | undefined])[];
}

/**
 * The results for one version of a file. A function's result depends on its text and on what was
 * looked up in the IR on its behalf, so it is reused while both stay the same.
 *
 * Whatever an entry carries over is a copy: a slice of a string or a buffer would keep a whole
 * earlier version of the file alive.
 */
export class FunctionCache {
  private entries = new Map<string, Entry>();
  private ir: Buffer = Buffer.alloc(0);
  /** What every function depends on. Undefined if no entry can be reused. */
  private setting: string | undefined;
  /** About the latest update. */
  redone: readonly string[] = [];
  changes: FunctionChange[] = [];

  /** Keeps the results only to tell what differs. */
  invalidate(): void {
    this.setting = undefined;
  }

  /** A strategy. If a function fails, the cache stays as it was. */
  async update(file: MirFile, transform: FunctionTransform): Promise<FunctionResult[]> {
    const { bytes, newline } = file.source;
    const ir = bytes.subarray(file.ir?.span.start ?? 0, file.ir?.span.end ?? 0);
    const isSameIr = ir.equals(this.ir);
    const setting = JSON.stringify([file.ir !== undefined, file.ir?.triple, newline]);
    const hasSameNames =
      isSameIr &&
      this.entries.size === file.functions.length &&
      file.functions.every(({ name }) => this.entries.has(name));
    const entries = new Map<string, Entry>();
    const redone: string[] = [];
    const results = await inTurn(file, (document) => {
      const input = bytes.subarray(document.start, document.end);
      const known = setting === this.setting ? this.entries.get(document.name) : undefined;
      const isCurrent =
        known?.input.equals(input) &&
        (isSameIr || known.answers.every(([question, answer]) => file.ir?.answer(question) === answer));
      const entry =
        known && isCurrent ? { ...known, input } : createEntry(document, input, file.ir, transform);
      if (!isCurrent) redone.push(entry.report.name);
      else if (!hasSameNames) transform.validate?.(document);
      entries.set(entry.report.name, entry);
      return { chunks: [outputOf(entry)], report: entry.report };
    });
    Object.assign(this, { changes: findChanges(this.entries, entries), entries, ir, setting, redone });
    return results;
  }

  /** Takes results that were made without it, to tell what differs. */
  replace(results: readonly FunctionResult[]): void {
    const entries = new Map<string, Entry>();
    for (const { report, chunks } of results) {
      const entry = {
        input: Buffer.concat(chunks),
        output: undefined,
        report: structuredClone(report),
        answers: [],
      };
      entries.set(entry.report.name, entry);
    }
    const changes = findChanges(this.entries, entries);
    Object.assign(this, { changes, entries, setting: undefined, redone: [...entries.keys()] });
  }

  /** Whether this is the result that the cache holds. */
  holds({ report, chunks }: FunctionResult): boolean {
    const entry = this.entries.get(report.name);
    return entry !== undefined && outputOf(entry).equals(Buffer.concat(chunks));
  }
}

function outputOf(entry: Entry): Buffer {
  return entry.output ?? entry.input;
}

function createEntry(
  document: FunctionDocument,
  input: Buffer,
  ir: IrModule | undefined,
  transform: FunctionTransform,
): Entry {
  const questions = new Map<string, IrQuestion>();
  // A module of its own remembers no earlier answer, so every question is seen.
  const observed =
    ir &&
    new IrModule((question) => {
      questions.set(`${question.kind} ${question.name}`, question);
      return ir.answer(question);
    });
  const { chunks, report } = transform(document, observed);
  const answers = [...questions.values()].map((question) => [question, ir?.answer(question)] as const);
  const output = Buffer.concat(chunks);
  return {
    input,
    output: output.equals(input) ? undefined : output,
    ...structuredClone({ report, answers }),
  };
}

function findChanges(earlier: Map<string, Entry>, later: Map<string, Entry>): FunctionChange[] {
  const changes = [];
  for (const name of new Set([...later.keys(), ...earlier.keys()])) {
    const [before, after] = [earlier.get(name), later.get(name)].map((entry) => entry && outputOf(entry));
    if (!before || !after?.equals(before)) changes.push({ name, before, after });
  }
  return changes;
}
