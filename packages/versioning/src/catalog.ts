import {
  type PromptDetails,
  type PromptRecord,
  type PromptStore,
  type Ref,
  type Tombstone,
  type VersionInfo,
  WhetstoneError,
} from "@x/core";
import type { Context } from "./context.js";
import { usedBy } from "./includes/used-by.js";
import { equal, own } from "./json.js";
import { listOf } from "./names.js";
import { requirePrompt, resolve } from "./resolve.js";

export interface PromptInfo extends PromptDetails {
  readonly name: string;
  readonly tags: readonly string[];
  readonly archivedAt?: number;
  /** The head of `main`. */
  readonly head: VersionInfo;
  /** The id that each points at. */
  readonly labels: Readonly<Record<string, string>>;
  readonly branches: Readonly<Record<string, string>>;
}

/** Every field that is given must hold. */
export interface ListOptions {
  /** The start of the name, such as `support/`. */
  readonly prefix?: string;
  /** Text in the name or the description, in any case. */
  readonly search?: string;
  readonly tags?: readonly string[];
  readonly label?: string;
  readonly metadata?: PromptDetails["metadata"];
  /** True lists archived prompts instead of the others. */
  readonly archived?: boolean;
  /** For paging: the last name of the page before. */
  readonly after?: string;
  readonly limit?: number;
}

export function idsOf(refs: readonly Ref[], kind: Ref["kind"]): Record<string, string> {
  const sorted = refs.filter((each) => each.kind === kind).sort((a, b) => (a.ref < b.ref ? -1 : 1));
  return Object.fromEntries(sorted.map(({ ref, id }) => [ref, id]));
}

export async function infoOf(store: PromptStore, name: string, record?: PromptRecord): Promise<PromptInfo> {
  const { description, tags = [], metadata, archivedAt } = record ?? {};
  const [head, refs] = [await resolve(store, { name }), await store.refs(name)];
  const [labels, branches] = [idsOf(refs, "label"), idsOf(refs, "branch")];
  return { name, description: description || undefined, tags, metadata, archivedAt, head, labels, branches };
}

export async function list(store: PromptStore, options: ListOptions = {}): Promise<PromptInfo[]> {
  const { prefix = "", search = "", tags = [], label, metadata = {}, archived = false, after = "" } = options;
  const limit = checkCount(options.limit, "limit");
  const records = new Map((await store.records()).map((record) => [record.name, record]));
  const fold = (text: string) => text.normalize("NFC").toLowerCase();
  const found: PromptInfo[] = [];
  for (const name of (await store.names()).sort()) {
    if (found.length === limit) break;
    const record = records.get(name);
    const matches =
      name > after &&
      name.startsWith(prefix.normalize("NFC")) &&
      (record?.archivedAt !== undefined) === archived &&
      [name, record?.description ?? ""].some((text) => fold(text).includes(fold(search))) &&
      tags.every((tag) => record?.tags?.includes(tag.normalize("NFC"))) &&
      Object.entries(metadata).every(([key, value]) => equal(own(record?.metadata, key), value));
    if (!matches) continue;
    const info = await infoOf(store, name, record);
    if (label === undefined || Object.hasOwn(info.labels, label.normalize("NFC"))) found.push(info);
  }
  return found;
}

export function checkCount(count: number | undefined, field: string): number | undefined {
  if (count === undefined || (Number.isSafeInteger(count) && count > 0)) return count;
  throw new WhetstoneError("INVALID_ARGUMENT", "This must be a whole number above 0.", { place: { field } });
}

export async function remove({ store, clock }: Context, given: string, force = false): Promise<Tombstone> {
  for (;;) {
    const name = await requirePrompt(store, given);
    if (!force) {
      const labels = Object.keys(idsOf(await store.refs(name), "label"));
      const users = [...new Set((await usedBy(store, name)).map((use) => use.name))];
      const ties = [
        labels.length > 0 && `has the labels ${listOf(labels)}`,
        users.length > 0 && `is included by ${listOf(users)}`,
      ].filter(Boolean);
      if (ties.length > 0) {
        throw new WhetstoneError("CONFLICT", `"${name}" may be in use: it ${ties.join(" and ")}.`, {
          hint: "Archive it, or force the deletion, which cannot be undone.",
        });
      }
    }
    const tombstone = await store.remove(name, clock());
    if (tombstone) return tombstone;
  }
}
