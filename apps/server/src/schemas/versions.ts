import type { Move, Served, ServedVersion, Version, VersionInfo } from "@x/core";
import type { Whetstone } from "@x/integration";
import * as z from "zod";
import { count, fields, key, type Shape, sent, share, text, time } from "./common.js";
import { prompt } from "./prompt.js";

type Registry = Whetstone["prompts"];

const texts = z.array(z.string());
const ids = z.record(z.string(), z.string());
const info = {
  name: z.string(),
  id: z.string(),
  number: count,
  parents: texts,
  contentHash: z.string(),
  message: z.string().optional(),
  author: z.string().optional(),
  createdAt: time,
} satisfies Shape<VersionInfo>;

export const version = sent<Version>("Version", { ...info, prompt });
export const logEntry = sent<Awaited<ReturnType<Registry["log"]>>[number]>("LogEntry", {
  ...info,
  labels: texts,
  branches: texts,
});
export const promptInfo = sent<Awaited<ReturnType<Registry["info"]>>>("PromptInfo", {
  name: z.string(),
  description: z.string().optional(),
  tags: texts,
  metadata: fields.optional(),
  archivedAt: time.optional(),
  head: sent<VersionInfo>("VersionInfo", info),
  labels: ids,
  branches: ids,
});
const moveFields = {
  name: z.string(),
  kind: z.enum(["label", "branch"]),
  ref: z.string(),
  from: z.string().optional(),
  to: z.string().optional(),
  at: time,
  reason: z.string().optional(),
  author: z.string().optional(),
  rollback: z.literal(true).optional(),
} satisfies Shape<Move>;
export const move = sent<Move>("Move", moveFields);
export const labelMove = sent<Awaited<ReturnType<Whetstone["promote"]>>>("LabelMove", {
  ...moveFields,
  warning: z.string().optional().describe("The rollouts that it ended, and how it can break a Langfuse SDK."),
});
const servedVersion = sent<ServedVersion>("ServedVersion", { id: z.string(), number: count, prompt });
export const served = sent<Served>("Served", {
  name: z.string(),
  version: servedVersion,
  rollout: z.object({ id: z.string(), share, candidate: servedVersion }).optional(),
});

export const details = { description: text.optional(), tags: z.array(key).optional(), metadata: fields.optional() };

export const versionText = z
  .string()
  .regex(/^([1-9][0-9]{0,8}|[0-9a-f]{6,64})$/, "It must be a version's number or id")
  .describe("A number, or at least 6 characters of an id. Up to 9 digits are read as a number.");
export const versionGiven = z.union([z.int().min(1).max(999_999_999), versionText], "It must be a number or an id");

/** What `prompts.get` takes for a number or an id. */
export function versionRef(name: string, given: number | string) {
  return /^[1-9]\d{0,8}$/.test(String(given)) ? { name, number: Number(given) } : { name, id: String(given) };
}
