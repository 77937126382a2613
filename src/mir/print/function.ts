import { Output } from '../../support/output';
import { storeCallRecords } from '../call-records';
import type { TextFunction } from '../origin';
import { type PrintOptions, writeBody } from './body';
import { storeParts } from './parts';
import { simplifyHeader } from './simplify';

/** The function's YAML document. Whatever has not changed is the source's own bytes. */
export function printFunction(fn: TextFunction, options: PrintOptions = {}): Buffer[] {
  const { document, header, isRepaired, linesAbove } = fn.origin;
  const { source, start, end, body } = document;
  if (!body || !(fn.isChanged || isRepaired || header.isEdited || options.reprint || options.simplifyMir))
    return [source.bytes.subarray(start, end)];
  storeCallRecords(fn);
  storeParts(fn);
  if (options.simplifyMir) simplifyHeader(header);

  const output = new Output(source);
  const bodyField = header.offsetOf('body');
  header.write(output, { start, end: bodyField });
  header.writeAdded(output);
  output.copy(bodyField, body.start);
  output.write(linesAbove);
  writeBody(output, fn, options);
  header.write(output, { start: body.end, end });
  return output.finish();
}
