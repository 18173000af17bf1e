import {
  canonicalJson,
  limits,
  type PromptDetails,
  type PromptRecord,
  type PromptStore,
  parsed,
  WhetstoneError,
} from "@x/core";
import { compileSchema } from "@x/formats";
import * as z from "zod";
import type { Context } from "./context.js";
import { checkName } from "./names.js";

// Not a JSON Schema: checking against one generates code, which some edge hosts forbid.
const detailsSchema = z.strictObject({
  description: z.string().optional(),
  tags: z.array(z.string()).optional(),
  metadata: z.record(z.string(), z.unknown()).optional(),
});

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
  parsed(detailsSchema, copy, "details");
  const [fault] = metadataSchema && copy.metadata ? (await compileSchema(metadataSchema))(copy.metadata) : [];
  if (fault) {
    const field = ["metadata", ...fault.path].join(".");
    throw new WhetstoneError("INVALID_ARGUMENT", fault.problem, { place: { field } });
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
