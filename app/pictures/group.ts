// Groups a list, as `Map.groupBy` does in browsers newer than those that the site supports.

export type Group<Item> = [Item, ...Item[]];

/** In the order of their first items. */
export function groupBy<Item>(items: Item[], key: (item: Item) => string): Group<Item>[] {
  const groups = new Map<string, Group<Item>>();
  for (const item of items) {
    if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  }
  return [...groups.values()];
}
