import type { PromptStore, VersionInfo } from "@x/core";

const firstPage = 64;

/**
 * The nearest common ancestors of two groups of versions, newest first; histories that cross have several. A version
 * is its own ancestor. Numbers order a history, so one pass downwards meets every child before its parents.
 */
export async function mergeBases(
  store: PromptStore,
  name: string,
  left: readonly VersionInfo[],
  right: readonly VersionInfo[],
): Promise<VersionInfo[]> {
  const [fromLeft, fromRight, belowBase] = [1, 2, 4];
  const waiting = new Map<string, number>();
  const mark = (id: string, marks: number) => waiting.set(id, (waiting.get(id) ?? 0) | marks);
  for (const { id } of left) mark(id, fromLeft);
  for (const { id } of right) mark(id, fromRight);
  const isOpen = (side: number) => [...waiting.values()].some((marks) => marks & side && !(marks & belowBase));

  const bases: VersionInfo[] = [];
  let before = Math.max(...[...left, ...right].map(({ number }) => number)) + 1;
  for (let limit = firstPage; isOpen(fromLeft) && isOpen(fromRight); limit *= 4) {
    const page = await store.versions(name, { before, limit });
    if (page.length === 0) break;
    for (const version of page) {
      before = version.number;
      let marks = waiting.get(version.id);
      if (marks === undefined) continue;
      waiting.delete(version.id);
      if (marks === (fromLeft | fromRight)) {
        bases.push(version);
        marks |= belowBase;
      }
      for (const parent of version.parents) mark(parent, marks);
    }
  }
  return bases;
}

export async function descendsFrom(store: PromptStore, version: VersionInfo, ancestor: VersionInfo): Promise<boolean> {
  if (version.number < ancestor.number) return false;
  return (await mergeBases(store, version.name, [version], [ancestor]))[0]?.id === ancestor.id;
}
