import colors from 'picocolors';
import { diffLines } from '../../plugins/reporters/diff/print';
import type { FunctionChange } from '../watch/function-cache';

// A change to a plugin can alter every function. The `diff` and `html` reporters show it all.
const FUNCTIONS_SHOWN = 3;
const LINES_SHOWN = 24;
const NAMES_SHOWN = 8;
const MAX_EDITED_LINES = 400;

/** How a file's result differs from the one before, in at most a screenful. */
export function describeChanges(changes: readonly FunctionChange[], hasColors: boolean): string[] {
  const { bold, dim } = colors.createColors(hasColors);
  const lines = changes.slice(0, FUNCTIONS_SHOWN).flatMap(({ name, before, after }) => {
    if (!before || !after) return [`${bold(name)} is ${after ? 'new' : 'gone'}`];
    const diff = diffLines({ before: `${before}`, after: `${after}` }, 1, hasColors, MAX_EDITED_LINES);
    const rest = diff.length > LINES_SHOWN ? [dim(`... ${diff.length - LINES_SHOWN} more lines`)] : [];
    return [bold(name), ...diff.slice(0, LINES_SHOWN), ...rest];
  });
  const others = changes.slice(FUNCTIONS_SHOWN).map(({ name }) => name);
  const rest = others.length > NAMES_SHOWN ? ` and ${others.length - NAMES_SHOWN} more` : '';
  if (others.length > 0) lines.push(`also ${others.slice(0, NAMES_SHOWN).join(', ')}${rest}`);
  return lines.map((line) => `  ${line}`);
}
