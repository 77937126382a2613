import { MirFile } from '../../mir/file';
import type { TextFunction } from '../../mir/origin';
import type { PrintOptions } from '../../mir/print/body';
import { printFunction } from '../../mir/print/function';
import { readFunction } from '../../mir/read/function';
import type { TargetSelector, Targets } from '../../session/targets';
import { groupBy } from '../../support/collections';
import { Source, type Span } from '../../support/source';

/** A version of the file. Its text has one character for each byte, as a `Source` has. */
export class Draft {
  readonly source: Source;
  readonly text: string;

  private constructor(
    readonly file: MirFile,
    private readonly selectTarget: TargetSelector,
  ) {
    this.source = file.source;
    this.text = file.source.text;
  }

  static async open(targets: Targets, path: string, text: string): Promise<Draft> {
    const file = new MirFile(new Source(path, Buffer.from(text, 'latin1')));
    return new Draft(file, await targets.forFile(file));
  }

  /** A fresh model each time, which the caller may edit. */
  read(index: number): TextFunction {
    const document = this.file.functions[index];
    const ir = this.file.ir?.findFunction(document.name);
    return readFunction(document, this.selectTarget(ir), ir);
  }

  readAll(): TextFunction[] {
    return this.file.functions.map((_, index) => this.read(index));
  }

  /** The text with these functions as they are now. */
  print(functions: readonly TextFunction[], options?: PrintOptions): string {
    const edits = functions.map((fn) => {
      const { start, end } = fn.origin.document;
      return { start, end, chunks: printFunction(fn, options) };
    });
    return Buffer.concat(this.source.splice(edits)).toString('latin1');
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }
}

/** The things that one kind of simplification could remove from a draft. It serves for one candidate. */
export interface Choices {
  readonly count: number;
  /** The text without those from `start` up to `end`. */
  without(start: number, end: number): string;
}

export interface Reduction {
  /** What it removes, for the display of progress. */
  readonly name: string;
  open(draft: Draft): Choices;
}

export function choicesOf<Item>(items: readonly Item[], remove: (chosen: Item[]) => string): Choices {
  return { count: items.length, without: (start, end) => remove(items.slice(start, end)) };
}

export function omit<Item>(items: readonly Item[], unwanted: readonly Item[]): Item[] {
  const removed = new Set(unwanted);
  return items.filter((item) => !removed.has(item));
}

/** A reduction that is taken whole or not at all. */
export function rewriting(name: string, rewrite: (draft: Draft) => string): Reduction {
  return { name, open: (draft) => ({ count: 1, without: () => rewrite(draft) }) };
}

/** For an early try at a reduction whose search would be slow while the file is large. */
export function allAtOnce({ name, open }: Reduction): Reduction {
  return rewriting(name, (draft) => {
    const { count, without } = open(draft);
    return count > 0 ? without(0, count) : draft.text;
  });
}

/** A reduction that edits the model of each function. */
export function editing<Item>(
  name: string,
  list: (fn: TextFunction) => readonly Item[],
  remove: (fn: TextFunction, chosen: Item[]) => void,
): Reduction {
  return {
    name,
    open(draft) {
      const functions = draft.readAll();
      const items = functions.flatMap((fn) => list(fn).map((item) => ({ fn, item })));
      return choicesOf(items, (chosen) => {
        for (const [fn, own] of groupBy(chosen, (each) => each.fn))
          remove(
            fn,
            own.map(({ item }) => item),
          );
        return draft.print(functions);
      });
    },
  };
}

/** A reduction whose items are edits that need nothing done after them. */
export function simplifying(name: string, list: (fn: TextFunction) => readonly (() => void)[]): Reduction {
  return editing(name, list, (_, edits) => {
    for (const edit of edits) edit();
  });
}
