/** A binary heap over `items`, whose top is the item that comes `before` all others. */
export function heap<T extends object>(before: (a: T, b: T) => boolean) {
  const items: T[] = [];
  return {
    items,
    push(item: T): void {
      let at = items.length;
      for (let above = items[(at - 1) >> 1]; above && before(item, above); above = items[(at - 1) >> 1]) {
        items[at] = above;
        at = (at - 1) >> 1;
      }
      items[at] = item;
    },
    pop(): T | undefined {
      const top = items[0];
      const last = items.pop();
      if (!last || items.length === 0) return top;
      let at = 0;
      for (;;) {
        const [left, right] = [items[2 * at + 1], items[2 * at + 2]];
        const below = left && right && before(right, left) ? right : left;
        if (!below || !before(below, last)) break;
        items[at] = below;
        at = 2 * at + (below === left ? 1 : 2);
      }
      items[at] = last;
      return top;
    },
  };
}
