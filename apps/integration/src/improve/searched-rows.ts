import type { Store } from "@x/core";
import { asText, documentsOf, hashOf, lookUp, type Prompt, type VersionInfo } from "@x/core";
import { normalizeInput, type Row } from "@x/evaluator";
import type { LoadedPrompt } from "../sources.js";

export interface SearchLog {
  readonly store: Pick<Store, "documents" | "prompts">;
}

/** Both kinds are listed under the prompt's name. The keys are apart, so that all searches can be listed cheaply. */
const searchKinds = { search: "search", keys: "search-keys" };

/** A search that found a prompt. */
interface Search {
  /** The content hashes of what it found: as it is stored, and as its model gets it. */
  readonly found: readonly string[];
  /** The variables that the keys of its rows were made of. */
  readonly variables: readonly string[];
}

/** The start of the message of every version that a search found. */
export const candidateMessage = "Candidate: ";

/** 64 bits of a key tell rows apart well enough, in a quarter of the room. */
const shortKey = (key: string) => key.slice(0, 16);

/** Keeps the keys of the rows that a search saw on its way to `version`. */
export async function recordSearch(
  { store }: SearchLog,
  { version, prompt, rows }: { version: VersionInfo; prompt: Prompt; rows: readonly Row[] },
): Promise<void> {
  const variables = [...new Set(rows.flatMap((row) => Object.keys(row.input)))].sort();
  const search: Search = { found: [version.contentHash, hashOf(prompt)], variables };
  const keys = [...new Set(rows.map((row) => shortKey(row.key)))].sort();
  // A repeated run finds its documents there, and leaves them as they are.
  const shared = { id: hashOf([version.name, search, keys]), group: version.name, at: 0, expected: null };
  await store.documents.write([
    { ...shared, kind: searchKinds.search, body: search },
    { ...shared, kind: searchKinds.keys, body: keys },
  ]);
}

/** Tells the rows that were seen by a search which found one of `prompts`, or a version that one descends from. */
export async function wasSearchedFor(
  context: SearchLog,
  prompts: readonly LoadedPrompt[],
  warn: (warning: string) => void,
): Promise<(row: Row) => boolean> {
  const { store } = context;
  const searches = [];
  for await (const document of documentsOf<Search>(context.store.documents, { kind: searchKinds.search }))
    searches.push(document);

  const contents = prompts.flatMap(({ stored, prompt }) => [hashOf(stored), hashOf(prompt)]);
  const names = new Set([...prompts.map(({ version }) => version?.name), ...searches.map(({ group }) => group)]);
  const lineage: VersionInfo[] = [];
  for (const name of names) if (name) lineage.push(...lineageOf(contents, await store.prompts.versions(name)));

  const recorded = new Set(searches.flatMap(({ body }) => body.found));
  for (const { name, number, message, contentHash } of lineage) {
    if (!message?.startsWith(candidateMessage) || recorded.has(contentHash)) continue;
    warn(
      `The store does not know which rows the search for ${name}@${number} saw. If they are among these, they flatter it.`,
    );
  }

  const inherited = new Set([...contents, ...lineage.map(({ contentHash }) => contentHash)]);
  const seen = new Set<string>();
  const bindings = new Map<string, readonly string[]>();
  for (const { id, body } of searches.filter(({ body }) => body.found.some((hash) => inherited.has(hash)))) {
    for (const key of (await store.documents.get<string[]>(searchKinds.keys, id))?.body ?? []) seen.add(key);
    bindings.set(hashOf(body.variables), body.variables);
  }
  return (row) =>
    seen.has(shortKey(row.key)) || [...bindings.values()].some((names) => seen.has(shortKey(keyBy(names, row))));
}

/**
 * The first version with each of `contents`, and its ancestors. A later version with the same content, such as a
 * revert, has learnt nothing from the versions in between.
 */
function lineageOf(contents: readonly string[], newestFirst: readonly VersionInfo[]): VersionInfo[] {
  const wanted = new Set(contents.map((hash) => newestFirst.findLast(({ contentHash }) => contentHash === hash)?.id));
  return newestFirst.filter(({ id, parents }) => {
    if (wanted.has(id)) for (const parent of parents) wanted.add(parent);
    return wanted.has(id);
  });
}

/** The key that a row has for a prompt with these variables, since a later version may have more or fewer. */
function keyBy(variables: readonly string[], { input, columns }: Row): string {
  return hashOf(variables.map((name) => normalizeInput(asText(input[name] ?? lookUp(columns, name) ?? "", name))));
}

export async function forgetSearches({ store }: SearchLog, name: string): Promise<void> {
  for (const kind of Object.values(searchKinds)) await store.documents.remove({ kind, group: name });
}
