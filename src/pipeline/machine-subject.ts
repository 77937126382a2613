import { cycles } from '../analysis/cycles';
import { frequencies } from '../analysis/frequencies';
import type { Block } from '../machine/block';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { isGeneric, possibleStages, STAGE_DESCRIPTIONS, type Stage } from '../machine/stage';
import { getOrCreate } from '../support/collections';
import { isSameInstr } from './listing';
import type { Pass, PassContext } from './pass';
import type { InstrListing, Listing } from './report';
import type { Step } from './schedule';
import { type RemarkPlace, type Skip, Subject } from './subject';

export class MachineSubject extends Subject<MachineFunction> {
  private listed: ReadonlyMap<Instr, InstrListing> | undefined = undefined;

  override isDue({ isWantedOn, stage, isAlwaysDue }: Step): boolean {
    const { fn } = this;
    if (isAlwaysDue) return true;
    return isWantedOn?.(fn.target) !== false && (stage === undefined || stage === fn.get(possibleStages)[0]);
  }

  override findSkip(pass: Pass): Skip | undefined {
    const { fn } = this;
    if (!('generic' in pass.stages) && isGeneric(fn))
      return { skipped: 'its instructions are not selected yet' };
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
      instrId: instr && this.latest && this.idOf(instr),
      lineInFunction: this.fn.origin.lineOf(sourceStart, 'function'),
      source: this.fn.ir?.module.debugInfo.sourceOf(instr?.debugLocation),
    };
  }

  /** Takes over the ids of a listing of the function as it is now. */
  adopt(listing: Listing, idBound: number): this {
    for (const [at, block] of this.fn.blocks.entries()) {
      this.ids.set(block, listing[at].id);
      for (const [place, instr] of withBundled(block).entries())
        this.ids.set(instr, listing[at].instrs[place].id);
    }
    this.idBound = idBound;
    return this;
  }

  protected list(): Listing {
    const { fn } = this;
    const listed = new Map<Instr, InstrListing>();
    const listing = fn.blocks.map((block) => ({
      id: this.idOf(block),
      number: block.number,
      label: `bb.${block.number}${block.irName ? `.${block.irName}` : ''}`,
      attributes: describeAttributes(
        block.attributes.alignment ? [`align ${block.attributes.alignment}`] : [],
        fn.part('savePoints').includes(block.number),
        fn.part('restorePoints').includes(block.number),
      ),
      frequency: fn.get(frequencies).of(block),
      loopDepth: fn.get(cycles).depthOf(block),
      successors: block.successors.map(({ number }, at) => ({
        to: number,
        probability: block.probabilityAt(at),
      })),
      liveIns: block.liveIns.map(({ reg }) => reg).join(', '),
      instrs: withBundled(block).map((instr) => getOrCreate(listed, instr, () => this.listInstr(instr))),
    }));
    this.listed = listed;
    return listing;
  }

  private listInstr(instr: Instr): InstrListing {
    const text = printWithoutLocation(instr);
    const isBundled = instr.bundleHead ? true : undefined;
    const earlier = this.listed?.get(instr);
    const source = this.fn.ir?.module.debugInfo.sourceOf(instr.debugLocation);
    if (earlier && earlier.copyOf === undefined && isSameInstr(earlier, { text, isBundled, source }))
      return earlier;
    // One pass may copy a copy.
    let original: Instr | undefined = instr;
    while (original && !this.listed?.has(original)) original = original.original;
    return {
      id: this.idOf(instr),
      text,
      copyOf: original && original !== instr ? this.idOf(original) : undefined,
      isBundled,
      source,
    };
  }
}

/** A listing gives the place in the source instead. */
function printWithoutLocation(instr: Instr): string {
  const text = instr.toString();
  const location = ` debug-location ${instr.debugLocation}`;
  return instr.debugLocation === undefined ? text : text.replace(`,${location}`, '').replace(location, '');
}

function withBundled({ instrs }: Block): Instr[] {
  return instrs.flatMap((instr) => (instr.bundled.length > 0 ? [instr, ...instr.bundled] : instr));
}

export function describeAttributes(
  others: string[],
  isSavePoint: boolean,
  isRestorePoint: boolean,
): string | undefined {
  return (
    [...others, ...(isSavePoint ? ['save point'] : []), ...(isRestorePoint ? ['restore point'] : [])].join(
      ', ',
    ) || undefined
  );
}

export function describeStages(pass: Pass): string {
  return (
    (Object.keys(pass.stages) as Stage[]).map((stage) => STAGE_DESCRIPTIONS[stage]).join(', or ') ||
    'in LLVM IR'
  );
}
