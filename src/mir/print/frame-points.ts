// Edits the `savePoint` and `restorePoint` entries of `frameInfo`.

import { type Header, printFlow } from '../header';

export function removePoints(header: Header, key: string): void {
  const text = header.text('frameInfo');
  const { [key]: _, ...others } = header.record('frameInfo');
  const entry = new RegExp(`^( +)${key}:[^\\n]*\\n(?:\\1[ -][^\\n]*\\n)*`, 'm');
  const isFlow = /^\s*\{/.test(text);
  header.setText('frameInfo', isFlow ? ` ${printFlow(others)}\n` : text.replace(entry, ''));
}

/** Keeps the spelling of an entry that is there, and the other lines as they are. */
export function writePoint(header: Header, key: string, name: string): void {
  const text = header.text('frameInfo').replace(/(?<!\n)$/, '\n');
  if (/^\s*\{/.test(text)) {
    header.setText(
      'frameInfo',
      ` ${printFlow({ ...header.record('frameInfo'), [key]: [{ point: name }] })}\n`,
    );
    return;
  }
  const indent = /\n( +)[^\s#]/.exec(text)?.[1] ?? `${header.indent}  `;
  const asList = `${indent}${key}:\n${indent}  - point:           '${name}'\n${indent}    registers:       []\n`;
  const old = new RegExp(`^${indent}${key}:([^\\n]*)\\n(?:${indent}[ -][^\\n]*\\n)*`, 'm').exec(text);
  if (old) {
    const isOneName = /^\s*['"]/.test(old[1]);
    const entry = isOneName ? old[0].replace(/['"].*?['"]/, `'${name}'`) : asList;
    header.setText('frameInfo', text.replace(old[0], entry));
    return;
  }
  // Blank lines and comments at the end lead up to the next field.
  const end = text.search(/(?<=\n)(?:[ \t\r]*(?:#[^\n]*)?\n)*$/);
  header.setText('frameInfo', text.slice(0, end) + asList + text.slice(end));
}
