// The address holds names, not positions, so that reloading after another run shows the same thing.

export type Address = Partial<Record<'file' | 'fn' | 'pass' | 'search', string>>;

export function readAddress(): Address {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function hashWith(changes: Address): string {
  const entries = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

/** With no entry in the browser's history. */
export function amendAddress(changes: Address): void {
  history.replaceState(null, '', hashWith(changes));
}
