// Keeps a listing of a function up to date from what bridge/watch.h tells. It needs no tables, so it serves any
// target and any build of LLVM. What a pass leaves alone stays the same object.

import { cycles } from '../analysis/cycles';
import { frequencies } from '../analysis/frequencies';
import { MachineFunction } from '../machine/function';
import type { Writable } from '../machine/operand';
import type { Origin } from '../machine/origin';
import { standInTarget } from '../machine/target/stand-in';
import { isSameInstr } from '../pipeline/listing';
import { describeAttributes } from '../pipeline/machine-subject';
import type { BlockListing, InstrListing, Listing, RemarkReport } from '../pipeline/report';
import { getOrCreate } from '../support/collections';
import type { MessageReader } from './message';
import { ABSENT } from './protocol';

type SentRemark = [kind: number, name: string, message: string, block: number, location: string];
type Draft = Writable<BlockListing> & { instrs: InstrListing[] };

const REMARK_KINDS = ['applied', 'refused', 'analysis'] as const;
const CERTAIN = 2 ** 31;

export class ChangeReader {
  /** It is the same object until something in it changes. */
  listing: Listing = [];
  /** No instruction or block has this id, or a higher one. */
  idBound = 0;
  /** The blocks and instructions of the listing, in the order of the last message. */
  private sent: (BlockListing | InstrListing)[] = [];

  /** Returns LLVM's remarks. `edited` is what mirpipe made of the function, if this is LLVM's view of that. */
  read(message: MessageReader, edited?: Listing): RemarkReport[] {
    const remarks: SentRemark[] = JSON.parse(message.string());
    const before = this.listing;
    const firstNew = this.idBound;
    const blocks: Draft[] = [];
    for (let count = message.word(); count > 0; count--) {
      const block = this.readBlock(message);
      for (let left = message.word(); left > 0; left--) block.instrs.push(this.readInstr(message));
      blocks.push(block);
    }
    if (edited) takeIds(blocks, edited);
    else if (this.idBound > firstNew) recognizeRemade(before, blocks, firstNew);
    estimateFrequencies(before, blocks);

    const earlier = new Map(before.map((block) => [block.id, block]));
    const after = blocks.map((block) => {
      const old = earlier.get(block.id);
      return old && isSameBlock(old, block) ? old : block;
    });
    if (!isSameList(before, after)) this.listing = after;
    this.sent = [];
    for (const block of after) {
      this.sent.push(block);
      for (const instr of block.instrs) this.sent.push(instr);
    }
    if (remarks.length === 0) return [];
    const byNumber = new Map([...after, ...before].map((block) => [block.number, block]));
    return remarks.map((remark) => placeRemark(remark, byNumber));
  }

  private readBlock(message: MessageReader): Draft {
    const place = message.word();
    const old = place === ABSENT ? undefined : (this.sent[place >> 1] as BlockListing);
    if (old && place & 1) return { ...old, instrs: [] };
    const [header, ...liveIns] = message.string().split('\n');
    const [, label, number, listed = ''] = /^(bb\.(\d+).*?)(?: \((.*)\))?$/.exec(header) ?? [];
    const attributes = listed.split(', ').filter((text) => text && !text.startsWith('%ir-block.'));
    return {
      id: old?.id ?? this.idBound++,
      number: Number(number),
      label,
      attributes: describeAttributes(attributes, message.word() !== 0, message.word() !== 0),
      frequency: old?.frequency ?? 0,
      loopDepth: old?.loopDepth ?? 0,
      successors: Array.from({ length: message.word() }, () => ({
        to: message.word(),
        probability: (message.word() >>> 0) / CERTAIN,
      })),
      liveIns: liveIns.join(', '),
      instrs: [],
    };
  }

  private readInstr(message: MessageReader): InstrListing {
    const place = message.word();
    const old = place === ABSENT ? undefined : (this.sent[place >> 1] as InstrListing);
    if (old && place & 1) return old;
    const text = nameMasks(message.string());
    const isBundled = message.word() ? true : undefined;
    const line = message.word();
    const source = line ? { line, column: message.word(), file: message.sharedString() } : undefined;
    const instr: InstrListing = { id: old?.id ?? this.idBound++, text, isBundled, source };
    return old && isSameInstr(old, instr) ? old : instr;
  }
}

/** LLVM prints a call's mask as a list of registers. Its name follows on a line of its own. */
function nameMasks(printed: string): string {
  if (!printed.includes('<regmask')) return printed;
  const [text, ...names] = printed.split('\n');
  return text.replace(/<regmask[^>]*>/g, (list) => names.shift() ?? list);
}

function isSameList<Item>(first: readonly Item[], second: readonly Item[]): boolean {
  return first.length === second.length && first.every((item, at) => item === second[at]);
}

function hasSameEdges(first: BlockListing, second: BlockListing): boolean {
  const others = second.successors;
  return (
    first.number === second.number &&
    first.successors.length === others.length &&
    first.successors.every(
      ({ to, probability }, at) => to === others[at].to && probability === others[at].probability,
    )
  );
}

function isSameBlock(first: BlockListing, second: BlockListing): boolean {
  return (
    first.label === second.label &&
    first.attributes === second.attributes &&
    first.liveIns === second.liveIns &&
    first.frequency === second.frequency &&
    first.loopDepth === second.loopDepth &&
    hasSameEdges(first, second) &&
    isSameList(first.instrs, second.instrs)
  );
}

/** LLVM now has the same blocks and instructions in the same order, though it may number and spell them otherwise. */
function takeIds(blocks: readonly Draft[], edited: Listing): void {
  for (const [at, block] of blocks.entries()) {
    const { id, instrs } = edited[at];
    block.id = id;
    block.instrs = block.instrs.map((instr, place) =>
      instr.id === instrs[place].id ? instr : { ...instr, id: instrs[place].id },
    );
  }
}

/** Passes take a block's branches out and put the same ones back. One that reads as before is no change. */
function recognizeRemade(before: Listing, blocks: readonly Draft[], firstNew: number): void {
  const isKept = new Uint8Array(firstNew);
  for (const { instrs } of blocks) for (const { id } of instrs) if (id < firstNew) isKept[id] = 1;
  const [oldKey, newKey] = [before, blocks].map((listing) => {
    const ids = new Map(listing.map(({ number, id }) => [`%bb.${number}`, `%bb.${id}`]));
    return ({ text }: InstrListing) => text.replace(/%bb\.\d+/g, (name) => ids.get(name) ?? name);
  });
  const earlier = new Map(before.map((block) => [block.id, block]));
  for (const { id, instrs } of blocks) {
    const erased = new Map<string, InstrListing[]>();
    for (const instr of earlier.get(id)?.instrs.toReversed() ?? [])
      if (!isKept[instr.id]) getOrCreate(erased, oldKey(instr), () => []).push(instr);
    for (let at = 0; erased.size > 0 && at < instrs.length; at++) {
      const old = instrs[at].id >= firstNew ? erased.get(newKey(instrs[at]))?.pop() : undefined;
      if (old) instrs[at] = isSameInstr(old, instrs[at]) ? old : { ...instrs[at], id: old.id };
    }
  }
}

const NO_TARGET = standInTarget('');

/** Both analyses look only at edges, so a function of empty blocks will do. */
function estimateFrequencies(before: Listing, blocks: readonly Draft[]): void {
  const isAsBefore = (block: Draft, at: number) =>
    block.id === before[at].id && hasSameEdges(block, before[at]);
  if (before.length === blocks.length && blocks.every(isAsBefore)) return;
  const fn = new MachineFunction({ name: '' } as Origin, NO_TARGET, undefined);
  for (const { number } of blocks) fn.placeBlock(fn.declareBlock(number), fn.lastBlock);
  const byNumber = new Map(fn.blocks.map((block) => [block.number, block]));
  for (const [at, block] of fn.blocks.entries()) {
    for (const { to, probability } of blocks[at].successors) {
      const successor = byNumber.get(to);
      if (successor) block.link(successor, probability * CERTAIN);
    }
  }
  for (const [at, block] of fn.blocks.entries()) {
    blocks[at].frequency = Number(fn.get(frequencies).of(block).toPrecision(6));
    blocks[at].loopDepth = fn.get(cycles).depthOf(block);
  }
}

/** A remark names a block and a place in the source. It is about an instruction if just one there has that place. */
function placeRemark(
  [kind, name, message, from, location]: SentRemark,
  blocks: ReadonlyMap<number, BlockListing>,
): RemarkReport {
  const [, file, line, column] = /^(.*):([1-9]\d*):(\d+)$/s.exec(location) ?? [];
  const source = line ? { file, line: Number(line), column: Number(column) } : undefined;
  const [instr, other] =
    blocks
      .get(from)
      ?.instrs.filter(
        (each) =>
          source &&
          each.source?.line === source.line &&
          each.source.column === source.column &&
          !each.text.startsWith('DBG_'),
      ) ?? [];
  return {
    kind: REMARK_KINDS[kind],
    name,
    message: message.trim(),
    ...(instr !== undefined && other === undefined && { instr: instr.text, instrId: instr.id }),
    source,
    from,
  };
}
