/** Tries over folded letters that share one table. Nodes are numbers, and 0 is no node. */
export function createTries() {
  // a to z, which most steps take, go through a flat table.
  const latin = new Uint16Array(2 ** 16 * 26);
  const others = new Map<number, number>();
  let nodes = 0;

  function step(node: number, letter: number): number {
    if (letter >= 97 && letter <= 122) return latin[node * 26 + letter - 97] as number;
    return others.get((node << 16) | letter) ?? 0;
  }

  function newNode(): number {
    if (++nodes === 2 ** 16) throw new RangeError("The built-in rules have outgrown their table.");
    return nodes;
  }

  /** Returns the node at which the term ends. */
  function add(root: number, term: string): number {
    let node = root;
    for (let at = 0; at < term.length; at++) {
      const letter = term.charCodeAt(at);
      const next = step(node, letter) || newNode();
      if (letter >= 97 && letter <= 122) latin[node * 26 + letter - 97] = next;
      else others.set((node << 16) | letter, next);
      node = next;
    }
    return node;
  }

  return { step, add, newRoot: newNode, ends: new Uint8Array(2 ** 16) };
}
