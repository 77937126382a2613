import { cycles } from '../analysis/cycles';
import { frequencies } from '../analysis/frequencies';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { printInstrLines } from '../machine/print/instr';
import { isGeneric, possibleStages, STAGE_DESCRIPTIONS, type Stage } from '../machine/stage';
import type { Pass, PassContext } from './pass';
import type { InstrListing, Listing } from './report';
import type { Step } from './schedule';
import { type RemarkPlace, type Skip, Subject } from './subject';

export class MachineSubject extends Subject<MachineFunction> {
  private listed: ReadonlySet<Instr> | undefined = undefined;

  override isDue({ isWantedOn, stage }: Step): boolean {
    const { fn } = this;
    return isWantedOn?.(fn.target) !== false && (stage === undefined || stage === fn.get(possibleStages)[0]);
  }

  override findSkip(pass: Pass): Skip | undefined {
    const { fn } = this;
    if (isGeneric(fn)) return { skipped: 'its instructions are not selected yet' };
    if (pass.supports?.(fn.target) === false) return { skipped: 'the pass is not for this target' };
    const stages = fn.get(possibleStages);
    const fits =
      stages.some((stage) => stage in pass.stages) ||
      (stages.every((stage) => stage === 'unallocated') && pass.runsBetweenStages?.(fn));
    if (!fits) return { skipped: `it is not ${describeStages(pass)}`, isAtWrongStage: true };
    const exempt = super.findSkip(pass);
    if (exempt) return exempt;
    const lacksLiveness = pass.needsLiveness && !fn.tracksLiveness;
    const skipped = lacksLiveness ? 'its blocks do not list their live registers' : pass.skip?.(fn);
    return skipped ? { skipped } : undefined;
  }

  run(pass: Pass, context: PassContext): unknown {
    return pass.run(this.fn, context);
  }

  locate(instr: Instr | undefined, sourceStart: number): RemarkPlace {
    return {
      instrId: instr && this.latest && this.idOf(instr.bundleHead ?? instr),
      lineInFunction: this.fn.origin.lineOf(sourceStart, 'function'),
      source: this.fn.ir?.module.debugInfo.sourceOf(instr?.debugLocation),
    };
  }

  protected list(): Listing {
    const { fn } = this;
    const listing = fn.blocks.map((block) => ({
      number: block.number,
      label: `bb.${block.number}${block.irName ? `.${block.irName}` : ''}`,
      frequency: fn.get(frequencies).of(block),
      loopDepth: fn.get(cycles).depthOf(block),
      successors: block.successors.map(({ number }, at) => ({
        to: number,
        probability: block.probabilityAt(at),
      })),
      liveIns: block.liveIns.map(({ reg }) => reg).join(', '),
      instrs: block.instrs.map((instr) => this.listInstr(instr)),
    }));
    this.listed = new Set(fn.blocks.flatMap((block) => block.instrs));
    return listing;
  }

  private listInstr(instr: Instr): InstrListing {
    // One pass may copy a copy.
    let original: Instr | undefined = instr;
    while (original && !this.listed?.has(original)) original = original.original;
    return {
      id: this.idOf(instr),
      text: instr.bundled.length > 0 ? printInstrLines(instr, '').trimEnd() : instr.toString(),
      copyOf: original && original !== instr ? this.idOf(original) : undefined,
    };
  }
}

export function describeStages(pass: Pass): string {
  return (
    (Object.keys(pass.stages) as Stage[]).map((stage) => STAGE_DESCRIPTIONS[stage]).join(', or ') ||
    'in LLVM IR'
  );
}
