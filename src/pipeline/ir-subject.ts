import type { IrRoutine } from '../ir/code/routine';
import { getOrCreate } from '../support/collections';
import type { Pass, PassContext, Remark } from './pass';
import { isSkippable } from './pass';
import type { Listing } from './report';
import { OPTNONE, type RemarkPlace, type Subject } from './subject';

export class IrSubject implements Subject {
  private readonly ids = new Map<object, number>();
  private latest: { version: number; listing: Listing } | undefined;

  constructor(readonly fn: IrRoutine) {}

  get path(): string {
    return this.fn.module.source.path;
  }

  get listing(): Listing {
    const { version } = this.fn;
    if (this.latest?.version !== version) this.latest = { version, listing: this.list() };
    return this.latest.listing;
  }

  isDue(): boolean {
    return true;
  }

  reasonToSkip(pass: Pass): string | undefined {
    return isSkippable(pass) && this.fn.has('optnone') ? OPTNONE : undefined;
  }

  run(pass: Pass, context: PassContext): unknown {
    return pass.ir?.run(this.fn, context);
  }

  locate(instr: Remark['instr'], sourceStart: number): RemarkPlace {
    const { source, debugInfo } = this.fn.module;
    return {
      instrId: this.latest && instr && this.idOf(instr),
      lineInFunction: sourceStart < 0 ? undefined : source.lineOf(sourceStart) - source.lineOf(this.fn.start),
      source: debugInfo.sourceOf(instr?.debugLocation),
    };
  }

  private idOf(instr: object): number {
    return getOrCreate(this.ids, instr, () => this.ids.size);
  }

  /** Frequencies and loops are not worked out for IR, so every block and every edge counts alike. */
  private list(): Listing {
    return this.fn.blocks.map((block) => {
      const successors = [...new Set(block.successors)];
      return {
        number: block.number,
        label: `bb.${block.number}.${String(block).slice(1)}`,
        frequency: 1,
        loopDepth: 0,
        successors: successors.map(({ number }) => ({ to: number, probability: 1 / successors.length })),
        liveIns: '',
        instrs: block.instrs.map((instr) => ({ id: this.idOf(instr), text: instr.toString() })),
      };
    });
  }
}
