import type { CodeSize } from '../llvm/code-size';
import type { FileReport } from '../pipeline/report';
import { plural } from '../support/words';

const MOST_ROWS = 20;

/** The size of each output of a build when it was last compiled, and what has changed since the last summary. */
export class SizeHistory {
  private readonly latest = new Map<string, CodeSize>();
  private changes: { file: string; name: string; before: number; after: number }[] = [];
  private growth = 0;
  private compared = 0;

  add({ input, output }: FileReport, size: CodeSize): void {
    // The output may be a temporary file with a new name each time, or one of several from the same source.
    const key = /-[\da-f]{6}\.o$/.test(output ?? '') ? input : `${input}\0${output}`;
    const earlier = this.latest.get(key);
    this.latest.set(key, size);
    if (!earlier) return;
    this.compared++;
    this.growth += size.total - earlier.total;
    for (const name of new Set([...earlier.functions.keys(), ...size.functions.keys()])) {
      const [before, after] = [earlier, size].map(({ functions }) => functions.get(name) ?? 0);
      if (before !== after) this.changes.push({ file: input, name, before, after });
    }
  }

  takeSummary(): string {
    const { changes, growth, compared } = this;
    [this.changes, this.growth, this.compared] = [[], 0, 0];
    const total = [...this.latest.values()].reduce((sum, size) => sum + size.total, 0);
    if (compared === 0) return `${total} bytes of code`;
    const signed = (bytes: number) => `${bytes > 0 ? '+' : ''}${bytes}`;
    const rows = changes
      .sort((first, second) => Math.abs(second.after - second.before) - Math.abs(first.after - first.before))
      .slice(0, MOST_ROWS)
      .map(
        ({ file, name, before, after }) =>
          `${signed(after - before).padStart(8)}  ${name} (${file}): ${before} -> ${after}`,
      );
    return [
      `${total} bytes of code, ${signed(growth)} since the last run; ${plural(changes.length, 'function')} changed in size`,
      ...rows,
    ].join('\n');
  }
}
