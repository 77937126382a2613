/** Shared by every empty list that is never appended to, to save the allocation. */
export const NONE: readonly never[] = [];

/** For side tables that are made often. A typed array of over 64 bytes lives outside V8's heap, and costs more. */
export function filled(length: number, value: number): number[] {
  return new Array(length).fill(value);
}

/** A `Map` or a `WeakMap`. */
interface Lookup<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

export function getOrCreate<Key, Value>(
  map: Lookup<Key, Value>,
  key: Key,
  create: (key: Key) => Value,
): Value {
  let value = map.get(key);
  if (value === undefined && !map.has(key)) {
    value = create(key);
    map.set(key, value);
  }
  return value as Value;
}

/** Keys and items keep their order. An item with no key is left out. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | undefined,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) getOrCreate(groups, key, () => []).push(item);
  }
  return groups;
}
