import type { PromptStore, Ref, VersionInfo } from "@x/core";
import { checkCount } from "./catalog.js";
import { requirePrompt, resolve } from "./resolve.js";

export interface LogEntry extends VersionInfo {
  readonly labels: string[];
  readonly branches: string[];
}

export interface LogOptions {
  /** Only the versions that this branch leads to. */
  readonly branch?: string;
  /** For paging: only numbers below this. */
  readonly before?: number;
  readonly limit?: number;
}

export async function log(
  store: PromptStore,
  given: string,
  { branch, ...page }: LogOptions = {},
): Promise<LogEntry[]> {
  const name = await requirePrompt(store, given);
  const [before, limit] = [checkCount(page.before, "before"), checkCount(page.limit, "limit")];
  // Refs first: whatever they point at is then among the versions, even while others commit.
  const refs = (await store.refs(name)).sort((a, b) => (a.ref < b.ref ? -1 : 1));
  const pointingAt = (id: string, kind: Ref["kind"]) =>
    refs.filter((each) => each.id === id && each.kind === kind).map(({ ref }) => ref);
  const versions =
    branch === undefined
      ? await store.versions(name, { before, limit })
      : (await ancestorsOf(store, await resolve(store, { name, branch })))
          .filter(({ number }) => number < (before ?? Infinity))
          .slice(0, limit);
  return versions.map((version) => ({
    ...version,
    labels: pointingAt(version.id, "label"),
    branches: pointingAt(version.id, "branch"),
  }));
}

async function ancestorsOf(store: PromptStore, head: VersionInfo): Promise<VersionInfo[]> {
  const wanted = new Set([head.id]);
  return (await store.versions(head.name, { before: head.number + 1 })).filter(({ id, parents }) => {
    if (!wanted.has(id)) return false;
    for (const parent of parents) wanted.add(parent);
    return true;
  });
}
