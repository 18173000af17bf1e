import { definePrompt, type PromptStore, type Ref, type Version, type VersionInfo, WhetstoneError } from "@x/core";
import { checkName, listOf, shortId } from "./names.js";

/** `name`, `name@label`, `name@id` or `name@3`; or an object with at most one of `label`, `id` and `number`. */
export type VersionRef =
  string | { readonly name: string; readonly label?: string; readonly id?: string; readonly number?: number };

export const main = { kind: "branch", ref: "main" } as const;

/** The id that a label or a branch points at. */
export async function targetOf(store: PromptStore, name: string, { kind, ref }: Omit<Ref, "id">) {
  return (await store.refs(name)).find((each) => each.kind === kind && each.ref === ref)?.id;
}

export async function resolve(store: PromptStore, ref: VersionRef): Promise<VersionInfo> {
  if (typeof ref === "string") return resolveText(store, ref);
  const name = checkName(ref?.name);
  const { label, id, number } = ref;
  if ([label, id, number].filter((given) => given !== undefined).length > 1) {
    throw new WhetstoneError("INVALID_ARGUMENT", 'Give only one of "label", "id" and "number".');
  }
  if (label !== undefined) {
    return only(store, name, `label "${label}"`, await pointedAt(store, name, labelled(label)));
  }
  if (id !== undefined) return resolveId(store, name, id);
  if (number !== undefined) return only(store, name, `version ${number}`, await withNumber(store, name, number));
  return only(store, name, `branch "${main.ref}"`, await pointedAt(store, name, main));
}

export async function resolveId(store: PromptStore, name: string, id: string): Promise<VersionInfo> {
  return only(store, name, `version with the id "${id}"`, await withId(store, name, id));
}

export function labelled(label: string) {
  return { kind: "label", ref: checkName(label, "label") } as const;
}

export async function withContents(store: PromptStore, version: VersionInfo): Promise<Version> {
  const contents = await store.contents(version.contentHash);
  if (contents) return { ...version, prompt: definePrompt(contents) };
  throw new WhetstoneError("STORE_FAILED", `The contents of ${version.name}@${version.number} are missing.`, {
    hint: "Restore the store from a backup.",
  });
}

/** Refuses a name that has no versions, with the names that do. */
export async function requirePrompt(store: PromptStore, given: string): Promise<string> {
  const name = checkName(given);
  if ((await withNumber(store, name, 1)).length > 0) return name;
  const names = await store.names();
  throw new WhetstoneError("NOT_FOUND", `No prompt is named "${name}".`, {
    hint: names.length > 0 ? `The store has ${listOf(names)}.` : "The store is empty; commit a prompt first.",
  });
}

export async function notFound(store: PromptStore, name: string, wanted: string): Promise<WhetstoneError> {
  await requirePrompt(store, name);
  const [newest] = await store.versions(name);
  const labels = (await store.refs(name)).filter(({ kind }) => kind === "label").map(({ ref }) => ref);
  const versions = newest?.number === 1 ? "version 1" : `versions 1 to ${newest?.number}`;
  return new WhetstoneError("NOT_FOUND", `"${name}" has no ${wanted}.`, {
    hint: `It has ${versions} and ${labels.length > 0 ? `these labels: ${listOf(labels)}` : "no labels"}.`,
  });
}

async function resolveText(store: PromptStore, text: string): Promise<VersionInfo> {
  const at = text.indexOf("@");
  if (at < 0) return resolve(store, { name: text });
  const name = checkName(text.slice(0, at));
  const suffix = text.slice(at + 1);
  const readings = {
    "a label": await pointedAt(store, name, labelled(suffix)),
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
  return only(store, name, `label or version "${suffix}"${tooShort}`, found[0]?.[1] ?? []);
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
