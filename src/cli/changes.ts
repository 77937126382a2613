import { structuredPatch } from 'diff';
import colors from 'picocolors';
import type { FunctionChange } from '../watch/function-cache';

// A change to a plugin can alter every function. The `diff` and `html` reporters show it all.
const FUNCTIONS_SHOWN = 3;
const LINES_SHOWN = 24;
const NAMES_SHOWN = 8;
const MAX_EDITED_LINES = 400;

/** How a file's result differs from the one before, in at most a screenful. */
export function describeChanges(changes: readonly FunctionChange[], hasColors: boolean): string[] {
  const { bold, dim, green, red } = colors.createColors(hasColors);
  const paint = (line: string) => (line[0] === '+' ? green(line) : line[0] === '-' ? red(line) : dim(line));
  const lines = changes.slice(0, FUNCTIONS_SHOWN).flatMap(({ name, before, after }) => {
    if (!before || !after) return [`${bold(name)} is ${after ? 'new' : 'gone'}`];
    const diff = diffLines(before.toString(), after.toString());
    const rest = diff.length > LINES_SHOWN ? [`... ${diff.length - LINES_SHOWN} more lines`] : [];
    return [bold(name), ...[...diff.slice(0, LINES_SHOWN), ...rest].map(paint)];
  });
  const others = changes.slice(FUNCTIONS_SHOWN).map(({ name }) => name);
  const rest = others.length > NAMES_SHOWN ? ` and ${others.length - NAMES_SHOWN} more` : '';
  if (others.length > 0) lines.push(`also ${others.slice(0, NAMES_SHOWN).join(', ')}${rest}`);
  return lines.map((line) => `  ${line}`);
}

function diffLines(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 1,
    maxEditLength: MAX_EDITED_LINES,
  });
  if (!patch) return [`more than ${MAX_EDITED_LINES} lines differ`];
  // Each hunk is headed by the block that it starts in.
  const lines = after.split('\n');
  return patch.hunks.flatMap((hunk) => {
    const label = lines
      .slice(0, hunk.newStart)
      .findLast((line) => /^\s*bb\.\d|^[-\w$.]+:\s+; preds/.test(line));
    return [
      `@@ ${/bb\.\d+|^[-\w$.]+/.exec(label ?? '')?.[0] ?? 'header'}`,
      ...hunk.lines.map((line) => line.trimEnd()),
    ];
  });
}
