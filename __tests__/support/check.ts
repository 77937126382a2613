import { check } from 'mirpipe';
import { dedent, mirFile } from './mir';

/** The text with each pair's first string replaced by its second. Each must be there. */
export function edited(text, ...edits) {
  return edits.reduce((result, [old, replacement]) => {
    expect(result).toContain(old);
    return result.replace(old, replacement);
  }, dedent(text));
}

/** Compares two bodies. `afterHeader` is the second's header, if it has its own. */
export async function compareBodies(
  before,
  after,
  { mtriple, header, afterHeader = header, ir }: Record<string, string> = {},
) {
  // The comment keeps equal bodies from being equal bytes, which would need no proof.
  const second = mirFile(`${dedent(after)}; edited\n`, { header: afterHeader, ir });
  return (await check(mirFile(before, { header, ir }), second, { mtriple }))[0];
}

/** Tests each `[title, verdict, ...edits]` of one body. */
export function testEdits(body, settings, cases) {
  test.each(
    [['nothing changes', 'same'], ...cases].map(([title, verdict, ...edits]) => ({ title, verdict, edits })),
  )('$title: $verdict', async ({ verdict, edits }) => {
    expect(await compareBodies(body, edited(body, ...edits), settings)).toMatchObject({ verdict });
  });
}

/** Edits that move a line to just before another. */
export function moved(line, next) {
  return [
    [`  ${line}\n`, ''],
    [next, `${line}\n  ${next}`],
  ];
}
