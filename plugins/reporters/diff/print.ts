import { structuredPatch } from 'diff';
import type { PassReport } from 'mirpipe';
import picocolors from 'picocolors';
import { withoutControls } from '../../support';

/** Comparing takes time with the square of this. */
const MAX_EDITED_LINES = 5000;
/** Of a block of MIR, or of IR. */
const LABEL = /^\s*bb\.\d+.*(?=:\s*$)|^[-\w$.]+(?=:\s+; preds)/;

type Snapshots = NonNullable<PassReport['snapshots']>;

export function printDiff(title: string, snapshots: Snapshots, context: number, hasColors: boolean): string {
  const heading = picocolors.createColors(hasColors).bold(withoutControls(title));
  return [heading, ...diffLines(snapshots, context, hasColors)].join('\n');
}

/** A unified diff. Each hunk names its block, and lines that only moved have colours of their own. */
export function diffLines(
  snapshots: Snapshots,
  context: number,
  hasColors: boolean,
  maxEditLength = MAX_EDITED_LINES,
): string[] {
  const colors = picocolors.createColors(hasColors);
  const [before, after] = [snapshots.before, snapshots.after].map((text) => text.replaceAll('\r\n', '\n'));
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength });
  if (!patch) return [`more than ${maxEditLength} lines differ; the html reporter shows them`];
  if (patch.hunks.length === 0) return ['only fields of the header differ'];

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
    label = LABEL.exec(line)?.[0].trim() ?? label;
    return label;
  });
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
    const firstEdit = oldStart - 1 + lines.findIndex((line) => !line.startsWith(' '));
    const block = withoutControls(labels[Math.min(firstEdit, labels.length - 1)]);
    return [
      colors.dim(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@ ${block}`),
      ...lines.map(paint),
    ];
  });
}
