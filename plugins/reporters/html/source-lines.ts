import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { getOrCreate } from '../../support';
import type { PassChanges } from '../changes';

const LARGEST_FILE = 64 << 20;
const LONGEST_LINE = 200;

/** Reads the lines that debug locations name. A file is looked for from the working folder, then from the input's. */
export class SourceLines {
  private readonly files = new Map<string, string[]>();

  constructor(private readonly input: string) {}

  of(passes: readonly PassChanges[]): Record<string, string> {
    const lines: Record<string, string> = {};
    const blocks = passes.flatMap(({ lead, changes }) => [lead?.blocks ?? [], changes?.blocks ?? []].flat());
    for (const { instrs = [] } of blocks) {
      for (const { source } of instrs) {
        const text =
          source && getOrCreate(this.files, source.file, () => this.read(source.file))[source.line - 1];
        if (text) lines[`${source.file}:${source.line}`] ??= text.trim().slice(0, LONGEST_LINE);
      }
    }
    return lines;
  }

  private read(name: string): string[] {
    for (const folder of ['.', path.dirname(this.input)]) {
      try {
        const file = path.resolve(folder, name);
        const stats = statSync(file);
        if (stats.isFile() && stats.size <= LARGEST_FILE) return readFileSync(file, 'utf8').split('\n');
      } catch {}
    }
    return [];
  }
}
