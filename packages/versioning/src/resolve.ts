import {
  definePrompt,
  type PromptStore,
  type Ref,
  type Version,
  type VersionInfo,
  WhetstoneError,
  withFieldOrder,
} from "@x/core";
import { checkName, listOf, shortId } from "./names.js";

/** `name`, `name@label`, `name@branch`, `name@id` or `name@3`; or an object with the name and at most one more field. */
export type VersionRef =
  | string
  | {
      readonly name: string;
      readonly label?: string;
      readonly branch?: string;
      readonly id?: string;
      readonly number?: number;
    };

export const main = { kind: "branch", ref: "main" } as const;

/** The id that a label or a branch points at. */
export async function targetOf(store: PromptStore, name: string, { kind, ref }: Omit<Ref, "id">) {
  return (await store.refs(name)).find((each) => each.kind === kind && each.ref === ref)?.id;
}

export async function resolve(store: PromptStore, ref: VersionRef): Promise<VersionInfo> {
  if (typeof ref === "string") return resolveText(store, ref);
  const name = checkName(ref?.name);
  const { label, branch, id, number } = ref;
  if ([label, branch, id, number].filter((given) => given !== undefined).length > 1) {
    throw new WhetstoneError("INVALID_ARGUMENT", 'Give only one of "label", "branch", "id" and "number".');
  }
  if (label !== undefined) {
    return only(store, name, `label "${label}"`, await pointedAt(store, name, labelled(label)));
  }
  if (id !== undefined) return resolveId(store, name, id);
  if (number !== undefined) return only(store, name, `version ${number}`, await withNumber(store, name, number));
  const head = branched(branch ?? main.ref);
  return only(store, name, `branch "${head.ref}"`, await pointedAt(store, name, head));
}

/** What may follow the "@", with a branch taken before a label of the same name. */
export async function resolveWithin(store: PromptStore, name: string, text: string): Promise<VersionInfo> {
  const [head] = await pointedAt(store, name, branched(text));
  return head ?? resolveText(store, `${name}@${text}`);
}

export function branched(branch: string) {
  return { kind: "branch", ref: checkName(branch, "branch") } as const;
}

export async function resolveId(store: PromptStore, name: string, id: string): Promise<VersionInfo> {
  return only(store, name, `version with the id "${id}"`, await withId(store, name, id));
}

export function labelled(label: string) {
  return { kind: "label", ref: checkName(label, "label") } as const;
}

export async function withContents(store: PromptStore, version: VersionInfo): Promise<Version> {
  const contents = await store.contents(version.contentHash);
  if (contents) return { ...version, prompt: definePrompt(withFieldOrder(contents)) };
  throw new WhetstoneError("STORE_FAILED", `The contents of ${version.name}@${version.number} are missing.`, {
    hint: "Restore the store from a backup.",
  });
}

/** Refuses a name that has no versions, with the names that do. */
export async function requirePrompt(store: PromptStore, given: string): Promise<string> {
  const name = checkName(given);
  if ((await store.versions(name, { limit: 1 })).length > 0) return name;
  const [record] = await store.records(name);
  if (record?.tombstone) {
    throw new WhetstoneError("NOT_FOUND", `"${name}" was deleted at ${new Date(record.tombstone.at).toISOString()}.`, {
      hint: `A commit under this name would be version ${record.tombstone.lastNumber + 1}.`,
    });
  }
  const names = await store.names();
  throw new WhetstoneError("NOT_FOUND", `No prompt is named "${name}".`, {
    hint: names.length > 0 ? `The store has ${listOf(names)}.` : "The store is empty; commit a prompt first.",
  });
}

export async function notFound(store: PromptStore, name: string, wanted: string): Promise<WhetstoneError> {
  await requirePrompt(store, name);
  const [newest] = await store.versions(name, { limit: 1 });
  const refs = await store.refs(name);
  const [labels = [], branches = []] = ["label", "branch"].map((kind) =>
    refs.filter((each) => each.kind === kind).map(({ ref }) => ref),
  );
  const first = ((await store.records(name))[0]?.tombstone?.lastNumber ?? 0) + 1;
  const versions = newest?.number === first ? `version ${first}` : `versions ${first} to ${newest?.number}`;
  return new WhetstoneError("NOT_FOUND", `"${name}" has no ${wanted}.`, {
    hint: `It has ${versions} and ${labels.length > 0 ? `these labels: ${listOf(labels)}` : "no labels"}.${branches.length > 1 ? ` Its branches are ${listOf(branches)}.` : ""}`,
  });
}

async function resolveText(store: PromptStore, text: string): Promise<VersionInfo> {
  const at = text.indexOf("@");
  if (at < 0) return resolve(store, { name: text });
  const name = checkName(text.slice(0, at));
  const suffix = text.slice(at + 1);
  const byLabel = await pointedAt(store, name, labelled(suffix));
  const readings = {
    "a label": byLabel,
    // What a label serves must not change, or fail, because a branch has its name.
    "a branch": byLabel.length > 0 ? [] : await pointedAt(store, name, branched(suffix)),
    "a version number": /^[1-9]\d*$/.test(suffix) ? await withNumber(store, name, Number(suffix)) : [],
    "an id": await withId(store, name, suffix),
  };
  const found = Object.entries(readings).filter(([, versions]) => versions.length > 0);
  if (found.length > 1) {
    const meanings = found.map(([reading, versions]) => `${reading} (${spellOut(versions)})`);
    throw new WhetstoneError("INVALID_ARGUMENT", `"${text}" is both ${meanings.join(" and ")}.`, {
      hint: "Name the one you mean by its id.",
    });
  }
  const tooShort = /^(?=.*[a-f])[\da-f]{1,5}$/i.test(suffix) ? " (an id needs 6 characters or more)" : "";
  return only(store, name, `label, branch or version "${suffix}"${tooShort}`, found[0]?.[1] ?? []);
}

async function only(store: PromptStore, name: string, wanted: string, found: VersionInfo[]): Promise<VersionInfo> {
  if (!found[0]) throw await notFound(store, name, wanted);
  if (found.length === 1) return found[0];
  throw new WhetstoneError("INVALID_ARGUMENT", `Several ids start like that: ${spellOut(found)}.`, {
    hint: "Give more of the id.",
  });
}

async function pointedAt(store: PromptStore, name: string, ref: Omit<Ref, "id">): Promise<VersionInfo[]> {
  const id = await targetOf(store, name, ref);
  return id === undefined ? [] : withId(store, name, id);
}

async function withId(store: PromptStore, name: string, id: string): Promise<VersionInfo[]> {
  const isId = typeof id === "string" && /^[\da-f]{6,64}$/i.test(id);
  return isId ? store.versions(name, { idPrefix: id.toLowerCase() }) : [];
}

async function withNumber(store: PromptStore, name: string, number: number): Promise<VersionInfo[]> {
  return Number.isSafeInteger(number) ? store.versions(name, { number }) : [];
}

function spellOut(versions: readonly VersionInfo[]): string {
  return versions.map(({ name, id }) => `${name}@${shortId(id)}`).join(", ");
}
