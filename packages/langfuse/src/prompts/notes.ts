import { type DocumentChange, hashOf, pagesOf, type StoredDocument, type VersionInfo } from "@x/core";
import type { LangfuseContext } from "../context.js";
import type { LangfuseTemplate } from "../types.js";

/** What Langfuse's clients know of a version, and a Whetstone prompt has no place for. */
export interface Note {
  /** Absent where the version was made in another way. */
  readonly sent?: { readonly prompt: LangfuseTemplate; readonly config: unknown };
  /** They deleted it. A history has no holes, so it is only kept from them. */
  readonly deleted?: true;
}

export const noteKind = "langfuse-version";

type Key = Pick<VersionInfo, "name" | "id">;
const idOf = ({ name, id }: Key) => hashOf([name, id]);

export async function noteOn({ store }: LangfuseContext, version: Key): Promise<Note> {
  return (await store.documents.get<Note>(noteKind, idOf(version)))?.body ?? {};
}

export function noteChange(version: VersionInfo, body: Note): DocumentChange {
  return { kind: noteKind, id: idOf(version), group: version.name, at: Math.floor(version.createdAt), body };
}

/** Of one prompt, or of all. */
export function notePages({ store }: LangfuseContext, group?: string) {
  return pagesOf<StoredDocument<Note>>((page) => store.documents.list({ kind: noteKind, group, ...page }));
}

/** The versions that Langfuse's clients see, newest first. A label brings a deleted one back. */
export async function visibleVersions(context: LangfuseContext, name: string) {
  const log = await context.registry.log(name);
  const deleted = new Set<string>();
  for await (const page of notePages(context, log[0]?.name)) {
    for (const { id, body } of page) if (body.deleted) deleted.add(id);
  }
  return log.filter((version) => version.labels.length > 0 || deleted.size === 0 || !deleted.has(idOf(version)));
}

/** The first note that meets `test`, on a version or along its first parents. */
export async function nearest(context: LangfuseContext, start: VersionInfo, test: (note: Note, id: string) => boolean) {
  for (let version: VersionInfo | undefined = start; version; ) {
    const note = await noteOn(context, version);
    if (test(note, version.id)) return { version, note };
    const [idPrefix]: readonly string[] = version.parents;
    version = idPrefix ? (await context.store.prompts.versions(start.name, { idPrefix }))[0] : undefined;
  }
  return undefined;
}
