import { type AddressKind, MemoryFlag, MemoryOperand } from '../machine/memory-operand';
import type { Writable } from '../machine/operand';
import type { MessageReader } from './message';
import type { Numbering } from './numbering';
import { ABSENT } from './protocol';

// All three are in LLVM's order.
const FLAGS = ['load', 'store', 'volatile', 'nonTemporal', 'dereferenceable', 'invariant'] as const;
const ORDERINGS = ['', 'unordered', 'monotonic', '', 'acquire', 'release', 'acq_rel', 'seq_cst'];
const AREAS: readonly AddressKind[] = [
  'stack',
  'got',
  'jump-table',
  'constant-pool',
  'unknown',
  'call-entry',
  'call-entry',
];

const METADATA_KINDS = ['!tbaa', '!alias.scope', '!noalias', '!range'];
const NO_FIELDS = {};

/** Reads a function's memory operands, as bridge/send.cpp wrote them. */
export function readAccesses(message: MessageReader, count: number, numbering: Numbering): MemoryOperand[] {
  return Array.from({ length: count }, () => readAccess(message, numbering));
}

function readAccess(message: MessageReader, { memoryFlags }: Numbering): MemoryOperand {
  const access: Writable<MemoryOperand> = new MemoryOperand(NO_FIELDS);
  const flags = message.word();
  for (let bit = 0; bit < FLAGS.length; bit++) if (flags & (1 << bit)) access.flags |= MemoryFlag[FLAGS[bit]];
  if (flags >> FLAGS.length)
    access.targetFlags = memoryFlags.flatMap(([bit, name]) => (flags & bit ? name : []));
  const success = message.word();
  const failure = message.word();
  if (success) access.orderings = [ORDERINGS[success], ORDERINGS[failure]].filter(Boolean);
  const baseAlignment = 2 ** message.word();
  access.addressSpace = message.word();
  access.offset = message.wide();
  access.syncScope = message.sharedString() || undefined;
  access.type = message.sharedString() || undefined;
  const offset = Number(access.offset) | 0;
  const alignment = offset === 0 ? baseAlignment : Math.min(baseAlignment, (offset & -offset) >>> 0);
  if (access.type !== `s${8 * alignment}`) access.alignment = alignment;
  if (baseAlignment !== alignment) access.baseAlignment = baseAlignment;
  readAddress(access, message.sharedString());
  for (const kind of METADATA_KINDS) {
    const number = message.word();
    if (number !== ABSENT) access.metadata = [...access.metadata, `${kind} !${number}`];
  }
  return access;
}

/** `text` is as MIR spells it, or else the number of a kind of area. */
function readAddress(access: Writable<MemoryOperand>, text: string): void {
  if (text === '' || text === '%ir.<badref>') {
    if (access.offset !== 0) access.address = 'unknown-address';
  } else if (/^\d/.test(text)) {
    access.addressKind = AREAS[Number(text)] ?? 'custom';
    access.address = access.addressKind;
  } else {
    access.addressKind = text.startsWith('%stack.')
      ? 'stack-object'
      : text.startsWith('%fixed-stack.')
        ? 'fixed-stack-object'
        : 'ir';
    access.address = text;
  }
}
