import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { LiveFunction } from '../llvm/live-origin';
import { getOrCreate } from '../support/collections';

/** For `--keep-temps`: a MIR file for each stop, with the functions as they came to it. */
export class KeptMir {
  private readonly folder: string;
  private readonly functions = new Map<string, string[]>();

  constructor(parent: string, input: string) {
    mkdirSync(parent, { recursive: true });
    this.folder = mkdtempSync(path.resolve(parent, `${path.parse(input).name}-`));
  }

  add(point: string, fn: LiveFunction): void {
    getOrCreate(this.functions, point, () => []).push(fn.origin.printMir('function'));
  }

  /** `ir` is the first document of each file. */
  finish(ir: string): void {
    for (const [index, [point, functions]] of [...this.functions].entries()) {
      const name = `${String(index + 1).padStart(2, '0')}-before-${point.replace(/[^\w,-]+/g, '-')}.mir`;
      writeFileSync(path.join(this.folder, name), ir + functions.join(''));
    }
  }
}
