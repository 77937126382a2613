import { cycles } from '../analysis/cycles';
import { frequencies } from '../analysis/frequencies';
import type { MachineFunction } from '../machine/function';
import type { Instr } from '../machine/instr';
import { printInstrLines } from '../machine/print/instr';
import { getOrCreate } from '../support/collections';
import type { InstrListing, Listing, RemarkReport } from './report';

const recorders = new WeakMap<MachineFunction, Recorder>();

/** Turns a function into plain data for reporters. An instruction keeps its id from pass to pass. */
export class Recorder {
  static of(fn: MachineFunction): Recorder {
    return getOrCreate(recorders, fn, () => new Recorder(fn));
  }

  private readonly ids = new Map<Instr, number>();
  private readonly listed = new Set<Instr>();
  private latest: { version: number; listing: Listing } | undefined;

  private constructor(private readonly fn: MachineFunction) {}

  get listing(): Listing {
    const { version } = this.fn;
    if (this.latest?.version !== version) this.latest = { version, listing: this.list() };
    return this.latest.listing;
  }

  /** Where a remark's subject is: in the listings, in the MIR file and in the program's source. */
  locate(
    instr: Instr | undefined,
    sourceStart: number,
  ): Pick<RemarkReport, 'instrId' | 'lineInFunction' | 'source'> {
    return {
      instrId: instr && this.latest && this.idOf(instr.bundleHead ?? instr),
      lineInFunction: this.fn.origin.lineOf(sourceStart, 'function'),
      source: this.fn.ir?.module.debugInfo.sourceOf(instr?.debugLocation),
    };
  }

  private idOf(instr: Instr): number {
    return getOrCreate(this.ids, instr, () => this.ids.size);
  }

  private list(): Listing {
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
    this.listed.clear();
    for (const block of fn.blocks) for (const instr of block.instrs) this.listed.add(instr);
    return listing;
  }

  private listInstr(instr: Instr): InstrListing {
    // One pass may copy a copy.
    let original: Instr | undefined = instr;
    while (original && !this.listed.has(original)) original = original.original;
    return {
      id: this.idOf(instr),
      text: instr.bundled.length > 0 ? printInstrLines(instr, '').trimEnd() : instr.toString(),
      copyOf: original && original !== instr ? this.idOf(original) : undefined,
    };
  }
}
