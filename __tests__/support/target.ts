import { physicalRegisters } from 'mirpipe';
import { mirFile, withFunction } from './mir';

/** What `action` gives for the file's function. */
export const inspect = async (mtriple, text, action, config = {}) =>
  (await withFunction(text, action, { mtriple, ...config })).value;

/** An empty function with this signature in its IR. */
export const defined = (signature, header = '') =>
  mirFile('bb.0:', { header, ir: `define ${signature} { unreachable }` });

/** Gives those of the registers that a function reserves. Names are parted by spaces. */
export const reservedAmong = (names) => (fn) =>
  names
    .split(' ')
    .filter((name) => fn.get(physicalRegisters).isReserved(fn.target.tables.register(name)))
    .join(' ');

export const areEndsDisjoint = ({ entry, target }) =>
  target.instrs.areAccessesDisjoint(entry.first, entry.last);
