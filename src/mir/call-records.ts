import type { Block } from '../machine/block';
import type { Instr } from '../machine/instr';
import { isStandIn } from '../machine/target/stand-in';
import type { YamlRecord } from './header';
import type { TextFunction } from './origin';

// These header fields point at calls by position, so each entry is tied to its instruction when
// the function is read, and given the instruction's new position when it is written.
const FIELDS = ['callSites', 'calledGlobals'];

/** With no tables, calls cannot be told from other instructions, but nor can any be moved. */
function fieldsOf(fn: TextFunction): string[] {
  return isStandIn(fn.target) ? [] : FIELDS;
}

/** Positions count the members of bundles too. */
function flatten(block: Block): Instr[] {
  return block.instrs.flatMap((instr) => [instr, ...instr.bundled]);
}

export function attachCallRecords(fn: TextFunction): void {
  for (const field of fieldsOf(fn)) {
    const records = fn.origin.header.records(field);
    if (records.length === 0) continue;
    const byPosition = fn.blocks.map(flatten);
    const byNumber = new Map(fn.blocks.map((block, position) => [block.number, byPosition[position]]));
    for (const record of records) {
      const [block, offset] = [Number(record.bb), Number(record.offset)];
      // llc reads `bb` as a position in the layout, but prints the block's number.
      const call =
        [byPosition[block]?.[offset], byNumber.get(block)?.[offset]].find((instr) => instr?.isCall) ??
        fn.origin.header.fail(
          field,
          `'${field}' points at block ${record.bb}, offset ${record.offset}, where there is no call`,
        );
      call.callRecords = new Map(call.callRecords).set(field, record);
    }
  }
}

export function storeCallRecords(fn: TextFunction): void {
  for (const field of fieldsOf(fn)) {
    const before = fn.origin.header.records(field);
    if (before.length === 0) continue;
    const after: YamlRecord[] = [];
    fn.blocks.forEach((block, position) => {
      flatten(block).forEach((instr, offset) => {
        const record = instr.callRecords?.get(field);
        if (record) after.push({ ...record, bb: String(position), offset: String(offset) });
      });
    });
    if (JSON.stringify(after) !== JSON.stringify(before)) fn.origin.header.setRecords(field, after);
  }
}
