// What the conformance commands share: how they choose by name, count, and report a failure.

export const list = (text: string) => text.split(',').filter(Boolean);

/** The items with these names; all of them if none are given. A name that matches nothing ends the process. */
export function choose<Item>(
  what: string,
  items: readonly Item[],
  names: readonly string[] | undefined,
  nameOf: (item: Item) => string,
): Item[] {
  const known = new Set(items.map(nameOf));
  const unknown = names?.find((name) => !known.has(name));
  if (unknown !== undefined) {
    console.error(`error: there is no ${what} '${unknown}'; choose among ${[...known].join(', ')}`);
    process.exit(2);
  }
  return items.filter((item) => names?.includes(nameOf(item)) ?? true);
}

export function fail(subject: string, error?: unknown): void {
  // llc's verifier prints the whole function before it says what is wrong.
  const cause = error === undefined ? '' : `: ${String(error).replace(/^# .*?(?=^\*\*\* Bad)/ms, '')}`;
  console.log(`FAILED ${subject}${cause.slice(0, 2000)}`);
  process.exitCode = 1;
}

export function addUp<Key extends string>(
  totals: Partial<Record<Key, number>>,
  figures: Partial<Record<Key, number>>,
): void {
  for (const key of Object.keys(figures) as Key[]) totals[key] = (totals[key] ?? 0) + (figures[key] ?? 0);
}

export const percent = (part: number, whole: number, decimals = 1) =>
  `${((100 * part) / whole).toFixed(decimals)}%`;
