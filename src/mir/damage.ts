// Faults of a file as a whole: not text, not MIR, or cut off.

import type { TextModule } from '../ir/text';
import { SourceError } from '../support/errors';
import type { Source } from '../support/source';
import type { MirFile } from './file';

export function checkIsText(source: Source): void {
  const head = source.text.slice(0, 1024);
  const refuse = (offset: number, message: string) => {
    throw new SourceError(source, offset, message);
  };
  if (/^(\xff\xfe|\xfe\xff)/.test(head)) refuse(0, 'this file is UTF-16; save it as UTF-8');
  if (head.startsWith('BC\xc0\xde'))
    refuse(0, "this is LLVM bitcode; 'llc -stop-before=PASS' makes MIR of it");
  if (head.includes('\0')) refuse(head.indexOf('\0'), 'this is a binary file, not MIR');
  if (!head.includes('\n') && /\r./.test(head))
    refuse(head.indexOf('\r'), 'lines end in a carriage return alone; save the file with LF or CRLF endings');
}

const DUMP_BANNER = /^(?:[#;] )?\*\*\* IR Dump |^# Machine code for function /m;

/** llc's dumps look much like MIR, but leave out the IR and most of the header. */
export function checkIsNoDump(source: Source): void {
  // Warnings may come first, since a dump is written to standard error.
  const head = source.text.slice(source.start, 4096);
  const banner = DUMP_BANNER.exec(head);
  if (!banner || /^(?:---|name:)/m.test(head)) return;
  const [, side = 'After', pass = 'PASS'] = /IR Dump (Before|After)(?: .*\(([\w-]+)\))?/.exec(head) ?? [];
  const when = side.toLowerCase();
  throw new SourceError(
    source,
    source.start + banner.index,
    `this is a debugging dump, as from 'llc -print-${when}', not MIR; 'llc -stop-${when}=${pass} -o FILE.mir' writes MIR`,
  );
}

/** A file may lack its last `...`, but not what comes before it. */
export function checkIsWhole({ source, ir, functions }: MirFile): void {
  const last = functions.at(-1);
  let missing: string | undefined;
  if (last)
    missing =
      !last.hasEndMarker && last.hasFullHeader && !last.body ? `the body of '${last.name}'` : undefined;
  else if (ir?.span.end === source.bytes.length) missing = findMissingIr(ir);
  if (missing)
    throw new SourceError(source, source.text.trimEnd().length, `the file is cut off before ${missing}`);
}

function findMissingIr({ source, span }: TextModule): string | undefined {
  const text = source.text.slice(span.start, span.end);
  // llc starts with this comment, and always goes on to an end marker.
  if (text.trimStart().startsWith('; ModuleID')) return 'its machine functions';
  const code = text.replace(/"[^"\n]*"|;.*/g, '');
  const isOpen = code.lastIndexOf('{') > code.lastIndexOf('}');
  const lacksAttributes = / #\d/.test(code) && !code.includes('attributes #');
  return isOpen || lacksAttributes ? 'the end of the embedded IR' : undefined;
}
