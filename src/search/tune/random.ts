/** A number from 0 up to 1, and another at each call. */
export type Random = () => number;

export function takeAny<Item>(items: Item[], random: Random): Item {
  const index = Math.floor(random() * items.length);
  const item = items[index];
  items[index] = items[items.length - 1];
  items.pop();
  return item;
}
