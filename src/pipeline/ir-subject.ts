import type { IrRoutine } from '../ir/code/routine';
import type { Pass, PassContext, Remark } from './pass';
import type { Listing } from './report';
import { type RemarkPlace, Subject } from './subject';

export class IrSubject extends Subject<IrRoutine> {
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

  /** They are negative, since the machine code that is made of the function shares none. */
  protected override idOf(part: object): number {
    return ~super.idOf(part);
  }

  /** Frequencies and loops are not worked out for IR, so every block and every edge counts alike. */
  protected list(): Listing {
    return this.fn.blocks.map((block) => {
      const successors = [...new Set(block.successors)];
      return {
        id: this.idOf(block),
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
