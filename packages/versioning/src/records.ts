import {
  canonicalJson,
  limits,
  type PromptDetails,
  type PromptRecord,
  type PromptStore,
  WhetstoneError,
} from "@x/core";
import { compileSchema } from "@x/formats";
import type { Context } from "./context.js";
import { checkName } from "./names.js";

const detailsSchema = {
  type: "object",
  additionalProperties: false,
  properties: {
    description: { type: "string" },
    tags: { type: "array", items: { type: "string" } },
    metadata: { type: "object" },
  },
};

/** Refuses to add to an archived prompt. Its labels still move, so that a rollback never has to wait. */
export async function requireOpen(store: PromptStore, name: string): Promise<void> {
  const [record] = await store.records(name);
  if (record?.archivedAt === undefined) return;
  throw new WhetstoneError("INVALID_ARGUMENT", `"${name}" is archived.`, { hint: "Restore it to change it." });
}

/** The given details in the form that is stored, without those that are absent. */
export async function checkDetails({ metadataSchema }: Context, details: PromptDetails): Promise<PromptDetails> {
  const json = canonicalJson(details);
  if (json.length > limits.promptDetailsLength) {
    const most = limits.promptDetailsLength.toLocaleString("en");
    throw new WhetstoneError("LIMIT_EXCEEDED", `A prompt's details may have at most ${most} characters of JSON.`);
  }
  const copy: PromptDetails = JSON.parse(json);
  if (json === "{}") return copy;
  const faults = (await compileSchema(detailsSchema))(copy);
  if (faults.length === 0 && metadataSchema && copy.metadata) {
    const found = (await compileSchema(metadataSchema))(copy.metadata);
    faults.push(...found.map((fault) => ({ ...fault, path: ["metadata", ...fault.path] })));
  }
  if (faults[0]) {
    throw new WhetstoneError("INVALID_ARGUMENT", faults[0].problem, { place: { field: faults[0].path.join(".") } });
  }
  return copy.tags ? { ...copy, tags: [...new Set(copy.tags.map((tag) => checkName(tag, "tag")))] } : copy;
}

/** Retries until the change lands on the newest record, so that changes to different fields all survive. */
export async function changeRecord(
  store: PromptStore,
  name: string,
  change: (record?: PromptRecord) => Partial<PromptRecord>,
): Promise<void> {
  for (;;) {
    const [old] = await store.records(name);
    const record = { name, revision: 0, ...old, ...change(old) };
    if (canonicalJson(record) === canonicalJson(old ?? { name, revision: 0 })) return;
    if (await store.setRecord({ ...record, revision: record.revision + 1 }, old?.revision)) return;
  }
}
