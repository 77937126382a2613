import { structuredPatch } from 'diff';
import type { PassReport } from 'mirpipe';
import picocolors from 'picocolors';
import { withoutControls } from '../../support';

/** Comparing takes time with the square of this. */
const MAX_EDITED_LINES = 5000;
const LABEL = /^\s*(bb\.\d+.*?):\s*$/;

/** A unified diff. Each hunk names its block, and lines that only moved have colours of their own. */
export function printDiff(
  title: string,
  snapshots: NonNullable<PassReport['snapshots']>,
  context: number,
  hasColors: boolean,
): string {
  const colors = picocolors.createColors(hasColors);
  const [before, after] = [snapshots.before, snapshots.after].map((text) => text.replaceAll('\r\n', '\n'));
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDITED_LINES });
  const lines = [colors.bold(withoutControls(title))];
  if (!patch) return `${lines[0]}\nmore than ${MAX_EDITED_LINES} lines differ; the html reporter shows them`;
  if (patch.hunks.length === 0) lines.push('only fields of the header differ');

  const edited = new Set(patch.hunks.flatMap((hunk) => hunk.lines));
  const paint = (line: string) => {
    const text = withoutControls(line);
    if (line.startsWith('+')) return edited.has(`-${line.slice(1)}`) ? colors.cyan(text) : colors.green(text);
    if (line.startsWith('-'))
      return edited.has(`+${line.slice(1)}`) ? colors.magenta(text) : colors.red(text);
    return text;
  };
  let label = '';
  const labels = before.split('\n').map((line) => {
    label = LABEL.exec(line)?.[1] ?? label;
    return label;
  });
  for (const { oldStart, oldLines, newStart, newLines, lines: hunk } of patch.hunks) {
    const firstEdit = oldStart - 1 + hunk.findIndex((line) => !line.startsWith(' '));
    const block = labels[Math.min(firstEdit, labels.length - 1)];
    lines.push(
      colors.dim(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ ${withoutControls(block)}`),
    );
    for (const line of hunk) lines.push(paint(line));
  }
  return lines.join('\n');
}
